"""Marks that lie on the table, drawn on any picture of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from vision.drawing import pen
from vision.pictures import Millimetres, Picture, Pixels
from vision.table.lane import Lane

RING_POINTS = 48


@dataclass(frozen=True, eq=False)
class Stroke:
    points_mm: Millimetres
    colour: pen.Colour
    closed: bool = True
    weight: float = 1

    @classmethod
    def ring(
        cls, middle_mm: Millimetres, radius_mm: float, colour: pen.Colour, weight: float = 1
    ) -> "Stroke":
        angles_rad = np.linspace(0, 2 * np.pi, RING_POINTS, endpoint=False)
        return cls(
            middle_mm + radius_mm * np.c_[np.cos(angles_rad), np.sin(angles_rad)], colour, True, weight
        )


@dataclass(frozen=True, eq=False)
class Label:
    text: str
    middle_mm: Millimetres
    colour: pen.Colour = pen.PLAIN
    size: float = 1


Mark = Stroke | Label


def draw_marks(picture: Picture, lane: Lane, marks: Iterable[Mark]) -> None:
    for mark in marks:
        if isinstance(mark, Label):
            pen.label(picture, mark.text, lane.to_px(mark.middle_mm), mark.colour, mark.size)
        else:
            pen.stroke(
                picture, lane.to_px(mark.points_mm), mark.colour, closed=mark.closed, weight=mark.weight
            )


def draw_outlines(picture: Picture, outlines_px: Sequence[Pixels], colour: pen.Colour = pen.LYING) -> Picture:
    drawn = picture.copy()
    for outline_px in outlines_px:
        pen.stroke(drawn, outline_px, colour)
    return drawn
