"""Lines and words that stay legible on any table."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vision.pictures import Picture, Pixels
from vision.table.lane import box

Colour = tuple[int, int, int]
"""Blue, green, red."""

# Told apart with any colour vision.
LYING: Colour = (233, 180, 86)
THROWN: Colour = (0, 159, 255)
FOUL: Colour = (220, 130, 255)
LINE: Colour = (90, 240, 250)
PLAIN: Colour = (255, 255, 255)
INK: Colour = (28, 22, 20)

SUBPIXEL_BITS = 4
JPEG_QUALITY = 88
FONT = Path(__file__).with_name("font") / "DejaVuSansCondensed-Bold.ttf"  # Pillow's own has no accents


def stroke(
    picture: Picture, points_px: Pixels, colour: Colour, *, closed: bool = True, weight: float = 1
) -> None:
    points = [np.round(points_px.clip(-1e5, 1e5) * 2**SUBPIXEL_BITS).astype(np.int32)]
    width_px = max(1, round(weight * max(picture.shape) / 480))
    for ink, extra_px in ((INK, 2 if weight >= 1 else 0), (colour, 0)):
        cv2.polylines(picture, points, closed, ink, width_px + extra_px, cv2.LINE_AA, SUBPIXEL_BITS)


def label(picture: Picture, text: str, middle_px: Pixels, colour: Colour = PLAIN, size: float = 1) -> None:
    """On a dark tag."""
    corners_px = label_box(picture, text, middle_px, size).astype(int)
    (left, top), (width, height) = corners_px[0], (corners_px[2] - corners_px[0]).tolist()
    tag = Image.new("RGB", (width, height), INK)
    ImageDraw.Draw(tag).text((width / 2, height / 2), text, colour, _label_font(picture, size), anchor="mm")
    place = picture[top : top + height, left : left + width]
    place[:] = np.asarray(tag)[: place.shape[0], : place.shape[1]]


def label_box(picture: Picture, text: str, middle_px: Pixels, size: float = 1) -> Pixels:
    """The tag's corners, moved as far as they must be to stay in the picture."""
    letters = _label_font(picture, size)
    width, height = round(letters.getlength(text) + 0.8 * letters.size), round(1.45 * letters.size)
    room_px = np.maximum(np.array(picture.shape[1::-1]) - (width, height), 0)
    left, top = np.clip(middle_px - (width / 2, height / 2), 0, room_px).astype(int)
    return box(left, top, left + width, top + height)


def jpeg(picture: Picture, quality: int = JPEG_QUALITY) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


@cache
def font(size_px: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT, size_px)


def _label_font(picture: Picture, size: float) -> ImageFont.FreeTypeFont:
    return font(max(10, round(size * max(picture.shape) / 34)))
