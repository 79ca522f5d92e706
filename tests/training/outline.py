"""The network that checks and corrects an outline."""

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from calibration.plane import transform
from tests.training import scenes
from tests.training.augmenting import as_another_camera, by_chance, standardised
from tests.training.layers import Residual, conv
from vision.detect.cards.card import overlap
from vision.detect.cards.fitting import corrected, is_usable
from vision.detect.cards.patches import PATCH_PX, SQUARE, Pyramid, card_to_picture, side_lengths, whole_patch
from vision.detect.cards.proposals import map_cards

BATCH, MOST_PROPOSALS = 512, 8
INPUT_SHAPE, FREE_AXES = (3, PATCH_PX, PATCH_PX), {}
# The mean corner error, in cards, under which a guess is the card, and over which it is not.
NEAR, FAR = 0.055, 0.14
ORDERS = np.array([np.roll(np.arange(4)[::way], shift) for way in (1, -1) for shift in range(4)])


class Network(nn.Sequential):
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
    offered = filter(is_usable, map_cards(still.picture, rng.choice([0.25, 0.375, 0.5, 0.75])).outlines_px())
    poor = [guess for guess in offered if all(overlap(guess, card.corners_px) < 0.8 for card in still.cards)]
    return [poor[index] for index in rng.permutation(len(poor))[:MOST_PROPOSALS]]


def guesses(rng, still):
    if rng.random() < 0.15:  # cut off by the picture's border
        size_px, corner_px = rng.uniform(40, 200, 2), rng.uniform(0, scenes.SIZE_PX)
        axis = rng.integers(2)
        corner_px[axis] = rng.choice([0, scenes.SIZE_PX[axis] - size_px[axis]])
        yield shaken(rng, corner_px + SQUARE * size_px, 0.03)
    for least, most, count in ((0.85, 2, 2), (scenes.SHOWS_ENOUGH, 0.85, 3), (0.05, scenes.TOO_HIDDEN, 1)):
        cards = [card for card in still.cards if least < card.visible_share <= most]
        for index in rng.permutation(len(cards))[:count]:
            if side_lengths(cards[index].corners_px).min() > 12:
                yield shaken(rng, cards[index].corners_px, (0.005, 0.015, 0.03, 0.05, 0.09)[rng.integers(5)])
    if still.cards and rng.random() < 0.6:  # a part of a card, or parts of two
        corners = still.cards[rng.integers(len(still.cards))].corners_px
        part = SQUARE * rng.uniform(0.4, 1.4, 2) + rng.choice([0, 0, 0.07, 0.5, -0.5], 2)
        yield shaken(rng, transform(part, card_to_picture(corners)), 0.03)
    if still.cards and rng.random() < 0.6:  # the gap beside a card, which has that card's edge
        corners = still.cards[rng.integers(len(still.cards))].corners_px[ORDERS[rng.integers(8)]]
        beside = SQUARE * rng.uniform(0.75, 1.3, 2) + (rng.uniform(0.55, 1.05), rng.normal(0, 0.05))
        yield shaken(rng, transform(beside, card_to_picture(corners)), 0.015)
    if len(still.cards) > 1:  # across two neighbours
        index = rng.integers(len(still.cards) - 1)
        first, second = (card.corners_px for card in still.cards[index : index + 2])
        second = min(second[ORDERS], key=lambda corners: np.square(corners - first).sum())
        yield shaken(rng, first + rng.uniform(0.3, 0.7) * (second - first), 0.02)
    if rng.random() < 0.15:  # shapes that are not cards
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


def examples(rng, still):
    pyramid = Pyramid(still.picture)
    poor = [shaken(rng, guess_px, 0.015) for guess_px in poor_proposals(rng, still)]
    made = [guess_px for _ in range(2) for guess_px in guesses(rng, still)]
    labelled = [(guess_px, labels(guess_px, still)) for guess_px in poor + made if is_usable(guess_px)]
    # Where its own corrections lead it astray are the best lessons that it can have.
    wrong = [guess_px for guess_px, wanted in labelled if wanted[9] == 0][: 2 * MOST_PROPOSALS]
    astray = [each.corners_px for each in corrected(pyramid, wrong) if each.likelihood > 0.01]
    again = [shaken(rng, guess_px, 0.005) for guess_px in 2 * astray if is_usable(guess_px)]
    labelled += [(guess_px, labels(guess_px, still)) for guess_px in again if is_usable(guess_px)]
    return [(whole_patch(pyramid, guess_px), np.float32(wanted)) for guess_px, wanted in labelled]


def turned(views, offsets):
    """Each perhaps mirrored, and perhaps transposed."""
    x, y = offsets.flip(1).roll(2, 1).unbind(-1)
    views, offsets = by_chance(0.5, (views.flip(2), torch.stack([-x, y], -1)), (views, offsets))
    return by_chance(0.5, (views.transpose(1, 2), offsets.flip(1, 2).roll(1, 1)), (views, offsets))


def losses(network, views, target):
    views, offsets = turned(views, target[:, :8].view(-1, 4, 2))
    answer = network(standardised(as_another_camera(views))).float()
    near, is_card, share = target[:, 8:].T
    errors = functional.smooth_l1_loss(answer[:, :8], offsets.flatten(1), reduction="none", beta=0.05)
    entropy = functional.binary_cross_entropy_with_logits
    return torch.stack(
        [
            3 * (errors.mean(dim=1) * near).sum() / (near.sum() + 1),
            3 * entropy(answer[:, 8], is_card),
            2 * entropy(answer[:, 9], share, is_card),
        ]
    )
