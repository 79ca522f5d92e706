"""Keeping frames as the source's own packets, which is free, and decoding them again on the rare look."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any, TypeAlias, cast

import av

CODECS = ("h264", "hevc")
MOST_PACKETS = 300  # from a key frame: to reach a later frame would cost more than to compress it
MOST_BYTES_EACH = 30_000  # on average; a minute of larger packets would not fit in the footage
MOST_PIXELS = 1920 * 1080  # a larger frame takes longer to reach again than to compress
ASKED_KEPT = 2  # each step of a look back tends to ask for the same few
WINDOW_BYTES = 9 * 1000**2  # of frames decoded on the way, as a look back steps backwards through them

Packet: TypeAlias = "av.Packet[Any]"
Decoding: TypeAlias = Iterator[tuple[av.VideoFrame, bool]]  # each frame, and whether the decoder is drained


@dataclass(eq=False)
class Run:
    """The packets from one key frame on."""

    packets: list[Packet] = field(default_factory=list)
    total_bytes: int = 0
    key_pts: int | None = None  # known once it has decoded as a whole picture

    @property
    def bytes_each(self) -> int:
        return self.total_bytes // len(self.packets)

    @property
    def is_small(self) -> bool:
        """Best asked late, as the key frame is much the largest."""
        return self.bytes_each <= MOST_BYTES_EACH


class Rewinder:
    """One thread tells it of a video's packets and frames. Any thread may ask for a frame again."""

    def __init__(self, codec: av.VideoCodecContext) -> None:
        self._name, self._decoded = codec.name, partial(_decoded, codec.name, codec.extradata)
        self._latest: Run | None = None
        self._undecoded: dict[int, Run] = {}
        self._lock = threading.Lock()
        self._playing: tuple[Run, Decoding] | None = None
        self._asked: dict[tuple[Run, int], av.VideoFrame] = {}
        self._window: dict[int, av.VideoFrame] = {}

    def note(self, packet: Packet) -> None:
        if packet.is_keyframe and self._name in CODECS:
            self._latest = Run()
            self._undecoded = dict(list(self._undecoded.items())[-MOST_PACKETS:])
        run = self._latest
        if (
            run is None
            or packet.pts is None
            or packet.pts in self._undecoded
            or len(run.packets) == MOST_PACKETS
        ):
            self.break_off()
            return
        run.packets.append(packet)
        run.total_bytes += packet.size
        self._undecoded[packet.pts] = run

    def break_off(self) -> None:
        """No frame is had again from here to the next key frame."""
        self._latest = None

    def run_of(self, decoded: av.VideoFrame) -> Run | None:
        """None if that frame cannot be had again, or not cheaply."""
        if decoded.pts is None or (run := self._undecoded.pop(decoded.pts, None)) is None:
            return None
        if decoded.pts == run.packets[0].pts and decoded.pict_type == av.video.frame.PictureType.I:
            run.key_pts = decoded.pts
        is_whole = run.key_pts is not None and not decoded.is_corrupt
        return run if is_whole and decoded.width * decoded.height <= MOST_PIXELS else None

    @contextmanager
    def decoded(self, run: Run, pts: int) -> Iterator[av.VideoFrame]:
        """The frame is one thread's at a time."""
        with self._lock:
            decoded = self._asked.pop((run, pts), None)
            if decoded is None:
                decoded = next(self._decoded(run))[0] if pts == run.key_pts else self._played_to(run, pts)
            self._asked = dict([*self._asked.items(), ((run, pts), decoded)][-ASKED_KEPT:])
            yield decoded

    def _played_to(self, run: Run, pts: int) -> av.VideoFrame:
        if self._playing is None or self._playing[0] is not run or pts < min(self._window, default=pts):
            self._playing, self._window = (run, self._decoded(run)), {}
        is_drained = False
        while pts not in self._window:
            decoded, is_drained = next(self._playing[1], (None, True))
            if decoded is None:
                break
            self._keep(decoded)
        nearest = self._window[min(self._window, key=lambda each: abs(each - pts))]
        if is_drained:  # more packets may come, which a drained decoder cannot take
            self._playing = None
        return nearest

    def _keep(self, decoded: av.VideoFrame) -> None:
        self._window[decoded.pts or 0] = decoded
        if len(self._window) * sum(plane.buffer_size for plane in decoded.planes) > WINDOW_BYTES:
            del self._window[next(iter(self._window))]


def _decoded(codec_name: str, extradata: bytes | None, run: Run) -> Decoding:
    """No method: a cycle would hold its decoder and frames until Python's rare full collection."""
    codec = cast(av.VideoCodecContext, av.CodecContext.create(codec_name, "r"))
    codec.extradata, codec.thread_count = extradata, 1
    for packet in chain(run.packets, [None]):  # with those that are added meanwhile
        with suppress(av.FFmpegError):
            for decoded in codec.decode(packet):
                yield decoded, packet is None
