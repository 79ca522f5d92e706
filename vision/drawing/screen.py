"""Keeps a hand of cards or a face out of what is shown: all that lies outside the given areas is blurred."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageOps

from vision.drawing import pen
from vision.motion.registration import resizing
from vision.pictures import Millimetres, Picture, Pixels
from vision.table.lane import Lane
from vision.video.scaling import shrunk

BLURRED_PX = 28  # across the whole picture: no print or face survives that
SOFT_SHRINK = 8
MIN_CROP_PX = 64
NARROWEST_CROP = 0.7  # of its other side


def screened(picture: Picture, lane: Lane, areas_mm: Sequence[Millimetres]) -> Picture:
    size_px = np.array(picture.shape[1::-1])
    coarse_px = np.maximum(size_px * BLURRED_PX // size_px.max(), 1)
    soft_px = np.maximum(size_px // SOFT_SHRINK, 1)
    coarse = cv2.GaussianBlur(shrunk(picture, tuple(coarse_px.tolist())), (3, 3), 0)
    blurred = cv2.resize(
        cv2.resize(coarse, soft_px.tolist(), interpolation=cv2.INTER_CUBIC), size_px.tolist()
    )
    mask = np.zeros(soft_px[::-1], np.uint8)
    for area_mm in areas_mm:
        corners_px = lane.to_px(area_mm).clip(-1e5, 1e5) * soft_px / size_px
        cv2.fillConvexPoly(mask, corners_px.round().astype(np.int32), 255)
    clear = cv2.cvtColor(cv2.resize(cv2.blur(mask, (3, 3)), size_px.tolist()), cv2.COLOR_GRAY2BGR)
    return cv2.add(
        cv2.multiply(picture, clear, scale=1 / 255), cv2.multiply(blurred, 255 - clear, scale=1 / 255)
    )


def revealed(blurred: Picture, picture: Picture, polygon_px: Pixels) -> Picture:
    mask = cv2.fillConvexPoly(np.zeros(picture.shape[:2], np.uint8), polygon_px.round().astype(np.int32), 1)
    return cv2.copyTo(picture, mask, blurred.copy())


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
    crop = cv2.resize(crop, shown_px, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    return crop, np.array([[1, 0, left], [0, 1, top], [0, 0, 1]]) @ resizing(shown_px, (width, height))
