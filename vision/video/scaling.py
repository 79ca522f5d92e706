"""Making pictures smaller without aliasing or shifting them."""

import cv2

from vision.pictures import Picture

Size = tuple[int, int]
"""(width, height) in pixels."""

MAX_LONG_SIDE_PX = 1920  # a card is then some 200 px long; more pixels cost time and measure no better
MAX_VIDEO_PIXELS = 8192 * 4352  # a little above 8K, the most that a phone records


def fitted(size_px: Size, long_side_px: int | None) -> Size:
    """The same shape, no longer than `long_side_px`. Nothing is ever enlarged."""
    if long_side_px is None or max(size_px) <= long_side_px:
        return size_px
    scale = long_side_px / max(size_px)
    return max(1, round(size_px[0] * scale)), max(1, round(size_px[1] * scale))


def shrunk(picture: Picture, size_px: Size) -> Picture:
    """A new picture of that size, each pixel the mean of the area that it covers."""
    while _can_halve(picture, size_px):  # OpenCV halves several times faster than it does any other ratio
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(picture, size_px, interpolation=cv2.INTER_AREA)


def _can_halve(picture: Picture, size_px: Size) -> bool:
    height, width = picture.shape[:2]
    return bool(width % 2 == height % 2 == 0 and width > 2 * size_px[0] and height > 2 * size_px[1])
