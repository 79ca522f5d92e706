"""What a camera, or a player, can tell the referee about a throw."""

from dataclasses import dataclass
from enum import StrEnum

PointMm = tuple[float, float]
"""(across the lane, along it). The second grows from the table's edge towards the row."""


class Flick(StrEnum):
    """What touched Devil as it left."""

    HAND = "hand"
    GLOVE = "glove"
    TOOL = "tool"
    NONE = "none"
    UNKNOWN = "unknown"


class Doubt(StrEnum):
    """Why the resting scene cannot be ruled on as it was measured."""

    OUT_OF_VIEW = "out_of_view"
    REST_HIDDEN = "rest_hidden"
    REST_UNCLEAR = "rest_unclear"
    REST_UNSEEN = "rest_unseen"
    ROW_UNCLEAR = "row_unclear"
    BAD_SETUP = "bad_setup"
    CAMERA_MOVED = "camera_moved"


class Met(StrEnum):
    """How a thrown card met another on its way (H15)."""

    SKIDDED = "skidded"
    MOVED = "moved"
    MAYBE = "maybe"


@dataclass(frozen=True, slots=True)
class Outline:
    """A card's outer edge, which is its sleeve's if it has one (J4). Sigmas are standard deviations."""

    corners_mm: tuple[PointMm, ...]
    corner_radius_mm: float = 0.0
    edge_sigma_mm: float = 0.0
    radius_sigma_mm: float = 0.0


@dataclass(frozen=True, slots=True)
class Layout:
    """Where the cards lie once Devil is still. A knocked creature is where it stopped (H1)."""

    row: tuple[Outline, ...]
    devil: Outline | None
    direction_sigma_rad: float = 0.0
    scale_sigma: float = 0.0


@dataclass(frozen=True, slots=True)
class Attempt:
    """Everything that was observed of one attempt. None stands for "not seen"."""

    layout: Layout
    flick: Flick = Flick.UNKNOWN
    airborne: bool | None = None
    doubt: Doubt | None = None
    launch_s: float | None = None
    rest_s: float | None = None
