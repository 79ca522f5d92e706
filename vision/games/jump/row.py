"""The run of crosswise cards ahead of Devil."""

from dataclasses import dataclass

import numpy as np

from vision.detect.cards.card import Card
from vision.detect.cards.patches import whole_patch
from vision.pictures import Millimetres
from vision.table.flat import CARD_SIZE_MM, card_at, long_axis
from vision.table.lane import Lane, grid
from vision.table.scene import SEED_LIKELIHOOD, Scene

# H6 ends the row at a gap of "about half a card". Between these two, players could differ.
SURE_GAP_MM, DOUBTFUL_GAP_MM = 28.0, 42.0
FIRST_GAP_MM = 160.0  # J1 leaves a wide first gap to the player; past this the cards are unrelated
SURE_PLAIN = 0.95  # the likelihood that a lone face-down creature needs
IN_LINE_MM = 40.0  # sideways, from one creature to the next
CROSSWISE_DEG = 30.0
MAX_OVERLAP_MM = 8.0  # more, and a card could be hidden underneath
STRAY_COVER_MM = 14  # of lane under something card-like that is no known card
SEAM_LEVELS = 5.0  # a step that holds along three quarters of a card's length
LONGEST_LANE_MM = 1500.0


@dataclass(frozen=True, eq=False)
class Row:
    """`creatures` are those that surely belong, nearest first."""

    creatures: list[Card]
    unclear: bool
    gaps_mm: list[Millimetres]  # places where a creature may have been missed


def find_row(scene: Scene, lane: Lane, devil: Card | None, start_mm: Millimetres) -> Row:
    """Walk the lane from `start_mm`, which is Devil's front."""
    outlines = {card: lane.to_mm(card.corners_px) for card in scene.cards if card is not devil}
    creatures: list[Card] = []
    across_mm, reached_mm = start_mm
    unclear = False
    for card in sorted(outlines, key=lambda card: outlines[card][:, 1].mean()):
        middle_mm = outlines[card].mean(axis=0)
        if abs(middle_mm[0] - across_mm) > IN_LINE_MM or middle_mm[1] < reached_mm - 20:
            continue
        gap_mm = np.sort(outlines[card][:, 1])[:2].mean() - reached_mm
        if gap_mm > (SURE_GAP_MM if creatures else FIRST_GAP_MM) or not is_crosswise(outlines[card]):
            unclear |= bool(creatures) and gap_mm < DOUBTFUL_GAP_MM
            break
        maybe_table = card.likelihood < SEED_LIKELIHOOD and not scene.is_covered(card)
        if (maybe_table and creatures) or (
            scene.is_plain(card) and (creatures or card.likelihood < SURE_PLAIN)
        ):
            unclear = True
            break
        unclear |= bool(creatures) and gap_mm < -MAX_OVERLAP_MM
        creatures.append(card)
        across_mm, reached_mm = middle_mm[0], np.sort(outlines[card][:, 1])[2:].mean()
    strays_mm = _strays(scene, lane, [outlines[card] for card in creatures], start_mm)
    runs_out_of_picture = not scene.shows(lane.to_plane(np.array([across_mm, reached_mm + 15])))
    unclear |= any(card.likelihood < SEED_LIKELIHOOD and _is_seamed(scene, card) for card in creatures)
    next_mm = card_at(np.array([across_mm, reached_mm + CARD_SIZE_MM[0] / 2 + 2]), np.array([1.0, 0]))
    unclear = unclear or bool(strays_mm) or (bool(creatures) and scene.may_hold_card(lane.to_px(next_mm)))
    return Row(creatures, bool(unclear or runs_out_of_picture), [*strays_mm, next_mm])


def is_crosswise(corners_mm: Millimetres) -> bool:
    across_mm, along_mm = np.abs(long_axis(corners_mm))
    return bool(np.degrees(np.arctan2(along_mm, across_mm)) < CROSSWISE_DEG)


def _is_seamed(scene: Scene, card: Card) -> bool:
    """A line down its whole length is no print: it is the edge of one card that lies on another."""
    inside = whole_patch(scene.pyramid, card.corners_px)[13:-13, 16:-16].astype(float)
    steps = np.abs(inside[:, 2:] - inside[:, :-2]).max(axis=2)
    held = np.percentile(np.maximum(steps[:, 1:], steps[:, :-1]), 25, axis=0)
    return bool(held.max() > SEAM_LEVELS + 2 * np.median(held))


def _strays(scene: Scene, lane: Lane, row_mm: list[Millimetres], start_mm: Millimetres) -> list[Millimetres]:
    """Card-like cover in or just past the row is a creature that was missed, or one under another."""
    middles_mm = np.array([start_mm, *(corners.mean(axis=0) for corners in row_mm)])
    end_mm = row_mm[-1][:, 1].max() if row_mm else start_mm[1]
    along_mm = np.arange(start_mm[1] + 3, min(end_mm + SURE_GAP_MM + STRAY_COVER_MM + 6, LONGEST_LANE_MM))
    points_mm = grid(np.linspace(-25, 25, 5), along_mm)
    points_mm[..., 0] += np.interp(along_mm, middles_mm[:, 1], middles_mm[:, 0])[:, None]
    stray = scene.card_map.cover_at(lane.to_px(points_mm)).mean(axis=1) > 0.55
    for corners_mm in row_mm:
        stray &= (along_mm < corners_mm[:, 1].min() - 3) | (along_mm > corners_mm[:, 1].max() + 3)
    bounds = np.flatnonzero(np.diff(stray, prepend=False, append=False)).reshape(-1, 2)
    return [
        card_at(points_mm[first, 2] + (0, CARD_SIZE_MM[0] / 2 + shift_mm), np.array([1.0, 0]))
        for first, last in bounds
        if last - first >= STRAY_COVER_MM
        for shift_mm in (-2, 3, 10)
    ]
