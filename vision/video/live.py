"""Choosing a live source from what the user typed."""

from pathlib import Path

from vision.video.cameras import list_cameras
from vision.video.live_source import LiveSource
from vision.video.played_file import PlayedFile
from vision.video.stream import Stream
from vision.video.webcam import Webcam

__all__ = ["LiveSource", "first_camera", "is_file", "list_cameras", "open_live"]


def open_live(spec: str) -> LiveSource:
    """Open a webcam's number, a stream's URL, or a video file to be played as if live."""
    if is_file(spec):
        return PlayedFile(Path(spec))
    return Webcam(int(spec)) if _is_number(spec) else Stream(spec)


def is_file(spec: str) -> bool:
    """A file comes to an end; a camera or stream is worth opening again."""
    return not _is_number(spec) and "://" not in spec


def first_camera() -> str:
    """The spec of the first camera. On Linux its number need not be 0."""
    return str(next((camera.number for camera in list_cameras()), 0))


def _is_number(spec: str) -> bool:
    return spec.isdecimal() and len(spec) <= 3
