"""Devil and the first creature each say where the other lies, if only one of them was found."""

from dataclasses import replace

import numpy as np

from vision.detect.cards.card import Card, area, shared_area
from vision.pictures import Millimetres
from vision.table.flat import card_at, long_axis
from vision.table.lane import grid
from vision.table.scene import SEED_LIKELIHOOD, Scene

DEVIL_TO_CREATURE_MM = 80.0  # between their middles
INSIDE_MM = grid(np.linspace(-18, 18, 4), np.linspace(-34, 34, 8))
FREE_SHARE = 0.15  # of the place, under a known card
FAINT_COVER, PLAIN_COVER = 0.1, 0.6
CUT_OFF_SIGMA_MM = 3.0
MAX_PLACES = 4


def with_missed_start(scene: Scene) -> Scene:
    """Half over a dark floor or out of the picture, Devil is the hardest card to find."""
    devils_mm, creatures_mm = _places(scene, of_devil=True), _places(scene, of_devil=False)
    whole_mm = [place_mm for place_mm in creatures_mm if scene.shows(place_mm).all()]
    fuller = scene.with_expected_cards([scene.plane.to_px(place_mm) for place_mm in devils_mm + whole_mm])
    cut_off_mm = next((place_mm for place_mm in devils_mm if not scene.shows(place_mm).all()), None)
    if len(fuller.cards) > len(scene.cards) or cut_off_mm is None:
        return fuller
    supposed = Card(scene.plane.to_px(cut_off_mm), np.full(4, CUT_OFF_SIGMA_MM), 0.0, 0.5, supposed=True)
    return replace(scene, cards=[*scene.cards, supposed])


def _places(scene: Scene, *, of_devil: bool) -> list[Millimetres]:
    """Square to each sure card, where no card is known but something card-like shows."""
    outlines_mm = [scene.corners_mm(card) for card in scene.cards]
    places = []
    for card, outline_mm in zip(scene.cards, outlines_mm, strict=True):
        axis = long_axis(outline_mm)
        square = np.array([axis[1], -axis[0]])
        for way in (1, -1) if card.likelihood >= SEED_LIKELIHOOD else ():
            middle_mm = outline_mm.mean(axis=0) + way * DEVIL_TO_CREATURE_MM * (square if of_devil else axis)
            place_mm = card_at(middle_mm, square)
            inside_mm = middle_mm + INSIDE_MM @ np.array([axis, square])
            seen, taken_mm2 = scene.shows(inside_mm), sum(shared_area(place_mm, each) for each in outlines_mm)
            if seen.mean() > 0.2 and taken_mm2 < FREE_SHARE * area(place_mm):
                cover = scene.card_map.cover_at(scene.plane.to_px(inside_mm))[seen].mean()
                if cover > (FAINT_COVER if seen.all() and of_devil else PLAIN_COVER):
                    places.append((cover, place_mm))
    return [place_mm for _, place_mm in sorted(places, key=lambda place: -place[0])[:MAX_PLACES]]
