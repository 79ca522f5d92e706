"""What is drawn of a jump: the row by number, Devil, the line to beat and the margin."""

from collections.abc import Sequence

import numpy as np

from referee.dexterity.facts import Layout
from referee.dexterity.margin import Margin, line_to_beat, nearest_point
from referee.dexterity.verdict import Verdict, distance_in_words
from vision.drawing import pen
from vision.drawing.evidence import Gap
from vision.drawing.overlay import Label, Mark, Stroke
from vision.pictures import Millimetres

LINE_HALF_LENGTH_MM = 150.0
LINE_POINTS = 24  # a lens bends it


def card_marks(row_mm: Sequence[Millimetres], devil_mm: Millimetres | None) -> list[Mark]:
    marks: list[Mark] = [Stroke(corners_mm, pen.LYING) for corners_mm in row_mm]
    marks += [Label(str(number), each.mean(axis=0), pen.LYING, 0.75) for number, each in enumerate(row_mm, 1)]
    return marks if devil_mm is None else [*marks, Stroke(devil_mm, pen.THROWN)]


def line_mark(along_mm: float, past_mm: float = 0.0) -> Stroke:
    """The line to beat, long enough to pass that place across the lane."""
    ends_mm = min(past_mm, 0) - LINE_HALF_LENGTH_MM, max(past_mm, 0) + LINE_HALF_LENGTH_MM
    points_mm = np.c_[np.linspace(*ends_mm, LINE_POINTS), np.full(LINE_POINTS, along_mm)]
    return Stroke(points_mm, pen.LINE, closed=False)


def setup_marks(row_mm: Sequence[Millimetres], devil_mm: Millimetres) -> list[Mark]:
    return [*card_marks(row_mm, devil_mm), line_mark(max(corners[:, 1].max() for corners in row_mm))]


def line_in(layout: Layout) -> Stroke:
    past_mm = nearest_point(layout.devil).point_mm[0] if layout.devil else 0.0
    return line_mark(line_to_beat(layout.row).point_mm[1], past_mm)


def margin_gap(layout: Layout, verdict: Verdict) -> Gap | None:
    if layout.devil is None or verdict.margin_mm is None:
        return None
    across_mm, along_mm = nearest_point(layout.devil).point_mm
    distance = distance_in_words(Margin(verdict.margin_mm, verdict.uncertainty_mm or 0.0))
    return Gap(
        np.array([across_mm, along_mm]),
        np.array([across_mm, line_to_beat(layout.row).point_mm[1]]),
        f"{distance} {'past' if verdict.margin_mm > 0 else 'short'}",
    )
