"""A frame as the decoder left it. Colour conversion, scaling and turning wait until someone looks."""

import math
import struct
import threading
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import av
import cv2
import numpy as np
from av.sidedata.sidedata import Type as SideData
from av.video.reformatter import Interpolation, VideoReformatter

from vision.pictures import Picture
from vision.video.frame import PREVIEW_PX, Frame
from vision.video.rewinding import Rewinder, Run
from vision.video.scaling import MAX_LONG_SIDE_PX, Size, fitted

COMPACT_FORMATS = ("yuv420p", "yuvj420p")  # a byte and a half for each pixel
SHAPE_TOLERANCE = 0.01  # encoders round a scaled picture's sides to even numbers


@dataclass(frozen=True, slots=True)
class Display:
    """How stored pixels are to be shown: swap the axes, then mirror either."""

    size_px: Size
    transposed: bool = False
    mirror_x: bool = False
    mirror_y: bool = False

    @classmethod
    def of(cls, first: av.VideoFrame, pixel_aspect: Fraction | None) -> "Display":
        """Read a video's rotation tag and the shape of its pixels."""
        width, height = max(1, round(first.width * (pixel_aspect or 1))), first.height
        tag = first.side_data.get(SideData.DISPLAYMATRIX)
        if tag is None:
            return cls((width, height))
        x_from_x, y_from_x, _, x_from_y, y_from_y = struct.unpack_from("5i", bytes(tag))
        if abs(y_from_x) > abs(x_from_x):
            return cls((height, width), True, x_from_y < 0, y_from_x < 0)
        return cls((width, height), False, x_from_x < 0, y_from_y < 0)

    def can_stand_for(self, later: "Display") -> bool:
        """Whether a later picture can be shown at this size, with nothing squeezed and no detail lost."""
        across, down = (new / old for new, old in zip(later.size_px, self.size_px, strict=True))
        return across <= 1 and math.isclose(across, down, rel_tol=SHAPE_TOLERANCE)

    def stored(self, upright_px: Size) -> Size:
        return (upright_px[1], upright_px[0]) if self.transposed else upright_px

    def upright(self, picture: Picture) -> Picture:
        if self.transposed:
            picture = cv2.transpose(picture)
        if self.mirror_x:
            picture = cv2.flip(picture, 1)
        return cv2.flip(picture, 0) if self.mirror_y else picture


class VideoFrame(Frame):
    __slots__ = ("_decoded", "_display", "_lock", "_source")

    def __init__(
        self,
        time_s: float,
        decoded: av.VideoFrame,
        display: Display,
        source: tuple[Rewinder, Run] | None = None,
    ) -> None:
        super().__init__(time_s, display.size_px)
        self._source = source
        self._decoded = decoded
        self._display = display
        self._lock = threading.Lock()  # PyAV changes a frame's colour tags while it converts it

    @property
    def nbytes(self) -> int:
        decoded = self._decoded
        return decoded.width * decoded.height * decoded.format.padded_bits_per_pixel // 8

    def colour(self, long_side_px: int | None = None) -> Picture:
        converted = self._converted(fitted(self.size_px, long_side_px), "bgr24")
        picture: Picture = converted.to_ndarray()
        if converted is self._decoded or not picture.flags.c_contiguous:
            picture = picture.copy()
        return self._display.upright(picture)

    def compact(self) -> Frame:
        decoded = self._decoded
        if decoded.format.name in COMPACT_FORMATS and max(decoded.width, decoded.height) <= MAX_LONG_SIDE_PX:
            return self
        return VideoFrame(self.time_s, self._converted(self.size_px, "yuv420p"), self._display)

    def preview(self) -> Frame:
        size_px = fitted(self.size_px, PREVIEW_PX)
        with self._lock:
            small = _halved(self._decoded, self._display.stored(size_px))
        small = small or self._converted(size_px, "yuv420p")
        return self if small is self._decoded else VideoFrame(self.time_s, small, self._display)

    def as_packets(self) -> Frame | None:
        if self._source is None or self._decoded.pts is None or not self._source[1].is_small:
            return None
        return _PacketFrame(self.time_s, self._decoded.pts, self._display, *self._source)

    def _converted(self, upright_px: Size, pixel_format: str) -> av.VideoFrame:
        width, height = self._display.stored(upright_px)
        converter = _converter(threading.get_ident(), self._decoded.format.name, width, height, pixel_format)
        with self._lock:
            return converter.reformat(
                self._decoded, width, height, pixel_format, interpolation=Interpolation.AREA, threads=1
            )


class _PacketFrame(Frame):
    __slots__ = ("_display", "_pts", "_rewinder", "_run", "_share_bytes")

    def __init__(self, time_s: float, pts: int, display: Display, rewinder: Rewinder, run: Run) -> None:
        super().__init__(time_s, display.size_px)
        self._pts, self._display, self._rewinder, self._run = pts, display, rewinder, run
        self._share_bytes = run.bytes_each

    @property
    def nbytes(self) -> int:
        return self._share_bytes

    def colour(self, long_side_px: int | None = None) -> Picture:
        with self._rewinder.decoded(self._run, self._pts) as decoded:
            return VideoFrame(self.time_s, decoded, self._display).colour(long_side_px)

    def compact(self) -> Frame:
        return self

    def preview(self) -> Frame:
        with self._rewinder.decoded(self._run, self._pts) as decoded:
            return VideoFrame(self.time_s, decoded, self._display).preview()

    def as_packets(self) -> Frame:
        return self


def _halved(decoded: av.VideoFrame, size_px: Size) -> av.VideoFrame | None:
    """None unless that is half its size, as for 720p. OpenCV is then four times as fast as FFmpeg."""
    is_half = (decoded.width, decoded.height) == (2 * size_px[0], 2 * size_px[1])
    if not is_half or decoded.format.name not in COMPACT_FORMATS:
        return None
    half = av.VideoFrame(*size_px, decoded.format.name)
    half.colorspace, half.color_range = decoded.colorspace, decoded.color_range
    for large, small in zip(decoded.planes, half.planes, strict=True):
        cv2.resize(_levels(large), (small.width, small.height), _levels(small), interpolation=cv2.INTER_AREA)
    return half


def _levels(plane: av.video.plane.VideoPlane) -> Picture:
    return np.ndarray((plane.height, plane.width), np.uint8, memoryview(plane), strides=(plane.line_size, 1))


@lru_cache(maxsize=24)
def _converter(*_thread_and_job: object) -> VideoReformatter:
    """Setting a converter up costs more than using it, and two threads cannot share one."""
    return VideoReformatter()
