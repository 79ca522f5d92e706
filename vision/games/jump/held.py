"""A jump that waits a moment. A likelier landing may yet settle, or an arm may only have hidden Devil."""

from dataclasses import dataclass, replace

from referee.dexterity.facts import Doubt
from vision.games.jump.look_back import Flicked
from vision.games.jump.measuring import MeasuredJump
from vision.table.change import Change
from vision.throws.causes import Prior
from vision.throws.thrown import SAME_LAUNCH_S

HELD_FOR_S = 1.5
UNRIVALLED_CHANCE = 0.95


@dataclass(frozen=True, eq=False)
class HeldJump:
    jump: MeasuredJump
    flick: Flicked

    @property
    def must_wait(self) -> bool:
        """Not if it is sure and decided, unless something else has landed too, and could prove likelier."""
        belief = self.flick.belief
        has_rival = (
            bool(belief.features.other_landings)
            and replace(belief, prior=Prior.NONE).chance < UNRIVALLED_CHANCE
        )
        return has_rival or self.jump.in_doubt or self.jump.attempt.doubt is Doubt.REST_HIDDEN

    def is_of(self, flick: Flicked) -> bool:
        return abs(self.flick.launch_s - flick.launch_s) < SAME_LAUNCH_S

    def is_disproved(self, now: Change) -> bool:
        """Devil shows in its place again, sooner than anyone could have put it back."""
        card = self.flick.at_start
        return bool(card and now.shows_again(card, self.jump.footage))

    def is_due(self, time_s: float) -> bool:
        return time_s > self.jump.frame.time_s + HELD_FOR_S
