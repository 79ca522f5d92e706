"""The picture that shows why: the marks, the gap that decides, and a close-up or another moment, inset."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.drawing import pen
from vision.drawing.overlay import Label, Mark, Stroke, draw_marks
from vision.drawing.screen import crop_to
from vision.pictures import Millimetres, Picture, Pixels, sampled
from vision.table.lane import Lane, box, grid

EVIDENCE_PX = 1080
TIGHT_MM = 15.0
CLOSE_UP_MM = 44.0
CLOSE_UP_SHARE, INSET_SHARE = 0.42, 0.5  # of the picture's short side
LABEL_AWAY_MM = (115.0, 160.0, 70.0, 220.0)  # from the gap, the best first
HEADLINE_AT = np.array([(0.5, 0), (0.75, 0), (0.25, 0), (0.5, 1)])  # in fractions of the picture
NEXT_PLACE_COST = 12
GAP_WEIGHT = 20  # hiding the gap is worse than hiding this many other marks
MAP_PX = 108  # of the map of what should stay in sight


@dataclass(frozen=True, eq=False)
class Gap:
    """The distance that decides: from a point of one card to the line or the card that it is held against."""

    from_mm: Millimetres
    to_mm: Millimetres
    text: str

    @property
    def ends_mm(self) -> Millimetres:
        return np.array([self.from_mm, self.to_mm])

    @property
    def sideways(self) -> Millimetres:
        x, y = self.to_mm - self.from_mm
        return np.array([y, -x]) / np.hypot(x, y) if x or y else np.array([1.0, 0.0])


@dataclass(frozen=True, eq=False)
class Inset:
    """Another moment. It takes the place of the close-up of a tight gap."""

    picture: Picture
    text: str
    colour: pen.Colour


def draw_evidence(
    scene: Picture,
    lane: Lane,
    marks: Sequence[Mark],
    *,
    headline: str = "",
    gap: Gap | None = None,
    inset: Inset | None = None,
) -> Picture:
    """In the same frame as the scene, so that a tap on one is a tap on the other."""
    picture, to_scene = crop_to(scene, box(0, 0, *scene.shape[1::-1]), EVIDENCE_PX)
    shown = lane.seen_from(to_scene)
    draw_marks(picture, shown, marks)
    space, short_px = _Space(picture), min(picture.shape[:2])
    for mark in marks:
        space.take(shown.to_px(mark.middle_mm[None] if isinstance(mark, Label) else mark.points_mm))
    corner = _framed(inset, round(INSET_SHARE * short_px)) if inset else None
    if gap:
        round_gap_mm = gap.ends_mm.mean(axis=0) + box(-1, -1, 1, 1) * CLOSE_UP_MM / 2
        space.take(shown.to_px(np.r_[gap.ends_mm, round_gap_mm]), GAP_WEIGHT)
        draw_marks(picture, shown, [Stroke(gap.ends_mm, pen.PLAIN, closed=False, weight=1.5)])
        if not inset and np.linalg.norm(gap.to_mm - gap.from_mm) < TIGHT_MM:
            corner = _close_up(scene, lane, gap, round(CLOSE_UP_SHARE * short_px))
            draw_marks(picture, shown, [Stroke(round_gap_mm, pen.PLAIN, weight=0.5)])
    if corner is not None:
        _put_in_a_corner(picture, corner, space)
    if headline:
        _label_in_the_clear(picture, headline, HEADLINE_AT * picture.shape[1::-1], space, size=1.1)
    if gap:
        _label_in_the_clear(picture, gap.text, shown.to_px(_beside_mm(gap)), space)
    return picture


class _Space:
    """How much it would cost to cover each part of a picture."""

    def __init__(self, picture: Picture) -> None:
        self._scale = MAP_PX / max(picture.shape)
        self._costs = np.zeros((MAP_PX + 1, MAP_PX + 1))

    def take(self, points_px: Pixels, weight: float = 1) -> None:
        self._costs += weight * self._mask(points_px)

    def cost(self, points_px: Pixels) -> float:
        return float((self._costs * self._mask(points_px)).sum())

    def _mask(self, points_px: Pixels) -> Picture:
        hull = cv2.convexHull((points_px.clip(-1e5, 1e5) * self._scale).round().astype(np.int32))
        return cv2.fillConvexPoly(np.zeros(self._costs.shape, np.uint8), hull, 1)


def _put_in_a_corner(picture: Picture, corner: Picture, space: _Space) -> None:
    (height, width), (room_y, room_x) = corner.shape[:2], np.subtract(picture.shape[:2], corner.shape[:2])
    places_px = [box(x, y, x + width, y + height) for y, x in itertools.product((room_y, 0), (0, room_x))]
    place_px = min(places_px, key=space.cost)
    left, top = place_px[0].astype(int)
    picture[top : top + height, left : left + width] = corner
    space.take(place_px, GAP_WEIGHT)


def _label_in_the_clear(
    picture: Picture, text: str, places_px: Pixels, space: _Space, size: float = 1
) -> None:
    """At the first of those places, unless a later one hides clearly less."""
    boxes_px = [pen.label_box(picture, text, each, size) for each in places_px]
    best = int(np.argmin([space.cost(each) + NEXT_PLACE_COST * rank for rank, each in enumerate(boxes_px)]))
    pen.label(picture, text, places_px[best], size=size)
    space.take(boxes_px[best], GAP_WEIGHT)


def _beside_mm(gap: Gap) -> Millimetres:
    """To its sides, and failing that beyond its ends."""
    sideways, along = gap.sideways, gap.sideways[::-1] * (-1, 1)
    steps_mm = [away_mm * way for way in (sideways, along) for away_mm in LABEL_AWAY_MM]
    return np.array([gap.ends_mm.mean(axis=0) + side * step_mm for step_mm in steps_mm for side in (1, -1)])


def _close_up(scene: Picture, lane: Lane, gap: Gap, side_px: int) -> Picture:
    """As if from straight above, with the lane running up."""
    middle_mm, px_per_mm = gap.ends_mm.mean(axis=0), side_px / CLOSE_UP_MM
    offsets_mm = (np.arange(side_px) - side_px / 2) / px_per_mm
    places_px = lane.to_px(grid(middle_mm[0] - offsets_mm, middle_mm[1] - offsets_mm))
    close_up = sampled(scene, places_px, cv2.INTER_CUBIC, cv2.BORDER_CONSTANT)
    for end_mm, reach_mm, colour in ((gap.to_mm, CLOSE_UP_MM, pen.LINE), (gap.from_mm, 8, pen.THROWN)):
        ends_mm = end_mm + np.outer([-reach_mm, reach_mm], gap.sideways)
        pen.stroke(
            close_up, (middle_mm - ends_mm) * px_per_mm + side_px / 2, colour, closed=False, weight=3.5
        )
    return cv2.rectangle(close_up, (0, 0), (side_px - 1, side_px - 1), pen.PLAIN, 3)


def _framed(inset: Inset, side_px: int) -> Picture:
    picture, _ = crop_to(inset.picture, box(0, 0, *inset.picture.shape[1::-1]), side_px)
    height, width = picture.shape[:2]
    pen.label(picture, inset.text, np.array([width / 2, height]), inset.colour, size=2.2)
    return cv2.rectangle(picture, (0, 0), (width - 1, height - 1), inset.colour, 5)
