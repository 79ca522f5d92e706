"""The line to beat, and how far past it Devil lies."""

import math
from dataclasses import dataclass

from referee.dexterity.facts import Layout, Outline, PointMm

SIGMAS_IN_BOUND = 2.0  # holds the truth 95 times in 100


@dataclass(frozen=True, slots=True)
class Margin:
    """How far Devil's nearest point rests beyond the row's farthest, along the lane."""

    mm: float
    uncertainty_mm: float = 0.0

    @property
    def surely_past(self) -> bool:
        return self.mm - self.uncertainty_mm > 0

    @property
    def surely_short(self) -> bool:
        return self.mm + self.uncertainty_mm <= 0


@dataclass(frozen=True, slots=True)
class Reach:
    """The point of an outline that reaches farthest one way along the lane."""

    point_mm: PointMm
    sigma_mm: float


def line_to_beat(row: tuple[Outline, ...]) -> Reach:
    """J9: the farthest point of any creature."""
    return max((_reach(creature, +1) for creature in row), key=lambda reach: reach.point_mm[1])


def nearest_point(devil: Outline) -> Reach:
    """J9: Devil must be wholly beyond, so its nearest point decides."""
    return _reach(devil, -1)


def measure(layout: Layout) -> Margin | None:
    """The margin, or None without a row or a resting Devil. Lying to one side costs only certainty (H2)."""
    if layout.devil is None or not layout.row:
        return None
    line, devil = line_to_beat(layout.row), nearest_point(layout.devil)
    margin_mm = devil.point_mm[1] - line.point_mm[1]
    sideways_mm = devil.point_mm[0] - line.point_mm[0]
    sigma_mm = math.hypot(
        line.sigma_mm,
        devil.sigma_mm,
        sideways_mm * layout.direction_sigma_rad,
        margin_mm * layout.scale_sigma,
    )
    return Margin(margin_mm, SIGMAS_IN_BOUND * sigma_mm)


def _reach(outline: Outline, way: int) -> Reach:
    corners = outline.corners_mm
    index = max(range(len(corners)), key=lambda i: way * corners[i][1])
    across_mm, along_mm = corners[index]
    neighbours = corners[index - 1], corners[(index + 1) % len(corners)]
    slopes = (abs(other[1] - along_mm) / math.dist(other, corners[index]) for other in neighbours)
    # A rounded corner stops short of where the sides meet: not at all when square on, most at 45°.
    shortfall_per_radius = sum(slopes) - 1
    return Reach(
        (across_mm, along_mm - way * shortfall_per_radius * outline.corner_radius_mm),
        math.hypot(outline.edge_sigma_mm, shortfall_per_radius * outline.radius_sigma_mm),
    )
