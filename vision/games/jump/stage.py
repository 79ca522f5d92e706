"""A set-up that is ready for a jump, and later frames as they lie on it."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from calibration.plane import inverse, transform
from vision.detect.cards.card import scaled
from vision.detect.cards.patches import Pyramid
from vision.games.jump.setup import Setup
from vision.motion.difference import changed, difference, solid
from vision.motion.registration import UNMOVED, Anchor, Placement, resizing, warped
from vision.motion.thumbnail import Thumbnail
from vision.pictures import Millimetres, Picture, Pixels
from vision.table.appearance import detail_likeness, print_at
from vision.table.flat import CARD_SIZE_MM, long_axis
from vision.table.lane import Lane, box, grid, sampled

TABLE_HALF_WIDTH_MM = 450.0  # as far as a jump ever veers
TABLE_BEYOND_ROW_MM = 700.0
FLICK_ZONE_MM = box(-60, -110, 60, -52)  # just behind Devil's overhang
TEMPLATE_STEP_MM = 2.0
NUDGE_MM = 16.0  # Devil is still in place when straightened by this much
FRONT_MM = box(-35, -8, 35, 46)  # from Devil's middle
IN_PLACE_LIKENESS, SURELY_IN_PLACE_LIKENESS, IN_PLACE_DETAIL = 0.62, 0.93, 0.5
REPEAT_TONES = 6  # an encoder's touch-ups to a frame that is shown again
STIR_CARDS = 0.03  # a card's edge that has moved by 2 mm


@dataclass(frozen=True, eq=False)
class View:
    """A glance, registered to the stage. `tones` is in the stage's own small pixels."""

    glance: Thumbnail
    placement: Placement  # between small pictures
    lane: Lane  # in the pixels of `glance.picture`
    tones: Picture

    @property
    def time_s(self) -> float:
        return self.glance.time_s

    def with_lane(self, lane: Lane) -> "View":
        """With another fit of the stage's lane."""
        return replace(
            self, lane=replace(lane, plane=replace(lane.plane, to_fitted=self.lane.plane.to_fitted))
        )

    def print_at(self, corners_mm: Millimetres) -> Picture:
        return print_at(Pyramid(self.glance.picture), self.lane.to_px(corners_mm))

    def repeats(self, other: "View") -> bool:
        return cv2.norm(self.glance.tones, other.glance.tones, cv2.NORM_INF) < REPEAT_TONES

    def minus(self, other: "View") -> Picture:
        forgiving = not (self.placement.unmoved and other.placement.unmoved)
        return difference(self.tones, other.tones, forgiving=forgiving)


class Stage:
    """Masks are 0 or 1, in small pixels."""

    def __init__(self, setup: Setup, glance: Thumbnail) -> None:
        self.setup = setup
        self._small_px = glance.small.shape[1::-1]
        self._from_small = resizing(self._small_px, glance.frame.size_px)
        self._from_glance = resizing(glance.picture.shape[1::-1], glance.frame.size_px)
        self.small_lane = setup.lane.seen_from(self._from_small)
        self.first = View(glance, UNMOVED, setup.lane.seen_from(self._from_glance), glance.tones)
        self.places_mm = self.small_lane.to_mm(grid(*(np.arange(float(side)) for side in self._small_px)))
        self.row_end_mm = max(corners[:, 1].max() for corners in setup.row_mm)
        self.table = self.between(5, self.row_end_mm + TABLE_BEYOND_ROW_MM, TABLE_HALF_WIDTH_MM)
        self._ahead = self.between(5, np.inf, np.inf)
        self.lane_mask = self.between(0, self.row_end_mm + CARD_SIZE_MM[1], 70)
        self.vacated = self.mask_of(scaled(setup.devil_mm, 1.15))
        self.flick_zone = self.mask_of(FLICK_ZONE_MM)
        self._anchor = Anchor(glance.small, self.table & ~self.vacated)

    def view(self, glance: Thumbnail, near: View) -> View | None:
        """None if the camera has lost the stage. `near` is a view from about the same time."""
        placement = self._anchor.place(glance.small, near.placement.to_anchor)
        if placement is None:
            return None
        lane = self.setup.lane.seen_from(self.to_setup(placement) @ self._from_glance)
        return View(glance, placement, lane, warped(glance.tones, placement.to_anchor, self.first.tones))

    def lane_in(self, view: View) -> Lane:
        """In the pixels of the view's whole frame."""
        return self.setup.lane.seen_from(self.to_setup(view.placement))

    def stirs(self, view: View, other: View, *, anywhere: bool = False) -> bool:
        """Whether anything differs between them within a jump's reach, or `anywhere` on the table."""
        return (
            self.cards_in(changed(view.minus(other)) & (self._ahead if anywhere else self.table)) > STIR_CARDS
        )

    def new_in(self, view: View, before: View) -> Picture:
        """What differs from the set-up too, because a hand that was there `before` leaves a ghost."""
        return np.asarray(changed(view.minus(before)) & changed(view.minus(self.first)))

    def was_tidied(self, view: View) -> bool:
        """Whether Devil or the row has moved since the set-up was read, or lies under a hand."""
        offset_mm = self.devil_offset_mm(view)
        in_row = self.cards_in(solid(view.minus(self.first)) & self.lane_mask & ~self.vacated)
        return in_row > 2 * STIR_CARDS or (
            offset_mm is not None and np.abs(offset_mm).max() > 2 * TEMPLATE_STEP_MM
        )

    def to_setup(self, placement: Placement) -> Pixels:
        """From a whole frame's pixels to those of the set-up's picture."""
        if placement.unmoved:
            return np.eye(3)
        return np.asarray(self._from_small @ placement.to_anchor @ inverse(self._from_small))

    def devil_offset_mm(self, view: View, reach_mm: float = NUDGE_MM) -> Millimetres | None:
        """How far Devil lies from where it was set up. None if it is gone, turned or covered."""
        area, front = self._devil_area(view, reach_mm), self._devil_front
        _, best, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(area, front, cv2.TM_CCOEFF_NORMED))
        if best < IN_PLACE_LIKENESS:
            return None
        # The table's edge or a shadow can match the light and dark of a print, but not its detail.
        found = area[y : y + front.shape[0], x : x + front.shape[1]]
        if best < SURELY_IN_PLACE_LIKENESS and detail_likeness(found, front) < IN_PLACE_DETAIL:
            return None
        return np.asarray((np.array([x, y]) * TEMPLATE_STEP_MM - reach_mm) @ self._devil_axes)

    def between(self, near_mm: float, far_mm: float, half_width_mm: float) -> Picture:
        across_mm, along_mm = self.places_mm[..., 0], self.places_mm[..., 1]
        return np.asarray(
            (np.abs(across_mm) < half_width_mm) & (along_mm > near_mm) & (along_mm < far_mm), np.uint8
        )

    def mask_of(self, polygon_mm: Millimetres) -> Picture:
        mask = np.zeros(self.places_mm.shape[:2], np.uint8)
        corners = np.round(self.small_lane.to_px(polygon_mm).clip(-1e4, 1e4) * 4).astype(np.int32)
        return cv2.fillConvexPoly(mask, corners, 1, shift=2)

    def cards_in(self, mask: Picture) -> float:
        """A mask's area on the table, in cards."""
        return float(self.cards_per_px[mask > 0].sum())

    @cached_property
    def cards_per_px(self) -> Picture:
        down, right = (np.asarray(np.gradient(self.places_mm, axis=axis)) for axis in (0, 1))
        area_mm2 = np.abs(down[..., 0] * right[..., 1] - down[..., 1] * right[..., 0])
        # Towards the horizon a pixel covers any amount of table, but what shows there is in the air.
        return np.asarray(
            np.minimum(area_mm2, 3 * np.median(area_mm2[self.lane_mask > 0])) / CARD_SIZE_MM.prod()
        )

    @cached_property
    def _devil_front(self) -> Picture:
        return self._devil_area(self.first, 0)

    @cached_property
    def _devil_axes(self) -> Millimetres:
        across, along = long_axis(self.setup.devil_mm)
        return np.asarray(np.sign(along) * np.array([(along, -across), (across, along)]))

    def _devil_area(self, view: View, slack_mm: float) -> Picture:
        """The part of Devil that lies on the table, which no flicking finger covers."""
        middle_mm = self.setup.devil_mm.mean(axis=0)
        to_picture = cv2.findHomography(FRONT_MM, view.lane.to_px(middle_mm + FRONT_MM @ self._devil_axes))[0]
        ends_mm = zip(FRONT_MM[0] - slack_mm, FRONT_MM[2] + slack_mm + 0.1, strict=True)
        points_mm = grid(*(np.arange(first, last, TEMPLATE_STEP_MM) for first, last in ends_mm))
        area = sampled(view.glance.picture, transform(points_mm, np.asarray(to_picture, float)))
        return cv2.GaussianBlur(area, (5, 5), 1.1)
