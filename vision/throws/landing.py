"""When a card came to lie where it lies, and whether a hand was with it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from vision.detect.cards.card import scaled
from vision.motion.difference import changed
from vision.motion.reference import RegisteredFrame
from vision.pictures import Millimetres, Picture
from vision.table.appearance import appearance_in, is_same, likeness
from vision.table.change import Change
from vision.table.model import TableCard
from vision.table.table_map import TableMap
from vision.throws.movement import arms

STILL_LIKENESS = 0.96
LOOK_BACK_S, PASSING_S = 2.0, 0.25  # a hand or its shadow may pass over a card that lies there already
LONG_BEFORE_S = (0.6, 1.2, 2.0)  # when an arm that hid it may not have come yet
HAND_CARDS = 1.5  # more than the card itself can change once it is nearly at rest
COVERING_CARDS = 3.0
FINGER_SHARE, PALM_SHARE = 0.04, 0.3
AROUND = 1.5  # of the card
HIDDEN_FOR_S, HIDDEN_STEP_S = 2.0, 0.25


@dataclass(frozen=True, eq=False)
class Landing:
    corners_mm: Millimetres  # on the plane
    seen: RegisteredFrame  # the first to show it there
    down_s: float  # when it is taken to have come down: then, unless a hand hid the place
    still_s: float
    lay_there_before: bool  # for as far back as was looked
    table_map: TableMap
    passing: Picture  # a mask of what has gone again since it was first seen there
    hiding: Picture  # the same for the frame before

    def is_touched(self, watched: Picture | int = 1) -> bool:
        """By a hand, as it arrived. An arm of the floor's colour leaves its hand attached to nothing."""
        return self._share_around(arms(self.table_map, self.passing & watched, HAND_CARDS)) > FINGER_SHARE

    def is_uncovered(self, watched: Picture | int = 1) -> bool:
        """Whether a hand was over the place until then."""
        return self._share_around(arms(self.table_map, self.hiding & watched, COVERING_CARDS)) > PALM_SHARE

    def while_hidden(self, change: Change) -> Iterator["Landing"]:
        """The same landing at each earlier time at which a hand lay over the place."""
        times_s = self.seen.time_s - np.arange(HIDDEN_STEP_S, HIDDEN_FOR_S, HIDDEN_STEP_S)
        for frame in change.footage.nearest(*times_s):
            hands = arms(self.table_map, changed(frame.minus(change.still.frame)), COVERING_CARDS)
            if self._share_around(hands) < PALM_SHARE:
                return
            yield replace(self, down_s=frame.time_s)

    def _share_around(self, mask: Picture) -> float:
        around = self.table_map.mask_of(scaled(self.corners_mm, AROUND)) & ~self.table_map.mask_of(
            self.corners_mm
        )
        return float((mask & around).sum() / max(around.sum(), 1))


def find_landing(change: Change, card: TableCard) -> Landing:
    footage, table_map, rest = change.footage, change.table_map, change.still.frame
    corners_mm = card.corners_mm(table_map.lane)
    resting = appearance_in(rest, table_map.lane, corners_mm)
    seen, earlier, still_s = rest, None, rest.time_s
    for frame in footage.backwards(rest.time_s, rest.time_s - LOOK_BACK_S):
        look = appearance_in(frame, table_map.lane, corners_mm)
        if is_same(look, resting):
            seen, earlier = frame, None
            still_s = frame.time_s if likeness(look, resting) > STILL_LIKENESS else still_s
        elif (earlier := earlier or frame) and seen.time_s - frame.time_s > PASSING_S:
            break
    long_before = footage.nearest(*(seen.time_s - ago_s for ago_s in LONG_BEFORE_S))
    lay_there = earlier is None or any(
        is_same(appearance_in(each, table_map.lane, corners_mm), resting) for each in long_before
    )
    passing, hiding = (changed(frame.minus(rest)) for frame in (seen, earlier or seen))
    return Landing(corners_mm, seen, seen.time_s, still_s, lay_there, table_map, passing, hiding)
