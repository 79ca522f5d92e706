"""Train the network that checks and corrects an outline: `python -m tests.training.outline FOLDER STEPS RATE`."""

import sys

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from tests.training import scenes
from tests.training.loop import Residual, as_another_camera, conv, tensor, train
from vision.cards.patches import PATCH_PX, SQUARE, Pyramid, card_to_picture, side_lengths, transform, whole_patch

BATCH = 64
NEAR, FAR = 0.09, 0.17  # mean corner error, in cards, under which a guess is the card and over which it is not


class Outline(nn.Sequential):
    """Eight corner offsets in tenths of the card, then the logits of "a whole card" and "sleeved"."""

    def __init__(self):
        super().__init__(
            conv(3, 16, 2),
            conv(16, 32, 2),
            Residual(conv(32, 32)),
            conv(32, 48, 2),
            Residual(conv(48, 48)),
            conv(48, 64, 2),
            Residual(conv(64, 64)),
            nn.Flatten(),
            nn.Linear(64 * 16, 128),
            nn.ReLU(),
            nn.Linear(128, 10),
        )


def shaken(rng, corners_px, spread):
    """Any corner first, mirrored or not, and each side and corner a little out."""
    corners_px = np.roll(corners_px[:: rng.choice([1, -1])], rng.integers(4), axis=0)
    left, top, right, bottom = rng.normal(0, spread, 4)
    moved = SQUARE + np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    moved += rng.normal(0, spread * 0.5, (4, 2)) + (SQUARE - 0.5)[:, ::-1] * (1, -1) * rng.normal(0, spread)
    return transform(moved, card_to_picture(corners_px))


def guesses(rng, still):
    whole = [card for card in still.cards if card.visible_share > 0.6 and side_lengths(card.corners_px).min() > 12]
    for index in rng.permutation(len(whole))[:5]:
        yield shaken(rng, whole[index].corners_px, rng.choice([0.015, 0.04, 0.07, 0.1]))
    if still.cards and rng.random() < 0.6:  # a part of a card, or parts of two
        corners = still.cards[rng.integers(len(still.cards))].corners_px
        part = SQUARE * rng.uniform(0.4, 1.4, 2) + rng.choice([0, 0, 0.07, 0.5, -0.5], 2)
        yield shaken(rng, transform(part, card_to_picture(corners)), 0.03)
    if rng.random() < 0.7:  # the most card-like shape that is not one
        grey = cv2.cvtColor(cv2.pyrDown(still.picture), cv2.COLOR_BGR2GRAY)
        edges = cv2.dilate(cv2.Canny(grey, 25, 70), np.ones((2, 2), np.uint8)) | (still.owner[::2, ::2] > 0)
        contours = cv2.findContours(np.uint8(edges == 0), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
        boxes = [cv2.minAreaRect(contour) for contour in contours if 250 < cv2.contourArea(contour) < 14000]
        anywhere = (rng.uniform(40, 170, 2), rng.uniform(25, 90, 2), rng.uniform(0, 90))
        yield shaken(rng, 2.0 * cv2.boxPoints(boxes[rng.integers(len(boxes))] if boxes else anywhere), 0.025)


def labels(guess_px, still):
    """The offsets, whether to learn them, whether it is a card (-1: either), and whether sleeved."""
    offsets, error, found = np.zeros((4, 2)), np.inf, None
    if still.cards:
        corners = np.array([card.corners_px for card in still.cards])
        seen = transform(corners, np.linalg.inv(card_to_picture(guess_px)))
        orders = [np.roll(np.arange(4)[::way], shift) for way in (1, -1) for shift in range(4)]
        candidates = seen[:, orders] - SQUARE
        errors = np.linalg.norm(candidates, axis=-1).mean(axis=-1)
        errors += np.array([[card.visible_share < 0.6] for card in still.cards])
        index, order = np.unravel_index(errors.argmin(), errors.shape)
        offsets, error, found = candidates[index, order].clip(-1, 1), errors[index, order], still.cards[index]
    is_card = 0 if error > FAR else 1 if error < NEAR and found.visible_share > 0.78 else -1
    return [*(offsets.ravel() * 10), error < 0.28, is_card, bool(found and found.sleeved)]


def main(folder, steps, rate):
    rng, stills, model = np.random.default_rng(steps), scenes.load(folder), Outline()

    def batch_loss():
        patches, targets = [], []
        while len(patches) < BATCH:
            still = stills[rng.integers(len(stills))]
            pyramid = Pyramid(still.picture)
            for guess_px in guesses(rng, still):
                if cv2.isContourConvex(guess_px.astype(np.float32)):
                    patches.append(as_another_camera(rng, whole_patch(pyramid, guess_px)))
                    targets.append(labels(guess_px, still))
        answer, target = model(tensor(patches[:BATCH])), torch.tensor(np.array(targets[:BATCH]), dtype=torch.float32)
        near, is_card, sleeved = target[:, 8:].T
        offsets = functional.smooth_l1_loss(answer[:, :8], target[:, :8], reduction="none", beta=0.05).mean(dim=1)
        entropy = functional.binary_cross_entropy_with_logits
        return torch.stack(
            [
                3 * (offsets * near).sum() / near.sum(),
                entropy(answer[:, 8], is_card.clamp(0), (is_card >= 0).float()),
                0.5 * entropy(answer[:, 9], sleeved, (is_card > 0).float()),
            ]
        )

    train("outline", model, batch_loss, torch.zeros(1, 3, PATCH_PX, PATCH_PX), folder, steps, rate)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]))
