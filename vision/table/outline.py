"""A found card's outline as the referee needs it: at its true size, with its rounding and its error."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibration.fit import CARD_MM, shapes
from calibration.plane import Plane, Term
from referee.dexterity.facts import Outline
from vision.detect.cards.card import Card
from vision.pictures import Millimetres
from vision.table.lane import Lane

BARE_CORNER_RADIUS_MM = 3.0
SLEEVE_CORNER_RADIUS_MM = 0.2
RADIUS_SIGMA_MM = 0.35  # wear rounds a corner, and cuts differ
ODD_SLEEVE_SCALE_SIGMA = 0.015  # the plane assumes one sleeve size, and a table has others, or unseen ones
PIXEL_SIGMA = 0.25  # of an edge's place: blur, sharpening and compression all move it
# With larger pixels than this, a card's border runs together with its shadow and the camera's sharpening.
FINE_PIXEL_MM, COARSE_PIXEL_SIGMA = 0.9, 1.5
BARE_SIZE_SIGMA_MM, SLEEVE_SIZE_SIGMA_MM = 0.35, 0.5  # with the plane's own error
SLEEVE_RIM_MM = 1.5
WHOLE_RIM_SIGMA_MM, RIM_DOUBT = 0.95, 0.02
# That a card which looks bare is in a sleeve that does not show: among bare cards, and among sleeved ones.
HIDDEN_SLEEVE_CHANCES = (0.012, 0.3)
# A card without even this likelihood of a sleeve keeps only a share of that chance.
TRACE_OF_SLEEVE, PLAINLY_BARE_SHARE = 0.01, 0.3
UNSEEN_RIM_MM = 0.08  # on average: what an outline misses always lies outside it
OVERCONFIDENCE = 1.3  # of the edge network's own sigmas, on generated jumps
FLAW_SHARE = 0.3  # of an outline's departure from a rectangle, that may lie in any one corner


def outline_of(card: Card, lane: Lane, facing: int, company: Sequence[Card]) -> Outline:
    """Its sigma is that of the corner that reaches farthest the way it faces along the lane."""
    corners_mm, side_sigmas_mm = to_size(lane.to_mm(card.corners_px), card, lane.plane)
    index = int(np.argmax(facing * corners_mm[:, 1]))
    sides_mm = corners_mm[[index, (index + 1) % 4]] - corners_mm[[index - 1, index]]
    squareness = np.abs(sides_mm[:, 0]) / np.linalg.norm(sides_mm, axis=1)
    fit_mm = OVERCONFIDENCE * np.linalg.norm(side_sigmas_mm[[index - 1, index]] * squareness)
    flaw_mm = FLAW_SHARE * np.abs(shapes(corners_mm)[1]).max()
    fitted_lane = replace(lane, plane=replace(lane.plane, to_fitted=np.eye(3)))
    corner_px = fitted_lane.to_px(corners_mm[index])
    pixel_mm = np.linalg.norm(fitted_lane.to_mm(corner_px + np.eye(2))[:, 1] - corners_mm[index, 1])
    coarse_mm = COARSE_PIXEL_SIGMA * np.clip(pixel_mm - FINE_PIXEL_MM, 0, FINE_PIXEL_MM)
    sleeved = card.sleeved + (1 - card.sleeved) * _hidden_sleeve_chance(card, company)
    rim_mm = SLEEVE_RIM_MM * math.sqrt(sleeved * (1 - sleeved) * (1 - card.sleeved))
    # A rim is there or it is not, so where its looks leave any doubt the bound must hold the whole of it.
    rim_mm = max(rim_mm, WHOLE_RIM_SIGMA_MM * min(min(card.sleeved, 1 - card.sleeved) / RIM_DOUBT, 1))
    rounding_mm = BARE_CORNER_RADIUS_MM - SLEEVE_CORNER_RADIUS_MM
    return Outline(
        tuple((float(x), float(y)) for x, y in corners_mm),
        BARE_CORNER_RADIUS_MM - rounding_mm * sleeved,
        math.hypot(fit_mm, flaw_mm, PIXEL_SIGMA * pixel_mm, coarse_mm, rim_mm),
        float(np.hypot(RADIUS_SIGMA_MM, rounding_mm * np.sqrt(sleeved * (1 - sleeved)))),
    )


def scale_sigma(lane: Lane, span_mm: Millimetres) -> float:
    """The relative error of the distance between two places."""
    return float(np.hypot(lane.plane.scale_sigma(lane.to_px(span_mm)), ODD_SLEEVE_SCALE_SIGMA))


def _hidden_sleeve_chance(card: Card, company: Sequence[Card]) -> float:
    sleeved_share = np.mean([other.sleeved for other in company]) if company else 0.5
    chance = np.interp(sleeved_share**2, (0, 1), HIDDEN_SLEEVE_CHANCES)
    trace = np.clip(card.sleeved / TRACE_OF_SLEEVE, PLAINLY_BARE_SHARE, 1)
    return float(max(chance * trace, HIDDEN_SLEEVE_CHANCES[0]))


def to_size(corners_mm: Millimetres, card: Card, plane: Plane) -> tuple[Millimetres, Millimetres]:
    """Corners and side sigmas, given a card's known size: a faint side yields to a crisp one."""
    sigmas_mm, sleeved = card.side_sigmas_mm.copy(), float(np.clip(card.sleeved, 0.05, 0.95))
    outwards = np.roll(corners_mm, -1, axis=0) + corners_mm - 2 * corners_mm.mean(axis=0)
    spans_mm = np.linalg.norm(outwards[:2] - outwards[2:], axis=1) / 2  # from each side to the one opposite
    measured_variance = sigmas_mm[:2] ** 2 + sigmas_mm[2:] ** 2
    extras_mm = np.array([[0], [plane.terms[Term.SLEEVE_EXTRA_MM]]])
    wanting_mm = (
        CARD_MM[np.argsort(np.argsort(spans_mm))] + extras_mm - spans_mm
    )  # (bare or sleeved, pair of sides)
    variance = measured_variance + np.array([[BARE_SIZE_SIGMA_MM], [SLEEVE_SIZE_SIGMA_MM]]) ** 2
    # Heavy tails, because sleeves come in other sizes too.
    chances = np.array([1 - sleeved, sleeved]) / (1 + wanting_mm**2 / variance / 4).prod(axis=1) ** 2
    chances /= chances.sum()
    shifts_mm = np.tile(wanting_mm / variance, 2) * sigmas_mm**2
    shift_mm = chances @ shifts_mm
    unexplained_mm = chances @ np.tile(np.maximum(np.abs(wanting_mm) - np.sqrt(variance), 0), 2) / 3
    sigmas_mm = np.sqrt(sigmas_mm**2 + chances @ (shifts_mm - shift_mm) ** 2 + unexplained_mm**2)
    moves_mm = (
        outwards / np.linalg.norm(outwards, axis=1, keepdims=True) * (shift_mm + UNSEEN_RIM_MM)[:, None]
    )
    return corners_mm + moves_mm + np.roll(moves_mm, 1, axis=0), sigmas_mm
