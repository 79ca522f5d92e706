"""Makes the files that phones, browsers and webcams make, for tests and benchmarks."""

import struct
import zlib
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
from av.stream import Disposition

from vision.video.recording import Recording

CLIPS = Path(__file__).parents[1] / "fixtures" / "clips"
TICK_S = Fraction(1, 12_000)
SAMPLE_RATE = 48_000

QUICK = {
    "libx264": {"preset": "ultrafast", "crf": "20"},
    "libx265": {"preset": "ultrafast", "crf": "22", "x265-params": "log-level=none"},
    "libvpx": {"deadline": "realtime", "cpu-used": "8", "b": "3M"},
    "mjpeg": {"qmin": "3", "qmax": "3"},
}
QUARTERS_BGR = ((30, 30, 220), (30, 200, 30), (220, 40, 30), (200, 200, 200))


def quartered(width=160, height=96):
    """Red, green over blue, grey: any turn or mirror of it shows."""
    quarters = np.array(QUARTERS_BGR, np.uint8).reshape(2, 2, 3)
    return cv2.resize(quarters, (width, height), interpolation=cv2.INTER_NEAREST)


def is_upright(picture):
    height, width = picture.shape[:2]
    middles = [picture[height * y // 4, width * x // 4] for y in (1, 3) for x in (1, 3)]
    return np.abs(np.array(middles, int) - QUARTERS_BGR).max() < 25


def still(picture, frames, fps=30):
    return ((number / fps, picture) for number in range(frames))


def clip(name, start_s=0.0, end_s=np.inf):
    """A sample clip's (seconds, picture) pairs."""
    with Recording(CLIPS / name) as recording:
        for frame in recording:
            if frame.time_s > end_s:
                return
            if frame.time_s >= start_s:
                yield frame.time_s - start_s, frame.colour()


def stalled(timed_pictures, from_s, for_s):
    """With one picture shown again and again, as a camera app does when it falls behind."""
    shown = None
    for time_s, picture in timed_pictures:
        shown = shown if from_s < time_s < from_s + for_s else picture
        yield time_s, shown


def picture_at(name, time_s):
    return next(clip(name, time_s))[1]


def encode(
    path,
    timed_pictures,
    codec="libx264",
    pixel_format="yuv420p",
    *,
    fps=30,
    options=None,
    container_options=None,
    prepare=None,
    sound_s=0,
    cover=False,
):
    """`prepare` is handed the video stream before anything is written."""
    pictures = iter(timed_pictures)
    first = next(pictures)
    tick_s = Fraction(1, fps) if path.suffix == ".avi" else TICK_S
    with path.open("wb") as file, av.open(file, "w", options=container_options or {}) as container:
        art = _add_cover(container) if cover else None
        video = container.add_stream(codec, rate=fps, options=QUICK.get(codec, {}) | (options or {}))
        video.height, video.width = first[1].shape[:2]
        video.pix_fmt, video.codec_context.time_base = pixel_format, tick_s
        video.codec_context.thread_count = 1
        if prepare:
            prepare(video)
        sound = container.add_stream("aac", rate=SAMPLE_RATE, layout="mono") if sound_s else None
        if art:
            container.mux(art.encode(av.VideoFrame(32, 32, "yuvj420p")) + art.encode(None))
        last_picture = frame = None
        for time_s, picture in (pair for pairs in ([first], pictures) for pair in pairs):
            if picture is not last_picture:
                frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "bgr24")
                frame, last_picture = frame.reformat(format=pixel_format, threads=1), picture
            frame.pts, frame.time_base = round(time_s / tick_s), tick_s
            container.mux(video.encode(frame))
        container.mux(video.encode(None))
        if sound:
            add_silence(container, sound, sound_s)
    return path


def add_silence(container, stream, seconds):
    silence = av.AudioFrame.from_ndarray(
        np.zeros((1, int(seconds * SAMPLE_RATE)), np.float32), "fltp", "mono"
    )
    silence.sample_rate, silence.pts = SAMPLE_RATE, 0
    container.mux(stream.encode(silence) + stream.encode(None))


def _add_cover(container):
    art = container.add_stream("mjpeg")
    art.width = art.height = 32
    art.pix_fmt = "yuvj420p"
    art.disposition = Disposition.attached_pic
    return art


def cut_short(path, share):
    data = path.read_bytes()
    path.write_bytes(data[: int(len(data) * share)])
    return path


def png_claiming(path, width, height):
    """A small PNG whose header says that it is huge."""
    data = bytearray(cv2.imencode(".png", quartered())[1].tobytes())
    data[16:24] = struct.pack(">II", width, height)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    path.write_bytes(data)
    return path
