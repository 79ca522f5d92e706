"""Millimetres on the table that face one way: across a lane, and along it from its origin."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from calibration.plane import Plane
from vision.pictures import Millimetres, Picture, Pixels

EDGE_REACH_MM = 150  # each way from the origin: a typical length of edge from which the direction is taken


@dataclass(frozen=True, eq=False)
class Lane:
    plane: Plane
    origin_mm: Millimetres
    forward: Millimetres  # a unit vector on the plane
    direction_sigma_rad: float

    @classmethod
    def of(cls, plane: Plane) -> "Lane":
        """The plane's own millimetres."""
        return cls(plane, np.zeros(2), np.array([0.0, 1.0]), 0.0)

    @cached_property
    def axes(self) -> Millimetres:
        return np.array([(self.forward[1], -self.forward[0]), self.forward])

    def seen_from(self, to_here: Pixels) -> "Lane":
        return replace(self, plane=self.plane.seen_from(to_here))

    def on(self, plane: Plane) -> "Lane":
        """The same table's edge, on a better fit of the same picture's plane."""
        edge_px = self.to_px(np.outer([-1, 0, 1], (EDGE_REACH_MM, 0.0)))
        left_mm, origin_mm, right_mm = plane.to_mm(edge_px)
        x, y = (right_mm - left_mm) / np.linalg.norm(right_mm - left_mm)
        return Lane(plane, origin_mm, np.array([-y, x]), self.direction_sigma_rad)

    @property
    def camera_mm(self) -> Millimetres:
        """(across, along, height) of the lens."""
        return np.append((self.plane.camera_mm[:2] - self.origin_mm) @ self.axes.T, self.plane.camera_mm[2])

    def to_mm(self, points_px: Pixels) -> Millimetres:
        return self.from_plane(self.plane.to_mm(points_px))

    def from_plane(self, points_mm: Millimetres) -> Millimetres:
        return np.asarray((points_mm - self.origin_mm) @ self.axes.T)

    def to_plane(self, points_mm: Millimetres) -> Millimetres:
        return np.asarray(self.origin_mm + points_mm @ self.axes)

    def to_px(self, points_mm: Millimetres, height_mm: float = 0.0) -> Pixels:
        return self.plane.to_px(self.to_plane(points_mm), height_mm)

    def direction_sigma_between(self, first_mm: Millimetres, second_mm: Millimetres) -> float:
        """How unsure "level with" is between two places: the edge's own error, and the plane's on the way."""
        sideways_mm = max(abs(second_mm[0] - first_mm[0]), 20.0)
        middle_mm = (first_mm + second_mm) / 2
        ends_mm = middle_mm + np.outer([-0.5, 0.5], (sideways_mm, 0))
        shaken = self.plane.shaken_mm(self.to_px(np.r_[[(-EDGE_REACH_MM, 0), (EDGE_REACH_MM, 0)], ends_mm]))
        edge, level = ((shaken[:, end] - shaken[:, end - 1]) @ (1, 1j) for end in (1, 3))
        return float(np.hypot(np.linalg.norm(np.angle(level / edge)), self.direction_sigma_rad))


def box(left: float, near: float, right: float, far: float) -> Millimetres:
    return np.array([(left, near), (right, near), (right, far), (left, far)], float)


def rounded_hull(points_mm: Millimetres, reach_mm: float) -> Millimetres:
    """A convex polygon of all that is within reach of the points, or of the space between them."""
    turns = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    grown_mm = points_mm[:, None] + reach_mm * np.c_[np.cos(turns), np.sin(turns)]
    return np.asarray(cv2.convexHull(grown_mm.reshape(-1, 2).astype(np.float32)), float).reshape(-1, 2)


def grid(across_mm: Millimetres, along_mm: Millimetres) -> Millimetres:
    """(along, across, 2) points."""
    return np.dstack(np.meshgrid(across_mm, along_mm)).astype(float)


def shown(picture: Picture, points_px: Pixels, border_px: float = 0.0) -> Picture:
    """Which of the points lie in the picture."""
    last_px = np.array(picture.shape[1::-1]) - 1
    return np.asarray(((points_px >= border_px) & (points_px <= last_px - border_px)).all(axis=-1))
