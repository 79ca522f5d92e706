"""A Devil that has left its start, and has not been seen to arrive."""

import math
from dataclasses import dataclass, field, replace

from referee.dexterity.facts import Doubt, Flick
from vision.detect.hands.hand import WindowSearch
from vision.games.jump.launches import SLOWED_FLIGHT_S, Leaving
from vision.games.jump.look_back import BEYOND_RIVALS, RIVAL_CHANCE, Flicked, LookBack
from vision.games.jump.measuring import MeasuredJump, measure
from vision.games.jump.starts import FARTHEST_MM
from vision.pictures import Millimetres
from vision.table.change import Change
from vision.table.lane import box
from vision.table.tracker import TableTracker
from vision.throws.contact import MOMENTS_S, Contact, find_contact
from vision.throws.touch import END_ON_SHARE
from vision.throws.zone import window_behind

QUIET_S = 1.0  # with nothing moving over the lane for this long, Devil is not coming down in view
IN_THE_AIR_S = 0.45  # for which it may be out of the picture
SURE_FLOWN_FRAMES = 1.5
LANE_MM = box(-200, 60, 200, 600)


@dataclass(eq=False)
class Departure:
    change: Change
    flick: Flicked
    unexplained_mm: list[Millimetres] = field(default_factory=list)
    passed_over: list[LookBack] = field(default_factory=list)  # landings that seemed to be a hand's doing
    _contact: Contact | None = None
    _searched_s: float = -math.inf

    @property
    def reach_mm(self) -> Millimetres:
        """Where on the plane it may come down."""
        return self.flick.start.lane.to_plane(box(-FARTHEST_MM[0], 30, *FARTHEST_MM))

    def work_ahead(self, time_s: float, hands: WindowSearch) -> None:
        """Look for the hand while Devil is in the air, so that the verdict need not wait for it."""
        launch = self.flick.throw.launch
        if self._contact is None and time_s > launch.time_s + max(MOMENTS_S):
            lane, footage = self.flick.start.lane, self.change.footage
            # A pen seen end on is too small to make out until the hand has gone, and the plane is refitted.
            end_on = window_behind(lane, launch.corners_mm)[1] <= END_ON_SHARE
            self._contact = (
                Contact(Flick.UNKNOWN) if end_on else find_contact(footage, lane, launch, time_s, hands)
            )

    def contact_for(self, flick: Flicked) -> Contact | None:
        """What is known already of that flick. Finding nothing is not final: later frames may show more."""
        same = flick.launch_s == self.flick.launch_s
        found = self._contact and self._contact.flick not in (Flick.UNKNOWN, Flick.NONE)
        return self._contact if same and found else None

    def leaving_for(self, change: Change) -> Leaving | None:
        """Its start and launch, on the plane as that change has refitted it."""
        if change.footage is not self.change.footage:
            return None
        start = self.flick.start.on(change.model.plane)
        return Leaving(
            start, replace(self.flick.throw.launch, corners_mm=start.devil_mm), self.flick.at_start
        )

    def quiet_for_s(self, tracker: TableTracker, time_s: float) -> float:
        moved_s = tracker.last_moved_s(self.flick.start.lane.to_plane(LANE_MM))
        return time_s - max(moved_s, self.flick.launch_s + IN_THE_AIR_S)

    def is_overdue(self, tracker: TableTracker, time_s: float) -> bool:
        """Once the lane has gone quiet, it is searched a second time before Devil is given up."""
        if self.quiet_for_s(tracker, time_s) >= QUIET_S / 4 and time_s > self._searched_s + QUIET_S:
            self._searched_s = time_s
            tracker.read_again(self.reach_mm, self.flick.throw.launch.before.time_s, self.change.model)
        waited_s = time_s - self.flick.launch_s
        return self.quiet_for_s(tracker, time_s) >= QUIET_S or waited_s > SLOWED_FLIGHT_S

    def was_only_hidden(self, change: Change) -> bool:
        card = self.flick.at_start
        return bool(card and change.shows_again(card, self.change.footage))

    def concluded(self, now: Change, hands: WindowSearch, doubt: Doubt | None) -> MeasuredJump | None:
        """It is a jump all the same (H3), unless all that has been seen by now says otherwise."""
        flick, change = self.flick, now if now.footage is self.change.footage else self.change
        if self.was_only_hidden(now):
            return None
        change = replace(change, unexplained_mm=list(filter(flick.start.leads_to, self.unexplained_mm)))
        flick = next(LookBack(change, None, hands, expected=self.leaving_for(change)).flicks())
        if not flick.belief.is_possible:
            return self._asked_of_landing(hands)
        seen = flick.belief.features
        flown_frames = max(seen.shot_frames or 0, seen.course_frames or 0)
        if flown_frames < SURE_FLOWN_FRAMES and self.flick.belief.chance <= BEYOND_RIVALS:
            # One frame may show the hand that took it, and that hand has merely gone by now.
            flick = replace(flick, belief=replace(flick.belief, contested=True))
        chance = flick.belief.chance if flick.belief.is_sure else 0.0
        own = [(look, each) for look, each in self._landings(chance) if each.belief.is_sure]
        if len(own) == 1:
            [(look, landed)] = own
            return measure(look.change, landed, look.arrived, hands)
        return measure(change, flick, None, hands, doubt, self.contact_for(flick))

    def _asked_of_landing(self, hands: WindowSearch) -> MeasuredJump | None:
        """It seemed to fly off, and then a card lay in its lane. A hand that chased it hid the rest."""
        chance = self.flick.belief.chance
        own = [(look, each) for look, each in self._landings(chance) if each.belief.is_possible]
        if chance < RIVAL_CHANCE or not own:
            return None
        look, flick = max(own, key=lambda pair: pair[1].belief.chance)
        jump = measure(look.change, flick, look.arrived, hands, Doubt.REST_UNCLEAR)
        return jump and replace(jump, in_doubt=True)

    def _landings(self, flown_chance: float) -> list[tuple[LookBack, Flicked]]:
        flicks = ((look, look.likeliest) for look in self.passed_over)
        return [(look, each.having_flown(flown_chance)) for look, each in flicks if each and each.at_start]
