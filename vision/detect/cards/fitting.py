"""From rough outlines to exact ones: settle each on its card, then fit its four outer edges."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from calibration.fit import shapes
from calibration.plane import transform
from vision.detect import networks
from vision.detect.cards import patches
from vision.detect.cards.card import HIDDEN_SIGMA_MM, WHOLE_SHARE, Card, area, clockwise, overlap, shared_area
from vision.detect.cards.patches import SQUARE, Pyramid, card_to_picture, side_lengths
from vision.pictures import Picture, Pixels

Flatten = Callable[[Pixels], Pixels]
"""Pixels to millimetres on the table, so that a card's long side can be told from its short one."""

TWIN_OVERLAPS = (0.88, 0.88, 0.8, 0.75)  # before the first round of corrections, and after each
HOPELESS = 0.0005
FITTING_CAN_GAIN = 0.1  # an outline with less than this share of the likelihood needed is not worth fitting
EVEN_SIGMA_MM, CRISP_WEIGHT = 0.75, 3.0  # edges this vague say nothing either way
SURE = 0.9
HIDDEN_LOGIT = 1.5  # a faint side is still worth fitting
PLAIN_LIKELIHOOD = 0.1  # a sleeve's back looks like any plain rectangle, so its edges and size must decide
TINT_SIGMA_MM = 0.45  # video keeps tint at half the detail of brightness
SEE_THROUGH = 0.08
ZONE_LIKELIHOOD = 0.02  # enough if it is tapped or seen to arrive: a sleeve may have the mat's own colour
SIDE_HIDDEN_SHARE = 0.8  # the most that shows of a card with a hidden side
TORN_SIGMA_MM, OUTSIDE_SHARE = 0.8, 0.025
FLAW_WEIGHT = 0.5
MIN_SIDE_PX = 8
DEPTHS_MM = np.array([89.0, 64.0, 89.0, 64.0])  # between bare and sleeved, behind each side
PEAK_ROWS = 2
TURNS = (np.arange(4)[:, None] + np.arange(4)) % 4  # the corners' order, starting from each
NEAR_ROWS = np.array([np.convolve(row, np.hanning(7), "same") for row in np.eye(patches.STRIP_SHAPE[0])])


class Rough(NamedTuple):
    """What the outline network makes of a guess."""

    corners_px: Pixels
    likelihood: float
    visible_share: float


def fit_cards(
    pyramid: Pyramid, guesses_px: list[Pixels], min_likelihood: float, flatten: Flatten | None = None
) -> list[Card]:
    """The cards that the guesses lead to, likeliest first and without twins."""
    rough = _without_twins([Rough(guess_px, 1.0, 1.0) for guess_px in guesses_px], TWIN_OVERLAPS[0])
    for twin_overlap in TWIN_OVERLAPS[1:]:
        rough = corrected(pyramid, [each.corners_px for each in rough])
        rough = _without_twins([each for each in rough if each.likelihood >= HOPELESS], twin_overlap)
    return _fitted(pyramid, rough, min_likelihood, flatten)


def fit_in_place(
    pyramid: Pyramid, guesses_px: list[Pixels], min_likelihood: float, flatten: Flatten | None = None
) -> list[Card]:
    """For guesses of a card's size. The outline network sees no size, and would shrink them to what shows."""
    usable_px = [guess_px for guess_px in guesses_px if is_usable(guess_px)]
    rated = zip(usable_px, corrected(pyramid, usable_px), strict=True)
    rough = _without_twins([each._replace(corners_px=guess_px) for guess_px, each in rated], TWIN_OVERLAPS[0])
    return _fitted(pyramid, rough, min_likelihood, flatten)


def _fitted(
    pyramid: Pyramid, rough: list[Rough], min_likelihood: float, flatten: Flatten | None
) -> list[Card]:
    cards: list[Card] = []
    for corners_px, likelihood, _ in rough:
        promising = likelihood >= min_likelihood * FITTING_CAN_GAIN
        if promising and not any(_rules_out(card, likelihood, corners_px) for card in cards):
            card = fit_by_edges(pyramid, corners_px, likelihood, flatten)
            cards += [card] if card else []
    looks = corrected(pyramid, [card.corners_px for card in cards])
    weighed = (_weighed(pyramid, card, exact) for card, exact in zip(cards, looks, strict=True))
    return sorted(
        (card for card in weighed if card.likelihood >= min_likelihood), key=lambda card: -card.likelihood
    )


def fit_by_edges(
    pyramid: Pyramid, guess_px: Pixels, likelihood: float, flatten: Flatten | None
) -> Card | None:
    """For a guess within a few millimetres, whichever corner it starts with."""
    corners_px = clockwise(guess_px)
    lengths = side_lengths(flatten(corners_px) if flatten else corners_px)
    corners_px = np.roll(corners_px, int(lengths[::2].sum() > lengths[1::2].sum()), axis=0)
    if not is_usable(corners_px) or not is_usable((first := fit_edges(pyramid, corners_px)).corners_px):
        return None
    starts_px = [first.corners_px]
    torn = (first.side_sigmas_mm > TORN_SIGMA_MM) & (first.side_sigmas_mm < HIDDEN_SIGMA_MM)
    if torn.any() and likelihood > SURE / 2:
        # Torn between frame and border, a second fit would only confirm the first. So start outside too.
        top, right, bottom, left = torn * OUTSIDE_SHARE
        wider = SQUARE + np.array([(-left, -top), (right, -top), (right, bottom), (-left, bottom)])
        starts_px.append(transform(wider, card_to_picture(corners_px)))
    fitted = (fit_edges(pyramid, start_px, likelihood) for start_px in starts_px)
    usable = [card for card in fitted if is_usable(card.corners_px)]
    best = min(usable, key=lambda card: _unsoundness_mm(card, flatten), default=None)
    # A choice between two edges is never as sure as it then looks.
    doubts_mm = torn * first.side_sigmas_mm / 2
    return best and replace(best, side_sigmas_mm=np.maximum(best.side_sigmas_mm, doubts_mm))


def _unsoundness_mm(card: Card, flatten: Flatten | None) -> float:
    """A side that runs from the border to the frame can look crisp, but it leaves the card out of square."""
    flaw_mm = np.abs(shapes(flatten(card.corners_px))[1]).max() if flatten else 0.0
    return float(card.side_sigmas_mm.sum() + FLAW_WEIGHT * flaw_mm)


def _rules_out(card: Card, likelihood: float, corners_px: Pixels) -> bool:
    """A doubtful outline that lies mostly on a sure card is a part of that card."""
    return card.likelihood > SURE > 2 * likelihood and shared_area(corners_px, card.corners_px) > 0.7 * area(
        corners_px
    )


def _weighed(pyramid: Pyramid, card: Card, exact: Rough) -> Card:
    """By its looks at the exact outline, and by its edges: few things but a card have crisp ones."""
    looks = float(np.clip(max(exact.likelihood, card.likelihood / 2), 1e-5, 0.999))
    seen = card.side_sigmas_mm < HIDDEN_SIGMA_MM
    crispness = (np.log(EVEN_SIGMA_MM / card.side_sigmas_mm) * seen).mean()
    likelihood = float(networks.sigmoid(np.log(looks / (1 - looks)) + CRISP_WEIGHT * crispness))
    patch = patches.whole_patch(pyramid, card.corners_px)
    if likelihood > ZONE_LIKELIHOOD and patches.opacity(patch) < SEE_THROUGH:
        likelihood = ZONE_LIKELIHOOD
    visible_share = exact.visible_share if seen.all() else min(exact.visible_share, SIDE_HIDDEN_SHARE)
    sigmas_mm = np.maximum(card.side_sigmas_mm, np.where(patches.tinted_sides(patch), TINT_SIGMA_MM, 0))
    return replace(card, likelihood=likelihood, visible_share=visible_share, side_sigmas_mm=sigmas_mm)


def fit_edges(pyramid: Pyramid, corners_px: Pixels, likelihood: float = 1.0) -> Card:
    """`corners_px` must start with a short side, and be within a few millimetres of the truth."""
    turned = corners_px[TURNS]
    strips = [patches.side_strip(pyramid, turned[side], DEPTHS_MM[side]) for side in range(4)]
    answer = networks.run("edges", networks.standardised(np.hstack(strips)))
    inward_mm, sigmas_mm = _read_edges(answer[:2])
    hidden = answer[3].mean(axis=0) > HIDDEN_LOGIT
    inward_mm[:, hidden], sigmas_mm[:, hidden] = 0, HIDDEN_SIGMA_MM
    lines = []
    for side in range(4):
        probes = np.array([patches.STRIP_PROBES, inward_mm[:, side] / DEPTHS_MM[side]]).T
        (x0, y0), (x1, y1) = transform(probes, card_to_picture(turned[side])).tolist()
        lines.append((y0 - y1, x1 - x0, x0 * y1 - x1 * y0))
    meetings = np.cross(lines[-1:] + lines[:-1], lines)
    sleeved = float(networks.sigmoid(answer[2].mean()))
    return Card(meetings[:, :2] / meetings[:, 2:], sigmas_mm.mean(axis=0), likelihood, sleeved)


def _read_edges(logits: Picture) -> tuple[Pixels, Pixels]:
    """(probes, rows, sides) to each probe's likeliest place, and the spread of all its rivals about that."""
    weights = networks.softmax(logits, axis=1)
    rows = np.arange(weights.shape[1])[None, :, None]
    rows_mm = patches.STRIP_ROWS_MM[None, :, None]
    # The probes vote together, so that they do not settle on two different edges.
    agreed = NEAR_ROWS @ weights
    peak = np.argmax(weights * np.sqrt(agreed[::-1] + 0.01), axis=1)
    near = weights * (np.abs(rows - peak[:, None]) <= PEAK_ROWS)
    place_mm = (near * rows_mm).sum(axis=1) / near.sum(axis=1)
    variance = (weights * np.minimum((rows_mm - place_mm[:, None]) ** 2, 3.0**2)).sum(axis=1)
    between_rows = patches.STRIP_MM_PER_ROW**2 / 6  # the spread of a perfect answer
    return place_mm, np.sqrt(np.maximum(variance - between_rows, 0.1**2))


def corrected(pyramid: Pyramid, guesses_px: list[Pixels]) -> list[Rough]:
    return [_corrected(pyramid, guess_px) for guess_px in guesses_px]


def _corrected(pyramid: Pyramid, guess_px: Pixels) -> Rough:
    view = patches.whole_patch(pyramid, guess_px)
    answer = networks.run("outline", networks.standardised(view))
    corners_px = transform(SQUARE + answer[:8].reshape(4, 2) / 10, card_to_picture(guess_px))
    likelihood, visible_share = networks.sigmoid(answer[8:]).tolist()
    if likelihood < PLAIN_LIKELIHOOD and visible_share > WHOLE_SHARE and patches.is_plain_back(view):
        likelihood = PLAIN_LIKELIHOOD
    return Rough(corners_px, likelihood, visible_share)


def _without_twins(rough: list[Rough], twin_overlap: float) -> list[Rough]:
    usable = [each for each in sorted(rough, key=lambda each: -each.likelihood) if is_usable(each.corners_px)]
    middles = [complex(*each.corners_px.mean(axis=0)) for each in usable]
    kept: list[int] = []
    for index, each in enumerate(usable):
        reach_px = area(each.corners_px) ** 0.5 / 2
        near = (usable[other] for other in kept if abs(middles[other] - middles[index]) < reach_px)
        if all(overlap(each.corners_px, other.corners_px) < twin_overlap for other in near):
            kept.append(index)
    return [usable[index] for index in kept]


def is_usable(corners_px: Pixels) -> bool:
    if not np.abs(corners_px).max() < 1e4 or not cv2.isContourConvex(corners_px.astype(np.float32)):
        return False
    corners = corners_px.tolist()
    shortest_px = min(map(math.dist, corners, corners[1:] + corners[:1]))
    return shortest_px >= MIN_SIDE_PX and area(corners_px) >= 2 * MIN_SIDE_PX**2
