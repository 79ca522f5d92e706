"""Small copies of the frames that were last looked at, so that a look back need not decode them again."""

import threading

from vision.video.frame import Frame

PREVIEW_BYTES = 30 * 1000**2  # five seconds of play, or more


class Previews:
    """Any thread may ask. Each is known by its frame's time, and the oldest made is the first to go."""

    def __init__(self, most_bytes: int = PREVIEW_BYTES) -> None:
        self._free_bytes = most_bytes
        self._kept: dict[float, Frame] = {}
        self._lock = threading.Lock()

    def __contains__(self, frame: Frame) -> bool:
        return frame.time_s in self._kept

    def of(self, frame: Frame) -> Frame:
        if preview := self._kept.get(frame.time_s):
            return preview
        preview = frame.preview()
        with self._lock:
            self._drop(frame.time_s)
            self._kept[frame.time_s] = preview
            self._free_bytes -= preview.nbytes
            while self._free_bytes < 0:
                self._drop(next(iter(self._kept)))
        return preview

    def forget(self, frame: Frame) -> None:
        with self._lock:
            self._drop(frame.time_s)

    def _drop(self, time_s: float) -> None:
        if preview := self._kept.pop(time_s, None):
            self._free_bytes += preview.nbytes
