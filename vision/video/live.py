"""Choosing a live source from what the user typed."""

from pathlib import Path

from vision.video.live_source import LiveSource
from vision.video.played_file import PlayedFile
from vision.video.specs import is_file, is_webcam
from vision.video.stream import Stream
from vision.video.webcam import Webcam


def open_live(spec: str) -> LiveSource:
    """Open a webcam, a stream's URL, or a video file to be played as if live."""
    if is_file(spec):
        return PlayedFile(Path(spec))
    return Webcam(spec) if is_webcam(spec) else Stream(spec)
