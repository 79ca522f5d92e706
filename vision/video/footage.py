"""The last minute, bounded in bytes: the one buffer that analysis, replays and saved cases read."""

import math
from bisect import bisect_left, bisect_right
from collections import deque
from operator import attrgetter

import numpy as np

from vision.pictures import Picture
from vision.video.frame import Frame
from vision.video.jpeg_frame import JpegFrame

KEEP_S = 60.0
RAW_BYTES, PACKED_BYTES = 64 * 1000**2, 40 * 1000**2
SHORTEST_GAP_S = 0.014  # over 70 frames a second add nothing
EVERY_FRAME_S = 1.4  # a flight, and the wait for its rest: by then a throw has been treasured
STIRRED_GAP_S, STILL_GAP_S = 0.09, 3.0  # between older frames, where hands move and where nothing does
STIR_REACH_S = 0.3  # a stir is noticed a little late, and what led up to it matters too
RECENT_S, PRECIOUS_WEIGHT = 4.0, 8

_TIME = attrgetter("time_s")


class KeptFrame(Frame):
    """It is compressed in place as it ages, so that whoever still holds it holds little."""

    __slots__ = ("_pixels", "_previous_s", "precious")

    def __init__(self, frame: Frame, previous_s: float) -> None:
        super().__init__(frame.time_s, frame.size_px, frame.origin_px)
        self._previous_s = previous_s  # of the frame that came before it, which may have been thinned out
        self.precious = False
        self._pixels = frame.compact()

    @property
    def nbytes(self) -> int:
        return self._pixels.nbytes

    def awaited_s(self, start_s: float, end_s: float) -> float:
        """For how much of that time the source gave nothing before this frame."""
        return min(self.time_s, end_s) - max(self._previous_s, start_s)

    def colour(self, long_side_px: int | None = None) -> Picture:
        return self._pixels.colour(long_side_px)

    def compact(self) -> Frame:
        return self

    def pack(self) -> None:
        self._pixels = self._pixels.as_packets() or JpegFrame.of(self._pixels)


class Footage:
    """The latest frames are kept as they came. Older ones are compressed, and thinned out to fit."""

    def __init__(self, raw_bytes: int = RAW_BYTES, packed_bytes: int = PACKED_BYTES) -> None:
        self._raw_bytes, self._packed_bytes = raw_bytes, packed_bytes
        self._frames: list[KeptFrame] = []
        self._packed_count = self._held_packed_bytes = 0
        self._stirs_s: deque[float] = deque()

    def add(self, frame: Frame) -> KeptFrame | None:
        """None if it comes too soon after the last to be worth keeping."""
        frames = self._frames
        if frames and frame.time_s - frames[-1].time_s < SHORTEST_GAP_S:
            return None
        frames.append(kept := KeptFrame(frame, frames[-1].time_s if frames else -math.inf))
        while (raw := len(frames) - self._packed_count) > 2 and (
            raw * kept.nbytes > self._raw_bytes or frames[-raw].time_s < kept.time_s - RECENT_S
        ):
            self._age()
        while self._packed_count and frames[0].time_s < kept.time_s - KEEP_S:
            self._drop_packed(0)
        while self._packed_count > 2 and self._held_packed_bytes > self._packed_bytes:
            self._drop_packed(self._least_missed())
        return kept

    def note_stir(self, time_s: float) -> None:
        """Something moved then, so the frames around it differ from each other."""
        self._stirs_s.append(time_s)

    def treasure(self, start_s: float, end_s: float) -> None:
        """These frames are the last to be thinned out."""
        for frame in self.between(start_s, end_s):
            frame.precious = True

    def between(self, start_s: float = -math.inf, end_s: float = math.inf) -> list[KeptFrame]:
        frames = self._frames
        return frames[bisect_left(frames, start_s, key=_TIME) : bisect_right(frames, end_s, key=_TIME)]

    def _age(self) -> None:
        index, stirs_s = self._packed_count, self._stirs_s
        frame = self._frames[index]
        while stirs_s and stirs_s[0] < frame.time_s - STIR_REACH_S:
            stirs_s.popleft()
        stirred = bool(stirs_s) and stirs_s[0] <= frame.time_s + STIR_REACH_S
        wanted = frame.precious or self._frames[-1].time_s - frame.time_s < EVERY_FRAME_S
        gap_s = STILL_GAP_S if not stirred else 0.0 if wanted else STIRRED_GAP_S
        if index and frame.time_s - self._frames[index - 1].time_s < gap_s:
            del self._frames[index]
            return
        frame.pack()
        self._packed_count += 1
        self._held_packed_bytes += frame.nbytes

    def _drop_packed(self, index: int) -> None:
        self._held_packed_bytes -= self._frames.pop(index).nbytes
        self._packed_count -= 1

    def _least_missed(self) -> int:
        """The packed frame whose loss leaves the smallest gap."""
        packed = self._frames[: self._packed_count]
        times_s = np.array([frame.time_s for frame in packed])
        precious = np.array([frame.precious for frame in packed]) | (times_s > times_s[-1] - RECENT_S)
        return 1 + int(np.argmin((times_s[2:] - times_s[:-2]) * np.where(precious[1:-1], PRECIOUS_WEIGHT, 1)))
