"""A camera's view of the table's plane."""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

LEAST_SQUEEZE = 0.04  # less may be only the shape of a brand of sleeves
MIN_RAY_DROP = 0.02  # a ray flatter than this meets the table nowhere useful
CORNER_RADIUS_SQUARED = 2.0  # the lens's model ends there
BENDING_RADII = np.sqrt(np.linspace(0, CORNER_RADIUS_SQUARED, 512))


class Term(IntEnum):
    """The places in a plane's vector of terms. Lengths in the picture are in half long sides."""

    TILT_X = 0
    TILT_Y = 1
    LOG_FOCAL = 2
    LOG_SPAN_MM = 3  # what half the long side covers, at the picture's centre
    BARREL = 4
    CENTRE_X = 5
    CENTRE_Y = 6
    SLEEVE_EXTRA_MM = 7  # how much wider and taller than a bare card this table's sleeves are
    LOG_STRETCH = 8  # by how much a squeezed picture must be widened; 0 for square pixels


@dataclass(frozen=True, eq=False)
class Plane:
    """Millimetres start where the camera points. Seen from straight above, they run as the pixels do."""

    size_px: tuple[int, int]
    terms: Floats
    covariance: Floats
    sleeve_doubt: float = 0.0  # the scale's further relative sigma, where bare and sleeved cannot be told
    to_fitted: Floats = field(
        default_factory=lambda: np.eye(3)
    )  # to the pixels that the terms were fitted in

    def seen_from(self, to_here: Floats) -> "Plane":
        """The plane in another picture, whose pixels the homography `to_here` brings to this one's."""
        return _seen_from(self, np.asarray(to_here, float).tobytes())

    @property
    def tilt_deg(self) -> float:
        return float(np.degrees(np.hypot(self.terms[Term.TILT_X], self.terms[Term.TILT_Y])))

    @property
    def is_squeezed(self) -> bool:
        return bool(abs(self.terms[Term.LOG_STRETCH]) > LEAST_SQUEEZE)

    @cached_property
    def camera_mm(self) -> Floats:
        """(x, y, height) of the lens."""
        distance_mm = np.exp(self.terms[Term.LOG_FOCAL] + self.terms[Term.LOG_SPAN_MM])
        return np.asarray(self._rotation[:, 2] * distance_mm * (-1, -1, 1))

    def to_mm(self, points_px: Floats) -> Floats:
        """`unproject` for this one plane, by rows of coordinates, which is several times as fast."""
        flat_px = points_px.reshape(-1, 2)
        x, y = _mapped(flat_px[:, 0], flat_px[:, 1], self._to_seen)
        scale = _unbent(x, y, self.terms[Term.BARREL]) / np.exp(self.terms[Term.LOG_FOCAL])
        rays = self._rotation[:, :2] @ (x * scale, y * scale) + self._rotation[:, 2:]
        points_mm = rays[:2] * (self.camera_mm[2] / np.maximum(rays[2], MIN_RAY_DROP))
        return np.ascontiguousarray(points_mm.T + self.camera_mm[:2]).reshape(points_px.shape)

    def to_px(self, points_mm: Floats, height_mm: float | Floats = 0.0) -> Floats:
        offsets_mm = (points_mm.reshape(-1, 2) - self.camera_mm[:2]).T
        drop_mm = self.camera_mm[2] - height_mm
        if isinstance(drop_mm, np.ndarray):
            drop_mm = np.broadcast_to(drop_mm, points_mm.shape[:-1]).ravel()
        rays = self._rotation[:2].T @ offsets_mm + self._rotation[2, :, None] * drop_mm
        x, y = rays[:2] * (np.exp(self.terms[Term.LOG_FOCAL]) / np.maximum(rays[2], 1.0))
        bent = np.interp(x * x + y * y, *self._bending)
        return np.ascontiguousarray(_mapped(x * bent, y * bent, self._from_seen).T).reshape(points_mm.shape)

    def px_per_mm(self, at_mm: Floats) -> tuple[float, float]:
        """Along the most foreshortened direction there, and the least."""
        steps_px = self.to_px(at_mm + np.eye(2)) - self.to_px(at_mm)
        most, least = np.linalg.svd(steps_px, compute_uv=False)
        return float(least), float(most)

    def centred(self, sigma: float) -> "Plane":
        """Given that the lens's axis meets the picture within that of its middle, in half long sides."""
        centre = [Term.CENTRE_X, Term.CENTRE_Y]
        with_centre = self.covariance[:, centre]
        gain = with_centre @ np.linalg.inv(with_centre[centre] + sigma**2 * np.eye(2))
        return replace(
            self,
            terms=self.terms - gain @ self.terms[centre],
            covariance=self.covariance - gain @ with_centre.T,
        )

    def shaken_mm(self, points_px: Floats) -> Floats:
        """The points under planes that are each one sigma out: sum the squared changes for a variance."""
        variances, directions = np.linalg.eigh(self.covariance)
        steps = (directions * np.sqrt(np.maximum(variances, 0))).T
        small = 0.01  # keeps a poorly known term within the reach of a linear model
        measured_mm, fitted_px = self.to_mm(points_px), transform(points_px, self.to_fitted)
        changes_mm = unproject(self.terms + small * steps, self.size_px, fitted_px) - measured_mm
        return np.asarray(measured_mm + changes_mm / small)

    def scale_sigma(self, ends_px: Floats) -> float:
        """The relative error of the distance between two pixels."""
        length_mm = np.linalg.norm(np.diff(self.to_mm(ends_px), axis=0))
        shaken_mm = np.linalg.norm(np.diff(self.shaken_mm(ends_px), axis=1), axis=(1, 2))
        return float(np.hypot(np.linalg.norm(shaken_mm / length_mm - 1), self.sleeve_doubt))

    def to_json(self) -> dict[str, Any]:
        return {
            "size_px": list(self.size_px),
            "terms": self.terms.tolist(),
            "covariance": self.covariance.tolist(),
            "sleeve_doubt": self.sleeve_doubt,
            "to_fitted": self.to_fitted.tolist(),
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Plane":
        width, height = map(int, stored["size_px"])
        count = max(len(stored["terms"]), Term.LOG_STRETCH)  # older planes end before that term
        return cls(
            (width, height),
            np.pad(np.array(stored["terms"], float).reshape(count), (0, len(Term) - count)),
            np.pad(np.array(stored["covariance"], float).reshape(count, count), (0, len(Term) - count)),
            float(stored["sleeve_doubt"]),
            np.array(stored["to_fitted"], float).reshape(3, 3),
        )

    @cached_property
    def _to_seen(self) -> Floats:
        """From pixels to half long sides about the lens's centre."""
        [per_px] = _units_per_px(self.terms[None], self.size_px)
        x, y = (np.array(self.size_px) - 1) / 2 * per_px + self.terms[Term.CENTRE_X : Term.CENTRE_Y + 1]
        return np.asarray(np.array([[per_px[0], 0, -x], [0, per_px[1], -y], [0, 0, 1]]) @ self.to_fitted)

    @cached_property
    def _from_seen(self) -> Floats:
        return inverse(self._to_seen)

    @cached_property
    def _bending(self) -> tuple[Floats, Floats]:
        """`_unbent` backwards, as a table: by the square of a true radius, the share of it that shows."""
        unbent = _unbent(BENDING_RADII, np.zeros(1), self.terms[Term.BARREL])
        return np.maximum.accumulate((BENDING_RADII * unbent) ** 2), 1 / unbent

    @cached_property
    def _rotation(self) -> Floats:
        return np.asarray(_rotations(self.terms[None])[0])


@lru_cache(maxsize=64)
def _seen_from(plane: Plane, homography: bytes) -> Plane:
    """A camera that stands still asks for the same view in every frame, and each has its own tables."""
    return replace(plane, to_fitted=plane.to_fitted @ np.frombuffer(homography).reshape(3, 3))


def transform(points: Floats, homography: Floats) -> Floats:
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


def _mapped(x: Floats, y: Floats, homography: Floats) -> Floats:
    mapped = homography[:, :2] @ (x, y) + homography[:, 2:]
    return np.asarray(mapped[:2] / mapped[2])


def inverse(homography: Floats) -> Floats:
    return np.asarray(np.linalg.inv(homography), float)


def unproject(terms: Floats, size_px: tuple[int, int], points_px: Floats) -> Floats:
    """(planes, terms) and (..., 2) pixels to (planes, ..., 2) millimetres."""
    flat = (points_px.reshape(1, -1, 2) - (np.array(size_px) - 1) / 2) * _units_per_px(terms, size_px)[
        :, None
    ]
    seen = flat - terms[:, None, Term.CENTRE_X : Term.CENTRE_Y + 1]
    focal = np.exp(terms[:, Term.LOG_FOCAL, None, None])
    ideal = seen * _unbent(seen[..., :1], seen[..., 1:], terms[:, Term.BARREL, None, None]) / focal
    rotations = _rotations(terms)
    axis = rotations[:, None, :, 2]
    rays = ideal @ rotations[:, :, :2].transpose(0, 2, 1) + axis
    distance_mm = focal * np.exp(terms[:, Term.LOG_SPAN_MM, None, None])
    reach = axis[..., 2:] / np.maximum(rays[..., 2:], MIN_RAY_DROP)
    points_mm = distance_mm * (rays[..., :2] * reach - axis[..., :2])
    return np.asarray(points_mm.reshape(len(terms), *points_px.shape))


def _units_per_px(terms: Floats, size_px: tuple[int, int]) -> Floats:
    """(planes, 2): a pixel's width and height, in half long sides of the picture as the lens made it."""
    pixels = np.exp(terms[:, Term.LOG_STRETCH, None] * (1, 0))
    return np.asarray(2 * pixels / (pixels * size_px).max(axis=1, keepdims=True))


def _unbent(x: Floats, y: Floats, barrel: Floats | float) -> Floats:
    return np.asarray(1 + barrel * np.minimum(x * x + y * y, CORNER_RADIUS_SQUARED))


def _rotations(terms: Floats) -> Floats:
    """Camera to table: the turn that tips the optical axis by the tilt, towards the tilt's direction."""
    x, y = terms[:, Term.TILT_X], terms[:, Term.TILT_Y]
    angle = np.hypot(x, y)
    sine, versine = np.sinc(angle / np.pi), 0.5 * np.sinc(angle / (2 * np.pi)) ** 2
    rows = [
        [1 - versine * x * x, -versine * x * y, sine * x],
        [-versine * x * y, 1 - versine * y * y, sine * y],
        [-sine * x, -sine * y, np.cos(angle)],
    ]
    return np.array(rows).transpose(2, 0, 1)
