"""What the referee sees, drawn on a picture."""

from collections.abc import Sequence

import numpy as np

from vision.drawing import pen
from vision.pictures import Millimetres, Picture, Pixels
from vision.table.lane import Lane

LINE_HALF_LENGTH_MM = 150.0


def draw_outlines(
    picture: Picture, outlines_px: Sequence[Pixels], colour: pen.Colour = pen.CREATURE
) -> Picture:
    drawn = picture.copy()
    for outline_px in outlines_px:
        pen.stroke(drawn, outline_px, colour)
    return drawn


def draw_lane(
    picture: Picture, lane: Lane, row_mm: Sequence[Millimetres], devil_mm: Millimetres | None
) -> None:
    """The creatures by number, and Devil."""
    for number, corners_mm in enumerate(row_mm, 1):
        pen.stroke(picture, lane.to_px(corners_mm), pen.CREATURE)
        pen.label(picture, str(number), lane.to_px(corners_mm.mean(axis=0)), pen.CREATURE, 0.75)
    if devil_mm is not None:
        pen.stroke(picture, lane.to_px(devil_mm), pen.DEVIL)


def draw_line(
    picture: Picture, lane: Lane, along_mm: float, reach_mm: Sequence[float] = (0.0,), weight: float = 1
) -> None:
    """The line to beat, long enough to pass every place across the lane in `reach_mm`."""
    across_mm = np.linspace(
        min(*reach_mm, 0) - LINE_HALF_LENGTH_MM, max(*reach_mm, 0) + LINE_HALF_LENGTH_MM, 24
    )
    pen.stroke(
        picture, lane.to_px(np.c_[across_mm, np.full(24, along_mm)]), pen.LINE, closed=False, weight=weight
    )
