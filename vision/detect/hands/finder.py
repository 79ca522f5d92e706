"""The one way in to hand finding. Models are loaded when they are first needed."""

import logging
import threading
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Self

import cv2

from vision.detect.hands.hand import Hand
from vision.detect.hands.landmark_model import LandmarkModel
from vision.detect.hands.mediapipe_task import UNAVAILABLE
from vision.detect.hands.palm_detector import PalmDetector
from vision.detect.hands.search import search_picture, search_window
from vision.detect.hands.weights import WeightsError, load_weights
from vision.pictures import Picture

__all__ = ["Hand", "HandFinder"]

log = logging.getLogger(__name__)


class HandFinder:
    """Without weights it finds nothing, and `unavailable_reason` says why.

    Threads may share `load` and `find_in_window`.
    """

    def __init__(self, models_dir: Path | None = None) -> None:
        self.unavailable_reason: str | None = None
        self._models_dir = models_dir
        self._model: LandmarkModel | None = None
        self._loading = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def load(self) -> None:
        """Get the weights now, fetching them if need be. It tries once, and never raises for their lack."""
        with self._loading:
            if self._model or self.unavailable_reason:
                return
            try:
                weights = load_weights(self._models_dir, announce=log.warning)
                self._model = LandmarkModel(weights.landmark_model)
            except WeightsError as error:
                self.unavailable_reason = str(error)
            except cv2.error:
                self.unavailable_reason = "the hand model in that hand_landmarker.task cannot be read"

    def find(self, picture: Picture) -> list[Hand]:
        """Every hand in a BGR picture. Thorough: it takes about a second."""
        self.load()
        if self._model is None:
            return []
        detected = self._palm_detector.detect(picture) if self._palm_detector else []
        return search_picture(self._model, picture, detected)

    def find_in_window(self, window: Picture) -> Hand | None:
        """The hand in a square BGR crop, two or three card lengths wide, with the fingers roughly up."""
        self.load()
        return search_window(self._model, window) if self._model else None

    def close(self) -> None:
        """Free the models. A later search loads them again."""
        with self._loading:
            model, self._model = self._model, None
        if model:
            model.close()
        if detector := vars(self).pop("_palm_detector", None):
            detector.close()

    @cached_property
    def _palm_detector(self) -> PalmDetector | None:
        """Its weights are read again, as a table that is only watched should not hold their 8 MB."""
        with suppress(*UNAVAILABLE, WeightsError):  # then OpenCV searches alone
            return PalmDetector(load_weights(self._models_dir, announce=log.warning).bundle)
        return None
