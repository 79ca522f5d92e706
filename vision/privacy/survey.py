"""Which parts of one picture are known to be table, and which cards in it may be in somebody's hand.

Size cannot tell: the frame inside a card that is held a little nearer has just a card's size. So a card is
known to lie only if it is whole, still and clear of any other, or if the same table shows all round it.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.detect.cards.card import Card
from vision.detect.cards.proposals import map_cards
from vision.motion.masks import closed, grown, opened, pieces
from vision.motion.thumbnail import Thumbnail
from vision.pictures import Picture
from vision.table.flat import flat_cards
from vision.table.lane import Lane, rounded_hull
from vision.table.model import VOUCHED
from vision.table.scene import Scene, best_shrink
from vision.table.table_map import TableMap

REACH_MM = 130.0  # round a card: room for a token beside it, and for the table's edge before a row
RIM_MM = 6.0  # what the network takes for card spills over an edge by less
TOKEN_CARDS = 0.7  # a folded card is smaller, even sprung open
HELD_UP_SIZE = 2.0
SLIVER_SHARE = 0.1
COLOUR_BINS, COMMON_SHARE = 24, 0.01
SOME_TABLE_SHARE = 0.4  # of what shows round a card that is alone: the rest may be a mat's art
ON_TABLE_SHARE = 0.8  # of what shows round a heap; the hand that holds a fan takes more than the rest


@dataclass(frozen=True, eq=False)
class Survey:
    """Masks, in a thumbnail's small pixels."""

    table: Picture
    held: Picture  # cards with something other than the table round them


def survey(scene: Scene, thumbnail: Thumbnail, stirring: Picture) -> Survey:
    """`stirring` is a mask of what has moved in the last moments."""
    table_map, nothing = TableMap(Lane.of(scene.plane), thumbnail), np.zeros_like(stirring)
    rim_px = 1 + 2 * max(1, round(RIM_MM * np.ptp(table_map.to_px(np.eye(2)), axis=0).max()))
    places = {card: table_map.mask_of(scene.corners_mm(card)) for card in scene.cards}
    whole = [places[card] for card in flat_cards(scene.plane, scene.cards) if _is_whole(card)]
    card_like = _union(_card_like(scene, 1, stirring.shape), *places.values())
    unexplained = opened(card_like & ~grown(_union(nothing, *whole), rim_px), 3)
    alone = [
        place
        for place in whole
        if _share(unexplained, _ring(place, rim_px)) < SLIVER_SHARE and _share(stirring, place) < SLIVER_SHARE
    ]
    bare, colours = 1 - grown(card_like, rim_px), _colour_numbers(thumbnail.tones)
    surroundings = [colours[(grown(place, 6 * rim_px) & bare & ~stirring) > 0] for place in alone]
    fitting = _on_one_table(surroundings)
    lying, held = _union(nothing, *(alone[index] for index in fitting)), nothing.copy()
    like_table = np.asarray(_palette([surroundings[index] for index in fitting])[colours], np.uint8)
    for heap in _heaps(card_like & ~grown(lying, rim_px), rim_px):
        if table_map.cards_in(heap & card_like) < TOKEN_CARDS:
            continue
        if _share(like_table, _ring(heap, rim_px) & bare) < ON_TABLE_SHARE:
            held |= heap
        else:
            lying |= heap
    for heap in _heaps(opened(_card_like(scene, HELD_UP_SIZE, bare.shape) & bare, 2 * rim_px), rim_px):
        if table_map.cards_in(heap) > 1:
            held |= heap
    reaches = (
        table_map.mask_of(rounded_hull(scene.corners_mm(card), REACH_MM))
        for card, place in places.items()
        if _share(lying & ~stirring, place) > 0.5
    )
    held, reach = grown(held, 2 * rim_px) & ~lying, _union(nothing, *reaches) & table_map.near
    intruding = _reaching_in(bare & ~like_table, reach, rim_px)
    return Survey(reach & ~held & ~intruding & ~stirring, held)


def _reaching_in(foreign: Picture, reach: Picture, rim_px: int) -> Picture:
    """What is unlike the table and goes on out of reach: an arm, a face, the floor. Its edge may show."""
    _, labels = pieces(opened(foreign, rim_px))
    outside = (1 - reach).astype(bool)
    outside[[0, -1]] = outside[:, [0, -1]] = True
    intruding = np.asarray(np.isin(labels, labels[outside]) & (labels > 0), np.uint8)
    return 1 - grown(1 - closed(intruding, 4 * rim_px), rim_px)


def _is_whole(card: Card) -> bool:
    return card.likelihood >= VOUCHED and not card.is_covered


def _card_like(scene: Scene, size: float, shape: tuple[int, ...]) -> Picture:
    """A mask of any part of a card, where that looks `size` times as large as the table's cards do."""
    cover = map_cards(scene.picture, min(best_shrink(scene.plane), 1.0) / size).cover
    return np.asarray(cv2.resize(cover, shape[::-1]) > 0.5, np.uint8)


def _heaps(mask: Picture, rim_px: int) -> list[Picture]:
    count, labels = pieces(grown(opened(mask, 3), rim_px))
    return [np.asarray(labels == label, np.uint8) for label in range(1, count)]


def _ring(mask: Picture, rim_px: int) -> Picture:
    return grown(mask, 2 * rim_px + 1) & ~grown(mask, rim_px)


def _colour_numbers(tones: Picture) -> Picture:
    """Colours that are nearly the same have one number."""
    return np.asarray((tones.astype(int) * COLOUR_BINS // 256) @ COLOUR_BINS ** np.arange(3))


def _palette(samples: list[Picture]) -> Picture:
    """For each colour's number, whether it is common in a sample, in a little more or less light too."""
    common = np.zeros(COLOUR_BINS**3, bool)
    for sample in samples:
        common |= np.bincount(sample, minlength=len(common)) > COMMON_SHARE * len(sample)
    lighter = int((COLOUR_BINS ** np.arange(3)).sum())
    return np.asarray(common | np.roll(common, lighter) | np.roll(common, -lighter))


def _on_one_table(surroundings: list[Picture]) -> list[int]:
    """All the cards but any that is over a floor or a lap, if enough others show what the table is like."""
    if len(surroundings) < 3:
        return list(range(len(surroundings)))
    palettes = np.array([_palette([each]) for each in surroundings])
    among_others = palettes.sum(axis=0) > palettes
    return [
        index
        for index, colours in enumerate(surroundings)
        if among_others[index, colours].sum() >= SOME_TABLE_SHARE * len(colours)
    ]


def _share(mask: Picture, within: Picture) -> float:
    return float(mask[within > 0].mean()) if within.any() else 0.0


def _union(*masks: Picture) -> Picture:
    return np.asarray(np.bitwise_or.reduce(masks))
