"""A recording, played once at its own speed."""

import time
from collections.abc import Iterator
from pathlib import Path

from vision.video.frame import Frame
from vision.video.live_source import LiveSource
from vision.video.recording import Recording

MAX_CATCH_UP_S = 1.0  # after a longer hold-up, carry on at normal speed instead of rushing


class PlayedFile(LiveSource):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.name = path.name
        self._recording = Recording(path)

    def __iter__(self) -> Iterator[Frame]:
        started_s = time.monotonic()
        for frame in self._recording:
            early_s = started_s + frame.time_s - time.monotonic()
            if early_s < -MAX_CATCH_UP_S:
                started_s -= early_s
            if self._stopping.wait(max(0.0, early_s)):
                return
            yield frame

    def _release(self) -> None:
        self._recording.close()
