"""A camera on the network, such as a phone running a webcam app."""

from collections.abc import Iterator
from urllib.parse import urlsplit

import av
from av import error as ffmpeg

from vision.video.decoding import CONTAINERS, LENIENT_TAGS, Decoder, decoder_options, main_video
from vision.video.errors import SourceError
from vision.video.frame import Frame
from vision.video.jpeg_frame import JpegFrame
from vision.video.live_source import OPEN_TIMEOUT_S, READ_TIMEOUT_S, ArrivalClock, LiveSource
from vision.video.specs import without_secrets

PROTOCOLS = {
    "http": "http,https,tcp,tls",
    "https": "http,https,tcp,tls",
    "rtsp": "tcp",
    "rtsps": "tcp,tls",
}
UNSTAMPED = ("mpjpeg", "mjpeg", "jpeg_pipe")  # runs of JPEGs, for which FFmpeg invents 25 frames a second
PROBE_OPTIONS = {"analyzeduration": "300000", "fpsprobesize": "0"}  # start in 0.3 s instead of FFmpeg's 5


class Stream(LiveSource):
    def __init__(self, url: str, read_timeout_s: float = READ_TIMEOUT_S) -> None:
        super().__init__()
        try:
            address = urlsplit(url)
        except ValueError:
            raise SourceError("the stream's address is not a valid URL") from None
        self.name = without_secrets(url)
        if address.scheme not in PROTOCOLS:
            raise SourceError(f"a stream's address must start with one of: {', '.join(PROTOCOLS)}")
        options = decoder_options(",".join((CONTAINERS, "rtsp", *UNSTAMPED)), PROTOCOLS[address.scheme])
        # A phone's camera app signs its own certificate, which the FFmpeg in av 19 would refuse.
        options |= PROBE_OPTIONS | {"rtsp_transport": "tcp", "tls_verify": "0"}
        try:
            self._container = av.open(
                address.geturl(),
                "r",
                options=options,
                timeout=(OPEN_TIMEOUT_S, read_timeout_s),
                **LENIENT_TAGS,
            )
        except av.FFmpegError as error:
            raise SourceError(f"{self.name} {_why_not_open(error)}") from None
        try:
            self._video = main_video(self._container)
            self._decoder = Decoder.of(self._video)
        except SourceError:
            self._container.close()
            raise

    def __iter__(self) -> Iterator[Frame]:
        clock, unstamped = ArrivalClock(), self._container.format.name in UNSTAMPED
        try:
            for packet in self._container.demux(self._video):
                if self._stopping.is_set():
                    return
                if not unstamped:
                    yield from self._decoder.frames(packet)
                elif frame := JpegFrame.from_camera(clock.stamp_s(), bytes(packet)):
                    yield frame
        except av.FFmpegError:
            pass  # a time-out, a reset and a clean end all have the same remedy
        if not self._stopping.is_set():
            raise SourceError(f"{self.name} stopped sending pictures: check the camera and its Wi-Fi")

    def _release(self) -> None:
        self._container.close()


def _why_not_open(error: av.FFmpegError) -> str:
    match error:
        case ffmpeg.HTTPUnauthorizedError() | ffmpeg.HTTPForbiddenError():
            return "asks for a password: put NAME:PASSWORD@ before the host in the address"
        case ffmpeg.HTTPClientError():
            return "has no stream at that path: copy the whole address from the camera's app"
        case ffmpeg.ExitError() | ffmpeg.HTTPServerError() | OSError():
            return "does not answer: start the camera's app, and check that it is on this network"
        case _:
            return "does not send MJPEG, RTSP or plain video: use the stream's address, not its web page's"
