"""Render the stills that the card networks learn from.

python -m tests.training.scenes FOLDER SEED COUNT
"""

import pickle
import sys
from pathlib import Path

import cv2
import numpy as np

from fixtures.generator.stills import card_still, random_camera
from fixtures.generator.stock import Stock
from fixtures.generator.untidy_stills import untidy_still

SIZE_PX = (512, 384)
EXTRA_BORDERLESS_SHARE = 0.25
UNTIDY_SHARE = 0.6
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
    return TrainingStock(seed, 60, tuple(cv2.cvtColor(photo, conversions[photo.ndim]) for photo in loaded))


def shows_enough(visible_share):
    return np.interp(visible_share, (TOO_HIDDEN, SHOWS_ENOUGH), (0, 1))


def load(folder):
    return [
        still for path in sorted(Path(folder).glob("*.pickle")) for still in pickle.loads(path.read_bytes())
    ]


def still(stock, rng):
    render, scales = (untidy_still, (0.6, 2.2)) if rng.random() < UNTIDY_SHARE else (card_still, (0.75, 3.0))
    return render(stock, rng, random_camera(rng, SIZE_PX, np.exp(rng.uniform(*np.log(scales)))))


def main(folder, seed, count):
    cv2.setNumThreads(1)
    rng, stock = np.random.default_rng(seed), training_stock(seed)
    stills = [still(stock, rng) for _ in range(count)]
    Path(folder).mkdir(parents=True, exist_ok=True)
    Path(folder, f"{seed}.pickle").write_bytes(pickle.dumps(stills))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
