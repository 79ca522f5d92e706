"""A frame that is kept as a JPEG, and is decoded only when somebody looks, no larger than they need."""

import io

import cv2
import numpy as np
from PIL import JpegImagePlugin

from vision.pictures import Picture
from vision.video.frame import Frame
from vision.video.scaling import MAX_VIDEO_PIXELS, Size, fitted, shrunk

QUALITY = 82
REDUCED = {4: cv2.IMREAD_REDUCED_COLOR_4, 2: cv2.IMREAD_REDUCED_COLOR_2, 1: cv2.IMREAD_COLOR}


class JpegFrame(Frame):
    __slots__ = ("_jpeg", "_stored_px")

    def __init__(self, time_s: float, jpeg: bytes, stored_px: Size) -> None:
        super().__init__(time_s, stored_px)
        self._jpeg, self._stored_px = jpeg, stored_px

    @classmethod
    def of(cls, frame: Frame) -> "JpegFrame":
        """A camera's own JPEG stays as it came."""
        if isinstance(frame, cls):
            return frame
        jpeg = cv2.imencode(".jpg", frame.colour(), [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()
        return cls(frame.time_s, jpeg, frame.size_px)

    @classmethod
    def from_camera(cls, time_s: float, jpeg: bytes) -> "JpegFrame | None":
        """None if its header is damaged, or claims more pixels than a video may have."""
        try:
            width, height = JpegImagePlugin.JpegImageFile(io.BytesIO(jpeg)).size
        except (OSError, SyntaxError, ValueError):
            return None
        return cls(time_s, jpeg, (width, height)) if width * height <= MAX_VIDEO_PIXELS else None

    @property
    def nbytes(self) -> int:
        return len(self._jpeg)

    def colour(self, long_side_px: int | None = None) -> Picture:
        size_px = fitted(self.size_px, long_side_px)
        sides = list(zip(self._stored_px, size_px, strict=True))
        flags = next(
            flags
            for by, flags in REDUCED.items()
            if all(side % by == 0 and side >= by * to for side, to in sides)
        )
        picture = cv2.imdecode(np.frombuffer(self._jpeg, np.uint8), flags | cv2.IMREAD_IGNORE_ORIENTATION)
        if picture is None:  # damaged past its header: it passes as a hand over the lens would
            return np.zeros((*size_px[::-1], 3), np.uint8)
        return picture if picture.shape[1::-1] == size_px else shrunk(picture, size_px)

    def compact(self) -> Frame:
        return self
