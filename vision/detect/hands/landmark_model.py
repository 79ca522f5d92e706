"""MediaPipe's landmark model, run on a window of our choosing.

Stock MediaPipe runs this model only where its palm detector points, and that detector misses gloves.
"""

import threading

import numpy as np

from vision.detect.hands.colourings import Colouring, as_filmed
from vision.detect.hands.hand import Hand, Window
from vision.detect.hands.runtimes import fastest_runtime
from vision.pictures import Picture

INPUT_PX = 224


class LandmarkModel:
    def __init__(self, tflite: bytes) -> None:
        self._runtime = fastest_runtime(tflite)
        self._lock = threading.Lock()

    def look(self, picture: Picture, window: Window, colouring: Colouring = as_filmed) -> Hand:
        """The model's best guess at a hand in the window. It always guesses: mind the score."""
        crop = colouring(window.cut(picture, INPUT_PX))
        with self._lock:
            landmarks, score = self._runtime.run(crop)
        in_crop_px = landmarks.astype(np.float64).reshape(21, 3)[:, :2] - 0.5
        to_picture = window.to_picture(INPUT_PX)
        return Hand(in_crop_px @ to_picture[:, :2].T + to_picture[:, 2], score)

    def close(self) -> None:
        with self._lock:
            self._runtime.close()
