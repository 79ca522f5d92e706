"""The network in which each bit of a card votes for the whole card."""

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from tests.training import scenes
from tests.training.augmenting import as_another_camera, by_chance, normal, standardised
from tests.training.layers import Residual, conv
from vision.detect.cards.patches import side_lengths
from vision.detect.cards.votes import CELL_PX, cell_middles_px, encoded

CROP_PX, CROPS_OF_STILL, BATCH = 160, 5, 96
INPUT_SHAPE, FREE_AXES = (3, CROP_PX, CROP_PX), {2: "height", 3: "width"}
CELLS = CROP_PX // CELL_PX
MISS_WEIGHT = 2  # a wrong proposal is soon dismissed, but a missing one is lost
LONG_SIDE_PX = (36, 105)


class Network(nn.Module):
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
    return picture, targets(still, warp / 2 - np.array([0, 0, 0.25])).astype(np.float16)


def examples(rng, still):
    return [example(rng, still) for _ in range(CROPS_OF_STILL)]


def turned(pictures, target):
    """Each perhaps mirrored, and perhaps transposed."""
    cover, enough, x, y, size, total_x, total_y, product_x, product_y, weight = target.unbind(-1)
    mirrored = torch.stack([cover, enough, -x, y, size, total_x, -total_y, product_x, -product_y, weight], -1)
    pictures, target = by_chance(0.5, (pictures.flip(2), mirrored.flip(2)), (pictures, target))
    cover, enough, x, y, size, total_x, total_y, product_x, product_y, weight = target.unbind(-1)
    swapped = torch.stack([cover, enough, y, x, size, -total_x, total_y, product_x, -product_y, weight], -1)
    return by_chance(0.5, (pictures.transpose(1, 2), swapped.transpose(1, 2)), (pictures, target))


def losses(network, pictures, target):
    pictures, target = turned(pictures, target.float())
    batch = standardised(as_another_camera(pictures))
    # A whole picture is standardised by more than one crop shows: an empty table leaves a card starker.
    batch = batch * torch.exp(0.2 + normal(batch, 0.35)) + normal(batch, 0.3)
    answer = network(batch).float().permute(0, 2, 3, 1)
    entropy = functional.binary_cross_entropy_with_logits
    cover = entropy(answer[..., 0], target[..., 0])
    enough = entropy(answer[..., 1], target[..., 1], pos_weight=target.new_full((1,), MISS_WEIGHT))
    errors = functional.smooth_l1_loss(answer[..., 2:], target[..., 2:9], reduction="none", beta=0.04)
    weights = target[..., 9:]
    votes = (errors * weights).sum(dim=(0, 1, 2)) / (weights.sum() + 1)
    return torch.stack([3 * (cover + enough), 2 * votes[:2].sum(), 2 * votes[2], 0.6 * votes[3:].sum()])
