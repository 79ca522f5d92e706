"""MediaPipe's landmark model, run through OpenCV on a window of our choosing.

MediaPipe itself runs this model only where its palm detector points, and that detector misses gloves.
"""

import threading

import cv2
import numpy as np

from vision.hands.colourings import Colouring, as_filmed
from vision.hands.hand import Hand, Window
from vision.pictures import Picture

INPUT_PX = 224
OUTPUTS = (
    "Identity",
    "Identity_1",
)  # landmarks and presence: by name, as OpenCV 4 and 5 order them differently
MAX_OVERSAMPLING = 4


class LandmarkModel:
    def __init__(self, tflite: bytes) -> None:
        self._net = cv2.dnn.readNetFromTFLite(np.frombuffer(tflite, np.uint8))
        self._lock = threading.Lock()

    def look(self, picture: Picture, window: Window, colouring: Colouring = as_filmed) -> Hand:
        """The model's best guess at a hand in the window. It always guesses: mind the score."""
        blob = cv2.dnn.blobFromImage(colouring(_crop(picture, window)), 1 / 255, swapRB=True)
        with self._lock:
            self._net.setInput(blob)
            landmarks, presence = self._net.forward(OUTPUTS)
            in_crop_px = np.array(landmarks, np.float64).reshape(21, 3)[:, :2] - 0.5
            score = float(presence.item())
        to_picture = window.to_picture(INPUT_PX)
        return Hand(in_crop_px @ to_picture[:, :2].T + to_picture[:, 2], score)


def _crop(picture: Picture, window: Window) -> Picture:
    samples = INPUT_PX * min(MAX_OVERSAMPLING, max(1, round(window.side_px / INPUT_PX)))  # against aliasing
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(picture, window.to_picture(samples), (samples, samples), flags=flags)
    return cv2.resize(crop, (INPUT_PX, INPUT_PX), interpolation=cv2.INTER_AREA)
