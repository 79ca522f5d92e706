"""Adding up one player's jumps."""

import math
from collections.abc import Sequence

from pydantic import BaseModel, Field

from api.store.history import NamedJump
from referee.dexterity.jump import Reason
from referee.dexterity.outcome import Outcome

LEAVES_ATTEMPT_UNUSED = (Reason.TOOL, Reason.NO_CONTACT)  # H4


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


class JumpRecord(BaseModel):
    this_game: JumpTally
    all_time: JumpTally


def jump_record(jumps: Sequence[NamedJump], game: int) -> JumpRecord:
    return JumpRecord(this_game=_tally([jump for jump in jumps if jump.game == game]), all_time=_tally(jumps))


def _tally(jumps: Sequence[NamedJump]) -> JumpTally:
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


def _is_attempt(jump: NamedJump) -> bool:
    if jump.outcome == Outcome.ILLEGAL:
        return jump.reason not in LEAVES_ATTEMPT_UNUSED
    return jump.outcome != Outcome.NO_ATTEMPT


def _length(jump: NamedJump) -> tuple[int, float]:
    return jump.creatures, -math.inf if jump.margin_mm is None else jump.margin_mm


def _notable(jump: NamedJump | None) -> NotableJump | None:
    return NotableJump.model_validate(jump._asdict()) if jump else None
