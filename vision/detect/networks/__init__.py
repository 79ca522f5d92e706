"""The project's own small networks, run through OpenCV. tests/training/ makes them."""

import threading
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from vision.pictures import Picture

CONTRAST_FLOOR = 6.0  # keeps a blank patch's noise from being stretched into a pattern
LARGE_INPUT_PIXELS = 450**2


def standardised(pictures: Picture) -> Picture:
    """(n, height, width, 3) bytes to (n, 3, height, width) floats, each with its exposure taken out."""
    batch = np.ascontiguousarray(pictures.transpose(0, 3, 1, 2), dtype=np.float32)
    sample = batch[:, :, ::2, ::2]
    batch -= sample.mean(axis=(1, 2, 3), keepdims=True)
    batch /= sample.std(axis=(1, 2, 3), keepdims=True) + CONTRAST_FLOOR
    return batch


def run(name: str, batch: Picture) -> Picture:
    # A network holds on to the working memory of its largest input: 80 MB for a whole picture.
    network, lock = (load.__wrapped__ if batch[0, 0].size > LARGE_INPUT_PIXELS else load)(name)
    with lock:  # the live table and a tapped photo may ask at once
        network.setInput(batch)
        return np.array(network.forward())


def sigmoid(logits: Picture) -> Picture:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def softmax(logits: Picture, axis: int) -> Picture:
    weights = np.exp(logits - logits.max(axis=axis, keepdims=True))
    return np.asarray(weights / weights.sum(axis=axis, keepdims=True))


@cache
def load(name: str) -> tuple[cv2.dnn.Net, threading.Lock]:
    # From bytes, because OpenCV cannot open every path on Windows.
    weights = np.fromfile(Path(__file__).with_name(f"{name}.onnx"), np.uint8)
    return cv2.dnn.readNetFromONNX(weights), threading.Lock()
