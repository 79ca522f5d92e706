"""Which of two facing players each card lies before, and whether it is turned sideways.

A card's top points away from its player, or to their right when it is turned. That alone fits a table that is
a quarter turn round as well, so the cards' places decide: each player's lie nearer to them than the other's.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.pictures import Millimetres

AGREEMENT_WEIGHT = 3.0  # a card that points towards the other side says more than one that is not turned
BORDER_COST = 1.5  # or one row, tapped from its left, would pass for two players at its ends
LEAST_GAP_MM = 50.0  # between the middles of two players' cards; those of one row differ by less


@dataclass(frozen=True, slots=True)
class Seat:
    side: int  # 0 is the side that is lower in the picture, or else farther left
    is_sideways: bool


@dataclass(frozen=True, eq=False)
class Laid:
    corners_mm: Millimetres  # clockwise as the camera sees them
    corners_px: Millimetres
    top_left: int | None  # the corner, if it is known which way up the card is


def seats_of(cards: Sequence[Laid], *, other_way: bool = False) -> list[Seat]:
    """With `other_way`, the players sit across the less likely of the two ways."""
    if not cards:
        return []
    ups, rights = np.array([_directions(card) for card in cards]).transpose(1, 0, 2)
    angle = np.angle(np.exp(4j * np.arctan2(ups[:, 1], ups[:, 0])).sum()) / 4
    axes = np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))])
    readings = sorted((_reading(cards, ups, rights, axis) for axis in axes), key=lambda each: -each[0])
    _, beyond, sideways = readings[1 if other_way else 0]
    if beyond.all() or not beyond.any():
        return [Seat(0, bool(each)) for each in sideways]
    middles_px = np.array([card.corners_px.mean(axis=0) for card in cards])
    right_px, down_px = middles_px[beyond].mean(axis=0) - middles_px[~beyond].mean(axis=0)
    beyond_is_first = down_px > 0 if abs(down_px) > abs(right_px) else right_px < 0
    return [
        Seat(0 if it == beyond_is_first else 1, bool(each)) for it, each in zip(beyond, sideways, strict=True)
    ]


def _directions(card: Laid) -> Millimetres:
    """To its top and to its right. Without a known top, both may be reversed."""
    corners = card.corners_mm
    is_wide = np.linalg.norm(corners[1] - corners[0]) > np.linalg.norm(corners[2] - corners[1])
    first = (1 if is_wide else 0) if card.top_left is None else card.top_left
    top_left, top_right, _, bottom_left = np.roll(corners, -first, axis=0)
    ways = np.array([top_left - bottom_left, top_right - top_left])
    return np.asarray(ways / np.linalg.norm(ways, axis=1, keepdims=True))


def _reading(
    cards: Sequence[Laid], ups: Millimetres, rights: Millimetres, axis: Millimetres
) -> tuple[float, np.ndarray, np.ndarray]:
    """How well the players fit at that axis's ends, which cards lie at its far end, and which sideways."""
    sideways = np.abs(ups @ axis) < np.abs(rights @ axis)
    is_known = np.array([card.top_left is not None for card in cards])
    facing = np.where(is_known, np.sign(np.where(sideways, -rights @ axis, ups @ axis)), 0)
    along_mm = np.array([card.corners_mm.mean(axis=0) for card in cards]) @ axis
    places_mm = np.sort(along_mm)
    gaps_mm = np.diff(places_mm)
    widest_first = [index for index in np.argsort(-gaps_mm) if gaps_mm[index] > LEAST_GAP_MM]
    between_mm = [places_mm[index] + gaps_mm[index] / 2 for index in widest_first]
    # Of borders that fit alike, the first wins: none if some card shows its way up, or else the widest gap.
    borders_mm = [np.inf, -np.inf, *between_mm] if is_known.any() else [*between_mm, np.inf]
    agreements = [np.where(along_mm < border_mm, facing, -facing).sum() for border_mm in borders_mm]
    border_mm = borders_mm[int(np.argmax(agreements))]
    fit = float(AGREEMENT_WEIGHT * max(agreements) + np.count_nonzero(~sideways))
    return (fit - BORDER_COST if np.isfinite(border_mm) else fit), along_mm > border_mm, sideways
