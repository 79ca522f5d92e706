"""Train the network that marks the middle of each card.

python -m tests.training.cores FOLDER STEPS RATE
"""

import sys

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from calibration.plane import transform
from tests.training import scenes
from tests.training.loop import Residual, as_another_camera, conv, tensor, train
from vision.detect.cards.patches import SQUARE, card_to_picture, side_lengths

CROP_PX, STRIDE, BATCH = 160, 4, 12
CORE_SHARE = 0.7
LONG_SIDE_PX = (36, 105)


class Cores(nn.Module):
    """At a quarter of the input's size: the logits of "a card's core" and of "any part of a card"."""

    def __init__(self):
        super().__init__()
        self.quarter = nn.Sequential(conv(3, 16, 2), conv(16, 32, 2))
        self.eighth = nn.Sequential(conv(32, 48, 2), Residual(conv(48, 48)))
        self.sixteenth = nn.Sequential(
            conv(48, 64, 2),
            Residual(conv(64, 64)),
            Residual(conv(64, 64, dilation=2)),
            Residual(conv(64, 64)),
        )
        self.narrow = conv(64, 48, kernel=(1, 1))
        self.merged = nn.Sequential(conv(48, 48), conv(48, 32, dilation=2), nn.Conv2d(32, 8, 3, padding=1))

    def forward(self, picture):
        eighth = self.eighth(self.quarter(picture))
        context = functional.interpolate(self.narrow(self.sixteenth(eighth)), scale_factor=2.0)
        return functional.pixel_shuffle(self.merged(eighth + context), 2)


def core_mask(still):
    mask = np.zeros_like(still.owner)
    for label, card in enumerate(still.cards, 1):
        core = np.zeros_like(mask)
        corners = transform(0.5 + (SQUARE - 0.5) * CORE_SHARE, card_to_picture(card.corners_px))
        cv2.fillConvexPoly(core, np.round(corners * 8).astype(np.int32), 255, shift=3)
        mask |= core & (np.uint8(255) * ((still.owner == label) | (still.owner == 0)))
    return cv2.merge([mask, np.uint8(255) * (still.owner > 0)])


def example(rng, still, masks):
    centre, long_side_px = rng.uniform(0.3, 0.7, 2) * scenes.SIZE_PX, 130
    if still.cards:
        corners = still.cards[rng.integers(len(still.cards))].corners_px
        long_side_px = min(side_lengths(corners).max(), 300)
        if rng.random() < 0.7:
            centre = np.clip(corners.mean(axis=0) + rng.normal(0, 50, 2), 110, np.array(scenes.SIZE_PX) - 110)
    zoom = np.exp(rng.uniform(*np.log(LONG_SIDE_PX))) / long_side_px
    degrees = rng.uniform(0, 360) if rng.random() < 0.4 else 90 * rng.integers(4)
    warp = cv2.getRotationMatrix2D(tuple(centre), degrees, 2 * zoom)
    warp[:, 2] += CROP_PX - centre

    def cut(image, shrink):
        large = cv2.warpAffine(image, warp, (2 * CROP_PX, 2 * CROP_PX))
        return cv2.resize(large, (CROP_PX // shrink,) * 2, interpolation=cv2.INTER_AREA)

    return as_another_camera(rng, cut(still.picture, 1)), cut(masks, STRIDE)


def main(folder, steps, rate):
    rng, stills, model, masks = np.random.default_rng(steps), scenes.load(folder), Cores(), {}

    def batch_loss():
        chosen = rng.integers(len(stills), size=BATCH)
        masks.update({index: core_mask(stills[index]) for index in chosen if index not in masks})
        pictures, targets = zip(*(example(rng, stills[index], masks[index]) for index in chosen), strict=True)
        target = torch.from_numpy(np.array(targets)).permute(0, 3, 1, 2) / 255
        losses = functional.binary_cross_entropy_with_logits(
            model(tensor(pictures)), target, reduction="none"
        )
        return losses.mean(dim=(0, 2, 3)) * torch.tensor([4, 2])

    train("cores", model, batch_loss, torch.zeros(1, 3, CROP_PX, CROP_PX), folder, steps, rate)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]))
