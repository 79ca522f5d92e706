"""MediaPipe's own pipeline: good at bare hands anywhere in a picture."""

import cv2
import numpy as np

from vision.detect.hands.hand import Hand
from vision.detect.hands.mediapipe_task import MediaPipeTask, native_logs_hidden
from vision.pictures import Picture

MAX_HANDS = 6


class PalmDetector(MediaPipeTask):
    def __init__(self, bundle: bytes) -> None:
        super().__init__("HandLandmarker", bundle, num_hands=MAX_HANDS)

    def detect(self, picture: Picture) -> list[Hand]:
        """As filmed, and with red and blue exchanged, which turns a blue glove into skin."""
        return [*self._detect_rgb(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)), *self._detect_rgb(picture)]

    def _detect_rgb(self, rgb: Picture) -> list[Hand]:
        with native_logs_hidden():
            result = self.task.detect(self.image(rgb))
        size_px = np.array(rgb.shape[1::-1])
        return [
            Hand(np.array([(point.x, point.y) for point in landmarks]) * size_px - 0.5, score=1.0)
            for landmarks in result.hand_landmarks  # it gives no score, only the hands that passed its bar
        ]
