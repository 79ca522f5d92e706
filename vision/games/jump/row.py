"""The row of creatures ahead of Devil (H6)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from calibration.plane import transform
from vision.detect.cards.card import Card, apart, area, scaled, shared_area
from vision.detect.cards.finder import SURE_LIKELIHOOD
from vision.detect.cards.fitting import EVEN_SIGMA_MM, fit_in_place
from vision.detect.cards.patches import card_to_picture, is_plain_at
from vision.pictures import Millimetres, Picture
from vision.table.flat import CARD_SIZE_MM, card_at, flat_cards, long_axis, mended
from vision.table.lane import Lane, grid
from vision.table.model import VOUCHED
from vision.table.scene import Scene
from vision.table.search import Region, card_by_edges, cards_at

# H6 ends the row at a gap of "about half a card". Between these two, players could differ.
SURE_GAP_MM, DOUBTFUL_GAP_MM = 30.0, 40.0
FIRST_GAP_MM = 160.0  # J1 leaves a wide first gap to the player; past this the cards are unrelated
IN_LINE_MM = 40.0  # sideways, from one creature to the next
CROOKED_DEG = 30.0  # from crosswise, or from lengthways for one that is tapped
STACKED_MM = 18.0  # between middles: nearer, and cards are a pile
LIKELY, SURE = 0.5, 0.95
COVERED = 0.55
STRAY_COVER_MM = 14  # of lane under something card-like that is no known card
BEYOND_ROW_MM = 130.0
CLOSER_LOOKS = 6
OWN_SHARE = 0.06, 0.7  # of a card, that it shares with no other: too little to judge, and too much to doubt
SHINGLE_MM = 28.0  # the least that shows of a creature under the next
UNEXPLAINED_SHARE = 0.18  # of a card: more than a die hides
TUCKED_SHARE = 0.25  # more than a corner or an edge (H6)
PEEPING_MM2 = 120.0
ACROSS = np.array([1.0, 0.0])


@dataclass(frozen=True, eq=False)
class Row:
    """`creatures` are those that surely belong, nearest first."""

    creatures: list[Card]
    unclear: bool


def walk(
    outlines_mm: Millimetres, front_mm: Millimetres, devil_mm: Millimetres | None = None
) -> tuple[list[int], bool]:
    """Which of a lane's (n, 4, 2) outlines are the row from `front_mm`, and whether its end is in doubt.

    A Devil that has come to rest on the row may hide a whole creature, so the row goes on beneath it.
    """
    row: list[int] = []
    if not len(outlines_mm):
        return row, False
    middles_mm, along_mm = outlines_mm.mean(axis=1), np.sort(outlines_mm[..., 1], axis=1)
    (across_mm, reached_mm), last_middle_mm, unclear = front_mm, front_mm[1] - STACKED_MM, False
    for index in np.argsort(middles_mm[:, 1]):
        gap_mm, step_mm = along_mm[index, :2].mean() - reached_mm, middles_mm[index, 1] - last_middle_mm
        if abs(middles_mm[index, 0] - across_mm) > IN_LINE_MM or step_mm < STACKED_MM:
            unclear |= bool(row) and step_mm >= 0 and abs(middles_mm[index, 0] - across_mm) < STACKED_MM
            continue
        if devil_mm is not None and _hides_gap(devil_mm, across_mm, reached_mm, gap_mm):
            unclear = True
        elif (
            gap_mm > (SURE_GAP_MM if row else FIRST_GAP_MM)
            or CROOKED_DEG < turn_deg(outlines_mm[index]) < 90 - CROOKED_DEG
        ):
            return row, unclear or (bool(row) and gap_mm < DOUBTFUL_GAP_MM)
        row.append(int(index))
        (across_mm, last_middle_mm), reached_mm = middles_mm[index], along_mm[index, 2:].mean()
    return row, unclear


def turn_deg(corners_mm: Millimetres) -> float:
    """0 for a card that lies crosswise, and 90 for one that lies lengthways."""
    across_mm, along_mm = np.abs(long_axis(corners_mm))
    return float(np.degrees(np.arctan2(along_mm, across_mm)))


def read_row(scene: Scene, lane: Lane, front_mm: Millimetres, devil_mm: Millimetres | None = None) -> Row:
    """Walk the scene's cards, and look closer wherever a creature seems to have been missed.

    The lane is in the scene's pixels, and Devil is not among its cards.
    """
    cards, region, reach_mm = list(scene.cards), None, 0.0
    for _ in range(CLOSER_LOOKS):
        outlines_mm = lane.to_mm(np.array([card.corners_px for card in cards]).reshape(-1, 4, 2))
        indices, unclear = walk(outlines_mm, front_mm, devil_mm)
        creatures, row_mm = [cards[index] for index in indices], outlines_mm[indices]
        end_mm = np.array([row_mm[-1, :, 0].mean(), row_mm[..., 1].max()]) if indices else front_mm
        if region is None or end_mm[1] + CARD_SIZE_MM[0] > reach_mm:
            reach_mm = end_mm[1] + BEYOND_ROW_MM
            middle_mm = np.array([end_mm[0], (front_mm[1] + reach_mm) / 2])
            region = Region.around(
                scene.pyramid, lane.plane, lane.to_plane(middle_mm), reach_mm - middle_mm[1] + 30
            )
        if made_up := next((card for card in creatures if _is_made_up(region, lane, card, creatures)), None):
            cards.remove(made_up)
            continue
        slots_mm = _slots(lane, creatures)
        if between := _cards_between(scene, lane, slots_mm, outlines_mm):
            cards += between
            continue
        # A hand, glare or a flying card also hides a creature, but only an overlapped row loses one.
        unclear |= bool(slots_mm) and _is_overlapped(lane, creatures)
        known_mm = [*outlines_mm] if devil_mm is None else [*outlines_mm, devil_mm]
        strays_mm = _strays(region, lane, row_mm, known_mm, front_mm)
        unclear |= bool(strays_mm)
        if not (missed := _cards_missed(scene, region, lane, strays_mm, known_mm)):
            break
        cards += missed
    else:
        unclear = True
    assert region
    while len(creatures) > 1 and not _is_sure(
        scene, region, lane, creatures[-1]
    ):  # it vouches for the others
        creatures, unclear = creatures[:-1], True
    if _starts_tucked(lane, creatures):
        creatures, unclear = creatures[1:] if creatures[0].likelihood < VOUCHED else creatures, True
    if devil_mm is not None and devil_mm[:, 1].mean() > front_mm[1]:  # it has left its start
        ends_mm = np.array([(end_mm[0], front_mm[1]), end_mm])
        unclear |= _peeps_out(region, lane, ends_mm, devil_mm, [*outlines_mm])
    # A plain rectangle may be a sleeve's back, but as well a zone that is filled in, or a deck box.
    # Between two creatures, nobody leaves room for either.
    suspects = (card for card in creatures if card.likelihood < SURE or card not in creatures[1:-1])
    unclear |= any(is_plain_at(scene.pyramid, card.corners_px) for card in suspects)
    # The mat between the row's end and the next card can pass for a tapped creature, with their edges.
    tapped = (card for card in creatures if turn_deg(lane.to_mm(card.corners_px)) > CROOKED_DEG)
    unclear |= not all(_is_sure(scene, region, lane, card) for card in tapped)
    return Row(creatures, unclear or not scene.shows(lane.to_plane(end_mm + np.array([0, 15]))))


def _starts_tucked(lane: Lane, creatures: list[Card]) -> bool:
    """A zone on the mat, or the place that Devil has left, can pass for a creature under the next."""
    row_mm = [lane.to_mm(card.corners_px) for card in creatures]
    first, *later = _overlaps(row_mm) or [0.0]
    is_alone = (
        max(later) < TUCKED_SHARE / 2 if later else any(each.likelihood < VOUCHED for each in creatures)
    )
    return first > TUCKED_SHARE and (is_alone or turn_deg(row_mm[0]) > CROOKED_DEG)


def _peeps_out(
    region: Region, lane: Lane, ends_mm: Millimetres, devil_mm: Millimetres, known_mm: Sequence[Millimetres]
) -> bool:
    """Something card-like shows from under Devil, in the row or where one more creature would lie."""
    (across_mm, from_mm), (_, to_mm) = ends_mm[0], ends_mm[1] + CARD_SIZE_MM[0]
    points_mm = grid(across_mm + np.arange(-50, 51, 2.0), np.arange(from_mm, to_mm, 2.0))
    rim = _inside(points_mm, scaled(devil_mm, 1.5)) & _unexplained(points_mm, [devil_mm, *known_mm])
    return bool((region.cover_at(lane.to_plane(points_mm[rim])) > COVERED).sum() * 2.0**2 > PEEPING_MM2)


def _unexplained(points_mm: Millimetres, known_mm: Sequence[Millimetres]) -> Picture:
    free = np.ones(points_mm.shape[:2], bool)
    for corners_mm in known_mm:
        free &= ~_inside(points_mm, scaled(corners_mm, 1.1))
    return free


def _is_sure(scene: Scene, region: Region, lane: Lane, card: Card) -> bool:
    if is_plain_at(scene.pyramid, card.corners_px):  # as a deck box is, or bare table
        return card.likelihood >= SURE
    if card.side_sigmas_mm.min() > EVEN_SIGMA_MM:  # as the lines of a zone on a mat are
        return False
    cover = _cover(region, lane, lane.to_mm(card.corners_px))
    return card.likelihood >= (LIKELY if cover > VOUCHED else VOUCHED if cover > COVERED else SURE_LIKELIHOOD)


def _is_made_up(region: Region, lane: Lane, card: Card, creatures: list[Card]) -> bool:
    """A gap in the row, a tile or a zone on the mat can pass for a card that is mostly under others."""
    corners_mm = lane.to_mm(card.corners_px)
    points_mm = transform(grid(*[np.linspace(0.1, 0.9, 14)] * 2), card_to_picture(corners_mm))
    own = np.ones(points_mm.shape[:2], bool)
    for other in creatures:
        own &= other is card or ~_inside(points_mm, scaled(lane.to_mm(other.corners_px), 1.05))
    if own.mean() > OWN_SHARE[1] and not card.is_covered and card.likelihood >= LIKELY:
        return False
    if own.mean() < OWN_SHARE[0]:
        weakest = card.likelihood < SURE and card is min(creatures, key=lambda each: each.likelihood)
        return weakest and not _slots(lane, [each for each in creatures if each is not card])
    return bool(region.cover_at(lane.to_plane(points_mm))[own].mean() < COVERED)


def _slots(lane: Lane, creatures: list[Card]) -> list[Millimetres]:
    """The middles of places with room for one more creature, beside one that something unknown covers."""
    row_mm = [lane.to_mm(card.corners_px) for card in creatures]
    hidden = sum(1 - card.visible_share for card in creatures if card.is_covered)
    if hidden - sum(_overlaps(row_mm)) < UNEXPLAINED_SHARE:
        return []
    middles_mm = [corners_mm.mean(axis=0) for corners_mm in row_mm]
    return [
        (near_mm + far_mm) / 2
        for (near_mm, far_mm), pair in zip(pairwise(middles_mm), pairwise(creatures), strict=True)
        if far_mm[1] - near_mm[1] > 2 * SHINGLE_MM and any(card.is_covered for card in pair)
    ]


def _overlaps(row_mm: list[Millimetres]) -> list[float]:
    return [shared_area(near_mm, far_mm) / area(near_mm) for near_mm, far_mm in pairwise(row_mm)]


def _is_overlapped(lane: Lane, creatures: list[Card]) -> bool:
    """A card that lies over two others can pass for one of them, which then looks covered and doubtful."""
    overlaps = _overlaps([lane.to_mm(card.corners_px) for card in creatures])
    doubtful = any(card.is_covered and card.likelihood < VOUCHED for card in creatures)
    return doubtful or max(overlaps) > UNEXPLAINED_SHARE


def _cards_between(
    scene: Scene, lane: Lane, slots_mm: list[Millimetres], known_mm: Millimetres
) -> list[Card]:
    guesses_px = [
        lane.to_px(card_at(slot_mm + np.array([0, shift_mm]), ACROSS))
        for slot_mm in slots_mm
        for shift_mm in (-12, -6, 0, 6, 12)
    ]
    found = fit_in_place(scene.pyramid, guesses_px, LIKELY, lane.plane.to_mm)
    cards = (mended(scene.pyramid, lane.plane, card) for card in found)
    return [
        card
        for card in flat_cards(lane.plane, list(cards))
        if all(apart(lane.to_mm(card.corners_px), each) > 0.85 * SHINGLE_MM for each in known_mm)
    ][:1]


def _hides_gap(devil_mm: Millimetres, across_mm: float, reached_mm: float, gap_mm: float) -> bool:
    hidden_mm = card_at(np.array([across_mm, reached_mm + gap_mm / 2]), ACROSS)
    fits_one = CARD_SIZE_MM[0] - 15 < gap_mm < CARD_SIZE_MM[0] + 2 * SURE_GAP_MM
    return bool(fits_one and shared_area(hidden_mm, devil_mm) > 0.3 * area(hidden_mm))


def _cover(region: Region, lane: Lane, corners_mm: Millimetres) -> float:
    inside_mm = np.array([scaled(corners_mm, share) for share in (0.3, 0.7)])
    return float(region.cover_at(lane.to_plane(inside_mm)).mean())


def _strays(
    region: Region, lane: Lane, row_mm: Millimetres, known_mm: Sequence[Millimetres], front_mm: Millimetres
) -> list[Millimetres]:
    """Where card-like cover starts, in or just past the row, that no known card accounts for."""
    middles_mm = np.array([front_mm, *row_mm.mean(axis=1)])
    end_mm = row_mm[..., 1].max() if len(row_mm) else front_mm[1]
    along_mm = np.arange(front_mm[1] + 8, end_mm + SURE_GAP_MM + STRAY_COVER_MM + 6)
    points_mm = grid(np.linspace(-30, 30, 7), along_mm)
    points_mm[..., 0] += np.interp(along_mm, middles_mm[:, 1], middles_mm[:, 0])[:, None]
    free = _unexplained(points_mm, known_mm)
    covered = (region.cover_at(lane.to_plane(points_mm)) > COVERED) & free
    stray = covered.sum(axis=1) >= np.maximum(0.6 * free.sum(axis=1), 3)
    bounds = np.flatnonzero(np.diff(stray, prepend=False, append=False)).reshape(-1, 2)
    return [points_mm[[first, last - 1], 3] for first, last in bounds if last - first >= STRAY_COVER_MM]


def _inside(points_mm: Millimetres, corners_mm: Millimetres) -> Picture:
    sides_mm, offsets_mm = np.roll(corners_mm, -1, axis=0) - corners_mm, points_mm[..., None, :] - corners_mm
    turns = sides_mm[:, 0] * offsets_mm[..., 1] - sides_mm[:, 1] * offsets_mm[..., 0]
    return np.asarray((turns > 0).all(axis=-1) | (turns < 0).all(axis=-1))


def _cards_missed(
    scene: Scene, region: Region, lane: Lane, strays_mm: list[Millimetres], known_mm: Sequence[Millimetres]
) -> list[Card]:
    """Where the row has a gap with something card-like in it, four edges are enough, whatever the print."""
    half_mm = np.array([0, CARD_SIZE_MM[0] / 2 - 3])
    places_mm = [
        card_at(at_mm, ACROSS) for first, last in strays_mm for at_mm in (first + half_mm, last - half_mm)
    ]
    proposed_mm = (lane.to_mm(guess) for guess in region.guesses_px)
    places_mm += [
        each for each in proposed_mm if any(_inside(stray.mean(axis=0), each) for stray in strays_mm)
    ]
    guesses_px = [lane.to_px(place_mm) for place_mm in places_mm]

    def is_new(card: Card) -> bool:
        corners_mm = lane.to_mm(card.corners_px)
        unstacked = all(apart(corners_mm, each) > STACKED_MM for each in known_mm)
        return unstacked and _cover(region, lane, corners_mm) > COVERED

    by_edges = (card_by_edges(scene.pyramid, lane.plane, guess) for guess in guesses_px)
    for found in (cards_at(scene.pyramid, lane.plane, guesses_px), by_edges):
        if card := next((card for card in found if card and is_new(card)), None):
            return [card]
    return []
