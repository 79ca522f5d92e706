"""What the fold network makes of a view. tests/training/folds.py trains it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.detect import networks
from vision.games.folds.views import VIEW_MM, VIEW_PX
from vision.pictures import Picture, Pixels

MOST_FOLDS = 4  # a fifth is beyond card stock, and would be smaller than a die
BETWEEN, NO_TOKEN = MOST_FOLDS + 1, MOST_FOLDS + 2  # the classes after the counts
UNLIKELIEST = 1e-3
MASK_PX = VIEW_PX // 2
BATCH = 4  # one fixed size, as OpenCV lays a network out afresh for each new shape

_ACROSS = np.linspace(-1, 1, VIEW_PX, dtype=np.float32)
POINTER = 2 * np.exp(-5 * np.hypot(_ACROSS[None], _ACROSS[:, None]))  # marks the middle, where the subject is


@dataclass(frozen=True, eq=False)
class Impression:
    """Likelihoods. The subject is the card or token in the middle of the view."""

    subject: Picture  # (MASK_PX, MASK_PX)
    folded: Picture  # (MASK_PX, MASK_PX): any folded card, wherever it lies
    classes: Pixels  # by size: each count up to MOST_FOLDS, then BETWEEN and NO_TOKEN
    whole: float  # by its print and corners, whatever its size


def network_input(views: Picture, tilts_rad: Pixels) -> Picture:
    extra = np.empty((len(views), 2, VIEW_PX, VIEW_PX), np.float32)
    extra[:, 0], extra[:, 1] = POINTER, 2 * tilts_rad[:, None, None] - 1
    return np.concatenate([networks.standardised(views), extra], axis=1)


def impressions(views: Sequence[Picture], tilts_rad: Sequence[float]) -> list[Impression]:
    results = []
    for start in range(0, len(views), BATCH):
        chosen = np.minimum(np.arange(start, start + BATCH), len(views) - 1)
        batch = network_input(np.array([views[index] for index in chosen]), np.array(tilts_rad)[chosen])
        for answer in networks.run("folds", batch):
            masks, classes, whole = np.split(answer, [2 * MASK_PX**2, -1])
            subject, folded = networks.sigmoid(masks.reshape(2, MASK_PX, MASK_PX))
            results.append(
                Impression(subject, folded, networks.softmax(classes, 0), float(networks.sigmoid(whole)[0]))
            )
    return results[: len(views)]


def mask_to_mm(points: Pixels, side_px: int = MASK_PX) -> Pixels:
    """From a mask's pixels to its view's millimetres."""
    return ((points + 0.5) / side_px - 0.5) * VIEW_MM
