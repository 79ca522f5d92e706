"""When a card that lay still left its place."""

from dataclasses import dataclass
from itertools import takewhile

import cv2
import numpy as np

from vision.detect.cards.patches import card_to_picture, side_lengths
from vision.motion.reference import GLANCE_S, RegisteredFootage, RegisteredFrame
from vision.pictures import Millimetres, Picture
from vision.table.appearance import detail_likeness, thumbnail_pyramid
from vision.table.flat import long_axis
from vision.table.lane import Lane, box
from vision.table.tracking import TableView

FRONT_MM = box(-35, -8, 35, 46)  # from the card's middle: the part on the table, which no finger covers
STEP_MM = 2.0
NUDGE_MM = 16.0  # it is still in place when straightened by this much
IN_PLACE_LIKENESS, SURELY_IN_PLACE_LIKENESS, IN_PLACE_DETAIL = 0.62, 0.93, 0.5
UNMOVED_MM = 2.9  # a step of the template, on the slant
STANDING_S, LONGEST_SHUFFLE_S = 0.12, 1.0
LAIN_FOR_S = 0.6, 0.3
DRAWN_S, DRAWN_MM = 0.17, 70.0


@dataclass(frozen=True, eq=False)
class Launch:
    corners_mm: Millimetres  # where the card lay, in its lane
    before: RegisteredFrame  # the table a moment earlier
    in_place: RegisteredFrame  # the last frame before it left
    time_s: float
    seen: bool = True  # if not, the place is only where one would expect it, and the time is its flight's
    leaving_s: float | None = None  # from a standstill to out of place
    drawn_back_mm: float | None = None  # backwards and flat, as when it is picked up by its end
    lain_s: float | None = None


def find_launch(
    lane: Lane,
    corners_mm: Millimetres,
    lying: TableView,
    footage: RegisteredFootage,
    span_s: tuple[float, float],
    standing_s: float = STANDING_S,
) -> Launch | None:
    """`lying` shows the card in its place. `span_s` runs backwards from when it was gone."""
    front = _Front(lane, corners_mm, lying)
    seen: list[tuple[RegisteredFrame, Millimetres | None]] = []
    last = 0  # the latest frame of the latest spell for which it has stood still
    latest = None  # the latest frame in which it was near its place at all
    if (gone_s := _gone_by_s(front, footage, span_s)) is None:
        return None
    for frame in footage.backwards(gone_s, span_s[1]):
        offset_mm = front.offset_in(frame)
        seen.append((frame, offset_mm))
        latest = len(seen) - 1 if latest is None and offset_mm is not None else latest
        while last < len(seen) - 1 and not _same_place(seen[last][1], offset_mm):
            last += 1
        if offset_mm is not None and seen[last][0].time_s - frame.time_s >= standing_s:
            break
        if latest is not None and seen[latest][0].time_s - frame.time_s > LONGEST_SHUFFLE_S:
            last = latest  # a hand steered it to the end
            break
    if latest is None or (last := latest if seen[last][1] is None else last) == 0:
        return None
    (in_place, offset_mm), before = seen[last], seen[min(last + 3, len(seen) - 1)][0]
    left_s = (in_place.time_s + seen[last - 1][0].time_s) / 2
    # A tumbling card may pass through its place again, so only the first spell near it counts.
    near_s = max(frame.time_s for frame, _ in takewhile(lambda pair: pair[1] is not None, seen[last::-1]))
    assert offset_mm is not None
    after = (frame for frame, _ in seen[last - 1 :: -1] if frame.time_s - left_s < DRAWN_S)
    went_mm = (each - offset_mm for frame in after if (each := front.offset_in(frame, DRAWN_MM)) is not None)
    drawn_back_mm = sorted([0, 0, *(-along_mm for _, along_mm in went_mm)])[-2]  # one frame may mislead
    leaving_s = max(near_s - left_s, 0)
    lain_s = _lain_s(front, footage, left_s)
    return Launch(corners_mm + offset_mm, before, in_place, left_s, True, leaving_s, drawn_back_mm, lain_s)


def _gone_by_s(front: "_Front", footage: RegisteredFootage, span_s: tuple[float, float]) -> float | None:
    """By glances, which are cheap: soon after it was last near its place. None if it never was."""
    gone_s = span_s[0]
    for frame in footage.glances(*span_s):
        if front.offset_in(frame) is not None:
            return min(gone_s + DRAWN_S + GLANCE_S, span_s[0])
        gone_s = frame.time_s
    return None


def _lain_s(front: "_Front", footage: RegisteredFootage, left_s: float) -> float | None:
    """None if the footage starts too late to tell."""
    if footage.footage.between()[0].time_s > left_s - max(LAIN_FOR_S):
        return None
    glances = ((ago_s, frame) for ago_s in LAIN_FOR_S for frame in footage.nearest(left_s - ago_s))
    return next((ago_s for ago_s, frame in glances if front.offset_in(frame) is not None), 0.0)


def _same_place(first_mm: Millimetres | None, second_mm: Millimetres | None) -> bool:
    if first_mm is None or second_mm is None:
        return False
    return bool(np.linalg.norm(first_mm - second_mm) < UNMOVED_MM)


class _Front:
    """The card's front half, as a template."""

    def __init__(self, lane: Lane, corners_mm: Millimetres, lying: TableView) -> None:
        across, along = long_axis(corners_mm)
        self._axes = np.sign(along) * np.array([(along, -across), (across, along)])
        self._lane, self._middle_mm = lane, corners_mm.mean(axis=0)
        self._template = self._area(lying, 0)

    def offset_in(self, frame: RegisteredFrame, reach_mm: float = NUDGE_MM) -> Millimetres | None:
        """How far it lies from its place. None if it is gone, turned or covered."""
        view = TableView(thumbnail_pyramid(frame), self._lane.seen_from(frame.thumbnail_to_reference))
        area, front = self._area(view, reach_mm), self._template
        _, best, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(area, front, cv2.TM_CCOEFF_NORMED))
        if best < IN_PLACE_LIKENESS:
            return None
        # The table's edge or a shadow can match the light and dark of a print, but not its detail.
        found = area[y : y + front.shape[0], x : x + front.shape[1]]
        if best < SURELY_IN_PLACE_LIKENESS and detail_likeness(found, front) < IN_PLACE_DETAIL:
            return None
        return np.asarray((np.array([x, y]) * STEP_MM - reach_mm) @ self._axes)

    def _area(self, view: TableView, slack_mm: float) -> Picture:
        area_mm = FRONT_MM + box(-1, -1, 1, 1) * slack_mm
        steps = (area_mm[2] - area_mm[0]) / STEP_MM
        corners_px = view.lane.to_px(self._middle_mm + area_mm @ self._axes)
        to_picture = card_to_picture(corners_px) @ np.diag([*(1 / steps), 1])
        px_per_step = float(side_lengths(corners_px).mean() / steps.mean())
        area = view.pyramid.sample(to_picture, (int(steps[0]) + 1, int(steps[1]) + 1), px_per_step)
        return cv2.GaussianBlur(area, (5, 5), 1.1)
