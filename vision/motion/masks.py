"""Working with masks: arrays of 0 and 1."""

import cv2
import numpy as np

from vision.pictures import Picture


def pieces(mask: Picture) -> tuple[int, Picture]:
    """How many labels there are, and each pixel's. Label 0 is the background."""
    return cv2.connectedComponents(mask)


def closed(mask: Picture, side_px: int) -> Picture:
    """With gaps of under that width filled."""
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((side_px, side_px), np.uint8))


def grown(mask: Picture, side_px: int) -> Picture:
    return cv2.dilate(mask, np.ones((side_px, side_px), np.uint8))


def opened(mask: Picture, width_px: int) -> Picture:
    """Without its parts that are narrower than that."""
    return cv2.morphologyEx(
        mask, cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width_px, width_px))
    )
