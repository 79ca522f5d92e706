"""The recent past, bounded in bytes."""

import math
from collections.abc import Iterator

import numpy as np

from vision.video.frame import Frame

BUDGET_BYTES = 90 * 1000**2  # a second of 1080p30
KEEP_S = 1.5  # before a launch: the hand's approach
SHORTEST_GAP_S = 0.014  # over 70 frames a second add nothing
PRECIOUS_BEFORE_S, PRECIOUS_AFTER_S = 0.1, 0.45  # round a launch
RECENT_S = 0.3
PRECIOUS_WEIGHT = 8


class Footage:
    """Over budget, it thins its frames out evenly, sparing the latest and those round the launch."""

    def __init__(self, budget_bytes: int = BUDGET_BYTES) -> None:
        self.launch_s: float | None = None
        self._budget_bytes = budget_bytes
        self._frames: list[Frame] = []

    def __iter__(self) -> Iterator[Frame]:
        return iter(self._frames)

    def wants(self, frame: Frame) -> bool:
        return not self._frames or frame.time_s - self._frames[-1].time_s >= SHORTEST_GAP_S

    def add(self, frame: Frame) -> None:
        frames = self._frames
        frames.append(frame)
        while frames[0].time_s < (frame.time_s if self.launch_s is None else self.launch_s) - KEEP_S:
            del frames[0]
        while len(frames) > 2 and len(frames) * frame.nbytes > self._budget_bytes:
            del frames[self._least_missed()]

    def between(self, start_s: float, end_s: float = math.inf) -> list[Frame]:
        return [frame for frame in self._frames if start_s <= frame.time_s <= end_s]

    def _least_missed(self) -> int:
        times_s = np.array([frame.time_s for frame in self._frames])
        inner_s = times_s[1:-1]
        precious = inner_s > times_s[-1] - RECENT_S
        if self.launch_s is not None:
            precious |= (inner_s > self.launch_s - PRECIOUS_BEFORE_S) & (
                inner_s < self.launch_s + PRECIOUS_AFTER_S
            )
        return 1 + int(np.argmin((times_s[2:] - times_s[:-2]) * np.where(precious, PRECIOUS_WEIGHT, 1)))
