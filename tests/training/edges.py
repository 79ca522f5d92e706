"""Train the network that finds a card's outer edge: `python -m tests.training.edges FOLDER STEPS RATE`."""

import sys
from itertools import count

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from calibration.plane import transform
from tests.training import scenes
from tests.training.loop import Residual, answers, as_another_camera, batches, conv, tensor, train
from vision.detect.cards import patches
from vision.detect.cards.patches import SQUARE, Pyramid, card_to_picture, side_lengths

CARDS_IN_BATCH = 16
HIDDEN_SHARE = 0.8  # of a side's length


class Edges(nn.Module):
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
        whole_card = self.shared(rows).mean(dim=3, keepdim=True).mean(dim=2, keepdim=True)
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


def example(rng, still, label):
    pyramid, card = Pyramid(still.picture), still.cards[label - 1]
    corners_px = np.roll(card.corners_px[:: rng.choice([1, -1])], 2 * rng.integers(2), axis=0)
    lengths = side_lengths(corners_px)
    spread_mm = rng.choice([0.4, 1.0, 2.0])
    left, top, right, bottom = rng.normal(0, spread_mm, 4).clip(-5, 5)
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
    return (
        as_another_camera(rng, smeared_colours(rng, np.hstack(strips))),
        np.array(edges_mm).T,
        float(card.sleeved),
        hidden_sides(still, label, corners_px),
    )


def main(folder, steps, rate):
    rng, model = np.random.default_rng(steps), Edges()
    cards = [
        (still, label)
        for still in scenes.load(folder)
        for label, card in enumerate(still.cards, 1)
        if card.visible_share > scenes.SHOWS_ENOUGH and side_lengths(card.corners_px).min() > 16
    ]
    source = batches(rng, (example(rng, *cards[rng.integers(len(cards))]) for _ in count()), CARDS_IN_BATCH)

    def batch_loss():
        strips, edges_mm, sleeved, hidden = next(source)
        answer, hidden = answers(model, tensor(strips)), torch.tensor(np.array(hidden), dtype=torch.float32)
        away_rows = (
            patches.STRIP_ROWS_MM[:, None] - np.array(edges_mm)[:, :, None]
        ) / patches.STRIP_MM_PER_ROW
        target = torch.tensor(1 - np.abs(away_rows), dtype=torch.float32).clamp(0)
        position = -(target * functional.log_softmax(answer[:, :2], dim=2)).sum(dim=2).mean(dim=1)
        hiding = functional.binary_cross_entropy_with_logits(answer[:, 3].mean(dim=1), hidden)
        sleeve = functional.binary_cross_entropy_with_logits(
            answer[:, 2].mean(dim=(1, 2)), torch.tensor(sleeved)
        )
        return torch.stack([(position * (1 - hidden)).mean(), 0.5 * sleeve, hiding])

    rows, columns = patches.STRIP_SHAPE
    train("edges", model, batch_loss, torch.zeros(1, 3, rows, 4 * columns), folder, steps, rate)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]))
