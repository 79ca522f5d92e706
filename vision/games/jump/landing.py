"""Finds Devil after its flight: the card that was not there before."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from calibration.fit import fits
from calibration.plane import transform
from vision.detect.cards.card import Card, area, scaled, shared_area
from vision.detect.cards.finder import is_in_picture
from vision.detect.cards.fitting import fit_by_edges, fit_cards
from vision.detect.cards.patches import Pyramid
from vision.games.jump.creatures import follow_known
from vision.games.jump.stage import Stage, View
from vision.motion.difference import changed, solid
from vision.motion.masks import closed, grown, opened, pieces
from vision.pictures import Millimetres, Picture
from vision.table.appearance import SAME_PRINT, likeness, likeness_either_way, print_at
from vision.table.flat import card_at, mended
from vision.table.lane import Lane, box
from vision.table.scene import straightened_guesses
from vision.table.tracking import Look, track

MIN_PATCH_CARDS = 0.12  # a dark Devil on a dark mat changes little but its print
MAX_PATCHES, LONGEST_PATCH_MM = 3, 150.0
KNOCKED_SPREAD = 1.35  # of a creature's size, within which a knock may change the picture
HOP_REACH = 90, 40  # in millimetres and degrees
CHANGED_SHARE = 0.15  # of a guess, for it to be worth fitting
NEW_CARD_LIKELIHOOD = 0.001  # a sleeve's plain back has little of a card's looks, but it has a card's size
FAINT_TONES, RENEWED_SHARE = 7, 0.55  # less is a card that Devil only partly covers
BARE_COVER = 0.3
MAX_SIDE_SIGMA_MM = 1.3  # on average; a shadow or a hand has no straight edges
PLAINLY_A_CARD, CRISP_MM = 0.95, 0.3
TRACKED_SIGMA_MM = 0.5


def new_patches(stage: Stage, change: Picture) -> list[Picture]:
    """Masks of the places on the table that have changed by about a card or more, largest first."""
    mask = closed(change & stage.table & ~stage.vacated, 5)
    count, labels = pieces(mask)
    cards = np.bincount(labels[mask > 0], stage.cards_per_px[mask > 0], count)
    largest = np.argsort(-cards)[: 2 * MAX_PATCHES]
    return [np.asarray(labels == label, np.uint8) for label in largest if cards[label] >= MIN_PATCH_CARDS]


def find_devil(
    stage: Stage, before: View, after: View, now: Look, patches: Sequence[Picture], known: dict[Card, Card]
) -> Card | None:
    """`now` is `after` at full size. `known` places the set-up's cards, and learns where any was knocked."""
    pyramid, lane, signed = now.pyramid, now.lane, after.minus(before)
    faint_change, solid_change = changed(signed, FAINT_TONES), solid(signed)

    def is_fresh(card: Card) -> bool:
        inside_mm = scaled(lane.to_mm(card.corners_px), 0.9)
        mask = stage.mask_of(inside_mm)
        if (mask & faint_change).sum() < RENEWED_SHARE * mask.sum():
            return False
        # A lamp's hard shadow makes any two things that lie in it look alike.
        recoloured = (mask & solid_change).sum() >= RENEWED_SHARE * mask.sum()
        return (recoloured and _was_bare(stage, inside_mm)) or _is_new(card, pyramid, lane, before)

    for found in _searches(stage, now, patches, stage.new_in(after, before)):
        fresh = list(filter(is_fresh, _lying(pyramid, lane, found)))
        if unexplained := follow_known(stage.setup, pyramid, known, fresh):
            return _devil_among(unexplained, stage, pyramid)
    return None


def _searches(stage: Stage, now: Look, patches: Sequence[Picture], change: Picture) -> Iterator[list[Card]]:
    """By a card's looks; by Devil's own print, after a hop; and by edges alone."""
    setup, pyramid, lane = stage.setup, now.pyramid, now.lane
    guesses_px = [lane.to_px(guess) for guess in _guesses_mm(stage, pyramid, lane, patches, change)]
    yield fit_cards(pyramid, guesses_px, NEW_CARD_LIKELIHOOD, lane.to_mm)
    near_start = grown(stage.vacated, 5)
    if not setup.devil.supposed and any((patch & near_start).any() for patch in patches):
        hopped_mm = track(setup.devil_mm, Look(setup.scene.pyramid, setup.lane), now, HOP_REACH)
        if hopped_mm is not None:
            sigmas_mm = np.hypot(setup.devil.side_sigmas_mm, TRACKED_SIGMA_MM)
            yield [replace(setup.devil, corners_px=lane.to_px(hopped_mm), side_sigmas_mm=sigmas_mm)]
    by_edges = (fit_by_edges(pyramid, guess, NEW_CARD_LIKELIHOOD, lane.to_mm) for guess in guesses_px)
    yield [card for card in by_edges if card and card.side_sigmas_mm.mean() < 2 * CRISP_MM]


def _was_bare(stage: Stage, outline_mm: Millimetres) -> bool:
    setup = stage.setup
    points_px = setup.lane.to_px(np.array([scaled(outline_mm, share) for share in (0.3, 0.8)]))
    return bool(setup.scene.card_map.cover_at(points_px).mean() < BARE_COVER)


def _guesses_mm(
    stage: Stage, pyramid: Pyramid, lane: Lane, patches: Sequence[Picture], change: Picture
) -> list[Millimetres]:
    guesses = []
    creatures = np.bitwise_or.reduce(
        [stage.mask_of(scaled(each, KNOCKED_SPREAD)) for each in stage.setup.row_mm]
    )
    for patch in patches[:MAX_PATCHES]:
        middle_mm, size_mm, _ = cv2.minAreaRect(stage.places_mm[patch > 0].astype(np.float32))
        reach_mm = min(max(size_mm) / 2 + 110, 330)
        outlines_px = straightened_guesses(pyramid, lane.plane, lane.to_plane(np.array(middle_mm)), reach_mm)
        for outline_mm in map(lane.to_mm, outlines_px):
            mask = stage.mask_of(outline_mm)
            if (mask & change).sum() > CHANGED_SHARE * mask.sum():
                guesses.append(outline_mm)
        # The patch's own shape is the better guide to a plain back. A knocked creature may be a part of it.
        guesses += _cards_shaped_like(stage, patch)
        if (patch & creatures).any():
            guesses += _cards_shaped_like(stage, opened(patch & ~creatures, 3))
    if _sees_new_table(pyramid, lane):
        beyond_mm = lane.to_plane(np.array([0, stage.row_end_mm + 100]))
        guesses += map(lane.to_mm, straightened_guesses(pyramid, lane.plane, beyond_mm))
    return guesses


def _cards_shaped_like(stage: Stage, mask: Picture) -> list[Millimetres]:
    if stage.cards_in(mask) < MIN_PATCH_CARDS:
        return []
    middle_mm, size_mm, turn_deg = cv2.minAreaRect(stage.places_mm[mask > 0].astype(np.float32))
    turn_rad = np.radians(turn_deg + 90 * (size_mm[1] > size_mm[0]))
    lengthways = np.array([np.cos(turn_rad), np.sin(turn_rad)])
    return [card_at(np.array(middle_mm), lengthways)] if max(size_mm) < LONGEST_PATCH_MM else []


def _sees_new_table(pyramid: Pyramid, lane: Lane) -> bool:
    """Whether the camera has turned far enough to show a card that the set-up's picture could not."""
    corners_px = box(0, 0, *pyramid.picture.shape[1::-1])
    moved_px = transform(corners_px, lane.plane.to_fitted) - corners_px
    return bool(np.abs(moved_px).max() > 0.05 * corners_px.max())


def _lying(pyramid: Pyramid, lane: Lane, found: list[Card]) -> list[Card]:
    """Those that are whole, in view, and of a card's size on the table."""
    cards = []
    for card in found:
        # Far from the cards that gave it, the plane may be out by more than a plain card's size suggests.
        plain_to_see = card.likelihood > PLAINLY_A_CARD
        crisp = plain_to_see and card.side_sigmas_mm.max() < CRISP_MM
        card, slack = card if crisp else mended(pyramid, lane.plane, card), 1 + plain_to_see + crisp
        sized = fits(lane.plane, card.corners_px[None], slack)[0]
        if sized and is_in_picture(card, pyramid.picture) and card.side_sigmas_mm.mean() < MAX_SIDE_SIGMA_MM:
            cards.append(card)
    return cards


def _is_new(card: Card, pyramid: Pyramid, lane: Lane, before: View) -> bool:
    earlier = before.print_at(lane.to_mm(card.corners_px))
    return likeness(earlier, print_at(pyramid, card.corners_px)) < SAME_PRINT


def _devil_among(fresh: list[Card], stage: Stage, pyramid: Pyramid) -> Card | None:
    """The one new card. Of several that lie apart, only its print can tell."""
    if not fresh:
        return None
    own_print = print_at(stage.setup.scene.pyramid, stage.setup.devil.corners_px)
    alike = [
        card
        for card in fresh
        if likeness_either_way(own_print, print_at(pyramid, card.corners_px)) > SAME_PRINT
    ]
    best, *rivals = sorted(alike or fresh, key=lambda card: card.side_sigmas_mm.mean() - card.likelihood)
    apart = (
        card for card in rivals if shared_area(card.corners_px, best.corners_px) < 0.1 * area(best.corners_px)
    )
    return None if any(card.likelihood > 0.5 for card in apart) else best
