"""The network that finds a card's outer edge."""

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from calibration.plane import transform
from tests.training import scenes
from tests.training.augmenting import as_another_camera, by_chance, standardised
from tests.training.layers import Residual, conv
from vision.detect.cards import patches
from vision.detect.cards.patches import SQUARE, Pyramid, card_to_picture, side_lengths

CARDS_OF_STILL, BATCH = 12, 256
INPUT_SHAPE, FREE_AXES = (3, patches.STRIP_SHAPE[0], 4 * patches.STRIP_SHAPE[1]), {}
HIDDEN_SHARE = 0.8  # of a side's length


class Network(nn.Module):
    """Reads a card's four strips together, since a plain side tells how wide a faint side's border is.

    For each row of each strip: the logit that the edge lies there at each probe, and those of "sleeved"
    and of "this side is hidden".
    """

    def __init__(self):
        super().__init__()

        def across(dilation):
            return Residual(conv(64, 64, dilation=dilation, kernel=(3, 1)))

        self.along = nn.Sequential(conv(3, 16, (1, 2)), conv(16, 16, (1, 2)), conv(16, 32, (1, 2)))
        self.gather = nn.Sequential(
            nn.Conv2d(32, 64, (1, 4), (1, 4), bias=False), nn.BatchNorm2d(64), nn.ReLU()
        )
        self.row_bias = nn.Parameter(torch.zeros(1, 64, patches.STRIP_SHAPE[0], 1))
        self.own = nn.Sequential(across(1), across(3))
        self.shared = conv(64, 64, kernel=(1, 1))
        self.decide = nn.Sequential(across(6), across(2), nn.Conv2d(64, 4, 1))

    def forward(self, strips):
        """`strips` is (cards, 3, rows, 4 × columns), with the four sides next to each other."""
        rows = self.own(self.gather(self.along(strips)) + self.row_bias)
        whole_card = functional.adaptive_avg_pool2d(self.shared(rows), 1)
        return self.decide(rows + whole_card)


def smeared_colours(rng, strips):
    """Video keeps less of a thin rim's colour than a photo does."""
    if rng.random() < 0.7:
        return strips
    planes = cv2.cvtColor(strips, cv2.COLOR_BGR2YCrCb)
    planes[..., 1:] = cv2.GaussianBlur(planes[..., 1:], (1, 11), 0, sigmaY=rng.uniform(0.8, 2.5))
    return cv2.cvtColor(planes, cv2.COLOR_YCrCb2BGR)


def hidden_sides(still, label, corners_px):
    """Whether something lies on each side. What is beyond the picture is hidden too."""
    along, inside = np.linspace(0.05, 0.95, 10), np.full(10, 0.025)
    sides = np.array([(along, inside), (1 - inside, along), (along, 1 - inside), (inside, along)])
    points_px = transform(sides.transpose(0, 2, 1), card_to_picture(corners_px)).astype(np.float32)
    owners = cv2.remap(still.owner, points_px[..., 0], points_px[..., 1], cv2.INTER_NEAREST)
    return (owners != label).mean(axis=1) > HIDDEN_SHARE


def example(rng, still, pyramid, label):
    card = still.cards[label - 1]
    corners_px = np.roll(card.corners_px[:: rng.choice([1, -1])], 2 * rng.integers(2), axis=0)
    lengths = side_lengths(corners_px)
    spread_mm = (0.4, 1.0, 2.0)[rng.integers(3)]
    left, top, right, bottom = rng.normal(0, spread_mm, 4).clip(-5, 5)
    if rng.random() < 0.08:  # a guess that followed the printed frame
        left, top, right, bottom = rng.normal(2.8, 0.7, 4) * (1, 1, -1, -1)
    moved_mm = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    moved_mm += rng.normal(0, spread_mm * 0.35, (4, 2))
    guess_px = transform(SQUARE + moved_mm / 75, card_to_picture(corners_px))
    # Which side is the longer is only guessed from the picture, so the network meets both scales.
    wide_first = (lengths[0] + lengths[2] > lengths[1] + lengths[3]) != (rng.random() < 0.05)
    strips, edges_mm = [], []
    for side, depth_mm in enumerate([64.0, 89.0] * 2 if wide_first else [89.0, 64.0] * 2):
        turned = np.roll(guess_px, -side, axis=0)
        strips.append(patches.side_strip(pyramid, turned, depth_mm))
        start, end = transform(np.roll(corners_px, -side, axis=0)[:2], np.linalg.inv(card_to_picture(turned)))
        edges_mm.append(depth_mm * np.interp(patches.STRIP_PROBES, (start[0], end[0]), (start[1], end[1])))
    edge_rows = (np.array(edges_mm).T - patches.STRIP_ROWS_MM[0]) / patches.STRIP_MM_PER_ROW
    return (
        smeared_colours(rng, np.hstack(strips)),
        np.float32(edge_rows),
        np.float32(card.sleeved),
        np.float32(hidden_sides(still, label, corners_px)),
    )


def examples(rng, still):
    pyramid = Pyramid(still.picture)
    labels = [
        label
        for label, card in enumerate(still.cards, 1)
        if card.visible_share > scenes.SHOWS_ENOUGH and side_lengths(card.corners_px).min() > 14
    ]
    return [example(rng, still, pyramid, label) for label in rng.permutation(2 * labels)[:CARDS_OF_STILL]]


def losses(network, strips, edge_rows, sleeved, hidden):
    mirrored = strips.flip(2), edge_rows.flip(1, 2), hidden.flip(1)
    strips, edge_rows, hidden = by_chance(0.5, mirrored, (strips, edge_rows, hidden))
    answer = network(standardised(as_another_camera(strips))).float()
    rows = torch.arange(answer.shape[2], device=answer.device)
    target = (1 - (rows[:, None] - edge_rows[:, :, None]).abs()).clamp(0)
    position = -(target * functional.log_softmax(answer[:, :2], dim=2)).sum(dim=2).mean(dim=1)
    hiding = functional.binary_cross_entropy_with_logits(answer[:, 3].mean(dim=1), hidden)
    sleeve = functional.binary_cross_entropy_with_logits(answer[:, 2].mean(dim=(1, 2)), sleeved)
    return torch.stack([(position * (1 - hidden)).mean(), 0.5 * sleeve, hiding])
