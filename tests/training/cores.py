"""Train the network in which each bit of a card votes for the whole card.

python -m tests.training.cores FOLDER STEPS RATE
"""

import sys
from itertools import count

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from tests.training import scenes
from tests.training.loop import Residual, answers, as_another_camera, batches, conv, tensor, train
from vision.detect.cards.patches import side_lengths
from vision.detect.cards.votes import CELL_PX, cell_middles_px, encoded

CROP_PX, BATCH = 160, 12
CELLS = CROP_PX // CELL_PX
MISS_WEIGHTS = torch.tensor([1, 2])  # a wrong proposal is soon dismissed, but a missing one is lost
VOTE_WEIGHTS = torch.tensor([2, 2, 2, 0.7, 0.7, 0.5, 0.5])
LONG_SIDE_PX = (36, 105)


class Cores(nn.Module):
    """For each cell: the logits of "any card" and of "a card that shows enough", then that card's vote."""

    def __init__(self):
        super().__init__()
        self.quarter = nn.Sequential(conv(3, 16, 2), conv(16, 32, 2))
        self.eighth = nn.Sequential(conv(32, 48, 2), Residual(conv(48, 48)))
        self.sixteenth = nn.Sequential(
            conv(48, 64, 2),
            Residual(conv(64, 64)),
            Residual(conv(64, 64, dilation=2)),
            Residual(conv(64, 64)),
            Residual(conv(64, 64)),
        )
        self.narrow = conv(64, 48, kernel=(1, 1))
        self.merged = nn.Sequential(
            conv(48, 48), conv(48, 64, dilation=2), Residual(conv(64, 64)), nn.Conv2d(64, 9, 1)
        )

    def forward(self, picture):
        eighth = self.eighth(self.quarter(picture))
        context = functional.interpolate(self.narrow(self.sixteenth(eighth)), scale_factor=2.0)
        return self.merged(eighth + context)


def targets(still, warp):
    """What each cell of the crop that `warp` makes should say, and how much its vote counts."""
    fine = 3  # samples across a cell
    to_samples = warp * fine / CELL_PX + np.array([0, 0, (fine / CELL_PX - 1) / 2])
    owners = cv2.warpAffine(still.owner, to_samples, (fine * CELLS,) * 2, flags=cv2.INTER_NEAREST)
    shares = np.array([0, *(card.visible_share for card in still.cards)], np.float32)
    enough = scenes.shows_enough(shares)
    target = np.zeros((CELLS, CELLS, 10), np.float32)
    target[..., :2] = cv2.resize(
        np.dstack([owners > 0, enough[owners]]), (CELLS, CELLS), interpolation=cv2.INTER_AREA
    )
    if still.cards:
        owner = owners[fine // 2 :: fine, fine // 2 :: fine].astype(int)
        corners_px = np.array([card.corners_px for card in still.cards]) @ warp[:, :2].T + warp[:, 2]
        target[..., 2:9] = encoded(corners_px[owner - 1], cell_middles_px(CELLS, CELLS))
        # A covered card has few cells, and is no less wanted.
        target[..., 9] = enough[owner] / shares[owner].clip(0.5, 1)
    return target


def example(rng, still):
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
    large = cv2.warpAffine(still.picture, warp, (2 * CROP_PX, 2 * CROP_PX))
    picture = cv2.resize(large, (CROP_PX, CROP_PX), interpolation=cv2.INTER_AREA)
    return as_another_camera(rng, picture), targets(still, warp / 2 - np.array([0, 0, 0.25]))


def main(folder, steps, rate):
    rng, stills, model = np.random.default_rng(steps), scenes.load(folder), Cores()
    source = batches(rng, (example(rng, stills[rng.integers(len(stills))]) for _ in count()), BATCH)

    def batch_loss():
        pictures, wanted = next(source)
        # A whole picture is standardised by more than one crop shows: an empty table leaves a card starker.
        contrast, level = torch.randn(2, BATCH, 1, 1, 1)
        batch = tensor(pictures) * torch.exp(0.2 + 0.35 * contrast) + 0.3 * level
        answer, target = answers(model, batch).permute(0, 2, 3, 1), torch.from_numpy(np.array(wanted))
        cover = functional.binary_cross_entropy_with_logits(
            answer[..., :2], target[..., :2], pos_weight=MISS_WEIGHTS
        )
        errors = functional.smooth_l1_loss(answer[..., 2:], target[..., 2:9], reduction="none", beta=0.04)
        weights = target[..., 9:]
        votes = (errors * weights).sum(dim=(0, 1, 2)) / (weights.sum() + 1) * VOTE_WEIGHTS
        return torch.stack([6 * cover, votes[:2].sum(), votes[2], votes[3:].sum()])

    train("cores", model, batch_loss, torch.zeros(1, 3, CROP_PX, CROP_PX), folder, steps, rate)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]))
