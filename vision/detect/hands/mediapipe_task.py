"""Running a model in MediaPipe, quietly. Some systems have no wheel for it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import numpy as np

from vision.pictures import Picture

UNAVAILABLE = (ImportError, OSError)  # it is not installed, or its library is too new for the system


class MediaPipeTask:
    def __init__(self, name: str, model: bytes, **options: object) -> None:
        """`name` is a class of MediaPipe's vision tasks. Raises one of UNAVAILABLE."""
        # MediaPipe's audio tasks would otherwise look for sound devices, which is most of its import time.
        # A failed import would not do: it keeps the error, and through its traceback every caller's pictures.
        sys.modules.setdefault("sounddevice", ModuleType("sounddevice"))
        import mediapipe

        self._mediapipe = mediapipe
        tasks = mediapipe.tasks
        task_type = getattr(tasks.vision, name)
        task_options = getattr(tasks.vision, f"{name}Options")(
            tasks.BaseOptions(model_asset_buffer=model), **options
        )
        with native_logs_hidden():
            self.task = task_type.create_from_options(task_options)
        # Its own finaliser prints a traceback if it is still open when Python exits.
        self.task.__class__ = type(name, (task_type,), {"__del__": lambda _: None})

    def image(self, rgb: Picture) -> Any:
        return self._mediapipe.Image(self._mediapipe.ImageFormat.SRGB, np.ascontiguousarray(rgb))

    def close(self) -> None:
        self.task.close()


@contextmanager
def native_logs_hidden() -> Iterator[None]:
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
