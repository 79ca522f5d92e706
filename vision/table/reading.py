"""Brings the model up to date with one patch of the picture that has changed and come to rest."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.plane import Plane, inverse, transform
from vision.detect.cards.card import Card, apart, area, overlap, scaled, shared_area
from vision.detect.cards.fitting import SEE_THROUGH
from vision.detect.cards.patches import card_to_picture, opacity, whole_patch
from vision.motion.masks import opened
from vision.pictures import Millimetres, Picture, Pixels
from vision.table.appearance import (
    SURELY_SAME_LOOK,
    appearance_at,
    are_unlike,
    is_same,
    likeness,
    sameness,
    turned_like,
)
from vision.table.flat import card_at
from vision.table.lane import Lane, shown
from vision.table.model import SAME_PLACE, TableCard, TableModel
from vision.table.search import CRISP_MM, UNVOUCHED_SIGMAS, Region, card_by_edges, cards_at
from vision.table.still import Still
from vision.table.table_map import TableMap
from vision.table.tracking import TableView, track

AROUND_PATCH_MM, LARGEST_REACH_MM = 90.0, 450.0
TOUCHED_SHARE = 0.08  # of an outline, inside the patch
NEW_CARD_LIKELIHOOD = 0.001  # a sleeve's plain back has little of a card's looks, but it has a card's size
SAME_CARD = 0.8  # a likeness: less is no more than cards of one frame have in common
NUDGED_SLACK = 0.25
MOSTLY = 0.55
HOP_REACH = 90, 40
TRACKED_SIGMA_MM = 0.5
LIKELY = 0.3
VAGUE_MM = 1.3  # the mean sigma of its sides, past which a doubtful card is a shadow or a hand
ONE_CARD_MM = 40.0, 150.0  # the least width and the most length of a patch that one card has made
KNOCK_REACH = 30, 20  # in millimetres and degrees; one that is knocked farther is found as a new card
UNMOVED_MM = 1.5
HIDDEN_S, LONGEST_MOVE_S = 1.5, 12.0  # a card that shows again later is looked back on, as one that arrived


@dataclass(frozen=True, eq=False)
class Reading:
    model: TableModel
    arrived: list[TableCard]
    left: list[TableCard]
    unexplained_mm: list[Millimetres]  # the middles of what has a card's shape, and is no card that was found
    card_like: bool  # something in the patch looks like a card


Renewed = Callable[[Millimetres], float]
"""How much of the picture inside an outline is new, from 0 where it shows what was there all along."""


def read_patch(
    model: TableModel, still: Still, table_map: TableMap, patch: Picture, renewed: Renewed
) -> Reading:
    reader = _Reader(model, still, renewed)

    def is_touched(corners_px: Pixels) -> bool:
        return table_map.share_under(corners_px, patch) > TOUCHED_SHARE

    touched = [card for card in model.cards if is_touched(card.outline.corners_px)]
    reader.disturbed = [card for card in touched if not reader.is_undisturbed(card)]
    reader.restore(is_touched)
    middle_mm, size_mm, _ = cv2.minAreaRect(table_map.places_mm[patch > 0].astype(np.float32))
    reach_mm = min(max(size_mm) / 2 + AROUND_PATCH_MM, LARGEST_REACH_MM)
    region = Region.around(still.pyramid, reader.plane, np.array(middle_mm), reach_mm)
    proposed_px = (px for px in region.guesses_px if is_touched(transform(px, still.frame.to_reference)))
    # The patch's own shape is the better guide to a plain back. A card that was knocked may be a part of it.
    shapes_mm = _cards_shaped_like(table_map, patch)
    if touched and not shapes_mm:
        known = np.bitwise_or.reduce(
            [table_map.mask_of(scaled(c.corners_mm(reader.lane), 1.3)) for c in touched]
        )
        shapes_mm = _cards_shaped_like(table_map, opened(patch & ~known, 3))
    guesses_px = [px for px in (*proposed_px, *map(reader.plane.to_px, shapes_mm)) if not reader.is_known(px)]
    reader.take(cards_at(still.pyramid, reader.plane, guesses_px, NEW_CARD_LIKELIHOOD))
    card_like = bool((region.cover_at(table_map.places_mm[patch > 0][None]) > MOSTLY).mean() > 0.1)
    if card_like and not reader.arrived:
        reader.follow_hops()
    left_mm = [card.corners_mm(reader.lane) for card in reader.disturbed]
    new_mm = [shape_mm for shape_mm in shapes_mm if renewed(shape_mm) > MOSTLY]
    for shape_mm in () if reader.arrived else new_mm:
        if card := card_by_edges(still.pyramid, reader.plane, reader.plane.to_px(shape_mm)):
            sigmas_mm = card.side_sigmas_mm / UNVOUCHED_SIGMAS  # the patch vouches for it
            reader.take([replace(card, side_sigmas_mm=sigmas_mm)] if sigmas_mm.mean() < VAGUE_MM / 2 else [])
    unexplained = (each for each in new_mm if all(overlap(each, card_mm) < MOSTLY for card_mm in left_mm))
    return reader.finished(
        [] if reader.arrived else [each.mean(axis=0) for each in unexplained], card_like=card_like
    )


def _cards_shaped_like(table_map: TableMap, mask: Picture) -> list[Millimetres]:
    if not mask.any():
        return []
    middle_mm, size_mm, turn_deg = cv2.minAreaRect(table_map.places_mm[mask > 0].astype(np.float32))
    turn_rad = np.radians(turn_deg + 90 * (size_mm[1] > size_mm[0]))
    one_card = min(size_mm) > ONE_CARD_MM[0] and max(size_mm) < ONE_CARD_MM[1]
    return [card_at(np.array(middle_mm), np.array([np.cos(turn_rad), np.sin(turn_rad)]))] * one_card


def read_whole(model: TableModel, still: Still, found: list[Card], renewed: Renewed) -> Reading:
    """With the cards that a search of the whole picture has `found`."""
    reader = _Reader(model, still, renewed)
    found_px = [transform(card.corners_px, still.frame.to_reference) for card in found]
    reader.disturbed = [  # one that was only nudged must not be left beside itself
        card
        for card in model.cards
        if any(MOSTLY < overlap(card.outline.corners_px, each) <= SAME_PLACE for each in found_px)
    ]
    reader.take(found)
    return reader.finished([])


class _Reader:
    """Outlines that it is handed are in the still picture's pixels."""

    def __init__(self, model: TableModel, still: Still, renewed: Renewed) -> None:
        self._model, self._still, self._renewed = model, still, renewed
        self._to_reference = still.frame.to_reference
        self._from_reference = inverse(self._to_reference)
        self._cards, self._gone, self._next_id = list(model.cards), list(model.gone), model.next_id
        self.lane = Lane.of(model.plane)
        self.plane = model.plane.seen_from(self._to_reference)
        self.disturbed: list[TableCard] = []  # known cards that no longer look as they did
        self.arrived: list[TableCard] = []
        self._left: list[TableCard] = []

    def is_undisturbed(self, card: TableCard) -> bool:
        return (
            likeness(card.appearance, appearance_at(self._still.pyramid, self._here(card))) > SURELY_SAME_LOOK
        )

    def _shows(self, card: TableCard) -> bool:
        return is_same(card.appearance, appearance_at(self._still.pyramid, self._here(card)))

    def restore(self, is_touched: Callable[[Pixels], bool]) -> None:
        """Those that a hand had only hidden."""
        for card in self._missing(HIDDEN_S):
            if (
                is_touched(card.outline.corners_px)
                and self.is_undisturbed(card)
                and not self.is_known(self._here(card))
            ):
                self._gone.remove(card)
                self._cards.append(replace(card, until_s=math.inf))

    def _missing(self, within_s: float) -> list[TableCard]:
        """Each card that has gone lately and is nowhere else, as it last lay."""
        lying, since_s = {card.id for card in self._cards}, self._still.frame.time_s - within_s
        return list({c.id: c for c in self._gone if c.until_s > since_s and c.id not in lying}.values())

    def is_known(self, corners_px: Pixels) -> bool:
        others = (card for card in self._cards if card not in self.disturbed)
        return any(overlap(corners_px, self._here(card)) > SAME_PLACE for card in others)

    def take(self, found: list[Card]) -> None:
        """Those that are new come first, so that what they lie on is known to be covered."""
        for card in sorted(
            found, key=lambda card: (card.is_covered, -self._renewed(self.plane.to_mm(card.corners_px)))
        ):
            if not self.is_known(card.corners_px):
                self._take(card)

    def follow_hops(self) -> None:
        """A card that has come to lie across others may be lost among their edges, but not its print."""
        now = TableView(self._still.pyramid, Lane.of(self.plane))
        for card in [each for each in self.disturbed if not self._shows(each)][:2]:
            corners_mm = track(card.corners_mm(self.lane), card.as_last_seen(self.lane), now, HOP_REACH)
            if corners_mm is not None and not self.is_known(corners_px := self.plane.to_px(corners_mm)):
                sigmas_mm = np.hypot(card.outline.side_sigmas_mm, TRACKED_SIGMA_MM)
                if overlap(corners_px, self._here(card)) < SAME_PLACE and is_same(
                    card.appearance, appearance_at(self._still.pyramid, corners_px)
                ):
                    self._take(replace(card.outline, corners_px=corners_px, side_sigmas_mm=sigmas_mm))

    def finished(self, unexplained_mm: list[Millimetres], *, card_like: bool = False) -> Reading:
        missing = [card for card in self.disturbed if not self._shows(card)]
        for card in missing:
            here_px = self._here(card)
            later = (other for other in self._cards if other.since_s > card.since_s and other not in missing)
            covered = any(shared_area(here_px, self._here(other)) > 0 for other in later)
            if not covered and shown(self._still.pyramid.picture, here_px.mean(axis=0)):
                self._remove(card)
        model = TableModel(self._model.plane, tuple(self._cards), tuple(self._gone), self._next_id)
        return Reading(model, self.arrived, self._left, unexplained_mm, card_like)

    def _take(self, card: Card) -> None:
        corners_mm, now_s = self.plane.to_mm(card.corners_px), self._still.frame.time_s
        look = appearance_at(self._still.pyramid, card.corners_px)
        for known in (*self.disturbed, *self._missing(HIDDEN_S)):
            if overlap(card.corners_px, self._here(known)) > SAME_PLACE and self._recognise(
                known, card, look
            ):
                return
        doubtful = card.likelihood < LIKELY
        if self._renewed(corners_mm) < MOSTLY:  # it was missed, and has not just come
            if not doubtful:
                self._take_overlooked(card)
        elif not (doubtful and self._has_other_cause(card)):
            self._follow_knocked(corners_mm)
            elsewhere = (each for each in self._cards if not shared_area(self._here(each), card.corners_px))
            # One that has hardly moved is given the benefit of the doubt, as a finger may be on it.
            alike = {
                each: sameness(each.appearance, look)
                + NUDGED_SLACK * (overlap(card.corners_px, self._here(each)) > MOSTLY)
                for each in (*self.disturbed, *elsewhere, *self._missing(LONGEST_MOVE_S))
            }
            moved = (each for each, level in alike.items() if level > SAME_CARD and not self._shows(each))
            twin = max(moved, key=alike.__getitem__, default=None)
            if twin and twin in self._cards:
                self._remove(twin)
            self.arrived.append(self._put(card, now_s, twin.id if twin else None))

    def _has_other_cause(self, card: Card) -> bool:
        """A shadow, a card that has just come, or the bare place of one that has gone, can pass for one."""
        emptied = (each for each in (*self.disturbed, *self._missing(HIDDEN_S)) if not self._shows(each))
        if card.side_sigmas_mm.mean() > VAGUE_MM or self._overlaps_arrival(card):
            return True
        may_be_zone = opacity(whole_patch(self._still.pyramid, card.corners_px)) < SEE_THROUGH
        return (may_be_zone or card.side_sigmas_mm.mean() > CRISP_MM) and any(
            shared_area(card.corners_px, self._here(each)) for each in emptied
        )

    def _take_overlooked(self, card: Card) -> None:
        """It lay there unknown, or is a known one that has crept from its place under a steadying finger."""
        inside = [
            each
            for each in self._cards
            if shared_area(card.corners_px, self._here(each)) >= MOSTLY * area(card.corners_px)
        ]
        if not inside:
            self._put(card, -math.inf)
        elif not card.is_covered and (known := inside[0]) in self.disturbed and not self._shows(known):
            self.disturbed.remove(known)
            self._cards.remove(known)
            self._put(card, known.since_s, known.id)

    def _recognise(self, known: TableCard, card: Card, look: Picture) -> bool:
        """Whether a card in a known one's place is that card, which is then measured the better for it."""
        alike = is_same(known.appearance, turned_like(known.appearance, look))
        if known in self.disturbed:
            new_share = self._renewed(self.plane.to_mm(card.corners_px)) - (1 - card.visible_share)
            if new_share > 0.5 and are_unlike(known.appearance, look) and not self._overlaps_arrival(card):
                return False  # another card has come to lie right on it
            self.disturbed.remove(known)
            if not alike and (card.is_covered or self._overlaps_arrival(card)):
                return True  # its appearance from before anything lay on it is the better one
            self._cards.remove(known)
        elif alike:
            self._gone.remove(known)
        else:
            return False
        self._put(
            refined(known.outline.moved(self._from_reference), card, self.plane), known.since_s, known.id
        )
        return True

    def _overlaps_arrival(self, card: Card) -> bool:
        return any(shared_area(card.corners_px, self._here(each)) > 0 for each in self.arrived)

    def _follow_knocked(self, cover_mm: Millimetres) -> None:
        """A card that is partly under another has too few edges to be found, but its print still shows."""
        now = TableView(self._still.pyramid, Lane.of(self.plane))
        for card in list(self.disturbed):
            laid_mm = card.corners_mm(self.lane)
            if not shared_area(scaled(laid_mm, 1.3), cover_mm):
                continue
            corners_mm = track(laid_mm, card.as_last_seen(self.lane), now, KNOCK_REACH, cover_mm)
            if corners_mm is None or overlap(corners_mm, cover_mm) > SAME_PLACE:
                continue
            self.disturbed.remove(card)
            if np.abs(corners_mm - laid_mm).max() > UNMOVED_MM:
                # It keeps its cutout, from before anything lay on it.
                shift = card_to_picture(self.lane.to_px(corners_mm)) @ inverse(
                    card_to_picture(card.outline.corners_px)
                )
                self._remove(card)
                self._cards.append(replace(card.moved(shift), since_s=self._still.frame.time_s))

    def _put(self, card: Card, since_s: float, id: int | None = None) -> TableCard:
        if id is None:
            id, self._next_id = self._next_id, self._next_id + 1
        self._cards.append(TableCard.seen(id, card, self._still.pyramid, self._to_reference, since_s))
        return self._cards[-1]

    def _remove(self, card: TableCard) -> None:
        self.disturbed = [each for each in self.disturbed if each is not card]
        self._cards.remove(card)
        self._gone.append(replace(card, until_s=self._still.frame.time_s))
        self._left.append(self._gone[-1])

    def _here(self, card: TableCard) -> Pixels:
        return transform(card.outline.corners_px, self._from_reference)


def refined(card: Card, again: Card, plane: Plane, *, moved: bool = True) -> Card:
    """Two measurements of one card as one. If it may have `moved` meanwhile, and has, the second stands."""
    turns = (np.roll(card.corners_px, turn, axis=0) for turn in (0, 2))
    turn = int(np.argmin([np.abs(corners_px - again.corners_px).sum() for corners_px in turns])) * 2
    corners_px, sigmas_mm = (np.roll(each, turn, axis=0) for each in (card.corners_px, card.side_sigmas_mm))
    weights = [1 / (each.side_sigmas_mm**2).mean() for each in (card, again)]
    moved_mm = apart(plane.to_mm(corners_px), plane.to_mm(again.corners_px))
    if moved and moved_mm > UNMOVED_MM + 2 * math.sqrt(1 / weights[1]):
        return again
    share = weights[1] / sum(weights)
    # Two looks at one card share their errors, so the blend claims no more than either.
    return replace(
        again,
        corners_px=corners_px + share * (again.corners_px - corners_px),
        side_sigmas_mm=sigmas_mm + min(share, 0.5) * (again.side_sigmas_mm - sigmas_mm),
        likelihood=max(card.likelihood, again.likelihood),
        sleeved=(card.sleeved + again.sleeved) / 2,
    )
