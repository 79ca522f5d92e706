"""What the fold network makes of a view. tests/training/folds.py trains it."""

from dataclasses import dataclass

import numpy as np

from vision.detect import networks
from vision.games.folds.views import VIEW_MM, VIEW_PX
from vision.pictures import Picture, Pixels

MOST_FOLDS = 4  # a fifth is beyond card stock, and would be smaller than a die
BETWEEN, NO_TOKEN = MOST_FOLDS + 1, MOST_FOLDS + 2  # the classes after the counts
UNLIKELIEST = 1e-3
MASK_PX = VIEW_PX // 2

_ACROSS = np.linspace(-1, 1, VIEW_PX, dtype=np.float32)
POINTER = 2 * np.exp(-5 * np.hypot(_ACROSS[None], _ACROSS[:, None]))  # marks the middle, where the subject is


@dataclass(frozen=True, eq=False)
class Impression:
    """Likelihoods. The subject is the card or token in the middle of the view."""

    subject: Picture  # (MASK_PX, MASK_PX)
    folded: Picture  # (MASK_PX, MASK_PX): any folded card, wherever it lies
    classes: Pixels  # by size: each count up to MOST_FOLDS, then BETWEEN and NO_TOKEN
    whole: float  # by its print and corners, whatever its size


def impression_of(view: Picture, tilt_rad: float) -> Impression:
    planes = np.array([*networks.standardised(view), POINTER, np.full_like(POINTER, 2 * tilt_rad - 1)])
    masks, classes, whole = np.split(networks.run("folds", planes), [2 * MASK_PX**2, -1])
    subject, folded = networks.sigmoid(masks.reshape(2, MASK_PX, MASK_PX))
    return Impression(subject, folded, networks.softmax(classes, 0), float(networks.sigmoid(whole)[0]))


def both_ways(view: Picture, tilt_rad: float) -> list[Impression]:
    """As it is, and mirrored."""
    return [impression_of(each, tilt_rad) for each in (view, view[:, ::-1])]


def mask_to_mm(points: Pixels, side_px: int = MASK_PX) -> Pixels:
    """From a mask's pixels to its view's millimetres."""
    return ((points + 0.5) / side_px - 0.5) * VIEW_MM
