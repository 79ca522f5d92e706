"""Gathers the facts of one attempt, from the moment that Devil leaves its place."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

import numpy as np

from referee.facts import Attempt, Doubt, Flick
from vision.detect.cards.fitting import fit_edges
from vision.detect.cards.patches import Pyramid
from vision.games.jump.rest import Rest, find_rest
from vision.games.jump.resting import Resting
from vision.games.jump.stage import Stage, View
from vision.pictures import Millimetres, Picture
from vision.table.appearance import SAME_PRINT, likeness
from vision.throws import course
from vision.throws.contact import WindowSearch, find_contact
from vision.throws.flight import was_airborne

UNMOVED_MM = 2.9  # a step of the template, on the slant
STANDING_S = 0.15
TIDYING_MM = 25.0  # H5: a card that ends up nearer than this to its start was only straightened
SUDDEN_S = 0.11  # from a standstill to out of place
HOP_S, HOP_MM = 0.5, 130.0  # a flick that goes nowhere is over by then, unless it is in slow motion
SLOWED_FLIGHT_S = 8.0
UNCOVERED_LIKENESS = 0.6
CREEP_MM = 0.6  # between two fits of a card that lies still
MAX_TRACED = 24


@dataclass(frozen=True, eq=False)
class Launch:
    before: View  # the table a moment earlier
    in_place: View  # the last frame with Devil in place
    time_s: float
    sudden: bool
    held: bool  # fingers lay on top of it


@dataclass(frozen=True, eq=False)
class Observation:
    attempt: Attempt
    resting: Resting


def find_launch(stage: Stage, backwards: Iterable[View]) -> Launch:
    """`backwards` are the frames from one with Devil gone, back in time. It reads no more than it needs."""
    seen: list[tuple[View, Millimetres | None]] = []
    last = 0  # the latest frame of the latest spell for which Devil has stood still
    for view in backwards:
        offset_mm = stage.devil_offset_mm(view) if seen else None
        seen.append((view, offset_mm))
        while last < len(seen) - 1 and not _same_place(seen[last][1], offset_mm):
            last += 1
        if offset_mm is not None and seen[last][0].time_s - view.time_s >= STANDING_S:
            break
    in_place, before = seen[last][0], seen[min(last + 3, len(seen) - 1)][0]
    left_s = (in_place.time_s + seen[max(last - 1, 0)][0].time_s) / 2
    # A tumbling card may pass through its place again, so only the first spell near it counts.
    near = takewhile(lambda pair: pair[1] is not None, seen[last::-1])
    near_s = max((view.time_s for view, _ in near), default=np.inf)
    held = _is_held(stage, before)
    return Launch(before, in_place, left_s, near_s - left_s < SUDDEN_S and not held, held)


def _same_place(first_mm: Millimetres | None, second_mm: Millimetres | None) -> bool:
    return (
        first_mm is not None
        and second_mm is not None
        and bool(np.linalg.norm(first_mm - second_mm) < UNMOVED_MM)
    )


def _is_held(stage: Stage, view: View) -> bool:
    """A flick comes from below (J8). Fingers on top of Devil are about to move it or pick it up."""
    nudge_mm = stage.devil_offset_mm(view)
    corners_mm = stage.setup.devil_mm
    then = stage.first.print_at(corners_mm)
    now = view.print_at(corners_mm + (0 if nudge_mm is None else nudge_mm))
    return likeness(then, now) < UNCOVERED_LIKENESS


class Observer:
    """One attempt, or what may yet prove to be none."""

    def __init__(self, stage: Stage, launch: Launch, hands: WindowSearch, doubt: Doubt | None) -> None:
        self.stage = stage
        self.launch = launch
        self._hands = hands
        self._doubt = doubt
        self._flick = Flick.UNKNOWN

    def see_contact(self, views: Sequence[View]) -> Flick:
        """`views` run from before the launch. Finding nothing is not final: later frames may show more."""
        if self._flick in (Flick.UNKNOWN, Flick.NONE):
            self._flick = find_contact(self.stage, views, self.launch.in_place.time_s, self._hands)
        return self._flick

    def find_rest(self, still: Sequence[View], patches: Sequence[Picture]) -> Rest:
        return find_rest(self.stage, self.launch.before, still, patches)

    def lies_still(self, rest: Rest, still: Sequence[View]) -> bool:
        """At full size, because slow motion can make a skid too slow for a glance to see."""
        assert rest.devil_mm is not None
        # Where no card lay yet, the edge fit would only hand its guess back.
        if likeness(*(view.print_at(rest.devil_mm) for view in (still[0], still[-1]))) < SAME_PRINT:
            return False
        middles_mm = []
        for view in (still[0], still[-1]):
            lane = self.stage.lane_in(view)
            card = fit_edges(Pyramid(view.glance.frame.colour()), lane.to_px(rest.devil_mm))
            middles_mm.append(lane.to_mm(card.corners_px).mean(axis=0))
        allowed_mm = CREEP_MM * (1 if still[0].placement.unmoved else 2.5)
        return still[0] is not still[-1] and bool(np.linalg.norm(middles_mm[1] - middles_mm[0]) < allowed_mm)

    def conclude(self, views: Sequence[View], rest: Rest, doubt: Doubt | None = None) -> Observation | None:
        """None if Devil was only straightened, carried or picked up. `doubt` says why it was not measured."""
        seen = _Seen(
            self.stage, self.launch, [view for view in views if view.time_s >= self.launch.in_place.time_s]
        )
        resting, airborne, rest_s = rest.resting, None, None
        if (rest_mm := rest.devil_mm) is None:
            # With no card found at rest, only a sure Devil that left by itself makes an attempt.
            sure = self.stage.setup.has_sure_devil and self.launch.sudden
            if not (sure and (seen.shot_away or seen.drifted_away)):
                return None
            doubt = doubt or Doubt.OUT_OF_VIEW
        else:
            arrival = course.arrival(self.stage, seen.moments, rest_mm)
            if not seen.was_flicked_to(rest_mm, arrival):
                return None
            if arrival.uncovered and arrival.seen_s - self.launch.time_s > HOP_S:
                doubt = doubt or Doubt.REST_HIDDEN
            if rest.row_lost:
                doubt = doubt or Doubt.REST_HIDDEN
            rest_s = None if doubt else arrival.still_s
            flying = [view for view in seen.views if view.time_s <= arrival.still_s]
            moving = flying[:1] + [view for earlier, view in pairwise(flying) if not view.repeats(earlier)]
            airborne = was_airborne(self.stage, moving, seen.views[-1], resting)
        flick = self.see_contact(views)
        return Observation(
            Attempt(resting.layout, flick, airborne, doubt or self._doubt, self.launch.time_s, rest_s),
            resting,
        )


@dataclass(frozen=True, eq=False)
class _Seen:
    """The frames from the launch on."""

    stage: Stage
    launch: Launch
    views: Sequence[View]

    @cached_property
    def moments(self) -> list[course.Moment]:
        early = MAX_TRACED // 3  # the first frames tell a flick from a carry, so none of them is skipped
        later = np.linspace(early, len(self.views) - 1, MAX_TRACED - early).round().astype(int)
        chosen = sorted({index for index in (*range(early), *later) if 0 <= index < len(self.views)})
        return course.trace(self.stage, self.launch.before, [self.views[index] for index in chosen])

    @property
    def shot_away(self) -> bool:
        return self.launch.sudden and course.shot_away(self.moments, self.launch.time_s)

    @property
    def drifted_away(self) -> bool:
        return course.drifted_away(self.moments)

    def was_flicked_to(self, rest_mm: Millimetres, arrival: course.Arrival) -> bool:
        travel_mm = np.linalg.norm((rest_mm - self.stage.setup.devil_mm).mean(axis=0))
        if travel_mm < TIDYING_MM:
            return False
        flight_s = arrival.seen_s - self.launch.time_s
        hopped = flight_s <= HOP_S and arrival.still_s - self.launch.time_s <= 2 * HOP_S
        if self.shot_away or (self.launch.sudden and hopped):
            return True
        # Slow motion and carrying take equally long. Only a carried card arrives with a hand.
        unaided = not arrival.uncovered and (
            self.launch.sudden or (travel_mm < HOP_MM and not self.launch.held)
        )
        return (unaided or self.drifted_away) and not arrival.touched and flight_s <= SLOWED_FLIGHT_S
