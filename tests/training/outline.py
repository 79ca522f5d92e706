"""Train the network that checks and corrects an outline.

python -m tests.training.outline FOLDER STEPS RATE
"""

import sys
from collections import deque

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from calibration.plane import transform
from tests.training import scenes
from tests.training.loop import ECHOES, Residual, answers, as_another_camera, batches, conv, tensor, train
from vision.detect.cards.card import overlap
from vision.detect.cards.fitting import is_usable
from vision.detect.cards.patches import PATCH_PX, SQUARE, Pyramid, card_to_picture, side_lengths, whole_patch
from vision.detect.cards.proposals import map_cards

PROPOSED, PYRAMIDS = {}, {}
BATCH = 64
# The mean corner error, in cards, under which a guess is the card, and over which it is not.
NEAR, FAR = 0.055, 0.14
ORDERS = np.array([np.roll(np.arange(4)[::way], shift) for way in (1, -1) for shift in range(4)])


class Outline(nn.Sequential):
    """Eight corner offsets in tenths of the card, then the logits of "a card" and of the share that shows."""

    def __init__(self):
        super().__init__(
            conv(3, 16, 2),
            conv(16, 32, 2),
            Residual(conv(32, 32)),
            conv(32, 48, 2),
            Residual(conv(48, 48)),
            Residual(conv(48, 48)),
            Residual(conv(48, 48)),
            conv(48, 64, 2),
            Residual(conv(64, 64)),
            Residual(conv(64, 64)),
            nn.Flatten(),
            nn.Linear(64 * 16, 128),
            nn.ReLU(),
            nn.Linear(128, 10),
        )


def shaken(rng, corners_px, spread):
    """Any corner first, mirrored or not, and each side and corner a little out."""
    corners_px = corners_px[ORDERS[rng.integers(8)]]
    left, top, right, bottom = rng.normal(0, spread, 4)
    moved = SQUARE + np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
    moved += rng.normal(0, spread * 0.5, (4, 2)) + (SQUARE - 0.5)[:, ::-1] * (1, -1) * rng.normal(0, spread)
    return transform(moved, card_to_picture(corners_px))


def poor_proposals(rng, still):
    """The core network's mistakes: the poor guesses that this network will really meet."""
    if id(still) not in PROPOSED:
        offered = filter(
            is_usable, map_cards(still.picture, rng.choice([0.25, 0.375, 0.5, 0.75])).outlines_px()
        )
        PROPOSED[id(still)] = [
            guess for guess in offered if all(overlap(guess, card.corners_px) < 0.8 for card in still.cards)
        ]
    return PROPOSED[id(still)]


def patch(still, guess_px):
    return whole_patch(PYRAMIDS.setdefault(id(still), Pyramid(still.picture)), guess_px)


def guesses(rng, still):
    poor = poor_proposals(rng, still)
    for index in rng.permutation(len(poor))[:4]:
        yield shaken(rng, poor[index], 0.015)
    if rng.random() < 0.15:  # cut off by the picture's border
        size_px, corner_px = rng.uniform(40, 200, 2), rng.uniform(0, scenes.SIZE_PX)
        axis = rng.integers(2)
        corner_px[axis] = rng.choice([0, scenes.SIZE_PX[axis] - size_px[axis]])
        yield shaken(rng, corner_px + SQUARE * size_px, 0.03)
    for least, most, count in ((0.85, 2, 2), (scenes.SHOWS_ENOUGH, 0.85, 3), (0.05, scenes.TOO_HIDDEN, 1)):
        cards = [card for card in still.cards if least < card.visible_share <= most]
        for index in rng.permutation(len(cards))[:count]:
            if side_lengths(cards[index].corners_px).min() > 12:
                yield shaken(rng, cards[index].corners_px, (0.01, 0.025, 0.05, 0.09)[rng.integers(4)])
    if still.cards and rng.random() < 0.6:  # a part of a card, or parts of two
        corners = still.cards[rng.integers(len(still.cards))].corners_px
        part = SQUARE * rng.uniform(0.4, 1.4, 2) + rng.choice([0, 0, 0.07, 0.5, -0.5], 2)
        yield shaken(rng, transform(part, card_to_picture(corners)), 0.03)
    if still.cards and rng.random() < 0.6:  # the gap beside a card, which has that card's edge
        corners = still.cards[rng.integers(len(still.cards))].corners_px[ORDERS[rng.integers(8)]]
        beside = SQUARE * rng.uniform(0.75, 1.3, 2) + (rng.uniform(0.55, 1.05), rng.normal(0, 0.05))
        yield shaken(rng, transform(beside, card_to_picture(corners)), 0.015)
    if rng.random() < 0.3:  # shapes that are not cards
        grey = cv2.cvtColor(cv2.pyrDown(still.picture), cv2.COLOR_BGR2GRAY)
        edges = cv2.dilate(cv2.Canny(grey, 25, 70), np.ones((2, 2), np.uint8)) | (still.owner[::2, ::2] > 0)
        contours = cv2.findContours(np.uint8(edges == 0), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
        boxes = [cv2.minAreaRect(contour) for contour in contours if 250 < cv2.contourArea(contour) < 14000]
        for index in rng.permutation(len(boxes))[:2]:
            yield shaken(rng, 2.0 * cv2.boxPoints(boxes[index]), 0.025)
        anywhere = (rng.uniform(20, 180, 2), rng.uniform(20, 90, 2), rng.uniform(0, 90))
        yield shaken(rng, 2.0 * cv2.boxPoints(anywhere), 0.025)


def labels(guess_px, still):
    """The offsets, whether to learn them, how nearly it is a card, and the share that shows."""
    cards = [card for card in still.cards if card.visible_share > scenes.TOO_HIDDEN]
    if not cards:
        return [0] * 11
    seen = transform(np.array([card.corners_px for card in cards]), np.linalg.inv(card_to_picture(guess_px)))
    candidates = seen[:, ORDERS] - SQUARE
    errors = np.linalg.norm(candidates, axis=-1).mean(axis=-1)
    index, order = np.unravel_index(errors.argmin(), errors.shape)
    error, share = errors[index, order], min(cards[index].visible_share, 1)
    is_card = np.interp(error, (NEAR, FAR), (1, 0)) * scenes.shows_enough(share)
    return [*(candidates[index, order].clip(-1, 1).ravel() * 10), error < 0.28, is_card, share]


def main(folder, steps, rate):
    rng, stills, model = np.random.default_rng(steps), scenes.load(folder), Outline()

    mistakes = deque(maxlen=6000)  # where its own corrections led it astray: the best lessons it can have

    def examples():
        while True:
            still = stills[rng.integers(len(stills))]
            pairs = [(still, guess_px) for guess_px in guesses(rng, still)]
            if len(mistakes) > 100:
                pairs.append(mistakes[rng.integers(len(mistakes))])
            for still, guess_px in pairs:
                if is_usable(guess_px):
                    view = as_another_camera(rng, patch(still, guess_px))
                    yield view, labels(guess_px, still), (still, guess_px)

    source = batches(rng, examples(), BATCH)

    def batch_loss():
        views, wanted, batch = next(source)
        answer, target = answers(model, tensor(views)), torch.tensor(np.array(wanted), dtype=torch.float32)
        fresh = batch[: BATCH // ECHOES]  # else what cannot be learnt would multiply
        for (still, guess_px), said, truth in zip(fresh, answer.detach().numpy(), wanted, strict=False):
            if truth[9] == 0 and said[8] > -2:
                moved = SQUARE + said[:8].reshape(4, 2) / 10
                mistakes.append((still, shaken(rng, transform(moved, card_to_picture(guess_px)), 0.005)))
        near, is_card, share = target[:, 8:].T
        offsets = functional.smooth_l1_loss(answer[:, :8], target[:, :8], reduction="none", beta=0.05).mean(
            dim=1
        )
        entropy = functional.binary_cross_entropy_with_logits
        return torch.stack(
            [
                3 * (offsets * near).sum() / near.sum(),
                3 * entropy(answer[:, 8], is_card),
                2 * entropy(answer[:, 9], share, is_card),
            ]
        )

    train("outline", model, batch_loss, torch.zeros(1, 3, PATCH_PX, PATCH_PX), folder, steps, rate)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]))
