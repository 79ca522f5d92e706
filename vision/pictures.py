"""The array types that vision passes around, and reading a picture at any points."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[Any]
"""(height, width, 3) BGR or (height, width) grey; uint8 unless said otherwise."""

Pixels = NDArray[np.float64]
"""(..., 2) points in a picture. The centre of the top-left pixel is (0, 0)."""

Millimetres = NDArray[np.float64]
"""(..., 2) points on the table's plane."""

SAMPLED_ROW = 1024  # OpenCV refuses 32,767 points in a row or a column


def brightest(picture: Picture) -> Picture:
    """Each pixel's largest channel. NumPy takes twenty times as long over so short an axis."""
    blue, green, red = cv2.split(picture)
    return cv2.max(cv2.max(blue, green), red)


def sampled(
    picture: Picture, points_px: Pixels, smoothing: int = cv2.INTER_LINEAR, beyond: int = cv2.BORDER_REPLICATE
) -> Picture:
    """The picture at (..., 2) points, however many or few."""
    count = points_px.size // 2
    places = np.zeros((count // SAMPLED_ROW + 1, min(count + 1, SAMPLED_ROW), 2), np.float32)
    places.reshape(-1, 2)[:count] = points_px.reshape(-1, 2)
    seen = cv2.remap(picture, places, None, smoothing, borderMode=beyond)
    channels = picture.shape[2:]
    return seen.reshape(-1, *channels)[:count].reshape(*points_px.shape[:-1], *channels)
