"""A phone's video, handed over as it arrives and decoded by whoever iterates."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import cast

import av

from vision.video.chunks import Chunk
from vision.video.decoding import Decoder
from vision.video.errors import CameraError, SourceError
from vision.video.frame import Frame
from vision.video.live_source import READ_TIMEOUT_S, LiveSource

MOST_WAITING_FRAMES = 60  # two seconds: more than a Wi-Fi hiccup lets through at once
MOST_WAITING_BYTES = 8 * 1000**2
MOST_UNREADABLE_FRAMES = 90  # in a row, which spans a key frame
MICROSECOND = Fraction(1, 1_000_000)


class PhoneFeed(LiveSource):
    name = "the phone"

    def __init__(self, silence: Callable[[], CameraError], read_timeout_s: float = READ_TIMEOUT_S) -> None:
        """`silence` gives the error to raise when no frame comes."""
        super().__init__()
        self.needs_key = True  # no frame can be decoded without all since the last key frame
        self._silence = silence
        self._read_timeout_s = read_timeout_s
        self._waiting: deque[Chunk] = deque()
        self._changed = threading.Condition()
        self._latest_us = -1
        self._broken_off = False

    @property
    def is_open(self) -> bool:
        return not self._stopping.is_set()

    def put(self, chunks: Sequence[Chunk]) -> bool:
        """Never waits. False if frames came faster than they are decoded, so that some were dropped."""
        kept_up = True
        with self._changed:
            for chunk in chunks:
                if chunk.time_us <= self._latest_us:  # from a request that the phone had given up on
                    continue
                self._latest_us = chunk.time_us
                if self._is_full():
                    self._waiting.clear()
                    self.needs_key, kept_up = True, False
                self.needs_key &= not chunk.is_key
                if not self.needs_key:
                    self._waiting.append(chunk)
            self._changed.notify()
        return kept_up

    def break_off(self) -> None:
        """No more will come. The frames that wait are still given."""
        with self._changed:
            self._broken_off = True
            self._changed.notify()

    def stop(self) -> None:
        super().stop()
        self.break_off()

    def __iter__(self) -> Iterator[Frame]:
        decoder, unreadable = Decoder(av.CodecContext.create("h264", "r"), MICROSECOND), 0
        while (chunk := self._next()) and not self._stopping.is_set():
            packet = cast("av.Packet[av.VideoStream]", av.Packet(chunk.data))
            packet.pts, packet.is_keyframe = chunk.time_us, chunk.is_key
            frames = list(decoder.frames(packet))
            unreadable = 0 if frames else unreadable + 1
            if unreadable > MOST_UNREADABLE_FRAMES:
                raise SourceError("the phone's video cannot be read: film with another phone or browser")
            yield from frames
        if not self._stopping.is_set():
            raise self._silence()

    def _next(self) -> Chunk | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._broken_off, self._read_timeout_s)
            return self._waiting.popleft() if self._waiting else None

    def _is_full(self) -> bool:
        waiting_bytes = sum(len(chunk.data) for chunk in self._waiting)
        return len(self._waiting) >= MOST_WAITING_FRAMES or waiting_bytes >= MOST_WAITING_BYTES

    def _release(self) -> None:
        with self._changed:
            self._waiting.clear()
            self.needs_key = True
