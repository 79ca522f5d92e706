"""Half over a dark floor or out of the picture, Devil is the hardest card to find. The row says where."""

from dataclasses import replace

import numpy as np

from vision.cards.card import Card, area, shared_area
from vision.pictures import Millimetres
from vision.table.lane import grid
from vision.table.scene import SEED_LIKELIHOOD, Scene, card_at, long_axis

DEVIL_TO_CREATURE_MM = 80.0  # between their middles
INSIDE_MM = grid(np.linspace(-18, 18, 4), np.linspace(-34, 34, 8))
FREE_SHARE = 0.15  # of the place, under a known card
FAINT_COVER, CUT_OFF_COVER = 0.1, 0.6
CUT_OFF_SIGMA_MM = 3.0
MAX_PLACES = 4


def with_missed_devil(scene: Scene) -> Scene:
    """A card that the picture cuts off is only supposed, and has a likelihood of 0."""
    places_mm = _places(scene)
    fuller = scene.with_expected_cards([scene.plane.to_px(place_mm) for place_mm in places_mm])
    cut_off_mm = next((place_mm for place_mm in places_mm if not scene.shows(place_mm).all()), None)
    if len(fuller.cards) > len(scene.cards) or cut_off_mm is None:
        return fuller
    supposed = Card(scene.plane.to_px(cut_off_mm), np.full(4, CUT_OFF_SIGMA_MM), 0.0, 0.5)
    return replace(scene, cards=[*scene.cards, supposed])


def _places(scene: Scene) -> list[Millimetres]:
    """Beside each sure card's long sides, where no card is known but something card-like shows."""
    outlines_mm = [scene.corners_mm(card) for card in scene.cards]
    places = []
    for card, outline_mm in zip(scene.cards, outlines_mm, strict=True):
        axis = long_axis(outline_mm)
        for forward in np.outer([1, -1], (axis[1], -axis[0])) if card.likelihood >= SEED_LIKELIHOOD else ():
            middle_mm = outline_mm.mean(axis=0) - DEVIL_TO_CREATURE_MM * forward
            place_mm = card_at(middle_mm, forward)
            inside_mm = middle_mm + INSIDE_MM @ np.array([(forward[1], -forward[0]), forward])
            seen, taken_mm2 = scene.shows(inside_mm), sum(shared_area(place_mm, each) for each in outlines_mm)
            if seen.mean() > 0.2 and taken_mm2 < FREE_SHARE * area(place_mm):
                cover = scene.card_map.cover_at(scene.plane.to_px(inside_mm))[seen].mean()
                places += (
                    [(cover, place_mm)] if cover > (FAINT_COVER if seen.all() else CUT_OFF_COVER) else []
                )
    return [place_mm for _, place_mm in sorted(places, key=lambda place: -place[0])[:MAX_PLACES]]
