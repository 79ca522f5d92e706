"""A card as it was found in a picture."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.plane import transform
from vision.pictures import Pixels

HIDDEN_SIGMA_MM = 7.0  # of a side that lies under something, while a card's size is not known
WHOLE_SHARE = 0.85  # a die or a fingertip hides less


@dataclass(frozen=True, eq=False)
class Card:
    corners_px: Pixels  # (4, 2), clockwise, where the straight outer edges meet
    side_sigmas_mm: Pixels  # (4,), for the side from each corner to the next
    likelihood: float  # that this is a card
    sleeved: float  # the likelihood that it is in a sleeve
    visible_share: float = 1.0  # the rest lies under other cards or a hand

    @property
    def is_covered(self) -> bool:
        return self.visible_share < WHOLE_SHARE

    def quarter_turned(self) -> "Card":
        """The same outline, for when a long side was taken for a short one."""
        order = [3, 0, 1, 2]
        return replace(self, corners_px=self.corners_px[order], side_sigmas_mm=self.side_sigmas_mm[order])

    def moved(self, homography: Pixels) -> "Card":
        return replace(self, corners_px=transform(self.corners_px, homography))


def area(polygon: Pixels) -> float:
    return float(cv2.contourArea(polygon.astype(np.float32)))


def shared_area(first: Pixels, second: Pixels) -> float:
    """Of two convex polygons."""
    spans = zip(first.T.tolist(), second.T.tolist(), strict=True)
    if any(min(one) > max(other) or min(other) > max(one) for one, other in spans):
        return 0.0
    # OpenCV's clipper can lose its way where edges coincide, so one polygon is nudged off the other.
    nudged = (second + np.array([0.013, 0.029])).astype(np.float32)
    return max(float(cv2.intersectConvexConvex(first.astype(np.float32), nudged)[0]), 0.0)


def overlap(first: Pixels, second: Pixels) -> float:
    """Intersection over union."""
    shared = shared_area(first, second)
    return shared / max(area(first) + area(second) - shared, 1e-9)


def apart(first: Pixels, second: Pixels) -> float:
    """From one outline's middle to the other's."""
    return float(np.linalg.norm((first - second).mean(axis=0)))


def scaled(polygon: Pixels, factor: float) -> Pixels:
    """About its own middle."""
    middle = polygon.mean(axis=0)
    return np.asarray(middle + (polygon - middle) * factor)


def clockwise(corners: Pixels) -> Pixels:
    return corners if cv2.contourArea(corners.astype(np.float32), oriented=True) > 0 else corners[::-1]
