"""How many times a triggered ability fires (CR 603.2d)."""

from typing import NamedTuple

from referee.desk.battlefield import Permanent
from referee.desk.board.board import Board
from referee.desk.cards.effects import Aspect, Hush, Repeat
from referee.wording import listed


class Firing(NamedTuple):
    """`because` names whatever made it other than once."""

    times: int
    because: tuple[str, ...] = ()

    @property
    def in_words(self) -> str:
        """For example " twice, because of Roaming Throne". It is empty for once."""
        times = "twice" if self.times == 2 else f"{self.times} times"
        return f" {times}, because of {listed(self.because)}" if self.times > 1 else ""


def firing(board: Board, holder: Permanent, entered: Permanent | None = None) -> Firing:
    """For a trigger of `holder`, with what has just `entered` if that is what sets it off."""
    includes = board.reckoner.includes
    if entered:
        for held, hush in board.changes(Hush, holder):
            if includes(hush.entering, held.holder, entered):
                return Firing(0, (held.holder.name,))
        board.require(Aspect.ENTERS_TRIGGERS, holder)
    board.require(Aspect.TRIGGERING, holder)
    repeaters = {
        held.holder.id: held.holder.name
        for held, repeat in board.changes(Repeat, holder)
        if not repeat.entering or (entered and includes(repeat.entering, held.holder, entered))
    }
    return Firing(1 + len(repeaters), tuple(repeaters.values()))
