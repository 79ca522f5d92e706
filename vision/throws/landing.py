"""When a card came to lie where it lies, and what was round it then."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from vision.detect.cards.card import scaled
from vision.motion.difference import changed, substantial
from vision.motion.reference import RegisteredFrame
from vision.pictures import Millimetres, Picture
from vision.table.appearance import SAME_LOOK, appearance_in, detail_likeness, has_tint_of, is_same, likeness
from vision.table.change import Change
from vision.table.table_map import TableMap
from vision.throws.features import Features
from vision.throws.movement import arms, share_round
from vision.video.frame import NUDGE_S

STILL_LIKENESS = 0.96
LOOK_BACK_S, PASSING_S = 2.0, 0.25  # a hand or its shadow may pass over a card that lies there already
LONG_BEFORE_S = (0.6, 1.2, 2.0)  # when an arm that hid it may not have come yet
WITH_RIM = 1.25  # a plain back's only pattern is its outline
WITHIN_REACH = 3.5  # of the card's size
HAND_CARDS = 1.5  # more than the card itself can change once it is nearly at rest
COVERING_CARDS = 3.0
FINGER_SHARE, PALM_SHARE = 0.04, 0.3
HIDDEN_STEP_S = JOINED_S = 0.25
FROZEN_S, FROZEN_TONES = 0.15, 16  # an encoder goes on touching up a frame that was full of motion


@dataclass(frozen=True, eq=False)
class Landing:
    change: Change
    corners_mm: Millimetres  # on the plane
    seen: RegisteredFrame  # the first to show it there
    down_s: float  # when it is taken to have come down: then, unless a hand hid the place
    was_ever_away: bool  # in the frames that were read
    passing: Picture  # a mask of what has gone again since it was first seen there
    hiding: Picture  # the same for the frame before

    @property
    def table_map(self) -> TableMap:
        return self.change.table_map

    @cached_property
    def still_s(self) -> float:
        """When it first looked just as it does at rest."""
        footage, lane, rest = self.change.footage, self.table_map.lane, self.change.still.frame
        resting = appearance_in(rest, lane, self.corners_mm)
        for frame in footage.forwards(self.seen.time_s, rest.time_s):
            if likeness(appearance_in(frame, lane, self.corners_mm), resting) > STILL_LIKENESS:
                return frame.time_s
        return rest.time_s

    @cached_property
    def lay_there_before(self) -> bool:
        """For as far back as is looked."""
        footage, lane = self.change.footage, self.table_map.lane
        resting = appearance_in(self.change.still.frame, lane, self.corners_mm)
        long_before = footage.nearest(*(self.seen.time_s - ago_s for ago_s in LONG_BEFORE_S))
        looks = (appearance_in(frame, lane, self.corners_mm) for frame in long_before)
        return not self.was_ever_away or any(_is_same_card(look, resting) for look in looks)

    @cached_property
    def ends_a_stall(self) -> bool:
        """The picture stood still, and then the card lay there: no hand is so quick, nor any fall."""
        seen_s = self.seen.time_s
        frames = self.change.footage.between(seen_s - FROZEN_S, seen_s - NUDGE_S / 2)
        if len(frames) < 2 or not all(one.repeats(other, FROZEN_TONES) for one, other in pairwise(frames)):
            return False
        place = self.table_map.mask_of(self.corners_mm)
        return bool((changed(self.seen.minus(frames[-1])) & place).sum() > place.sum() / 2)

    def is_touched(self) -> bool:
        """By a hand, as it arrived. An arm of the floor's colour leaves its hand attached to nothing."""
        return self._arm_share(self.passing, HAND_CARDS) > FINGER_SHARE

    def is_uncovered(self) -> bool:
        """Whether a hand was over the place until then."""
        return self._arm_share(self.hiding, COVERING_CARDS) > PALM_SHARE

    def features(self, before: RegisteredFrame, watched: Picture | int = 1) -> Features:
        """`before` is from before it set out. Only what lies within the mask `watched` counts."""
        now, place = self.change.still.frame, self.table_map.mask_of(self.corners_mm)
        new = substantial(self.seen.minus(before)) & watched & ~place
        # A hand that brought it and has not gone is as still as it is.
        stayed_share = self._arm_share(new, COVERING_CARDS)
        crowd = new | (self._withdrawn & watched)
        [lately] = self.change.footage.nearest(self.seen.time_s - JOINED_S) or [before]
        joined = crowd & substantial(self.seen.minus(lately))
        return Features(
            touched_share=max(self._arm_share(self.passing & watched, HAND_CARDS), stayed_share),
            hidden_share=self._arm_share(self.hiding & watched, COVERING_CARDS),
            crowded_share=share_round(self.table_map, crowd, self.corners_mm),
            joined_share=share_round(self.table_map, joined, self.corners_mm),
            arm_there_share=self._arm_share(substantial(before.minus(now)) & watched & ~place, HAND_CARDS),
        )

    def surroundings(self) -> Features:
        """What tells of a hand that was not made out."""
        table_map, lane = self.table_map, self.table_map.lane.seen_from(self.seen.to_reference)
        near, own = (table_map.mask_of(scaled(self.corners_mm, by)) for by in (WITHIN_REACH, WITH_RIM))
        corners_px, size_px = lane.to_px(self.corners_mm), self.seen.thumbnail.frame.size_px
        px_per_mm = np.mean(lane.plane.px_per_mm(self.corners_mm.mean(axis=0)))
        return Features(
            withdrawn_cards=table_map.cards_in(self._withdrawn & near & ~own),
            border_gap_mm=np.minimum(corners_px, size_px - corners_px).min() / px_per_mm,
        )

    def while_hidden(self) -> Iterator["Landing"]:
        """The same landing at each earlier time at which a hand lay over the place."""
        footage, from_s = self.change.footage, self.seen.time_s - HIDDEN_STEP_S
        for frame in footage.backwards(from_s, self.seen.time_s - LOOK_BACK_S, HIDDEN_STEP_S):
            if self._arm_share(changed(frame.minus(self.change.still.frame)), COVERING_CARDS) < PALM_SHARE:
                return
            yield replace(self, down_s=frame.time_s)

    @cached_property
    def _withdrawn(self) -> Picture:
        """As `passing`, without shadows."""
        return substantial(self.seen.minus(self.change.still.frame))

    def _arm_share(self, mask: Picture, max_loose_cards: float) -> float:
        return share_round(self.table_map, arms(self.table_map, mask, max_loose_cards), self.corners_mm)


def _is_same_card(look: Picture, resting: Picture) -> bool:
    return is_same(look, resting) and has_tint_of(look, resting)


def find_landing(change: Change, corners_mm: Millimetres, look_back_s: float = LOOK_BACK_S) -> Landing:
    footage, lane, rest = change.footage, change.table_map.lane, change.still.frame
    rimmed_mm = scaled(corners_mm, WITH_RIM)
    resting, rimmed = (appearance_in(rest, lane, each) for each in (corners_mm, rimmed_mm))

    def shows(frame: RegisteredFrame) -> bool:
        look = appearance_in(frame, lane, corners_mm)
        return has_tint_of(look, resting) and (
            is_same(look, resting)
            or detail_likeness(appearance_in(frame, lane, rimmed_mm), rimmed) > SAME_LOOK  # in a shadow
        )

    seen, earlier, from_s = rest, None, rest.time_s - look_back_s
    for frame in footage.glances(rest.time_s, from_s):
        if shows(frame):
            seen = frame
        elif seen.time_s - frame.time_s > PASSING_S:
            break
    for frame in footage.backwards(seen.time_s - NUDGE_S / 2, from_s):
        if not shows(frame):
            earlier = frame
            break
        seen = frame
    passing, hiding = (changed(frame.minus(rest)) for frame in (seen, earlier or seen))
    return Landing(change, corners_mm, seen, seen.time_s, earlier is not None, passing, hiding)
