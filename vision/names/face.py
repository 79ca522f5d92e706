"""A card's face as it is compared: which way its print gets lighter, at each place."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.detect.cards.patches import SQUARE, Pyramid, card_to_picture, side_lengths
from vision.pictures import Picture, Pixels

FACE_PX = np.array([73, 102])  # about what a webcam gives, so that a scan has no detail that a card lacks
RIM_PX = 8  # room to search in, since a sleeve or a rough outline puts the print off its place
OVERSAMPLING = 2
SMOOTHING_PX, ROUGH_SMOOTHING_PX = 1.0, 1.7
NEIGHBOURHOOD_PX = 3.0  # over which light and contrast are taken to be even
NOISE_LEVELS_PER_PX = 1.0


@dataclass(frozen=True, eq=False)
class Face:
    lightness: Picture  # float32, with its rim

    @classmethod
    def at(cls, pyramid: Pyramid, corners_px: Pixels) -> "Face":
        """The first corner becomes its top left."""
        size_px = FACE_PX + 2 * RIM_PX
        view = straightened(pyramid, corners_px, FACE_PX * OVERSAMPLING, RIM_PX * OVERSAMPLING)
        grey = cv2.cvtColor(view, cv2.COLOR_BGR2GRAY).astype(np.float32)
        return cls(cv2.resize(grey, size_px.tolist(), interpolation=cv2.INTER_AREA))

    @classmethod
    def of_scan(cls, scan: Picture) -> "Face":
        return cls.at(Pyramid(scan), SQUARE * scan.shape[1::-1] - 0.5)

    def upside_down(self) -> "Face":
        return Face(cv2.rotate(self.lightness, cv2.ROTATE_180))

    @cached_property
    def shapes(self) -> Picture:
        """Rough enough to match when it is a few pixels out."""
        return _evened(slopes(_smoothed(self.lightness, ROUGH_SMOOTHING_PX)))

    @cached_property
    def detail(self) -> Picture:
        """Without the broad slopes, such as a horizon or a glare, which unrelated pictures share."""
        fine = slopes(_smoothed(self.lightness, SMOOTHING_PX))
        return _evened(fine - _smoothed(fine, NEIGHBOURHOOD_PX))

    @cached_property
    def detail_slopes(self) -> Picture:
        return slopes(self.detail)


def straightened(pyramid: Pyramid, corners_px: Pixels, size_px: Pixels, rim_px: int = 0) -> Picture:
    width, height = size_px
    start_px = 0.5 - rim_px
    to_card = np.array([[1 / width, 0, start_px / width], [0, 1 / height, start_px / height], [0, 0, 1]])
    px_per_sample = float(side_lengths(corners_px).mean() / size_px.mean())
    whole_px = int(width + 2 * rim_px), int(height + 2 * rim_px)
    return pyramid.sample(card_to_picture(corners_px) @ to_card, whole_px, px_per_sample)


def on_face(fractions: Pixels) -> Pixels:
    """From fractions of a card's width and height to a face's pixels."""
    return np.asarray(fractions * FACE_PX + RIM_PX - 0.5)


def slopes(picture: Picture) -> Picture:
    """Each channel's slope to the right, and then each one's downwards."""
    return np.dstack([cv2.Sobel(picture, -1, *way, scale=1 / 8) for way in ((1, 0), (0, 1))])


def _smoothed(picture: Picture, sigma_px: float) -> Picture:
    return cv2.GaussianBlur(picture, (0, 0), sigma_px)


def _evened(field: Picture) -> Picture:
    contrast = np.sqrt(_smoothed(field[..., 0] ** 2 + field[..., 1] ** 2, NEIGHBOURHOOD_PX))
    return np.asarray(field / (contrast + NOISE_LEVELS_PER_PX)[..., None])
