"""A webcam, by its name or its number."""

import queue
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress

import cv2

from vision.pictures import Picture
from vision.video import macos
from vision.video.cameras import BACKEND, NO_WEBCAM, find_camera, list_cameras, why_unavailable
from vision.video.errors import CameraError, SourceError
from vision.video.frame import Frame
from vision.video.jpeg_frame import JpegFrame
from vision.video.live_source import OPEN_TIMEOUT_S, READ_TIMEOUT_S, ArrivalClock, LiveSource
from vision.video.specs import WEBCAM_SCHEME, is_number

WANTED_SIZE_PX = (1280, 720)
WANTED_FPS = 30
MJPEG = cv2.VideoWriter.fourcc(*"MJPG")  # uncompressed, USB 2 carries only ten such frames a second
WAITING_FRAMES = 8  # covers a pause in the reader; beyond it, the oldest goes
RELEASE_WAIT_S = 1.0
RETRY_S = 0.05


class Webcam(LiveSource):
    """OpenCV's read can block for ever on a frozen camera, so a thread of its own makes it."""

    def __init__(self, spec: str, read_timeout_s: float = READ_TIMEOUT_S) -> None:
        super().__init__()
        cameras = list_cameras()
        camera = find_camera(spec, cameras)
        if camera is None and not is_number(spec):
            name = spec.removeprefix(WEBCAM_SCHEME)
            raise CameraError("no_webcam", f"{name} is unplugged: plug it in, or choose another camera")
        self._number = camera.number if camera else int(spec)
        self._model = camera.name if camera else ""
        self._read_timeout_s = read_timeout_s
        self.name = f"camera {camera or spec}"
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)  # our message replaces OpenCV's
        self._capture = cv2.VideoCapture(self._number, BACKEND)
        if not self._capture.isOpened():
            if not cameras:
                raise CameraError("no_webcam", NO_WEBCAM)
            raise SourceError(why_unavailable(self._number, cameras))
        _ask_for_720p30(self._capture)
        self._frames: queue.Queue[Frame | None] = queue.Queue(WAITING_FRAMES)
        self._reader = threading.Thread(target=self._read, name="webcam", daemon=True)
        self._reader.start()

    def __iter__(self) -> Iterator[Frame]:
        frame = self._next(OPEN_TIMEOUT_S)
        if frame is None and not self._stopping.is_set():  # a busy camera opens, and then gives nothing
            raise SourceError(why_unavailable(self._number, list_cameras()))
        check_at_s = 0.0
        while frame is not None and not self._stopping.is_set():
            if frame.time_s >= check_at_s:
                self.warning, check_at_s = macos.reactions_warning(self._model), frame.time_s + 1
            yield frame
            frame = self._next(self._read_timeout_s)
        if not self._stopping.is_set():
            raise SourceError(f"{self.name} stopped sending pictures: check its cable")

    def _next(self, timeout_s: float) -> Frame | None:
        try:
            return self._frames.get(timeout=timeout_s)
        except queue.Empty:
            return None

    def _read(self) -> None:
        clock = ArrivalClock()
        with suppress(cv2.error):
            while not self._stopping.is_set():
                # Not `read`, which gives True and a blank picture when DirectShow's wait for one runs out.
                got_one, picture = self._capture.retrieve() if self._capture.grab() else (False, None)
                if got_one and picture is not None:
                    self._take(clock.stamp_s(), picture)
                else:  # macOS fails each read after a second while a camera wakes; `_next` sets the limit
                    self._stopping.wait(RETRY_S)
        self._capture.release()
        self._offer(None)

    def _take(self, time_s: float, picture: Picture) -> None:
        if picture.ndim == 3:
            self._offer(Frame.from_picture(time_s, picture))
        elif frame := JpegFrame.from_camera(time_s, picture.tobytes()):
            self._offer(frame)

    def _offer(self, frame: Frame | None) -> None:
        if self._frames.full():
            with suppress(queue.Empty):
                self._frames.get_nowait()
        self._frames.put_nowait(frame)

    def _release(self) -> None:
        self._reader.join(RELEASE_WAIT_S)


def _ask_for_720p30(capture: cv2.VideoCapture) -> None:
    """A camera that cannot do this gives the nearest that it can."""
    capture.set(cv2.CAP_PROP_FOURCC, MJPEG)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE_PX[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE_PX[1])
    capture.set(cv2.CAP_PROP_FPS, WANTED_FPS)
    if sys.platform == "win32":  # DirectShow forgets the format when the size or the rate changes
        capture.set(cv2.CAP_PROP_FOURCC, MJPEG)
    elif sys.platform == "linux" and capture.get(cv2.CAP_PROP_FOURCC) == MJPEG:
        capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)  # only Linux's driver then hands over the JPEGs themselves
