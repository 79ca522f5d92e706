"""A jump that waits a moment. A likelier landing may yet settle, or an arm may only have hidden Devil."""

from dataclasses import dataclass, replace

from referee.dexterity.facts import Doubt
from vision.detect.cards.card import apart, overlap
from vision.games.jump.look_back import KNOCKED_MM, Flicked
from vision.games.jump.measuring import MeasuredJump
from vision.table.change import Change
from vision.throws.throw import SHORTEST_FLIGHT_S
from vision.throws.thrown import SAME_LAUNCH_S

HELD_FOR_S = 1.5


@dataclass(frozen=True, eq=False)
class HeldJump:
    jump: MeasuredJump
    flick: Flicked

    @property
    def must_wait(self) -> bool:
        """For a likelier landing, unless it is beyond doubt and decided."""
        is_hidden = self.jump.attempt.doubt is Doubt.REST_HIDDEN
        return not self.flick.is_beyond_rivals or self.jump.in_doubt or is_hidden

    def beside(self, other: Flicked) -> "HeldJump":
        """If another landing is nearly as likely to be Devil's, the players decide."""
        mine, its = self.flick.throw.landing, other.throw.landing
        is_elsewhere = mine and its and apart(mine.corners_mm, its.corners_mm) > KNOCKED_MM
        return self._doubted() if is_elsewhere and self.flick.is_rivalled_by(other) else self

    def checked(self, now: Change) -> "HeldJump":
        """A stalled camera can show Devil still in mid-air. Then it is soon gone from there."""
        landing, way_s = self.flick.throw.landing, self.flick.belief.features.way_s
        if landing is None or way_s is None or way_s > SHORTEST_FLIGHT_S:
            return self
        lying_mm = (card.corners_mm(now.table_map.lane) for card in now.model.cards if now.shows(card))
        return self if any(overlap(each, landing.corners_mm) > 0.5 for each in lying_mm) else self._doubted()

    def _doubted(self) -> "HeldJump":
        return replace(
            self, jump=replace(self.jump, attempt=replace(self.jump.attempt, doubt=Doubt.REST_UNCLEAR))
        )

    def is_of(self, flick: Flicked) -> bool:
        return abs(self.flick.launch_s - flick.launch_s) < SAME_LAUNCH_S

    def is_disproved(self, now: Change) -> bool:
        """Devil shows in its place again, sooner than anyone could have put it back."""
        card = self.flick.at_start
        return bool(card and now.shows_again(card, self.jump.footage))

    def is_due(self, time_s: float) -> bool:
        return time_s > self.jump.frame.time_s + HELD_FOR_S
