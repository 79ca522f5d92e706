"""A card's known size on the table's plane, and outlines that are mended by it."""

from dataclasses import replace

import numpy as np

from calibration.fit import fits, shapes
from calibration.plane import Plane, transform
from vision.detect.cards.card import Card
from vision.detect.cards.fitting import fit_edges, is_usable
from vision.detect.cards.patches import (
    SQUARE,
    Pyramid,
    card_to_picture,
    is_plain_at,
    side_lengths,
)
from vision.detect.cards.sizing import Sizing
from vision.pictures import Millimetres

CARD_SIZE_MM = np.array([64.5, 89.5])  # between bare and sleeved
MISREAD_MM = (4.5, 12.0)  # of size: less may be the sleeve's or the plane's, and more is no border
SQUARE_MM = 4.5  # the most taper or skew that one misread side leaves
UNSEEN_SIDE_SIGMA_MM = 1.2
OUTSHONE_SIGMAS = 5.0
PLANE_SIGMA = 0.012  # of a card's size: sleeves differ, and the scale is never exact
MAX_MISFIT = 12.0


def card_at(middle_mm: Millimetres, lengthways: Millimetres) -> Millimetres:
    """The corners of a card whose long sides run along the unit vector `lengthways`."""
    axes = np.array([(lengthways[1], -lengthways[0]), lengthways]) * CARD_SIZE_MM[:, None] / 2
    return np.asarray(middle_mm + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) @ axes)


def long_axis(corners_mm: Millimetres) -> Millimetres:
    """A unit vector. Cards' corners start with a short side."""
    axis = corners_mm[2:].sum(axis=0) - corners_mm[:2].sum(axis=0)
    return np.asarray(axis / np.linalg.norm(axis))


def flat_cards(plane: Plane, cards: list[Card]) -> list[Card]:
    return [card for card in cards if fits(plane, card.corners_px[None])[0]]


def mended(pyramid: Pyramid, plane: Plane, card: Card) -> Card:
    """Brought to a card's size, if it is near enough to that to have been misread or partly supposed."""
    if card.is_covered:
        sizing = Sizing.of(card, plane, PLANE_SIGMA)
        return sizing.completed() if sizing.misfit < MAX_MISFIT else card
    refit = _upright(pyramid, plane, card)
    if not is_plain_at(pyramid, card.corners_px):  # with no print to mislead, its size is its own
        refit = _refitted(pyramid, plane, refit)
    return replace(refit, visible_share=card.visible_share)


def _refitted(pyramid: Pyramid, plane: Plane, card: Card) -> Card:
    """An outline of the wrong size has a side on the print or on a shadow. Look again at a card's size."""
    corners_mm = plane.to_mm(card.corners_px)
    lengths_mm = side_lengths(corners_mm).reshape(2, 2).mean(axis=0)
    missing_mm = CARD_SIZE_MM - lengths_mm
    if not MISREAD_MM[0] < np.abs(missing_mm).max() < MISREAD_MM[1]:
        return card
    if np.abs(shapes(corners_mm)[1]).max() > SQUARE_MM:
        return card
    missing_mm *= np.abs(missing_mm) > MISREAD_MM[0] / 2
    top, right, bottom, left = card.side_sigmas_mm**2
    vaguer = np.array([left / (left + right), top / (top + bottom)])

    def grown(share_before: Millimetres | float) -> Card:
        growth = missing_mm / lengths_mm
        square = SQUARE * (1 + growth) - share_before * growth
        return replace(card, corners_px=transform(square, card_to_picture(card.corners_px)))

    refits = [fit_edges(pyramid, grown(share).corners_px, card.likelihood) for share in (0, 0.5, 1)]
    whole = flat_cards(plane, [refit for refit in refits if is_usable(refit.corners_px)])
    best = min(whole, key=lambda refit: float(refit.side_sigmas_mm.sum()), default=None)
    if best is None and missing_mm.min() < 0:
        return card
    if best and is_usable((settled := fit_edges(pyramid, best.corners_px, card.likelihood)).corners_px):
        best = min([best, *flat_cards(plane, [settled])], key=lambda refit: float(refit.side_sigmas_mm.sum()))
    best = best or replace(grown(0.5 if missing_mm.all() else vaguer), sleeved=0.5)
    # Having been read in two places, a side is sure in neither, unless the first reading saw next to nothing.
    outshone = card.side_sigmas_mm > OUTSHONE_SIGMAS * best.side_sigmas_mm
    moves_mm = np.linalg.norm(_side_middles(plane.to_mm(best.corners_px) - corners_mm), axis=1)
    doubts_mm = np.minimum(moves_mm / 3, UNSEEN_SIDE_SIGMA_MM) * ~outshone
    return replace(best, side_sigmas_mm=np.maximum(best.side_sigmas_mm, doubts_mm))


def _upright(pyramid: Pyramid, plane: Plane, card: Card) -> Card:
    """Fit again if foreshortening had passed a long side off as a short one."""
    lengths_mm = side_lengths(plane.to_mm(card.corners_px))
    if lengths_mm[0] < lengths_mm[1]:
        return card
    return fit_edges(pyramid, np.roll(card.corners_px, 1, axis=0), card.likelihood)


def _side_middles(corners: Millimetres) -> Millimetres:
    return np.asarray((corners + np.roll(corners, -1, axis=0)) / 2)
