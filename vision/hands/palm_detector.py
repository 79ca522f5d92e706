"""MediaPipe's own pipeline: good at bare hands anywhere in a picture. Some systems have no wheel for it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import numpy as np

from vision.hands.hand import Hand
from vision.pictures import Picture

MAX_HANDS = 6


class PalmDetector:
    def __init__(self, bundle: bytes) -> None:
        """Raises ImportError or OSError where MediaPipe is absent, or too new for the system."""
        import mediapipe

        self._mediapipe = mediapipe
        tasks = mediapipe.tasks
        options = tasks.vision.HandLandmarkerOptions(
            tasks.BaseOptions(model_asset_buffer=bundle), num_hands=MAX_HANDS
        )
        with _native_logs_hidden():
            self._landmarker = tasks.vision.HandLandmarker.create_from_options(options)

    def detect(self, picture: Picture) -> list[Hand]:
        """As filmed, and with red and blue exchanged, which turns a blue glove into skin."""
        return [*self._detect_rgb(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)), *self._detect_rgb(picture)]

    def close(self) -> None:
        self._landmarker.close()

    def _detect_rgb(self, rgb: Picture) -> list[Hand]:
        image = self._mediapipe.Image(self._mediapipe.ImageFormat.SRGB, np.ascontiguousarray(rgb))
        with _native_logs_hidden():
            result = self._landmarker.detect(image)
        size_px = np.array(rgb.shape[1::-1])
        return [
            Hand(np.array([(point.x, point.y) for point in landmarks]) * size_px - 0.5, score=1.0)
            for landmarks in result.hand_landmarks  # it gives no score, only the hands that passed its bar
        ]


@contextmanager
def _native_logs_hidden() -> Iterator[None]:
    """MediaPipe's C++ writes notes for its own developers straight to standard error."""
    sys.stderr.flush()
    saved, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(nowhere, 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(nowhere)
