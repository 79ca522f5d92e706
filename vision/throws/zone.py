"""The place behind the card, where a flick happens, and what stands out in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from vision.detect.hands.hand import Window
from vision.motion.difference import difference, solid, tones
from vision.motion.masks import opened
from vision.motion.reference import RegisteredFrame
from vision.pictures import Millimetres, Picture, Pixels, brightest
from vision.table.lane import Lane

ZONE_PX, NOISE_PX = 320, 1.2
MM_PER_PX = 1.5
MIDDLE_PX = np.full(2, (ZONE_PX - 1) / 2)  # the middle of the card's rear edge
MUTED_RATIO = 3  # of a colour's brightest channel to its darkest


@dataclass(frozen=True, eq=False)
class Zone:
    """The place behind the card in one frame, unstretched, with the lane pointing up."""

    time_s: float
    picture: Picture
    seen: Picture  # a mask of what lies within the frame
    card_px: Pixels
    lane_share: float  # of its true length, at which a slanted camera shows the lane

    @classmethod
    def of(cls, lane: Lane, card_mm: Millimetres, frame: RegisteredFrame) -> "Zone":
        lane = lane.seen_from(frame.to_reference)
        window, lane_share = window_behind(lane, card_mm)
        picture = frame.colour()
        to_zone = cv2.invertAffineTransform(window.to_picture(ZONE_PX))
        seen = cv2.warpAffine(
            np.ones(picture.shape[:2], np.uint8), to_zone, (ZONE_PX, ZONE_PX), flags=cv2.INTER_NEAREST
        )
        seen = cv2.erode(seen, np.ones((5, 5), np.uint8))  # the picture's border blurs into black
        card_px = lane.to_px(card_mm) @ to_zone[:, :2].T + to_zone[:, 2]
        return cls(frame.time_s, window.cut(picture, ZONE_PX), seen, card_px, lane_share)

    @cached_property
    def tones(self) -> Picture:
        return tones(self.picture)

    @cached_property
    def contrast_tones(self) -> Picture:
        return brightest(_contrast(self.tones))

    @cached_property
    def from_card_mm(self) -> Picture:
        outside = cv2.fillConvexPoly(np.ones_like(self.seen), self.card_px.round().astype(np.int32), 0)
        return np.asarray(cv2.distanceTransform(outside, cv2.DIST_L2, 3) * MM_PER_PX)

    @cached_property
    def behind(self) -> Picture:
        """A mask of what lies off the table, or nearly, and is not the card."""
        rows = np.arange(ZONE_PX)[:, None] > self.card_px[:, 1].mean() - 10 / MM_PER_PX
        return np.asarray(self.seen & rows & (self.from_card_mm > 4), np.uint8)

    @cached_property
    def overhang(self) -> Picture:
        """A mask of the rear third of the card's place, which surely lies off the table."""
        ends_px = self.card_px[:2], self.card_px[:1:-1]  # the corners start with a short side
        front_px, rear_px = sorted(ends_px, key=lambda end_px: end_px[:, 1].sum())
        corners_px = np.r_[rear_px, (2 * rear_px + front_px) / 3]
        return cv2.fillConvexPoly(
            np.zeros_like(self.seen), cv2.convexHull(corners_px.round().astype(np.int32)), 1
        )

    def smoothed(self) -> "Zone":
        return replace(self, picture=cv2.GaussianBlur(self.picture, (0, 0), NOISE_PX))

    def muted(self) -> "Zone":
        """A strong colour leaves one channel nearly empty, and there a codec's noise is many tones."""
        floor = brightest(self.picture)[..., None] // MUTED_RATIO
        return replace(self, picture=np.maximum(self.picture, floor))

    def minus(self, other: "Zone") -> Picture:
        return np.asarray(difference(self.tones, other.tones, forgiving=True) * other.seen[..., None])


def window_behind(lane: Lane, card_mm: Millimetres) -> tuple[Window, float]:
    """With the share of its true length at which the lane shows."""
    rear_mm = card_mm[np.argsort(card_mm[:, 1])[:2]].mean(axis=0)
    rear_px, ahead_px = lane.to_px(rear_mm + np.array([(0, 0), (0, 10)]))
    px_per_mm = lane.plane.px_per_mm(lane.to_plane(rear_mm))[1]
    window = Window.facing(rear_px, ahead_px, ZONE_PX * MM_PER_PX * px_per_mm)
    return window, float(np.linalg.norm(ahead_px - rear_px) / 10 / px_per_mm)


def foreground_in(zone: Zone, backgrounds: Sequence[Zone]) -> Picture:
    """What stands out against the emptiest of the backgrounds."""
    masks = {each: opened(solid(zone.minus(each)) & zone.behind, 2) for each in backgrounds}

    def own_outline_tones(background: Zone) -> int:
        """A hand in the background leaves a ghost in the mask, but its outline is not in this zone."""
        rim = (_contrast(masks[background]) & zone.seen & background.seen) > 0
        return int(zone.contrast_tones[rim].sum()) - int(background.contrast_tones[rim].sum())

    return masks[max(masks, key=own_outline_tones)]


def _contrast(picture: Picture) -> Picture:
    return cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
