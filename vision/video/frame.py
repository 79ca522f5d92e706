"""One moment from any source."""

from abc import ABC, abstractmethod

import cv2

from vision.pictures import Picture
from vision.video.scaling import MAX_LONG_SIDE_PX, Size, fitted, shrunk

NUDGE_S = 0.001  # keeps a frame with a repeated stamp in order, and is shorter than any real frame
PREVIEW_PX = 640  # a card's print still shows, in a view of ten cards' length


class Frame(ABC):
    """A timestamp, and upright pixels on demand. Any thread may read it."""

    __slots__ = ("origin_px", "size_px", "time_s")

    def __init__(self, time_s: float, size_px: Size, origin_px: tuple[int, int] | None = None) -> None:
        self.time_s = time_s
        self.origin_px = origin_px  # for a box: where it lies in the whole picture
        self.size_px = fitted(size_px, MAX_LONG_SIDE_PX)

    @staticmethod
    def from_picture(time_s: float, bgr: Picture) -> "Frame":
        """The frame keeps `bgr` itself, so do not change it afterwards."""
        return PictureFrame(time_s, bgr if bgr.ndim == 3 else cv2.cvtColor(bgr, cv2.COLOR_GRAY2BGR))

    @property
    @abstractmethod
    def nbytes(self) -> int:
        """The memory that holding this frame takes."""

    @abstractmethod
    def colour(self, long_side_px: int | None = None) -> Picture:
        """A new BGR picture, of `size_px` or shrunk to fit `long_side_px`."""

    @abstractmethod
    def compact(self) -> "Frame":
        """The same frame without the pixels that `colour` never shows: what to keep of 4K or 10-bit video."""

    def preview(self) -> "Frame":
        """A copy that is quick to open, and is good only for `colour(PREVIEW_PX)`."""
        return PictureFrame(self.time_s, self.colour(PREVIEW_PX))

    def as_packets(self) -> "Frame | None":
        """The same frame, held only as its source's own packets. None if it cannot be."""
        return None

    def pack(self) -> None:  # noqa: B027 (most frames are never kept, and have nothing to do)
        """Take little memory from now on, even at some cost in detail."""


class PictureFrame(Frame):
    __slots__ = ("_picture",)

    def __init__(self, time_s: float, picture: Picture) -> None:
        super().__init__(time_s, (picture.shape[1], picture.shape[0]))
        self._picture = picture

    @property
    def nbytes(self) -> int:
        return self._picture.nbytes

    def colour(self, long_side_px: int | None = None) -> Picture:
        return shrunk(self._picture, fitted(self.size_px, long_side_px))

    def compact(self) -> Frame:
        if max(self._picture.shape) <= MAX_LONG_SIDE_PX:
            return self
        return PictureFrame(self.time_s, self.colour())
