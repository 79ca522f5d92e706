"""Lines and words that stay legible on any table."""

from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vision.pictures import Picture, Pixels

Colour = tuple[int, int, int]
"""Blue, green, red."""

# Told apart with any colour vision.
CREATURE: Colour = (233, 180, 86)
DEVIL: Colour = (0, 159, 255)
LINE: Colour = (90, 240, 250)
PLAIN: Colour = (255, 255, 255)
INK: Colour = (28, 22, 20)

SUBPIXEL_BITS = 4
JPEG_QUALITY = 88


def stroke(
    picture: Picture, points_px: Pixels, colour: Colour, *, closed: bool = True, weight: float = 1
) -> None:
    points = [np.round(points_px.clip(-1e5, 1e5) * 2**SUBPIXEL_BITS).astype(np.int32)]
    width_px = max(1, round(weight * max(picture.shape) / 480))
    for ink, extra_px in ((INK, 2 if weight >= 1 else 0), (colour, 0)):
        cv2.polylines(picture, points, closed, ink, width_px + extra_px, cv2.LINE_AA, SUBPIXEL_BITS)


def label(picture: Picture, text: str, middle_px: Pixels, colour: Colour = PLAIN, size: float = 1) -> None:
    """On a dark tag, moved as far as it must be to stay in the picture."""
    font = _font(max(10, round(size * max(picture.shape) / 34)))
    width, height = round(font.getlength(text) + 0.8 * font.size), round(1.45 * font.size)
    tag = Image.new("RGB", (width, height), INK)
    ImageDraw.Draw(tag).text((width / 2, height / 2), text, colour, font, anchor="mm")
    room_px = np.maximum(np.array(picture.shape[1::-1]) - (width, height), 0)
    left, top = np.clip(middle_px - (width / 2, height / 2), 0, room_px).astype(int)
    place = picture[top : top + height, left : left + width]
    place[:] = np.asarray(tag)[: place.shape[0], : place.shape[1]]


def jpeg(picture: Picture, quality: int = JPEG_QUALITY) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


@cache
def _font(size_px: int) -> ImageFont.FreeTypeFont:
    font = ImageFont.load_default(size_px)
    assert isinstance(font, ImageFont.FreeTypeFont)  # Pillow's wheels all come with FreeType
    return font
