"""Finds Devil after its flight: the card that was not there before. Creatures are followed to their rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.fit import fits
from calibration.plane import inverse, transform
from vision.attempt.prints import SAME_PRINT, likeness, likeness_either_way, print_at
from vision.attempt.stage import Stage, View
from vision.cards.card import Card, area, overlap, scaled, shared_area
from vision.cards.finder import is_in_picture
from vision.cards.fitting import fit_by_edges, fit_cards
from vision.cards.patches import Pyramid
from vision.motion.difference import changed
from vision.motion.masks import closed, opened, pieces
from vision.motion.registration import Anchor, Placement
from vision.pictures import Millimetres, Picture
from vision.table.lane import Lane, box
from vision.table.resting import Resting
from vision.table.scene import (
    FITTING_LIKELIHOOD,
    card_at,
    flat_cards,
    plane_from,
    straightened_guesses,
    with_border,
)

MIN_PATCH_CARDS = 0.12  # a dark Devil on a dark mat changes little but its print
MAX_PATCHES, LONGEST_PATCH_MM = 3, 150.0
KNOCK_REACH = 1.35  # of a creature's size
HOP_REACH_MM = 90.0
CHANGED_SHARE = 0.15  # of a guess, for it to be worth fitting
NEW_CARD_LIKELIHOOD = (
    0.001  # a sleeve's plain back has little of a card's looks, but it is new and of a card's size
)
FAINT_TONES, RENEWED_SHARE = 7, 0.55  # less is a card that Devil only partly covers
MAX_SIDE_SIGMA_MM = 1.3  # on average; a shadow or a hand has no straight edges
PLAINLY_A_CARD, CRISP_MM = 0.95, 0.3
SAME_PLACE = 0.7  # of overlap
KNOCKED_MM = 1.2  # two fits of a card that has not moved differ by less
CLEAR_OF_DEVIL = 1.06  # an edge this near Devil's is not measured again, for fear of taking Devil's for it
HIDDEN_SHARE = 0.25  # of a creature, changed by something other than Devil


@dataclass(frozen=True, eq=False)
class Rest:
    resting: Resting
    devil_mm: Millimetres | None  # in the stage's lane, which the resting scene's own improves on
    row_lost: bool  # a creature that could be the farthest was not found again


def new_patches(stage: Stage, change: Picture) -> list[Picture]:
    """Masks of the places on the table that have changed by about a card or more, largest first."""
    mask = closed(change & stage.table & ~stage.vacated, 5)
    count, labels = pieces(mask)
    cards = np.bincount(labels[mask > 0], stage.cards_per_px[mask > 0], count)
    largest = np.argsort(-cards)[: 2 * MAX_PATCHES]
    return [np.asarray(labels == label, np.uint8) for label in largest if cards[label] >= MIN_PATCH_CARDS]


def find_rest(stage: Stage, before: View, still: Sequence[View], patches: Sequence[Picture]) -> Rest:
    """`still` are views of the resting scene, the latest last. Devil is sought in the `patches`."""
    after = still[-1]
    pyramid = Pyramid(_averaged(still))
    placement = _exact_placement(stage, after, pyramid.picture)
    lane = stage.setup.lane.seen_from(placement.to_anchor)
    signed = after.minus(before)
    change, faint_change = changed(signed), changed(signed, FAINT_TONES)
    known = {card: card.moved(inverse(placement.to_anchor)) for card in stage.setup.scene.cards}
    creatures = [known[card] for card in stage.setup.row.creatures]
    guesses_px = [lane.to_px(guess) for guess in _guesses_mm(stage, pyramid, lane, patches, change)]
    if (
        patches and (hop_mm := stage.devil_offset_mm(after, HOP_REACH_MM)) is not None
    ):  # still partly in its place
        guesses_px.append(lane.to_px(stage.setup.devil_mm + hop_mm))

    def is_fresh(card: Card) -> bool:
        mask = stage.mask_of(scaled(lane.to_mm(card.corners_px), 0.9))
        renewed = (mask & faint_change).sum() >= RENEWED_SHARE * mask.sum()
        return bool(renewed) and _is_new(card, pyramid, lane, before)

    found = fit_cards(pyramid, guesses_px, NEW_CARD_LIKELIHOOD, lane.to_mm)
    fresh = _follow_known(stage, pyramid, known, list(filter(is_fresh, _lying(pyramid, lane, found))))
    if not fresh:  # its looks misled the outline, so trust the guesses and its edges
        by_edges = (fit_by_edges(pyramid, guess, NEW_CARD_LIKELIHOOD, lane.to_mm) for guess in guesses_px)
        crisp = [card for card in by_edges if card and card.side_sigmas_mm.mean() < 2 * CRISP_MM]
        fresh = _follow_known(stage, pyramid, known, list(filter(is_fresh, _lying(pyramid, lane, crisp))))
    devil = _devil_among(fresh, stage, pyramid)
    if devil is None or (exact_lane := _lane_with(stage, lane, devil)) is None:
        return Rest(Resting(pyramid.picture, lane, creatures, None, []), None, row_lost=False)

    row = [known[card] for card in stage.setup.row.creatures]
    knocked = row[-1] is not creatures[-1]
    sigma_mm = placement.sigma_px / lane.plane.px_per_mm(lane.to_plane(np.array([0, stage.row_end_mm])))[0]
    if not knocked:
        row[-1] = _measured_again(row[-1], devil, pyramid, lane, sigma_mm)
    last_mm, devil_mm = (lane.to_mm(card.corners_px) for card in (row[-1], devil))
    uncovered = stage.mask_of(last_mm) & ~stage.mask_of(scaled(devil_mm, 1.25))
    disturbed = stage.cards_in(uncovered & change) > HIDDEN_SHARE and _is_new(row[-1], pyramid, lane, before)
    in_play = (stage.setup.devil, *stage.setup.row.creatures)
    others = [where for card, where in known.items() if card not in in_play]
    lost = (disturbed and not knocked) or not is_in_picture(row[-1], pyramid.picture)
    return Rest(Resting(pyramid.picture, exact_lane, row, devil, others), devil_mm, row_lost=lost)


def _follow_known(stage: Stage, pyramid: Pyramid, known: dict[Card, Card], fresh: list[Card]) -> list[Card]:
    """Note in `known` where cards were knocked to, and return the fresh cards that this does not explain."""
    prints = {card: print_at(pyramid, card.corners_px) for card in fresh}
    devil_print = print_at(stage.setup.scene.pyramid, stage.setup.devil.corners_px)
    for card, where in known.items():
        if card is stage.setup.devil or not prints:
            continue
        own_print = print_at(stage.setup.scene.pyramid, card.corners_px)
        alike = {
            new: likeness_either_way(own_print, print_) + overlap(new.corners_px, where.corners_px) / 10
            for new, print_ in prints.items()
        }
        twin = max(alike, key=alike.__getitem__)
        in_place = overlap(twin.corners_px, where.corners_px) > SAME_PLACE
        left = likeness(own_print, print_at(pyramid, where.corners_px)) < SAME_PRINT
        may_be_devil = len(prints) == 1 and likeness_either_way(devil_print, prints[twin]) > alike[twin] - 0.1
        if alike[twin] > SAME_PRINT and (in_place or (left and not may_be_devil)):
            known[card] = twin
            del prints[twin]
    return list(prints)


def _lane_with(stage: Stage, lane: Lane, devil: Card) -> Lane | None:
    """The lane on a plane that Devil has helped to fit, where it matters most. None if Devil is not flat."""
    scene, devil = stage.setup.scene, devil.moved(lane.plane.to_fitted)
    plane = plane_from(scene.picture, [*scene.cards, devil], scene.plane)
    if not flat_cards(plane, [devil]):
        return None
    return stage.setup.lane.on(plane).seen_from(lane.plane.to_fitted)


def _averaged(still: Sequence[View]) -> Picture:
    """Less noise, where the camera stands still."""
    if not all(view.placement.unmoved for view in still):
        still = still[-1:]
    total = still[0].glance.frame.colour()
    for count, view in enumerate(still[1:], 2):
        total = cv2.addWeighted(total, 1 - 1 / count, view.glance.frame.colour(), 1 / count, 0)
    return total


def _exact_placement(stage: Stage, after: View, picture: Picture) -> Placement:
    """The rough placement, corrected at full size round the row."""
    rough = stage.to_setup(after.placement)
    if after.placement.unmoved:
        return Placement(rough)
    around_row = stage.mask_of(box(-150, 45, 150, stage.row_end_mm + 150))
    mask = cv2.resize(around_row, picture.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    exact = Anchor(stage.setup.scene.picture, mask).place(picture, rough)
    return exact or Placement(rough, after.placement.sigma_px * picture.shape[1] / around_row.shape[1])


def _guesses_mm(
    stage: Stage, pyramid: Pyramid, lane: Lane, patches: Sequence[Picture], change: Picture
) -> list[Millimetres]:
    guesses = []
    creatures = np.bitwise_or.reduce(
        [stage.mask_of(scaled(each, KNOCK_REACH)) for each in stage.setup.row_mm]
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
        slack = 2 if card.likelihood > PLAINLY_A_CARD else 1
        card = card if slack > 1 and card.side_sigmas_mm.max() < CRISP_MM else with_border(lane.plane, card)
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


def _measured_again(creature: Card, devil: Card, pyramid: Pyramid, lane: Lane, sigma_mm: float) -> Card:
    """The last creature in the resting picture, where that shows it better or shows that it was knocked."""
    earlier = replace(creature, side_sigmas_mm=np.hypot(creature.side_sigmas_mm, sigma_mm))
    found = _lying(pyramid, lane, fit_cards(pyramid, [creature.corners_px], FITTING_LIKELIHOOD, lane.to_mm))
    if not found or overlap(found[0].corners_px, devil.corners_px) > 0.5:
        return earlier
    again = found[0]
    turn = int(np.argmin(np.linalg.norm(again.corners_px - creature.corners_px[0], axis=1)))
    again = replace(
        again,
        corners_px=np.roll(again.corners_px, -turn, 0),
        side_sigmas_mm=np.roll(again.side_sigmas_mm, -turn),
    )
    moves_mm = lane.to_mm(again.corners_px) - lane.to_mm(creature.corners_px)
    if np.linalg.norm(moves_mm, axis=1).mean() > KNOCKED_MM and _moved_as_one(moves_mm):  # H1
        return again
    if shared_area(scaled(devil.corners_px, CLEAR_OF_DEVIL), creature.corners_px) > 0:
        return earlier
    weights = [1 / (card.side_sigmas_mm**2).mean() for card in (earlier, again)]
    share = weights[1] / sum(weights)
    # Two looks at one card share their errors, so the blend claims no more than either.
    return Card(
        creature.corners_px + share * (again.corners_px - creature.corners_px),
        earlier.side_sigmas_mm + share * (again.side_sigmas_mm - earlier.side_sigmas_mm),
        creature.likelihood,
        (creature.sleeved + again.sleeved) / 2,
    )


def _moved_as_one(moves_mm: Millimetres) -> bool:
    """A knock shifts every corner. A misread edge shifts two."""
    return bool(np.sort(np.linalg.norm(moves_mm, axis=1))[1] > KNOCKED_MM * 0.75)
