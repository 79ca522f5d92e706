"""Finds the table's edge where it passes under a card, straight or round."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards.card import scaled
from vision.pictures import Millimetres, Picture
from vision.table.lane import Lane, grid, sampled, shown
from vision.table.scene import Scene

SEGMENT_MM = 16  # the edge is sought in pieces this long, so that grain averages out
ACROSS_MM = np.arange(-20, 21) * float(SEGMENT_MM)
ALONG_MM = np.arange(-130.0, 131.0)
NEAR_MM = 200  # the stretch each side of the card that must show an edge
OFFSETS_MM = np.arange(-36.0, 37.0)  # from the card's middle: "about half" of it hangs over
SLOPES = np.tan(np.radians(np.arange(-16, 16.1, 0.4)))
BENDS_PER_MM = np.array([0, *(0.5 / np.array([1100, 850, 700, 600, 520, 460, 400]))])  # half the curvature
ROUND_HANDICAP = 0.12  # a curve can thread more chance marks than a line
PLAIN_STEP = 2.5  # grey levels a millimetre that an edge shows even on a quiet table
WELL_LIT_LEVEL = 110
MIN_SUPPORT = 0.42
EITHER_SIDE_MM = np.arange(4.0, 20.0, 2.0)
PARTING_RATIO, MIN_PARTED_SHARE = 0.1, 0.5
SIGMA_FLOOR_RAD = 0.001  # no table's edge is straighter


@dataclass(frozen=True)
class Edge:
    """In the frame of the lane that it was sought in."""

    offset_mm: float
    slope: float
    sigma_rad: float
    support: float  # 0 to 1


def find_edge(scene: Scene, lane: Lane) -> Edge | None:
    view, seen = _view(scene, lane)
    steps = np.linalg.norm(np.gradient(cv2.GaussianBlur(view, (1, 5), 0, sigmaY=0.9), axis=0), axis=2)
    light = min(1.0, (float(scene.picture[::16, ::16].mean()) + 10) / WELL_LIT_LEVEL)
    marks = steps / (steps + 2 * np.median(steps[seen]) + PLAIN_STEP * light) if seen.any() else steps
    support = _support(cv2.dilate(marks * seen, np.ones((2, 1), np.uint8)), seen)
    bend = int(np.argmax(support.max(axis=(1, 2)) - ROUND_HANDICAP * (BENDS_PER_MM > 0)))
    by_offset, slopes = support[bend].max(axis=0), SLOPES[support[bend].argmax(axis=0)]
    if by_offset.max() < MIN_SUPPORT:
        return None
    peaks = by_offset == cv2.dilate(by_offset[None], np.ones((1, 9), np.uint8))[0]
    rivals = np.flatnonzero(peaks & (by_offset >= max(MIN_SUPPORT, 0.8 * by_offset.max())))
    edges = [_traced(steps, seen, OFFSETS_MM[i], slopes[i], BENDS_PER_MM[bend], by_offset[i]) for i in rivals]
    if not (traced := [edge for edge in edges if edge is not None]):
        return None
    courses_mm = (np.polyval([BENDS_PER_MM[bend], edge.slope, edge.offset_mm], ACROSS_MM) for edge in traced)
    if max(_parted_share(view, seen, course_mm) for course_mm in courses_mm) < MIN_PARTED_SHARE:
        return None
    # A playmat's edge lies inside the table's, and need not be parallel to it.
    outermost = traced[0]
    disagreement = max(abs(edge.slope - outermost.slope) for edge in traced)
    sigma_rad = float(np.hypot(outermost.sigma_rad, 0.25 * disagreement))
    return Edge(outermost.offset_mm, outermost.slope, sigma_rad, float(by_offset.max()))


def _view(scene: Scene, lane: Lane) -> tuple[Picture, Picture]:
    """(along, segment): the colour, and where no card or border hides it."""
    samples = 4
    across_mm = (ACROSS_MM[:, None] + (np.arange(samples) - 1.5) * SEGMENT_MM / samples).ravel()
    points_px = lane.to_px(grid(across_mm, ALONG_MM))
    view: Picture = sampled(scene.picture, points_px).astype(np.float32)
    view = cv2.resize(view, (len(ACROSS_MM), len(ALONG_MM)), interpolation=cv2.INTER_AREA)
    hidden = np.uint8(1) * ~shown(scene.picture, points_px, 2)
    for card in scene.cards:
        corners = (scaled(lane.to_mm(card.corners_px), 1.1) - (across_mm[0], ALONG_MM[0])) * (
            samples / SEGMENT_MM,
            1,
        )
        cv2.fillConvexPoly(hidden, corners.round().astype(np.int32), 1)
    return view, np.asarray(~hidden.reshape(len(ALONG_MM), -1, samples).any(axis=2))


def _parted_share(view: Picture, seen: Picture, course_mm: Millimetres) -> float:
    """Along how much of it the colour behind differs from that ahead. A printed line parts nothing."""
    columns = np.flatnonzero(np.abs(ACROSS_MM) <= NEAR_MM)
    sides = (course_mm[columns] - ALONG_MM[0] + way * EITHER_SIDE_MM[:, None] for way in (-1, 1))
    behind, ahead = (rows.round().astype(int).clip(0, len(ALONG_MM) - 1) for rows in sides)
    ratios = (np.median(view[behind, columns], axis=0) + 10) / (np.median(view[ahead, columns], axis=0) + 10)
    judged = seen[behind, columns].all(axis=0) & seen[ahead, columns].all(axis=0)
    return (
        float((np.abs(np.log(ratios)).max(axis=1) > PARTING_RATIO)[judged].mean())
        if judged.sum() >= 3
        else 1.0
    )


def _support(marks: Picture, seen: Picture) -> Picture:
    """(bend, slope, offset): the mean mark along each course, leaning on the weaker side of the card."""
    sides = []
    for side in (-1, 1):
        columns = np.flatnonzero((side * ACROSS_MM > 0) & (side * ACROSS_MM <= NEAR_MM))
        x_mm = ACROSS_MM[columns]
        courses_mm = BENDS_PER_MM[:, None, None] * x_mm**2 + SLOPES[:, None] * x_mm
        starts = np.clip(
            np.round(courses_mm + OFFSETS_MM[0] - ALONG_MM[0]), 0, len(ALONG_MM) - len(OFFSETS_MM)
        )
        total, count = (
            np.lib.stride_tricks.sliding_window_view(layer.T.astype(np.float32), len(OFFSETS_MM), axis=1)[
                columns, starts.astype(int)
            ].sum(axis=2)
            for layer in (marks, seen)
        )
        sides.append((total, count))
    overall = sum(total for total, _ in sides) / np.maximum(sum(count for _, count in sides), 5)
    weaker = np.minimum(
        *(np.where(count >= 3, total / np.maximum(count, 1), overall) for total, count in sides)
    )
    return np.asarray((overall + weaker) / 2, np.float32)


def _traced(
    steps: Picture, seen: Picture, offset_mm: float, slope: float, bend: float, support: float
) -> Edge | None:
    """Fit the course to each segment's own peak, first near the card and then all along."""
    degree = 2 if bend else 1
    course: Millimetres = np.array([bend, slope, offset_mm])[-degree - 1 :]
    for reach_mm, tolerance_mm in (
        (NEAR_MM, 2.0),
        (NEAR_MM, 1.2),
        (ACROSS_MM[-1], 1.2),
        (ACROSS_MM[-1], 0.8),
    ):
        expected_mm = np.polyval(course, ACROSS_MM)
        rows = np.clip(np.round(expected_mm - ALONG_MM[0]).astype(int), 4, len(ALONG_MM) - 5)
        columns = np.arange(len(ACROSS_MM))
        rows = rows - 2 + steps[rows + np.arange(-2, 3)[:, None], columns].argmax(axis=0)
        before, peak, after = (steps[rows + shift, columns] for shift in (-1, 0, 1))
        found_mm = ALONG_MM[rows] + 0.5 * (before - after) / np.minimum(before - 2 * peak + after, -1e-3)
        good = (
            seen[rows, columns]
            & (np.abs(found_mm - expected_mm) < tolerance_mm)
            & (np.abs(ACROSS_MM) <= reach_mm)
        )
        if good.sum() < degree + 4:
            return None
        course, covariance = np.polyfit(ACROSS_MM[good], found_mm[good], degree, cov=True)
    # Neighbouring segments share their errors, so the fit's own figure is doubled.
    sigma_rad = float(np.hypot(2 * np.sqrt(covariance[-2, -2]), SIGMA_FLOOR_RAD))
    return Edge(float(course[-1]), float(course[-2]), sigma_rad, support)
