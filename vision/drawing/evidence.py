"""The picture that shows why: outlines, the line to beat, the margin, and a close-up where it is tight."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.drawing import pen
from vision.drawing.overlay import draw_lane, draw_line
from vision.drawing.screen import crop_to
from vision.games.jump.resting import Resting
from vision.pictures import Millimetres, Picture
from vision.table.lane import Lane, box, grid

EVIDENCE_PX = 1080
TIGHT_MM = 15.0
CLOSE_UP_MM = 44.0
CLOSE_UP_SHARE = 0.42  # of the picture's short side


@dataclass(frozen=True)
class Marks:
    """What the referee made of the scene."""

    headline: str
    line_mm: float
    nearest_mm: Millimetres | None = None  # Devil's deciding point
    margin_text: str = ""


def draw_evidence(resting: Resting, marks: Marks) -> Picture:
    """In the same frame as the resting picture, so that a tap on one is a tap on the other."""
    whole_px = box(0, 0, *resting.picture.shape[1::-1])
    picture, to_resting = crop_to(resting.picture, whole_px, EVIDENCE_PX)
    lane = resting.lane.seen_from(to_resting)
    draw_lane(picture, lane, resting.row_mm, resting.devil_mm)
    nearest_mm = marks.nearest_mm
    draw_line(picture, lane, marks.line_mm, (0.0 if nearest_mm is None else nearest_mm[0],))
    if nearest_mm is not None and resting.devil_mm is not None:
        span_mm = np.array([nearest_mm, (nearest_mm[0], marks.line_mm)])
        pen.stroke(picture, lane.to_px(span_mm), pen.PLAIN, closed=False, weight=1.5)
        beside_mm = span_mm.mean(axis=0) + np.array([115 if nearest_mm[0] >= 0 else -115, 0])
        pen.label(picture, marks.margin_text, lane.to_px(beside_mm))
        if abs(nearest_mm[1] - marks.line_mm) < TIGHT_MM:
            _inset(picture, lane, resting, span_mm)
    pen.label(picture, marks.headline, np.array([picture.shape[1] / 2, 0]), size=1.1)
    return picture


def _inset(picture: Picture, lane: Lane, resting: Resting, span_mm: Millimetres) -> None:
    """As if from straight above, with the lane running up. It goes in the lower corner that hides less."""
    side_px = round(CLOSE_UP_SHARE * min(picture.shape[:2]))
    middle_mm, px_per_mm = span_mm.mean(axis=0), side_px / CLOSE_UP_MM
    offsets_mm = (np.arange(side_px) - side_px / 2) / px_per_mm
    places_px = resting.lane.to_px(grid(middle_mm[0] - offsets_mm, middle_mm[1] - offsets_mm)).astype(
        np.float32
    )
    close_up = cv2.remap(resting.picture, places_px[..., 0], places_px[..., 1], cv2.INTER_CUBIC)

    def stroke(points_mm: Millimetres, colour: pen.Colour) -> None:
        pen.stroke(
            close_up, (middle_mm - points_mm) * px_per_mm + side_px / 2, colour, closed=False, weight=3.5
        )

    stroke(span_mm[1] + np.array([(-CLOSE_UP_MM, 0), (CLOSE_UP_MM, 0)]), pen.LINE)
    stroke(span_mm[0] + np.array([(-8, 0), (8, 0)]), pen.DEVIL)
    cv2.rectangle(close_up, (0, 0), (side_px - 1, side_px - 1), pen.PLAIN, 3)
    pen.stroke(picture, lane.to_px(middle_mm + box(-1, -1, 1, 1) * CLOSE_UP_MM / 2), pen.PLAIN, weight=0.5)
    left = 0 if lane.to_px(middle_mm)[0] > picture.shape[1] / 2 else picture.shape[1] - side_px
    picture[-side_px:, left : left + side_px] = close_up
