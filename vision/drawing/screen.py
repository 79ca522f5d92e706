"""Framing a picture for a screen."""

import cv2
import numpy as np
from PIL import Image, ImageOps

from vision.drawing import pen
from vision.motion.registration import resizing
from vision.pictures import Picture, Pixels

MIN_CROP_PX = 64
ALIASING_ZOOM = 0.6  # above it, plain sampling looks as good as averaging at a fraction of the cost
NARROWEST_CROP = 0.7  # of its other side


def letterboxed(picture: Picture, size_px: tuple[int, ...]) -> Picture:
    """Whole and unstretched, in the middle of a picture of that size."""
    return np.asarray(ImageOps.pad(Image.fromarray(picture), (size_px[0], size_px[1]), color=pen.INK))


def crop_to(picture: Picture, points_px: Pixels, long_side_px: int | None = None) -> tuple[Picture, Pixels]:
    """The part round those points, and the homography from its pixels to the picture's."""
    size_px = np.array(picture.shape[1::-1])
    low_px, high_px = (each.clip(0, size_px) for each in (points_px.min(axis=0), points_px.max(axis=0)))
    extent_px = high_px - low_px
    extent_px = np.minimum(np.maximum(extent_px, max(NARROWEST_CROP * extent_px.max(), MIN_CROP_PX)), size_px)
    left, top = np.clip((low_px + high_px - extent_px) / 2, 0, size_px - extent_px).astype(int)
    width, height = extent_px.astype(int).tolist()
    crop = picture[top : top + height, left : left + width]
    zoom = (long_side_px or max(width, height)) / max(width, height)
    shown_px = round(width * zoom), round(height * zoom)
    crop = cv2.resize(
        crop, shown_px, interpolation=cv2.INTER_AREA if zoom < ALIASING_ZOOM else cv2.INTER_LINEAR
    )
    return crop, np.array([[1, 0, left], [0, 1, top], [0, 0, 1]]) @ resizing(shown_px, (width, height))
