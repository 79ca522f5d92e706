"""What moved over the table in each frame: arms, and loose things that are attached to nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.detect.cards.card import scaled
from vision.motion.difference import changed
from vision.motion.masks import closed, pieces
from vision.motion.reference import RegisteredFrame
from vision.pictures import Millimetres, Picture, Pixels
from vision.table.table_map import TableMap

LOOSE_CARDS = 0.12  # a tumbling card, seen nearly edge on
ARM_CARDS = 6.0  # more than a blurred card and its shadow
REACHING_IN_CARDS = 2.5  # as much, from the picture's border, is someone's hand
AROUND = 1.5  # of a card
HAND_MM = 230.0  # from a wrist to the middle of the card that it holds
BESIDE_MM = 150.0  # how far to one side of that card's way the wrist may pass


@dataclass(frozen=True, eq=False)
class Moment:
    """Masks and pixels are the reference frame's small ones."""

    frame: RegisteredFrame
    changed_since: Picture  # against the table afterwards
    arm: Picture
    loose_px: Pixels  # (n, 2), the middle of each

    def within(self, mask: Picture) -> "Moment":
        """With only the loose things that lie in the mask."""
        columns, rows = self.loose_px.astype(int).T
        return replace(self, loose_px=self.loose_px[mask[rows, columns] > 0])


def moment_of(
    table_map: TableMap, frame: RegisteredFrame, before: RegisteredFrame, after: RegisteredFrame
) -> Moment:
    """What differs from both ends is on the move. A hand in either would otherwise leave a ghost."""
    since = changed(frame.minus(after))
    count, labels, _, middles_px = cv2.connectedComponentsWithStats(
        closed(since & changed(frame.minus(before)), 3)
    )
    cards = table_map.cards_by_label(count, labels)
    is_arm = _are_arms(cards, labels, ARM_CARDS)
    loose_px = np.asarray(middles_px, float)[~is_arm & (cards > LOOSE_CARDS)]
    return Moment(frame, since, np.asarray(is_arm.take(np.asarray(labels, int)), np.uint8), loose_px)


def arms(table_map: TableMap, change: Picture, max_loose_cards: float = ARM_CARDS) -> Picture:
    """The part of a change that is too large for a card."""
    count, labels = pieces(closed(change, 3))
    return np.asarray(
        _are_arms(table_map.cards_by_label(count, labels), labels, max_loose_cards)[labels], np.uint8
    )


def share_round(table_map: TableMap, mask: Picture, corners_mm: Millimetres) -> float:
    """How much of the band round a card lies in the mask."""
    outer, inner = (table_map.mask_of(scaled(corners_mm, by)) for by in (AROUND, 1.1))
    return float((mask & outer & ~inner).sum() / max((outer & ~inner).sum(), 1))


def arm_followed_share(
    table_map: TableMap, moments: Sequence[Moment], ends_mm: tuple[Millimetres, Millimetres]
) -> float:
    """How much of a card's way an arm advanced, if it came to within a hand's length of the end.

    A glove of the table's colour shows as nothing, so the card that it carries seems to be loose. An arm that
    follows through after a flick has stopped by the later part of the flight.
    """
    way_mm, places_mm = ends_mm[1] - ends_mm[0], table_map.places_mm - ends_mm[0]
    length_mm = np.linalg.norm(way_mm)
    along_mm, across_mm = places_mm @ way_mm / length_mm, places_mm @ (way_mm[1], -way_mm[0]) / length_mm
    on_way = (np.abs(across_mm) < BESIDE_MM) & (along_mm < length_mm)
    reaches_mm = [
        along_mm[on_way & (arms(table_map, each.changed_since, REACHING_IN_CARDS) > 0)].max(initial=-np.inf)
        for each in moments[len(moments) // 3 :]
    ]
    first_mm, last_mm = max(min(reaches_mm), -HAND_MM), np.median(reaches_mm[-3:])
    return float((last_mm - first_mm) / length_mm) if last_mm > max(length_mm - HAND_MM, first_mm) else 0.0


def _are_arms(cards: Picture, labels: Picture, max_loose_cards: float) -> Picture:
    is_arm = cards > max_loose_cards
    at_border = np.concatenate([labels[1], labels[-2], labels[:, 1], labels[:, -2]])
    is_arm[at_border] |= cards[at_border] > REACHING_IN_CARDS
    return np.asarray(is_arm)
