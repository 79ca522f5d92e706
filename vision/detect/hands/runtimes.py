"""Two ways to run the landmark model. They give the same numbers, and MediaPipe is three times as fast."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.detect.hands.mediapipe_task import UNAVAILABLE, MediaPipeTask
from vision.pictures import Picture

Outputs = tuple[NDArray[Any], float]
"""21 × (x, y, z) in the crop's pixels, and the belief that a hand is there."""


class InMediaPipe(MediaPipeTask):
    """Its hand task looks only where a palm was detected, but its embedder runs any model on any crop."""

    def __init__(self, tflite: bytes) -> None:
        super().__init__("ImageEmbedder", tflite)

    def run(self, crop: Picture) -> Outputs:
        result = self.task.embed(self.image(cv2.cvtColor(crop, cv2.COLOR_BGR2RGB)))
        landmarks, presence, *_ = (output.embedding for output in result.embeddings)
        return landmarks, float(presence.item())


class InOpenCV:
    def __init__(self, tflite: bytes) -> None:
        self._net = cv2.dnn.readNetFromTFLite(np.frombuffer(tflite, np.uint8))

    def run(self, crop: Picture) -> Outputs:
        self._net.setInput(cv2.dnn.blobFromImage(crop, 1 / 255, swapRB=True))
        # By name, because OpenCV 4 and 5 order them differently.
        landmarks, presence = self._net.forward(("Identity", "Identity_1"))
        return np.array(landmarks), float(presence.item())

    def close(self) -> None:
        """It holds nothing but memory."""


def fastest_runtime(tflite: bytes) -> InMediaPipe | InOpenCV:
    """Raises cv2.error if the model cannot be read."""
    try:
        return InMediaPipe(tflite)
    except (*UNAVAILABLE, RuntimeError, ValueError):  # the last two: it does not accept this model
        return InOpenCV(tflite)
