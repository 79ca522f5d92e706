"""Writing video that every phone plays: H.264 in yuv420p, with the index first."""

import itertools
from collections.abc import Callable, Iterable
from fractions import Fraction
from pathlib import Path

import av
import cv2

from vision.pictures import Picture
from vision.video.errors import SourceError

TICK_S = Fraction(1, 90_000)  # fine enough to keep an uneven frame rate as it was
NOMINAL_FPS = 30
QUICKEST = {"preset": "ultrafast", "x264-params": "deblock=0,0"}  # the table is being watched meanwhile
TO_WATCH, TO_MEASURE = 21, 15  # x264's loss: what looks as good can still blur a pen or a card's edge


GiveWay = Callable[[], object] | None
"""Is called between pictures, and returns when nothing more urgent needs the processor."""


def write_h264(
    path: Path,
    timed_pictures: Iterable[tuple[float, Picture]],
    loss: int = TO_WATCH,
    give_way: GiveWay = None,
) -> None:
    """Write (seconds, BGR) pairs as an MP4 that starts at zero. The file appears whole or not at all.

    Raises OSError if it cannot be written.
    """
    partial = path.with_name(f".{path.name}.partial")
    try:
        _encode(partial, timed_pictures, loss, give_way)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def frame_times_s(path: Path) -> list[float]:
    """Of a video that was written here, without decoding it."""
    try:
        with av.open(f"file:{path}", format="mp4") as container:
            packets = container.demux(video=0)
            return [round(float(each.pts * each.time_base), 4) for each in packets if each.pts is not None]
    except (av.FFmpegError, IndexError) as error:
        raise SourceError("the video is damaged") from error


def _encode(
    path: Path, timed_pictures: Iterable[tuple[float, Picture]], loss: int, give_way: GiveWay
) -> None:
    pictures = iter(timed_pictures)
    first = next(pictures, None)
    if first is None:
        raise ValueError("a video needs at least one picture")
    start_s, (height, width) = first[0], first[1].shape[:2]
    with av.open(f"file:{path}", "w", format="mp4", options={"movflags": "+faststart"}) as container:
        stream = container.add_stream("libx264", rate=NOMINAL_FPS, options=QUICKEST | {"crf": str(loss)})
        stream.width, stream.height = width - width % 2, height - height % 2  # yuv420p needs even sides
        stream.pix_fmt = "yuv420p"
        stream.codec_context.time_base = TICK_S
        stream.codec_context.thread_count = 1
        stream.codec_context.max_b_frames = 0
        tick = -1
        for time_s, picture in itertools.chain([first], pictures):
            planes: Picture = cv2.cvtColor(picture[: stream.height, : stream.width], cv2.COLOR_BGR2YUV_I420)
            frame = av.VideoFrame.from_numpy_buffer(planes, "yuv420p")
            frame.pts = tick = max(tick + 1, round((time_s - start_s) / TICK_S))
            frame.time_base = TICK_S
            container.mux(stream.encode(frame))
            if give_way:
                give_way()
        container.mux(stream.encode(None))
