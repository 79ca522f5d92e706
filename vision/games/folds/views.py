"""Small views of one place on the table, all at one scale, so that a size in them is a size in the room."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.fit import CARD_MM
from calibration.plane import Plane, transform
from vision.detect.cards.patches import SQUARE, Pyramid, side_lengths
from vision.pictures import Picture, Pixels

VIEW_PX = 96
MM_PER_PX = 1.15  # a whole card just fits, whichever way it is turned
VIEW_MM = VIEW_PX * MM_PER_PX


@dataclass(frozen=True, eq=False)
class Gaze:
    """The view of a camera that has turned to look straight at one place, with the room's up at the top.

    Unlike a view straightened to the plane, it does not stretch a leaf that stands off the table.
    Its own millimetres start at its middle, and run right and down.
    """

    corners_px: Pixels
    tilt_rad: float  # of the line of sight, from straight down
    distance_mm: float

    @classmethod
    def at(cls, plane: Plane, point_px: Pixels) -> "Gaze":
        point_mm = plane.to_mm(point_px)
        away_mm, height_mm = point_mm - plane.camera_mm[:2], plane.camera_mm[2]
        bearing, tilt = np.arctan2(away_mm[1], away_mm[0]), np.arctan2(np.hypot(*away_mm), height_mm)
        right = np.array([-np.sin(bearing), np.cos(bearing), 0])
        up = np.array([np.cos(bearing) * np.cos(tilt), np.sin(bearing) * np.cos(tilt), np.sin(tilt)])
        corners_mm = (SQUARE - 0.5) * VIEW_MM @ np.array([right, -up])
        corners_px = plane.to_px(point_mm + corners_mm[:, :2], corners_mm[:, 2])
        return cls(corners_px, float(tilt), float(np.hypot(np.hypot(*away_mm), height_mm)))

    @property
    def px_per_mm(self) -> float:
        return float(side_lengths(self.corners_px).mean() / VIEW_MM)

    def to_px(self, points_mm: Pixels) -> Pixels:
        return transform(points_mm, _homography((SQUARE - 0.5) * VIEW_MM, self.corners_px))

    def view(self, pyramid: Pyramid) -> Picture:
        return cut(pyramid, self.corners_px, np.full(2, VIEW_MM))


def card_view(pyramid: Pyramid, corners_px: Pixels) -> Picture:
    """Anything four-cornered, stretched to a whole card's size. Its first side is to be a short one."""
    return cut(pyramid, corners_px, CARD_MM)


def cut(pyramid: Pyramid, corners_px: Pixels, size_mm: Pixels, side_px: int = VIEW_PX) -> Picture:
    """A square view with the corners' quadrilateral in its middle, as a rectangle of that size."""
    in_view_px = (SQUARE - 0.5) * size_mm / MM_PER_PX + (side_px - 1) / 2
    px_per_sample = float(side_lengths(corners_px).mean() / side_lengths(in_view_px).mean())
    return pyramid.sample(_homography(in_view_px, corners_px), (side_px, side_px), px_per_sample)


def _homography(source: Pixels, target: Pixels) -> Pixels:
    return np.asarray(cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32)))
