"""The stills that the card networks learn from."""

from dataclasses import replace

import cv2
import numpy as np

from fixtures.generator.stills import card_still, random_camera
from fixtures.generator.stock import Stock
from fixtures.generator.untidy_stills import row_still, untidy_still

SIZE_PX = (512, 384)
EXTRA_BORDERLESS_SHARE = 0.15
TIDY_SHARE, ROW_SHARE, LOW_ROW_SHARE = 0.25, 0.4, 0.35
TOO_HIDDEN, SHOWS_ENOUGH = 0.3, 0.45  # visible shares: between them, a card may be found or not
# Public-domain and CC0 photographs that ship with scikit-image.
PHOTOGRAPHS = "astronaut coffee chelsea rocket hubble_deep_field brick grass gravel coins camera text"


class TrainingStock(Stock):
    """With more borderless cards than a deck holds, because they are the hardest to find."""

    def card(self, rng, sleeve, *, playing=False, border=None):
        border = border or ("none" if rng.random() < EXTRA_BORDERLESS_SHARE else None)
        return super().card(rng, sleeve, playing=playing, border=border)


def training_stock(seed):
    from skimage import data

    loaded = (getattr(data, name)() for name in PHOTOGRAPHS.split())
    conversions = {2: cv2.COLOR_GRAY2BGR, 3: cv2.COLOR_RGB2BGR}
    return TrainingStock(seed, 80, tuple(cv2.cvtColor(photo, conversions[photo.ndim]) for photo in loaded))


def shows_enough(visible_share):
    return np.interp(visible_share, (TOO_HIDDEN, SHOWS_ENOUGH), (0, 1))


def still(stock, rng):
    def camera(*scales):
        return random_camera(rng, SIZE_PX, np.exp(rng.uniform(*np.log(scales))))

    kind = rng.random()
    if kind < TIDY_SHARE:
        return card_still(stock, rng, camera(0.75, 3.0))
    if kind > TIDY_SHARE + ROW_SHARE:
        return untidy_still(stock, rng, camera(0.6, 2.6))
    over_row = replace(camera(0.7, 2.0), target_mm=tuple(rng.uniform((-50, 50), (50, 260))))
    if rng.random() < LOW_ROW_SHARE:
        over_row = replace(over_row, tilt_deg=rng.uniform(45, 72), fov_deg=rng.uniform(25, 42))
    return row_still(stock, rng, over_row)
