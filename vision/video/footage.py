"""The last minute, bounded in bytes: the one buffer that analysis, replays and saved cases read."""

import math
from bisect import bisect_left, bisect_right
from collections import deque
from copy import copy
from operator import attrgetter

import numpy as np

from vision.pictures import Picture
from vision.video.frame import PREVIEW_PX, Frame
from vision.video.jpeg_frame import JpegFrame
from vision.video.previews import Previews

KEEP_S = 60.0
RAW_BYTES, PACKED_BYTES = 64 * 1000**2, 40 * 1000**2
SHORTEST_GAP_S = 0.014  # over 70 frames a second add nothing
EVERY_FRAME_S = 1.4  # a flight, and the wait for its rest: by then a throw has been treasured
STIRRED_GAP_S, STILL_GAP_S = 0.11, 3.0  # between older frames, where hands move and where nothing does
PREVIEWED_GAP_S = 0.05  # those that have been looked at are the cheapest to keep
STIR_REACH_S = 0.3  # a stir is noticed a little late, and what led up to it matters too
FLIGHT_FRAMES, STILL_FRAMES = 30, 8  # the second are those in which a card is seen to be at rest
STILL_AFTER_S = 2.0
HELD_WHILE_STILL = 3  # frames: with more, a decoder's buffers leave the cache, and it takes 40% longer
RECENT_S, PRECIOUS_WEIGHT = 4.0, 8
PREVIEWED_TOGETHER = 16
LANDMARKS, LANDMARK_GAP_S, LARGEST_LANDMARK_BYTES = 7, 0.6, 1.5 * 1000**2
MOST_STIRS = round(2 * RECENT_S / SHORTEST_GAP_S)

_TIME = attrgetter("time_s")


class KeptFrame(Frame):
    """It is compressed in place as it ages, so that whoever still holds it holds little."""

    __slots__ = ("_pixels", "_previews", "_previous_s", "precious")

    def __init__(self, frame: Frame, previous_s: float, previews: Previews) -> None:
        super().__init__(frame.time_s, frame.size_px, frame.origin_px)
        self._previous_s = previous_s  # of the frame that came before it, which may have been thinned out
        self.precious = False
        self._pixels = frame.compact()
        self._previews = previews

    @property
    def nbytes(self) -> int:
        return self._pixels.nbytes

    @property
    def needs_rewinding(self) -> bool:
        """Even for a preview."""
        return self not in self._previews and self._pixels.as_packets() is self._pixels

    def awaited_s(self, start_s: float, end_s: float) -> float:
        """For how much of that time the source gave nothing before this frame."""
        return min(self.time_s, end_s) - max(self._previous_s, start_s)

    def colour(self, long_side_px: int | None = None) -> Picture:
        pixels = self._previews.of(self._pixels) if long_side_px == PREVIEW_PX else self._pixels
        return pixels.colour(long_side_px)

    def compact(self) -> Frame:
        return self

    def shed(self) -> None:
        """Let go of its pixels, if that costs nothing now."""
        self._pixels = self._pixels.as_packets() or self._pixels

    def pack(self) -> None:
        packets = self._pixels.as_packets()
        if packets and packets is not self._pixels:
            self._previews.of(self._pixels)
        self._pixels = packets or JpegFrame.of(self._pixels)


class Footage:
    """The latest frames are kept as they came. Older ones are compressed, and thinned out to fit."""

    def __init__(self, raw_bytes: int = RAW_BYTES, packed_bytes: int = PACKED_BYTES) -> None:
        self._raw_bytes, self._packed_bytes = raw_bytes, packed_bytes
        self._frames: list[KeptFrame] = []
        self._thinned_count = self._packed_count = self._held_packed_bytes = 0
        self._previews = Previews()
        self._landmarks: deque[KeptFrame] = deque(maxlen=LANDMARKS)
        self._stirs_s: deque[float] = deque(maxlen=MOST_STIRS)

    def add(self, frame: Frame) -> KeptFrame | None:
        """None if it comes too soon after the last to be worth keeping."""
        frames = self._frames
        if frames and frame.time_s - frames[-1].time_s < SHORTEST_GAP_S:
            return None
        frames.append(kept := KeptFrame(frame, frames[-1].time_s if frames else -math.inf, self._previews))
        self._keep_landmark(kept)
        if len(frames) - self._packed_count > HELD_WHILE_STILL and self.is_still_at(frame.time_s):
            frames[-1 - HELD_WHILE_STILL].shed()
        most_raw = self._raw_bytes / kept.nbytes
        if most_raw < FLIGHT_FRAMES:  # a flight must be had from packed frames in any case
            most_raw = min(most_raw, STILL_FRAMES)
        while (raw := len(frames) - self._packed_count) > 2 and (
            raw > most_raw or frames[-raw].time_s < kept.time_s - RECENT_S
        ):
            self._age()
        thinned_until_s = kept.time_s - EVERY_FRAME_S
        while (
            self._thinned_count < self._packed_count and frames[self._thinned_count].time_s < thinned_until_s
        ):
            if self._is_wanted(self._thinned_count):
                self._thinned_count += 1
            else:
                self._drop(self._thinned_count)
        while self._packed_count and frames[0].time_s < kept.time_s - KEEP_S:
            self._drop(0)
        while self._packed_count > 2 and self._held_packed_bytes > self._packed_bytes:
            self._drop(self._least_missed())
        return kept

    def note_stir(self, time_s: float) -> None:
        """Something moved then, so the frames around it differ from each other."""
        self._stirs_s.append(time_s)

    def is_still_at(self, time_s: float) -> bool:
        return bool(self._stirs_s) and time_s - self._stirs_s[-1] > STILL_AFTER_S

    def treasure(self, start_s: float, end_s: float) -> None:
        """These frames are the last to be thinned out."""
        for frame in self.between(start_s, end_s):
            frame.precious = True

    def between(self, start_s: float = -math.inf, end_s: float = math.inf) -> list[KeptFrame]:
        frames = self._frames
        return frames[bisect_left(frames, start_s, key=_TIME) : bisect_right(frames, end_s, key=_TIME)]

    def preview_up_to(self, frame: KeptFrame) -> None:
        """For a look backwards, each step of which would else be decoded anew from its key frame."""
        if frame.needs_rewinding:
            for each in self.between(end_s=frame.time_s)[-PREVIEWED_TOGETHER:]:
                if each.needs_rewinding:
                    each.colour(PREVIEW_PX)

    def nearest(self, time_s: float) -> KeptFrame:
        index = bisect_left(self._frames, time_s, key=_TIME)
        return min(self._frames[max(index - 1, 0) : index + 1], key=lambda frame: abs(frame.time_s - time_s))

    def roughly_at(self, time_s: float) -> KeptFrame:
        """Of about that time, and if it can be, one that need not be decoded again."""
        frame = self.nearest(time_s)
        landmark = min(self._landmarks, key=lambda each: abs(each.time_s - frame.time_s), default=frame)
        return landmark if abs(landmark.time_s - frame.time_s) <= LANDMARK_GAP_S / 2 else frame

    def _keep_landmark(self, frame: KeptFrame) -> None:
        """A few frames of the last seconds stay as they came, unless they are large."""
        is_due = not self._landmarks or frame.time_s - self._landmarks[-1].time_s >= LANDMARK_GAP_S
        if is_due and frame.nbytes <= LARGEST_LANDMARK_BYTES:
            self._landmarks.append(copy(frame))

    def _age(self) -> None:
        index = self._packed_count
        frame = self._frames[index]
        is_recent = self._frames[-1].time_s - frame.time_s < EVERY_FRAME_S
        if (is_recent and self._was_stirred(frame)) or self._is_wanted(index):
            frame.pack()
            self._packed_count += 1
            self._held_packed_bytes += frame.nbytes
        else:
            self._drop(index)

    def _is_wanted(self, index: int) -> bool:
        """For longer than a flight."""
        frame = self._frames[index]
        gap_s = frame.time_s - self._frames[index - 1].time_s if index else math.inf
        if not self._was_stirred(frame):
            return gap_s >= STILL_GAP_S + (0 if frame in self._previews else STIR_REACH_S)
        return frame.precious or gap_s >= (PREVIEWED_GAP_S if frame in self._previews else STIRRED_GAP_S)

    def _was_stirred(self, frame: Frame) -> bool:
        index = bisect_left(self._stirs_s, frame.time_s - STIR_REACH_S)
        return index < len(self._stirs_s) and self._stirs_s[index] <= frame.time_s + STIR_REACH_S

    def _drop(self, index: int) -> None:
        self._previews.forget(frame := self._frames.pop(index))
        if index < self._thinned_count:
            self._thinned_count -= 1
        if index < self._packed_count:
            self._held_packed_bytes -= frame.nbytes
            self._packed_count -= 1

    def _least_missed(self) -> int:
        """The packed frame whose loss leaves the smallest gap."""
        packed = self._frames[: self._packed_count]
        times_s = np.array([frame.time_s for frame in packed])
        precious = np.array([frame.precious for frame in packed]) | (times_s > times_s[-1] - RECENT_S)
        return 1 + int(np.argmin((times_s[2:] - times_s[:-2]) * np.where(precious[1:-1], PRECIOUS_WEIGHT, 1)))
