"""A jump that a hand hid may be only an arm that reached over Devil to lay a card. A short wait tells."""

from dataclasses import dataclass

from referee.dexterity.facts import Doubt
from vision.games.jump.look_back import Flicked
from vision.games.jump.measuring import MeasuredJump
from vision.table.change import Change
from vision.table.model import TableCard

HELD_FOR_S = 1.5


@dataclass(frozen=True, eq=False)
class HeldJump:
    jump: MeasuredJump
    launch_s: float
    at_start: TableCard

    @classmethod
    def if_in_doubt(cls, jump: MeasuredJump, flick: Flicked) -> "HeldJump | None":
        """A verdict that is decided never waits."""
        if jump.attempt.doubt is Doubt.REST_HIDDEN and flick.at_start:
            return cls(jump, flick.throw.launch.time_s, flick.at_start)
        return None

    def is_disproved(self, now: Change) -> bool:
        """Devil shows in its place again, sooner than anyone could have put it back."""
        return now.shows_again(self.at_start, self.jump.footage)

    def is_due(self, time_s: float) -> bool:
        return time_s > self.jump.frame.time_s + HELD_FOR_S
