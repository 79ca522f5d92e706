"""Finds the table's edge where it passes under a card, straight or round."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.detect.cards.card import scaled
from vision.pictures import Millimetres, Picture, sampled
from vision.table.lane import Lane, grid, shown
from vision.table.scene import Scene

SEGMENT_MM = 16  # the edge is sought in pieces this long, so that grain averages out
ACROSS_MM = np.arange(-20, 21) * float(SEGMENT_MM)
ALONG_MM = np.arange(-130.0, 131.0)
NEAR_MM = 200  # the stretch each side of the card that must show an edge
OFFSETS_MM = np.arange(-36.0, 37.0)  # from the card's middle: "about half" of it hangs over
SLOPES = np.tan(np.radians(np.arange(-16, 16.1, 0.4)))
BENDS_PER_MM = np.array([0, *(0.5 / np.array([1100, 850, 700, 600, 520, 460, 400]))])  # half the curvature
ROUND_HANDICAP = 0.04  # a curve can thread more chance marks than a line
PLAIN_STEP = 2.5  # grey levels a millimetre that an edge shows even on a quiet table
BAND_MM = 13  # on each side of a course, over which its colours are compared
WELL_LIT_LEVEL = 110
MIN_SUPPORT = 0.42
EITHER_SIDE_MM = np.arange(4.0, 20.0, 2.0)
PARTING_RATIO, PARTING_TINT = 0.1, 0.06  # logarithms: of brightness, and of one colour against another
MIN_PARTED_SHARE = 0.5
RIVAL_SUPPORT = 0.75  # of the best course's
USUAL_SLOPE, USUAL_OFFSET_MM = 0.07, 20.0  # how far from square, and from half over, players lay a card
BEST_ODDS = 40  # that the plainest course, in the usual place, is a true border
PLAIN_SUPPORT, MIN_CHANCE = 0.6, 0.35
SIGMA_FLOOR_RAD = 0.001  # no table's edge is straighter
SAME_EDGE_MM = 6.0
START_SIGMA_MM = 3.0  # where on a round edge the lane starts


@dataclass(frozen=True)
class Edge:
    """In the frame of the lane that it was sought in."""

    offset_mm: float
    slope: float
    sigma_rad: float
    support: float  # 0 to 1
    bend_per_mm: float = 0.0
    chance: float = 1.0  # that this course, or one like it, is a true border

    @property
    def course_mm(self) -> Millimetres:
        """At each of ACROSS_MM. A bent edge is a circle's arc."""
        parabola_mm = self.bend_per_mm * ACROSS_MM**2 + self.slope * ACROSS_MM
        root = np.sqrt(np.maximum(1 - 4 * self.bend_per_mm * parabola_mm, 0))
        return np.asarray(self.offset_mm + 2 * parabola_mm / (1 + root))

    def squared(self, lane: Lane) -> Lane:
        """The lane that it was sought in, made to start at it and run square to it."""
        forward = np.array([-self.slope, 1]) @ lane.axes / np.hypot(self.slope, 1)
        return Lane(lane.plane, lane.to_plane(np.array([0, self.offset_mm])), forward, self.sigma_rad)


def found_again(scene: Scene, lane: Lane) -> Lane:
    """In the picture of a camera that has moved. Registration by a narrow row of cards can skew the table."""
    edge = find_edge(scene, lane)
    if edge is None or abs(edge.offset_mm) > SAME_EDGE_MM or edge.sigma_rad > abs(edge.slope):
        return lane
    sigma_rad = math.hypot(edge.sigma_rad, edge.slope / 2, lane.direction_sigma_rad)
    return replace(edge, sigma_rad=sigma_rad).squared(lane)


def find_edge(scene: Scene, lane: Lane) -> Edge | None:
    view, seen = _view(scene, lane)
    steps = np.linalg.norm(np.gradient(cv2.GaussianBlur(view, (1, 5), 0, sigmaY=0.9), axis=0), axis=2)
    bands = cv2.blur(view, (1, BAND_MM))
    behind, ahead = (np.roll(bands, way * (BAND_MM // 2 + 1), axis=0) for way in (1, -1))
    contrasts = np.linalg.norm(behind - ahead, axis=2)
    light = min(1.0, (float(scene.picture[::16, ::16].mean()) + 10) / WELL_LIT_LEVEL)
    # Grain and tile joints are as sharp as an edge, but only an edge has another colour beyond it.
    marks = np.sqrt(_marks(steps, seen, PLAIN_STEP * light) * _marks(contrasts, seen, 2 * PLAIN_STEP * light))
    marks = cv2.dilate(marks, np.ones((2, 1), np.uint8))
    traced = (_traced(steps, seen, guess) for guess in _best_courses(_support(marks, seen)))
    edges = (_rescored(edge, marks, seen) for edge in traced if edge)
    partings = {edge: _parted_shares(view, seen, edge.course_mm) for edge in edges}
    borders = _distinct([edge for edge, shares in partings.items() if np.mean(shares) >= MIN_PARTED_SHARE])
    return _likeliest({edge: min(partings[edge]) for edge in borders})


def _marks(strengths: Picture, seen: Picture, plain: float) -> Picture:
    """From 0 to 1, against what is usual in this view."""
    usual = np.median(strengths[seen]) if seen.any() else 0.0
    return np.asarray(seen * strengths / (strengths + 2 * usual + plain))


def _best_courses(support: Picture) -> list[Edge]:
    """The straight ones that stand out, and the round ones that do better."""
    courses = []
    for bends in (slice(0, 1), slice(None)):
        by_offset = support[bends].max(axis=(0, 1))
        peaks = by_offset == cv2.dilate(by_offset[None], np.ones((1, 9), np.uint8))[0]
        for index in np.flatnonzero(peaks & (by_offset >= max(MIN_SUPPORT, RIVAL_SUPPORT * support.max()))):
            bend, slope = np.unravel_index(support[bends, :, index].argmax(), support.shape[:2])
            courses.append(Edge(OFFSETS_MM[index], SLOPES[slope], 0.0, by_offset[index], BENDS_PER_MM[bend]))
    return list(dict.fromkeys(courses))


def _rescored(edge: Edge, marks: Picture, seen: Picture) -> Edge:
    """By its exact course and over its whole length, where a chance line has parted from a true one."""
    rows = np.round(edge.course_mm - ALONG_MM[0]).astype(int).clip(0, len(ALONG_MM) - 1)
    on_course = rows, np.arange(len(ACROSS_MM))
    whole = marks[on_course].sum() / max(seen[on_course].sum(), 1)
    return replace(edge, support=float(edge.support + whole) / 2 - ROUND_HANDICAP * (edge.bend_per_mm != 0))


def _distinct(edges: list[Edge]) -> list[Edge]:
    """Outermost first, and without those that run along a better one for a while and borrow its marks."""
    kept: list[Edge] = []
    for edge in sorted(edges, key=lambda edge: -edge.support):
        together = (np.abs(edge.course_mm - better.course_mm) < 2 for better in kept)
        if all(np.where(np.abs(ACROSS_MM) <= NEAR_MM, 1, 0.5) @ each < 4 for each in together):
            kept.append(edge)
    return sorted(kept, key=lambda edge: edge.offset_mm)


def _likeliest(parted_shares: dict[Edge, float]) -> Edge | None:
    """The outermost true border, as a playmat's edge lies inside the table's and need not be parallel to it.

    A shadow or a floorboard may lie farther out still, so each rival widens the doubt by its own chance.
    """
    if not parted_shares:
        return None
    edges = list(parted_shares)
    slopes, offsets_mm, supports = np.array([(e.slope, e.offset_mm, e.support) for e in edges]).T
    usual = np.exp(-((slopes / USUAL_SLOPE) ** 2 + (offsets_mm / USUAL_OFFSET_MM) ** 2) / 2)
    plainness = (supports / supports.max()) ** 2 * (np.array([*parted_shares.values()]) + 0.01)
    odds = BEST_ODDS * usual * plainness**4
    is_border = odds / (1 + odds)
    chances = is_border * np.cumprod(np.r_[1, 1 - is_border[:-1]])
    best = edges[int(chances.argmax())]
    rivals_rad = np.sqrt(np.average((slopes - best.slope) ** 2, weights=chances))
    odds_alone = BEST_ODDS * usual.max() * (supports.max() / PLAIN_SUPPORT) ** 4
    chance = float(odds_alone / (1 + odds_alone))
    # Where it is faint, or may be no border at all, the cards may be the truer guide.
    doubt = 1.0 if parted_shares[best] < MIN_PARTED_SHARE else 1 - chance
    sigma_rad = math.hypot(best.sigma_rad, rivals_rad, doubt * best.slope)
    return replace(best, sigma_rad=sigma_rad, chance=chance) if chance > MIN_CHANCE else None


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


def _parted_shares(view: Picture, seen: Picture, course_mm: Millimetres) -> list[float]:
    """On each side of the card, along how much of it the colours differ. A printed line parts nothing."""
    columns = np.flatnonzero(np.abs(ACROSS_MM) <= NEAR_MM)
    sides = (course_mm[columns] - ALONG_MM[0] + way * EITHER_SIDE_MM[:, None] for way in (-1, 1))
    behind, ahead = (rows.round().astype(int).clip(0, len(ALONG_MM) - 1) for rows in sides)
    behind_colours, ahead_colours = (np.median(view[rows, columns], axis=0) + 10 for rows in (behind, ahead))
    ratios = np.log(behind_colours / ahead_colours)
    parted = (np.abs(ratios).max(axis=1) > PARTING_RATIO) | (np.ptp(ratios, axis=1) > PARTING_TINT)
    judged = seen[behind, columns].all(axis=0) & seen[ahead, columns].all(axis=0)
    halves = (judged & (way * ACROSS_MM[columns] > 0) for way in (-1, 1))
    return [float(parted[half].mean()) for half in halves if half.sum() >= 3] or [1.0]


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


def _traced(steps: Picture, seen: Picture, edge: Edge) -> Edge | None:
    """Fit the course to each segment's own peak, first near the card and then all along."""
    columns, unknowns = np.arange(len(ACROSS_MM)), 3 if edge.bend_per_mm else 2
    for reach_mm, tolerance_mm in ((NEAR_MM, 2.0), (NEAR_MM, 1.2), (np.inf, 1.2), (np.inf, 0.8)):
        expected_mm = edge.course_mm
        rows = np.clip(np.round(expected_mm - ALONG_MM[0]).astype(int), 4, len(ALONG_MM) - 5)
        rows = rows - 2 + steps[rows + np.arange(-2, 3)[:, None], columns].argmax(axis=0)
        before, peak, after = (steps[rows + shift, columns] for shift in (-1, 0, 1))
        found_mm = ALONG_MM[rows] + 0.5 * (before - after) / np.minimum(before - 2 * peak + after, -1e-3)
        close = np.abs(found_mm - expected_mm) < tolerance_mm
        good = seen[rows, columns] & close & (np.abs(ACROSS_MM) <= reach_mm)
        if good.sum() < unknowns + 3:
            return None
        x_mm, y_mm = ACROSS_MM[good], found_mm[good] - edge.offset_mm
        terms = np.c_[np.ones_like(x_mm), x_mm, x_mm**2 + y_mm**2][:, :unknowns]
        solver = np.linalg.pinv(terms)
        fit = solver @ y_mm
        shift_mm, slope, bend_per_mm = np.pad(fit, (0, 3 - unknowns))
        scatter_mm = np.linalg.norm(y_mm - terms @ fit) / np.sqrt(len(y_mm) - unknowns)
        # Neighbouring segments share their errors, so the fit's own figure is doubled.
        fit_rad = 2 * scatter_mm * np.linalg.norm(solver[1])
        sigma_rad = math.hypot(fit_rad, SIGMA_FLOOR_RAD, 2 * bend_per_mm * START_SIGMA_MM)
        edge = Edge(edge.offset_mm + shift_mm, slope, sigma_rad, edge.support, bend_per_mm)
    return edge
