"""The parts of the table that may be shown. Players' faces and their hands of cards lie outside them."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.pictures import Millimetres
from vision.table.lane import Lane, box
from vision.table.model import VOUCHED, TableModel

HALF_WIDTH_MM = 220.0  # with enough of the table's edge to find it again
BEYOND_ROW_MM = 260.0
FLICK_MM = box(-140, -240, 140, 0)  # enough of the hand to see the flick, and what it holds
HAND_REACH_MM = np.array([(-260, -340), (260, 0)])
ROUND_CARDS_MM = 50.0


def lane_areas_mm(row_mm: Sequence[Millimetres], devil_mm: Millimetres | None = None) -> list[Millimetres]:
    """Convex polygons in the lane: the place of the flick, the row with room to land, and Devil."""
    far_mm = max(corners[:, 1].max() for corners in row_mm) + BEYOND_ROW_MM
    areas = [FLICK_MM, box(-HALF_WIDTH_MM, -45, HALF_WIDTH_MM, far_mm)]
    return areas if devil_mm is None else [*areas, _round(devil_mm)]


def hand_areas_mm(hands_mm: Sequence[Millimetres]) -> list[Millimetres]:
    """Round the hand that flicked: a pen puts it farther back, and half a hand is not found again."""
    return [_round(landmarks_mm.clip(*HAND_REACH_MM)) for landmarks_mm in hands_mm]


def cards_area_mm(model: TableModel, lane: Lane) -> list[Millimetres]:
    """Where the model's cards lie, if it has any. A doubtful one may be in somebody's hand."""
    cards = [card for card in model.cards if card.outline.likelihood >= VOUCHED] or model.cards
    return [_round(np.concatenate([card.corners_mm(lane) for card in cards]))] if cards else []


def _round(points_mm: Millimetres) -> Millimetres:
    grown_mm = (points_mm[:, None] + box(-1, -1, 1, 1) * ROUND_CARDS_MM).reshape(-1, 2)
    return np.asarray(cv2.convexHull(grown_mm.astype(np.float32)), float).reshape(-1, 2)
