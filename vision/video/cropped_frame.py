"""A frame of which nothing shows but one box, such as a tile of a video call."""

import math

from vision.pictures import Picture
from vision.video.crop import Crop
from vision.video.frame import Frame
from vision.video.scaling import fitted, shrunk


class CroppedFrame(Frame):
    __slots__ = ("_crop", "_whole")

    def __init__(self, whole: Frame, crop: Crop) -> None:
        width, height = whole.size_px
        left, top = math.floor(crop.left * width), math.floor(crop.top * height)
        right, bottom = math.ceil(crop.right * width), math.ceil(crop.bottom * height)
        super().__init__(whole.time_s, (right - left, bottom - top), (left, top))
        self._whole, self._crop = whole, crop

    @property
    def nbytes(self) -> int:
        return self._whole.nbytes

    def colour(self, long_side_px: int | None = None) -> Picture:
        assert self.origin_px
        (left, top), (width, height) = self.origin_px, self.size_px
        part = self._whole.colour()[top : top + height, left : left + width]
        return shrunk(part, fitted(self.size_px, long_side_px))

    def compact(self) -> Frame:
        return CroppedFrame(self._whole.compact(), self._crop)

    def as_packets(self) -> Frame | None:
        """A larger picture's packets hold what must not be kept."""
        packets = self._whole.as_packets() if self.size_px == self._whole.size_px else None
        return packets and CroppedFrame(packets, self._crop)
