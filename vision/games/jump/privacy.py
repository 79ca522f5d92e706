"""What a jump's own pictures keep sharp, beyond the table round its cards. All are convex, in the lane."""

from collections.abc import Sequence

import numpy as np

from vision.pictures import Millimetres
from vision.table.lane import box, rounded_hull

HALF_WIDTH_MM = 220.0  # with enough of the table's edge to find it again
BEYOND_ROW_MM = 260.0
FLICK_MM = box(-140, -240, 140, 0)  # enough of the hand to see the flick, and what it holds
HAND_REACH_MM = np.array([(-260, -340), (260, 0)])
AROUND_MM = 75.0


def lane_areas_mm(row_mm: Sequence[Millimetres], devil_mm: Millimetres | None = None) -> list[Millimetres]:
    """The place of the flick, the row with room to land, and Devil."""
    far_mm = max(corners[:, 1].max() for corners in row_mm) + BEYOND_ROW_MM
    areas = [FLICK_MM, box(-HALF_WIDTH_MM, -45, HALF_WIDTH_MM, far_mm)]
    return areas if devil_mm is None else [*areas, rounded_hull(devil_mm, AROUND_MM)]


def hand_areas_mm(hands_mm: Sequence[Millimetres]) -> list[Millimetres]:
    """Round the hand that flicked: a pen puts it farther back, and half a hand is not found again."""
    return [rounded_hull(landmarks_mm.clip(*HAND_REACH_MM), AROUND_MM) for landmarks_mm in hands_mm]
