"""Whether a card that has come to rest was dropped or thrown there, and not laid or knocked."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vision.detect.cards.card import apart, scaled
from vision.detect.hands.hand import WindowSearch
from vision.motion.difference import substantial
from vision.motion.reference import RegisteredFrame
from vision.pictures import Millimetres
from vision.table.change import Change
from vision.table.matching import origin_likeness, vacated
from vision.table.model import TableCard
from vision.throws.causes import Belief, Cause, Prior
from vision.throws.fall import Fall, Falls
from vision.throws.features import MOSTLY_FILMED, Features
from vision.throws.landing import find_landing
from vision.throws.track import read_approach, read_hand_at_rest

LOOK_BACK_S = 6.0
SLOWNESSES = (2.0, 4.0, 8.0)  # as phones film
SOME_FRAMES = 3  # on a course: fewer may be chance
SLOWER_GAIN, LONGEST_ALOFT_S = 1.25, 0.45  # at true speed, no fall shows for longer
EARLIER_S, AROUND, CLEAR_CARDS = (0.0, 0.6, 1.5, 4.0), 3.0, 0.25
CLOSE_FIT = 0.8  # of support for each glimpse: a hand that takes aim follows a slow course only loosely
SHORTEST_FALL_S = 0.22  # or a skid would pass for a slow fall
HIT_WITHIN_MM = 110.0  # between middles


@dataclass(frozen=True, eq=False)
class Arrival:
    falls: Falls
    fall: Fall  # the best course by which its kind of card comes
    belief: Belief

    @property
    def rest_mm(self) -> Millimetres:
        """The card's corners."""
        return self.falls.landing.corners_mm

    @property
    def before(self) -> RegisteredFrame:
        return self.falls.earliest

    @cached_property
    def clear_before(self) -> RegisteredFrame:
        """From before it came, with the least of the hand that takes aim in front of its place."""
        change = self.falls.landing.change
        table_map, now = change.table_map, change.still.frame
        around = table_map.mask_of(scaled(self.rest_mm, AROUND)) & ~table_map.mask_of(
            scaled(self.rest_mm, 1.15)
        )
        hidden: dict[RegisteredFrame, float] = {}
        for ago_s in EARLIER_S:
            for frame in change.footage.nearest(self.before.time_s - ago_s * self.falls.slowness):
                hidden[frame] = table_map.cards_in(substantial(frame.minus(now)) & around)
                if hidden[frame] < CLEAR_CARDS:
                    return frame
        return min(hidden, key=hidden.__getitem__, default=self.before)

    def knowing(self, features: Features) -> "Arrival":
        return replace(self, belief=replace(self.belief, features=self.belief.features | features))

    @property
    def landed(self) -> RegisteredFrame:
        """The first frame to show it lying there."""
        return self.falls.landing.seen


def find_arrival(
    change: Change,
    rest_mm: Millimetres,
    card: TableCard | None,
    hands: WindowSearch,
    cause: Cause,
    prior: Prior,
    *,
    may_be_slowed: bool = True,
) -> Arrival | None:
    """None if it has lain there for as long as the footage tells, or a hand plainly brought it.

    Without a `card`, it was not made out.
    """
    landing = find_landing(change, rest_mm, LOOK_BACK_S)
    if landing.lay_there_before:
        return None
    falls = Falls(landing)
    rest = _read_rest(falls)
    if card is None and rest.is_crowded:
        return None
    hand = read_hand_at_rest(landing, hands)
    if hand.is_in_hand and rest.is_crowded and prior is not Prior.CALLED:
        return None  # most arrivals end here, before the costly search for a fall
    if may_be_slowed and not hand.is_in_hand and (falls := _at_best_speed(falls)).slowness > 1:
        rest = _read_rest(falls)
    approach = hand | read_approach(landing, hands, falls.slowness)
    left, fall, toss = vacated(change, falls.earliest.time_s), falls.from_above, falls.from_table()
    # The Orb is often picked up from the table, but not in the moment before it lands.
    just_left = [
        each for each in left if each.since_s > falls.earliest.time_s or change.shows(each, falls.earliest)
    ]
    features = rest | Features(
        slowness=falls.slowness,
        filmed_share=0.0 if landing.ends_a_stall else falls.filmed_share,
        origin_likeness=origin_likeness(change, card, just_left, falls.earliest.time_s) if card else 0.0,
    )
    if (features.filmed_share or 0) >= MOSTLY_FILMED:  # or else nor does the lack of a fall
        features |= falls.glimpsed() | Features(
            fall_frames=fall.support,
            aloft_frames=max(falls.likeliest.support, toss.support),
            toss_lead_frames=toss.support - fall.support,
            rise_lead_frames=_rise_lead_frames(falls, fall, left),
            narrowest_share=fall.narrowest_share,
        )
    course = falls.from_afar if cause is Cause.TOSSED else fall
    return Arrival(falls, course, Belief(cause, features | approach, prior))


def _read_rest(falls: Falls) -> Features:
    landing = falls.landing
    if landing.ends_a_stall:  # a hand that hung in the frozen picture says nothing
        return replace(landing, hiding=landing.passing).features(landing.seen)
    return landing.features(falls.earliest) | landing.surroundings()


def _at_best_speed(falls: Falls) -> Falls:
    """The footage may be in slow motion, unless the whole of a plain fall shows at its own speed."""
    if falls.likeliest.support > SOME_FRAMES and not falls.began_earlier:
        return falls
    for slowness in SLOWNESSES:
        slower = Falls(falls.landing, slowness)
        fall, latest_s = slower.likeliest, falls.landing.down_s - slowness * SHORTEST_FALL_S
        if fall.support < SOME_FRAMES:
            break
        fits = slower.earliest.time_s < fall.launch_s < latest_s and fall.support > CLOSE_FIT * len(
            fall.glimpses
        )
        if fits and slower.aloft_s > max(SLOWER_GAIN * falls.aloft_s, LONGEST_ALOFT_S):
            falls = slower
    return falls


def _rise_lead_frames(falls: Falls, fall: Fall, left: list[TableCard]) -> float | None:
    """As Devil does: a card lay in plain view until it flew, and its place has been bare since."""
    change, leads = falls.landing.change, []
    for card in left:
        start_mm = card.corners_mm(change.table_map.lane)
        # The card that fell has covered or pushed a nearer one.
        if card.until_s <= change.time_s and apart(start_mm, falls.landing.corners_mm) > HIT_WITHIN_MM:
            toss = falls.from_table(np.mean(start_mm, axis=0, keepdims=True))
            frames = change.footage.nearest(toss.launch_s - 0.05, toss.launch_s - 0.2)
            leads += [toss.support - fall.support] if any(change.shows(card, each) for each in frames) else []
    return max(leads, default=None)
