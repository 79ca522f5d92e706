"""Adding up one player's flips."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from api.store.flips import NamedFlip
from referee.dexterity.outcome import Outcome


class FlipTally(BaseModel):
    flips: int = Field(description="Without dismissed calls.")
    hits: int


class FlipTallies(BaseModel):
    this_game: FlipTally
    all_time: FlipTally


def flip_tallies(flips: Sequence[NamedFlip], game: int) -> FlipTallies:
    return FlipTallies(
        this_game=_tally([flip for flip in flips if flip.game == game]), all_time=_tally(flips)
    )


def _tally(flips: Sequence[NamedFlip]) -> FlipTally:
    outcomes = [flip.outcome for flip in flips]
    return FlipTally(flips=len(flips) - outcomes.count(Outcome.NO_ATTEMPT), hits=outcomes.count(Outcome.HIT))
