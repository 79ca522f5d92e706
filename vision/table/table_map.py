"""Where on the table each small pixel of the reference frame lies."""

from functools import cached_property

import cv2
import numpy as np

from calibration.plane import transform
from vision.motion.registration import resizing
from vision.motion.thumbnail import Thumbnail
from vision.pictures import Millimetres, Picture, Pixels
from vision.table.flat import CARD_SIZE_MM
from vision.table.lane import Lane, grid

COARSE_PX = 4  # the plane is smooth, so it is worked out only this often
AHEAD_MM = 5.0
FAR_RATIO = 6.0  # of area, to a pixel at the lane's origin: beyond that lies the room, not the table


class TableMap:
    """Its millimetres are the lane's. Masks are 0 or 1."""

    def __init__(self, lane: Lane, reference: Thumbnail) -> None:
        self.lane = lane
        self._size_px = reference.small.shape[1::-1]
        self._to_small = resizing(reference.frame.size_px, self._size_px)
        self._small_lane = lane.seen_from(resizing(self._size_px, reference.frame.size_px))

    def to_px(self, points_mm: Millimetres, height_mm: float | Millimetres = 0.0) -> Pixels:
        return self._small_lane.plane.to_px(self.lane.to_plane(points_mm), height_mm)

    def shows(self, points_px: Pixels) -> Picture:
        return np.asarray(((points_px >= 0) & (points_px < self._size_px)).all(axis=-1))

    def mask_of(self, polygon_mm: Millimetres) -> Picture:
        return self._filled(self.to_px(polygon_mm))

    def share_under(self, polygon_px: Pixels, mask: Picture) -> float:
        """How much of a polygon, in the whole reference frame's pixels, lies in the mask."""
        inside = self._filled(transform(polygon_px, self._to_small))
        return cv2.countNonZero(cv2.bitwise_and(inside, mask)) / max(cv2.countNonZero(inside), 1)

    def _filled(self, polygon_px: Pixels) -> Picture:
        corners = np.round(polygon_px.clip(-1e4, 1e4) * 4).astype(np.int32)
        return cv2.fillConvexPoly(np.zeros(self._size_px[::-1], np.uint8), corners, 1, shift=2)

    def cards_in(self, mask: Picture) -> float:
        """A mask's area on the table, in cards."""
        return float(self.cards_per_px[mask > 0].sum())

    def cards_by_label(self, count: int, labels: Picture) -> Picture:
        """The area of each piece, and none for the background."""
        inside = labels > 0
        cards: Picture = np.bincount(labels[inside], self.cards_per_px[inside], count)
        return cards

    @cached_property
    def places_mm(self) -> Millimetres:
        return self._small_lane.to_mm(grid(*(np.arange(float(side)) for side in self._size_px)))

    @cached_property
    def cards_per_px(self) -> Picture:
        """Towards the horizon a pixel covers any amount of table, but what shows there is in the air."""
        return np.asarray(np.minimum(self._mm2_per_px, self._farthest_mm2_per_px / 2) / CARD_SIZE_MM.prod())

    @cached_property
    def ahead(self) -> Picture:
        """A mask of what lies clearly past the lane's origin."""
        return np.asarray(self.places_mm[..., 1] > AHEAD_MM, np.uint8)

    @cached_property
    def near(self) -> Picture:
        """A mask of where a card on the table would be large enough to find."""
        return np.asarray(self._mm2_per_px < self._farthest_mm2_per_px, np.uint8)

    @cached_property
    def _farthest_mm2_per_px(self) -> float:
        return float(FAR_RATIO / np.prod(self._small_lane.plane.px_per_mm(self.lane.origin_mm)))

    @cached_property
    def _mm2_per_px(self) -> Picture:
        places_mm = self._small_lane.to_mm(
            grid(*(np.arange(0.0, side + COARSE_PX, COARSE_PX) for side in self._size_px))
        )
        down, right = (np.asarray(np.gradient(places_mm, COARSE_PX, axis=axis)) for axis in (0, 1))
        coarse_mm2 = np.abs(down[..., 0] * right[..., 1] - down[..., 1] * right[..., 0])
        return np.asarray(cv2.resize(coarse_mm2, self._size_px))
