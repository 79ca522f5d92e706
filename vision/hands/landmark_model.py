"""MediaPipe's landmark model, run on a window of our choosing.

Stock MediaPipe runs this model only where its palm detector points, and that detector misses gloves.
"""

import threading

import cv2
import numpy as np

from vision.hands.colourings import Colouring, as_filmed
from vision.hands.hand import Hand, Window
from vision.hands.runtimes import fastest_runtime
from vision.pictures import Picture

INPUT_PX = 224
MAX_OVERSAMPLING = 4


class LandmarkModel:
    def __init__(self, tflite: bytes) -> None:
        self._runtime = fastest_runtime(tflite)
        self._lock = threading.Lock()

    def look(self, picture: Picture, window: Window, colouring: Colouring = as_filmed) -> Hand:
        """The model's best guess at a hand in the window. It always guesses: mind the score."""
        crop = colouring(_crop(picture, window))
        with self._lock:
            landmarks, score = self._runtime.run(crop)
        in_crop_px = landmarks.astype(np.float64).reshape(21, 3)[:, :2] - 0.5
        to_picture = window.to_picture(INPUT_PX)
        return Hand(in_crop_px @ to_picture[:, :2].T + to_picture[:, 2], score)

    def close(self) -> None:
        with self._lock:
            self._runtime.close()


def _crop(picture: Picture, window: Window) -> Picture:
    samples = INPUT_PX * min(MAX_OVERSAMPLING, max(1, round(window.side_px / INPUT_PX)))  # against aliasing
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(picture, window.to_picture(samples), (samples, samples), flags=flags)
    return cv2.resize(crop, (INPUT_PX, INPUT_PX), interpolation=cv2.INTER_AREA)
