"""A video file, read as a stream of frames so that its length costs no memory."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO, Self, cast

import av
from av.container import InputContainer

from vision.video.decoding import CONTAINERS, LENIENT_TAGS, Decoder, decoder_options, main_video
from vision.video.errors import SourceError
from vision.video.files import open_file
from vision.video.frame import Frame

MAX_DURATION_S = 12 * 3600.0  # longer than any evening's play
MISSING_END_S = 0.3  # a whole file's data ends within a frame or two of the length that it declares
MOST_VIEW_WARNINGS = 5
NOT_A_VIDEO = "this is not a video in an ordinary format (MP4, MOV, WebM, MKV, AVI)"
A_PICTURE = "this is a picture, not a video"
STILL_BRAND = "mif1"  # HEIC and AVIF photos share MP4's container, and would pass for a video of one frame


class Recording:
    """Iterate once for the frames. `warnings` is complete when they end."""

    def __init__(self, path: Path | str, max_duration_s: float = MAX_DURATION_S) -> None:
        self.warnings: list[str] = []
        self._max_duration_s = max_duration_s
        self._broke_off = False
        with ExitStack() as opened:
            file = opened.enter_context(open_file(Path(path)))
            self._container = opened.enter_context(_open_container(file, Path(path)))
            if STILL_BRAND in self._container.metadata.get("compatible_brands", ""):
                raise SourceError(A_PICTURE)
            self._video = main_video(self._container)
            self._decoder = Decoder.of(self._video)
            self.duration_s = _declared_duration_s(self._container, self._video)
            self._check_length(self.duration_s or 0.0)
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.close()

    def __iter__(self) -> Iterator[Frame]:
        last_s = size_px = None
        for packet in self._packets():
            for frame in self._decoder.frames(packet):
                self._check_length(frame.time_s)  # a browser's recording declares no length
                if size_px not in (None, frame.size_px) and len(self.warnings) < MOST_VIEW_WARNINGS:
                    self.warnings.append(
                        f"The picture turns or grows at {frame.time_s:.1f} s, and was judged as a new view "
                        "from there. A jump at that moment may be missed."
                    )
                last_s, size_px = frame.time_s, frame.size_px
                yield frame
        if last_s is None:
            raise SourceError("no frame can be decoded: the video is damaged, cut short, or larger than 8K")
        if self._broke_off:
            self.warnings.append(
                f"The recording breaks off after {last_s:.1f} s, and was judged up to there."
            )
        elif self._decoder.damaged_packets:
            self.warnings.append("Parts of the recording are damaged, and were skipped.")

    def _packets(self) -> "Iterator[av.Packet[av.VideoStream] | None]":
        """The video's packets, then None. Notes whether the data ends before it should."""
        video = self._video
        reached_s = 0.0
        try:
            # Sound is read too, because the declared length may be the sound's.
            for packet in self._container.demux(video, *self._container.streams.audio):
                if not packet.size:
                    continue
                reached_s = max(reached_s, _end_s(packet))
                self._broke_off = packet.is_corrupt
                if packet.stream is video:
                    yield cast("av.Packet[av.VideoStream]", packet)
        except (av.FFmpegError, OSError):
            self._broke_off = True
        start_s = (self._container.start_time or 0) / av.time_base
        if self.duration_s and reached_s - start_s < self.duration_s - MISSING_END_S:
            self._broke_off = True
        yield None

    def _check_length(self, length_s: float) -> None:
        if length_s > self._max_duration_s:
            raise SourceError(
                f"the recording is longer than the limit of {self._max_duration_s / 60:g} minutes"
            )


def _open_container(file: BinaryIO, path: Path) -> InputContainer:
    try:
        # FFmpeg gets the open file and no protocol at all, so nothing in the file can make it open another.
        container = av.open(file, "r", options=decoder_options(CONTAINERS, "none"), **LENIENT_TAGS)
        return cast(InputContainer, container)
    except (av.FFmpegError, OSError):
        raise SourceError(_why_not_a_video(file, path)) from None


def _why_not_a_video(file: BinaryIO, path: Path) -> str:
    from vision.video.photo import is_photo  # Pillow is loaded only for this message

    if is_photo(path):
        return A_PICTURE
    file.seek(4)
    if file.read(4) == b"ftyp":
        return "the video's index is missing or damaged: the recording or its copy was cut short"
    return NOT_A_VIDEO


def _declared_duration_s(container: InputContainer, video: av.VideoStream) -> float | None:
    if container.format.name == "avi" and video.frames and video.time_base:
        return float(
            video.frames * video.time_base
        )  # FFmpeg shortens an AVI's duration to what is left of it
    if video.duration and video.time_base:
        return float(video.duration * video.time_base)
    return container.duration / av.time_base if container.duration else None


def _end_s(packet: "av.Packet[Any]") -> float:
    stamp = packet.dts if packet.pts is None else packet.pts
    return ((stamp or 0) + (packet.duration or 0)) * float(packet.time_base or 0)
