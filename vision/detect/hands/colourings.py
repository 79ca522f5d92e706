"""Ways to show the landmark model a hand, so that the colour of skin or glove never decides.

The model learnt mostly bare, well-lit hands. Each colouring takes and returns a square BGR crop.
"""

from collections.abc import Callable

import cv2
import numpy as np

from vision.pictures import Picture

Colouring = Callable[[Picture], Picture]

MID_SKIN_BGR = np.array([0.45, 0.55, 0.74])
PALM_ROWS, PALM_COLUMNS = (0.41, 0.68), (0.39, 0.61)  # where the palm lies in a well-framed crop
LEVELS = np.linspace(0, 1, 256)[:, None, None]


def as_filmed(crop: Picture) -> Picture:
    return crop


def relit(crop: Picture) -> Picture:
    """Bend each channel until the palm has a middling skin tone. Contrast between colours survives."""
    return _bent(crop, _palm_level(crop).clip(0.04, 0.94), MID_SKIN_BGR, (0.12, 5.0))


def colour_blind(crop: Picture) -> Picture:
    """Only light and shade are kept, and painted as skin."""
    grey = cv2.cvtColor(cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    mid_grey = MID_SKIN_BGR.mean()
    exposed = _bent(grey, _palm_level(grey).clip(0.04, 0.94), np.full(3, mid_grey), (0.3, 3.0))
    return cv2.transform(exposed, np.diag(MID_SKIN_BGR / mid_grey))


COLOURINGS: tuple[Colouring, ...] = (as_filmed, relit, colour_blind)


def _palm_level(crop: Picture) -> Picture:
    top, bottom, left, right = (round(share * len(crop)) for share in (*PALM_ROWS, *PALM_COLUMNS))
    level: Picture = np.median(crop[top:bottom, left:right].reshape(-1, 3), axis=0) / 255
    return level


def _bent(crop: Picture, level: Picture, wanted: Picture, gamma_range: tuple[float, float]) -> Picture:
    """The range keeps noise from being blown up into shapes."""
    gamma = np.clip(np.log(wanted) / np.log(level), *gamma_range)
    return cv2.LUT(crop, (255 * LEVELS**gamma).astype(np.uint8))
