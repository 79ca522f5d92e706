"""A jump that waits a moment. A likelier landing may yet settle, or an arm may only have hidden Devil."""

from dataclasses import dataclass, replace

from referee.dexterity.facts import Doubt
from vision.detect.cards.card import apart, overlap
from vision.detect.hands.hand import WindowSearch
from vision.games.jump.look_back import KNOCKED_MM, Flicked
from vision.games.jump.measuring import MeasuredJump, measure
from vision.table.change import Change
from vision.table.model import SAME_PLACE, VOUCHED
from vision.throws.throw import SHORTEST_FLIGHT_S
from vision.throws.thrown import SAME_LAUNCH_S

HELD_FOR_S, DOUBT_HELD_FOR_S = 1.5, 3.0  # in slow motion, the true landing may be so much later
FETCHED_S = 0.8  # from its rest back to its start, at the soonest


@dataclass(frozen=True, eq=False)
class HeldJump:
    jump: MeasuredJump
    flick: Flicked

    @property
    def must_wait(self) -> bool:
        """For a likelier landing, unless it is beyond doubt and decided."""
        jump, devil = self.jump, self.jump.resting.devil
        lies_on_top = devil and devil.likelihood >= VOUCHED and not devil.is_covered
        is_decided = not (jump.in_doubt or self._is_under_a_hand or self._stopped_dead)
        return not (self.flick.is_plain and lies_on_top and is_decided)

    def in_clearer_view(self, now: Change, hands: WindowSearch) -> "HeldJump":
        """A hand that follows through hides the row's end, or a part of Devil, only for a moment."""
        jump, first = self.jump, self.jump.devil
        if not self._is_under_a_hand or now.footage is not jump.footage:
            return self
        assert first and jump.throw
        shares = {it: overlap(it.outline.corners_px, first.outline.corners_px) for it in now.model.cards}
        devil = next((card for card, share in shares.items() if share > SAME_PLACE and now.shows(card)), None)
        again = devil and measure(now, self.flick, devil, hands, contact=jump.throw.contact)
        return replace(self, jump=again) if again and again.attempt.doubt is None else self

    def beside(self, other: Flicked) -> "HeldJump":
        """If another landing is nearly as likely to be Devil's, the players decide."""
        mine, its = self.flick.throw.landing, other.throw.landing
        is_elsewhere = mine and its and apart(mine.corners_mm, its.corners_mm) > KNOCKED_MM
        return self._doubted() if is_elsewhere and self.flick.is_rivalled_by(other) else self

    def checked(self, now: Change) -> "HeldJump":
        """A stalled camera can show Devil still in mid-air. Then it is soon gone from there."""
        if (landing := self.flick.throw.landing) is None or not self._stopped_dead:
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
        card, devil, footage = self.flick.at_start, self.jump.devil, self.jump.footage
        is_too_soon = now.time_s < self._rest_s + FETCHED_S
        is_back = card and now.shows_again(card, footage)
        return bool(is_back and (is_too_soon or (devil and now.shows_again(devil, footage))))

    def is_due(self, time_s: float) -> bool:
        held_for_s = DOUBT_HELD_FOR_S if self.jump.in_doubt else HELD_FOR_S
        return not self.must_wait or time_s > self._rest_s + held_for_s

    @property
    def _is_under_a_hand(self) -> bool:
        return self.jump.attempt.doubt in (Doubt.REST_HIDDEN, Doubt.ROW_UNCLEAR)

    @property
    def _stopped_dead(self) -> bool:
        way_s = self.flick.belief.features.way_s
        return way_s is not None and way_s <= SHORTEST_FLIGHT_S

    @property
    def _rest_s(self) -> float:
        assert self.flick.throw.landing
        return self.flick.throw.landing.change.time_s
