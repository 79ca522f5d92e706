"""Adding up one player's calls."""

import math
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from pydantic import BaseModel, Field

from api.store.history import NamedCall
from referee.dexterity.jump import Reason
from referee.dexterity.outcome import Outcome

LEAVES_ATTEMPT_UNUSED = (Reason.TOOL, Reason.NO_CONTACT)  # H4

Tally = TypeVar("Tally")


class NotableJump(BaseModel):
    verdict_id: str
    outcome: Outcome
    creatures: int
    margin_mm: float | None


class JumpTally(BaseModel):
    attempts: int = Field(description="Without dismissed calls, and fouls that leave the attempt unused.")
    clears: int
    counters: int
    longest: NotableJump | None = Field(description="The clear over most creatures, then by most margin.")
    closest: NotableJump | None = Field(description="The legal jump that ended nearest the line.")


class FlipTally(BaseModel):
    flips: int = Field(description="Without dismissed calls.")
    hits: int


class Tallies(BaseModel, Generic[Tally]):
    this_game: Tally
    all_time: Tally


def tallies(
    tally: Callable[[Sequence[NamedCall]], Tally], calls: Sequence[NamedCall], game: int
) -> Tallies[Tally]:
    return Tallies(this_game=tally([call for call in calls if call.game == game]), all_time=tally(calls))


def flip_tally(flips: Sequence[NamedCall]) -> FlipTally:
    outcomes = [flip.outcome for flip in flips if flip.outcome != Outcome.NO_ATTEMPT]
    return FlipTally(flips=len(outcomes), hits=outcomes.count(Outcome.HIT))


def jump_tally(jumps: Sequence[NamedCall]) -> JumpTally:
    attempts = [jump for jump in jumps if _is_attempt(jump)]
    clears = [jump for jump in attempts if jump.outcome == Outcome.CLEARED]
    measured = [jump for jump in attempts if jump.margin_mm is not None and jump.outcome != Outcome.ILLEGAL]
    return JumpTally(
        attempts=len(attempts),
        clears=len(clears),
        counters=sum(jump.creatures for jump in clears),  # J9
        longest=_notable(max(clears, key=_length, default=None)),
        closest=_notable(min(measured, key=lambda jump: abs(jump.margin_mm or 0), default=None)),
    )


def _is_attempt(jump: NamedCall) -> bool:
    if jump.outcome == Outcome.ILLEGAL:
        return jump.reason not in LEAVES_ATTEMPT_UNUSED
    return jump.outcome != Outcome.NO_ATTEMPT


def _length(jump: NamedCall) -> tuple[int, float]:
    return jump.creatures, -math.inf if jump.margin_mm is None else jump.margin_mm


def _notable(jump: NamedCall | None) -> NotableJump | None:
    return NotableJump.model_validate(jump._asdict() | {"verdict_id": jump.call_id}) if jump else None
