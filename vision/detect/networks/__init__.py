"""The project's own small networks, run through ncnn. tests/training/ makes them."""

from functools import cache
from pathlib import Path

import cv2
import ncnn
import numpy as np

from vision.pictures import Picture

FOLDER = Path(__file__).parent
CONTRAST_FLOOR = 6.0  # keeps a blank patch's noise from being stretched into a pattern
SHORT_FLOATS = ("fp16_packed", "fp16_storage", "fp16_arithmetic", "bf16_packed", "bf16_storage")


def standardised(picture: Picture) -> Picture:
    """(height, width, 3) bytes to (3, height, width) floats, with the exposure taken out."""
    sample = picture[::2, ::2]
    mean, spread = (each.item() for each in cv2.meanStdDev(sample.reshape(len(sample), -1)))
    planes = np.array(cv2.split(picture), np.float32)
    planes -= mean
    planes /= spread + CONTRAST_FLOOR
    return planes


def run(name: str, planes: Picture) -> Picture:
    """Any thread may ask."""
    planes = np.ascontiguousarray(planes, np.float32)  # ncnn reads it in place
    memory = ncnn.UnlockedPoolAllocator()  # the network's own would hold on to that of its largest input
    with load(name).create_extractor() as extractor:
        extractor.set_blob_allocator(memory)
        extractor.set_workspace_allocator(memory)
        extractor.input("in0", ncnn.Mat(planes))
        return np.array(extractor.extract("out0")[1])


def sigmoid(logits: Picture) -> Picture:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def softmax(logits: Picture, axis: int) -> Picture:
    weights = np.exp(logits - logits.max(axis=axis, keepdims=True))
    return np.asarray(weights / weights.sum(axis=axis, keepdims=True))


@cache
def load(name: str) -> ncnn.Net:
    network = ncnn.Net()
    network.opt.num_threads = 1
    for option in SHORT_FLOATS:  # so that every processor gives the same answers
        setattr(network.opt, f"use_{option}", False)
    # From memory, because ncnn cannot open every path on Windows.
    network.load_param_mem((FOLDER / f"{name}.param").read_text(encoding="ascii"))
    network.load_model_mem((FOLDER / f"{name}.bin").read_bytes())
    return network
