"""From a player's tap to a picture's pixels."""

import numpy as np

from api.service.judging.tap import Tap
from vision.pictures import Picture, Pixels


def tapped_px(picture: Picture, at: Tap) -> Pixels:
    return np.asarray(np.array(at) * picture.shape[1::-1] - 0.5)


def taps_px(picture: Picture, *taps: Tap | None) -> list[Pixels | None]:
    return [None if at is None else tapped_px(picture, at) for at in taps]
