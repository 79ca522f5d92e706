"""Looks back from a card's arrival or departure, for the flicks that could explain it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from vision.detect.cards.card import apart
from vision.detect.hands.hand import WindowSearch
from vision.games.jump.launches import (
    AT_START_MM,
    LIKELY_START,
    NOTICED_WITHIN_S,
    POSSIBLE_START,
    SLOWED_FLIGHT_S,
    Launches,
    Leaving,
)
from vision.games.jump.starts import Start
from vision.table.appearance import appearance_in, likeness, sameness
from vision.table.change import Change
from vision.table.matching import origin_likeness, vacated
from vision.table.model import TableCard
from vision.table.table_map import TableMap
from vision.throws.causes import Belief, Cause, Prior
from vision.throws.fall import Falls
from vision.throws.features import Features
from vision.throws.landing import Landing, find_landing
from vision.throws.throw import Throw, read_departure, read_throw
from vision.throws.track import read_approach, read_getaway, read_hand_at_rest

KNOCKED_MM = 110.0
SAME_MOMENT_S = 0.3
LEAST_FILMED = 0.15  # of its way
BEYOND_RIVALS, RIVAL_CHANCE, QUICK_S = 0.95, 0.5, 0.8


@dataclass(frozen=True, eq=False)
class Flicked:
    start: Start
    throw: Throw
    at_start: TableCard | None
    belief: Belief

    @property
    def launch_s(self) -> float:
        return self.throw.launch.time_s

    @property
    def is_plain(self) -> bool:
        """Its way and its landing leave no doubt, whatever else is known."""
        features = replace(self.belief.features, flew_off_chance=None)
        return Belief(Cause.FLICKED, features).chance > BEYOND_RIVALS

    @property
    def if_it_flew(self) -> Belief:
        """What would be believed of this landing, were it certain that a card flew off the start."""
        return self.having_flown(1).belief

    def is_rivalled_by(self, other: "Flicked") -> bool:
        by_sight = replace(self.belief, prior=Prior.NONE)
        return by_sight.chance <= BEYOND_RIVALS and other.belief.chance > RIVAL_CHANCE

    def having_flown(self, chance: float) -> "Flicked":
        """A card that surely flew off is somewhere, and one that can be no other card is likely to be it."""
        features = self.belief.features | Features(flew_off_chance=chance)
        return replace(self, belief=replace(self.belief, features=features, contested=False))


@dataclass(eq=False)
class LookBack:
    """Without a card that has `arrived`, it asks whether one has left. It opens no picture until it is asked.

    `thorough`: a card may have left from where the model had none. `expected`: a known launch, to try first.
    """

    change: Change
    arrived: TableCard | None
    hands: WindowSearch
    prior: Prior = Prior.NONE
    thorough: bool = False
    expected: Leaving | None = None
    after_s: float = -math.inf  # earlier launches have their calls

    @cached_property
    def likeliest(self) -> Flicked | None:
        """However unlikely. None if no start is in question."""
        flicks = []
        for flick in self.flicks():
            flicks.append(flick)
            # After a long way, a hand that covered Devil may have passed for its launch.
            if flick.belief.is_sure and flick.is_plain and (flick.belief.features.way_s or 0) < QUICK_S:
                break
        best = max(flicks, key=lambda each: each.belief.chance, default=None)
        if best and any(
            best.is_rivalled_by(each) and apart(each.start.on_plane_mm, best.start.on_plane_mm) > KNOCKED_MM
            for each in flicks
        ):
            return replace(best, belief=replace(best.belief, contested=True))
        if best and best.at_start and self.arrived and self.expected and not best.belief.is_possible:
            # A card was seen to fly off, so even a doubtful landing is better asked about than passed over.
            return replace(best, belief=replace(best.belief, prior=Prior.ANNOUNCED, contested=True))
        return best

    @property
    def flick(self) -> Flicked | None:
        """The likeliest, if it is worth a call or a question."""
        return self.likeliest if self.likeliest and self.likeliest.belief.is_possible else None

    @property
    def at_s(self) -> float:
        if self.flick:
            return self.flick.launch_s
        return self._landing.seen.time_s if self._landing else self.change.time_s

    @property
    def cause(self) -> Cause:
        if self.flick:
            return Cause.FLICKED
        if self.arrived is None or (landing := self._landing) is None:
            return Cause.PICKED_UP
        origin, lane = self.change.model.place_before(self.arrived), self.change.table_map.lane
        if origin and apart(origin.corners_mm(lane), landing.corners_mm) < KNOCKED_MM:
            return Cause.NUDGED
        if landing.is_touched():
            return Cause.CARRIED
        return Cause.UNCOVERED if landing.is_uncovered() or landing.lay_there_before else Cause.TOSSED

    def flicks(self) -> Iterator[Flicked]:
        """The cheapest to find come first."""
        seen: list[Leaving] = []
        for leaving in (each for each in self._leavings() if each.launch.time_s > self.after_s):
            if not any(_was_seen_as(leaving, each) for each in seen) and (flick := self._weighed(leaving)):
                seen += [leaving] if leaving.launch.seen else []
                yield flick

    @cached_property
    def _landing(self) -> Landing | None:
        lane = self.change.table_map.lane
        return find_landing(self.change, self.arrived.corners_mm(lane)) if self.arrived else None

    @cached_property
    def _approach(self) -> Features:
        if self._landing is None:
            return Features()
        return read_hand_at_rest(self._landing, self.hands) | read_approach(self._landing, self.hands)

    @cached_property
    def _fall_frames(self) -> float:
        assert self._landing
        return Falls(self._landing).from_above.support

    def _with_fall(self, features: Features) -> Features:
        """Where no launch was seen, the card may have come from above."""
        arc_frames = (features.course_frames or 0) / (features.course_share or 1)
        return features | Features(
            fall_frames=self._fall_frames, toss_lead_frames=arc_frames - self._fall_frames
        )

    def _leavings(self) -> Iterator[Leaving]:
        landing, expected = self._landing, self.expected
        if expected and (landing is None or expected.start.leads_to(landing.corners_mm.mean(axis=0))):
            yield from [] if landing and landing.lay_there_before else [expected]
        # Most arrivals are a hand playing a card. Only a good start can outweigh that hand.
        thorough = self.thorough or self.prior is Prior.CALLED
        handled = [landing.is_touched(), landing.is_uncovered()] if landing else []
        launches = Launches(
            self.change, landing, LIKELY_START if any(handled) and not thorough else POSSIBLE_START
        )
        by_itself = landing is not None and not any(handled)
        yield from launches.of_known_cards(
            SLOWED_FLIGHT_S if by_itself or self.thorough else NOTICED_WITHIN_S
        )
        if thorough or not all(handled):
            yield from launches.from_rows()

    def _weighed(self, leaving: Leaving) -> Flicked | None:
        start, landing = leaving.start, leaving.landing or self._landing
        if landing is None:
            return self._as_departure(leaving)
        table_map = TableMap(start.lane, self.change.footage.reference)
        if (throw := read_throw(table_map, leaving.launch, landing)) is None:
            return None
        identity = self._identity(leaving, throw.launch.time_s)
        features = _at_start(leaving) | throw.features | self._approach | identity
        if not leaving.launch.seen:
            return Flicked(start, throw, None, Belief(Cause.FLICKED, self._with_fall(features), self.prior))
        nothing_moved = (features.filmed_share or 0) < LEAST_FILMED and (features.way_s or 0) > SAME_MOMENT_S
        belief = Belief(Cause.FLICKED, features, self.prior, contested=nothing_moved)
        flick = Flicked(start, throw, leaving.card, belief)
        if features.lain_s == 0 and not flick.is_plain:  # a card that is tossed only passes its start
            return replace(flick, belief=replace(belief, contested=True))
        if flick.if_it_flew.chance < RIVAL_CHANCE or (flick.is_plain and not features.is_in_hand):
            return flick
        # How a card left tells most where a hand is in the way at its landing.
        if (departure := self._as_departure(leaving).belief).is_sure:
            return flick.having_flown(replace(departure, prior=Prior.NONE).chance)
        return replace(flick, belief=replace(flick.belief, contested=nothing_moved or features.is_in_hand))

    def _as_departure(self, leaving: Leaving) -> Flicked:
        table_map = TableMap(leaving.start.lane, self.change.footage.reference)
        throw = read_departure(self.change, table_map, leaving.launch)
        features = _at_start(leaving) | throw.features | self._getaway(leaving)
        return Flicked(leaving.start, throw, leaving.card, Belief(Cause.FLICKED, features, self.prior))

    def _getaway(self, leaving: Leaving) -> Features:
        """What else may have become of a card that has not been seen to land."""
        change, start = self.change, leaving.start
        unread = Features(unread_landings=len(list(filter(start.leads_to, change.unexplained_mm))))
        return read_getaway(change, start.on_plane_mm, leaving.launch.in_place, self.hands) | unread

    def _identity(self, leaving: Leaving, launch_s: float) -> Features:
        """Whether the card that arrived is the one from the start, or some other that has moved."""
        assert self.arrived
        change, lane, since_s = self.change, self.change.table_map.lane, launch_s - SAME_MOMENT_S
        others = [
            card
            for card in vacated(change, since_s)
            if apart(card.corners_mm(lane), leaving.start.on_plane_mm) > AT_START_MM
            or card.since_s > launch_s
        ]
        to_start = sameness(leaving.card.appearance, self.arrived.appearance) if leaving.card else None
        to_other = origin_likeness(change, self.arrived, others, since_s)
        return Features(
            start_likeness=to_start, origin_likeness=to_other if to_other > (to_start or 0) else 0
        )


def _at_start(leaving: Leaving) -> Features:
    start, card = leaving.start, leaving.card
    if card is None:
        return start.features
    look = appearance_in(leaving.launch.in_place, start.lane, start.devil_mm)
    return start.features | Features(launch_likeness=likeness(card.appearance, look))


def _was_seen_as(leaving: Leaving, seen: Leaving) -> bool:
    """A launch that was seen is not weighed twice, nor supposed for then or while the card lay still."""
    after_s = leaving.launch.time_s - seen.launch.time_s
    same_time = abs(after_s) < SAME_MOMENT_S / 3 if leaving.launch.seen else after_s < SAME_MOMENT_S
    return same_time and apart(leaving.start.on_plane_mm, seen.start.on_plane_mm) < AT_START_MM
