"""From packets to timed frames, for files, streams and phones alike."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, Self

import av
from av.container import InputContainer
from av.stream import Disposition

from vision.video.errors import SourceError
from vision.video.frame import NUDGE_S, Frame
from vision.video.rewinding import Rewinder
from vision.video.scaling import MAX_VIDEO_PIXELS, Size
from vision.video.video_frame import Display, VideoFrame

# Only containers that hold their own data: a playlist (HLS, DASH, concat) opens other files or addresses.
CONTAINERS = "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg"

# Decoder threads cost CPU time, so they are used only where one core would fall far behind.
THREADED_FROM_PIXELS = 2560 * 1440
DECODER_THREADS = 3
USUAL_FRAME_S = 1 / 30
RESTART_S = 0.5  # stamps that fall back by more than this belong to a new clock; by less, they are jitter

# av 18 refuses a video whose tags are not UTF-8 unless told not to; av 19 takes it, and refuses the argument.
LENIENT_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if av.__version__.startswith("18.") else {}


def decoder_options(containers: str, protocols: str) -> dict[str, str]:
    """FFmpeg's own guards, which also hold while it is still finding out what the data is."""
    return {
        "format_whitelist": containers,
        "protocol_whitelist": protocols,
        "max_pixels": str(MAX_VIDEO_PIXELS),
    }


class Decoder:
    """Decodes one video, and steps over damaged packets."""

    def __init__(
        self,
        codec: av.VideoCodecContext,
        time_base: Fraction | None,
        frame_s: float = USUAL_FRAME_S,
        pixel_aspect: Fraction | None = None,
    ) -> None:
        self.damaged_packets = 0
        self._codec = codec
        self._rewinder = Rewinder(codec)
        self._time_base = time_base
        self._frame_s = frame_s
        self._pixel_aspect = pixel_aspect
        self._display: Display | None = None
        self._stored_px: Size | None = None
        self._origin_s: float | None = None
        self._time_s: float | None = None
        if codec.width * codec.height > MAX_VIDEO_PIXELS:
            raise SourceError(f"the video is {codec.width} × {codec.height} pixels, and the limit is 8K")
        codec.options = {"max_pixels": str(MAX_VIDEO_PIXELS)}  # a frame may be larger than its header said
        codec.thread_type = "AUTO"
        codec.thread_count = DECODER_THREADS if codec.width * codec.height >= THREADED_FROM_PIXELS else 1

    @classmethod
    def of(cls, video: av.VideoStream) -> Self:
        if video.codec_context is None:
            raise SourceError("the video is in an encoding that cannot be read: save it as H.264")
        frame_s = 1 / float(video.average_rate) if video.average_rate else USUAL_FRAME_S
        return cls(video.codec_context, video.time_base, frame_s, video.sample_aspect_ratio)

    def frames(self, packet: "av.Packet[av.VideoStream] | None") -> Iterator[Frame]:
        """The frames that this packet completes. None asks for those still held back at the end."""
        if packet is not None:
            self._rewinder.note(packet)
        try:
            decoded_frames = self._codec.decode(packet)
        except av.FFmpegError:
            self.damaged_packets += 1
            self._rewinder.break_off()
            return
        for decoded in decoded_frames:
            source = (self._rewinder, run) if (run := self._rewinder.run_of(decoded)) else None
            yield VideoFrame(self._time_of(decoded), decoded, self._display_of(decoded), source)

    def _display_of(self, decoded: av.VideoFrame) -> Display:
        """A browser lowers its resolution as it records, and that is still the same view."""
        if self._display is None or (decoded.width, decoded.height) != self._stored_px:
            self._stored_px = decoded.width, decoded.height
            display = Display.of(decoded, self._pixel_aspect)
            if self._display is None or not self._display.can_stand_for(display):
                self._display = display
        return self._display

    def _time_of(self, decoded: av.VideoFrame) -> float:
        """Seconds from the first frame, rising even where the stamps are missing or start again."""
        expected_s = 0.0 if self._time_s is None else self._time_s + self._frame_s
        time_base = self._time_base
        if decoded.pts is None or time_base is None:
            self._time_s = expected_s
            return expected_s
        stamp_s = decoded.pts * time_base.numerator / time_base.denominator
        if self._origin_s is None:
            self._origin_s = stamp_s - expected_s
        time_s = stamp_s - self._origin_s
        if self._time_s is not None and time_s <= self._time_s:
            if self._time_s - time_s > RESTART_S:
                self._origin_s, time_s = stamp_s - expected_s, expected_s
            else:
                time_s = self._time_s + NUDGE_S
        self._time_s = time_s
        return time_s


def main_video(container: InputContainer) -> av.VideoStream:
    moving = [
        stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic
    ]
    if not moving:
        raise SourceError(
            "there is sound but no video" if container.streams.audio else "there is no video in it"
        )
    return next((stream for stream in moving if stream.disposition & Disposition.default), moving[0])
