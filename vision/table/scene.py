"""The cards in one still picture, and the plane that they give."""

from dataclasses import dataclass

import numpy as np

from calibration.fit import Rectangles, fit_plane
from calibration.plane import Plane
from vision.detect.cards.card import Card, overlap
from vision.detect.cards.finder import SAME_CARD_OVERLAP, distinct, find_cards
from vision.detect.cards.patches import Pyramid
from vision.pictures import Millimetres, Picture
from vision.table.lane import shown
from vision.table.search import VIEW_PX_PER_MM, Region, cards_at, on_plane

STRAIGHT_REACH_MM = 410.0


@dataclass(frozen=True, eq=False)
class Scene:
    pyramid: Pyramid
    plane: Plane
    cards: list[Card]  # of a card's size on the plane, likeliest first

    @property
    def picture(self) -> Picture:
        return self.pyramid.picture

    def corners_mm(self, card: Card) -> Millimetres:
        return self.plane.to_mm(card.corners_px)

    def shows(self, points_mm: Millimetres) -> Picture:
        return shown(self.picture, self.plane.to_px(points_mm))


def read_scene(picture: Picture, last_plane: Plane | None = None, *, quickly: bool = False) -> Scene | None:
    """None without a single card. `last_plane` is only a head start, and is dropped if it is stale."""
    pyramid = Pyramid(picture)
    found = []
    if last_plane is not None and last_plane.size_px == pyramid.size_px:
        found = find_cards(picture, best_shrink(last_plane))
    if not (found := found or find_cards(picture, quickly=quickly)):
        return None
    plane = plane_from(pyramid.size_px, found, last_plane)
    if not (cards := on_plane(pyramid, plane, found)):
        return None
    cards = distinct(cards + _overlooked(pyramid, plane, cards))
    return Scene(pyramid, plane_from(pyramid.size_px, cards, plane), cards)


def plane_from(size_px: tuple[int, int], cards: list[Card], start: Plane | None = None) -> Plane:
    """A covered card's outline is partly supposed, so it counts only where no card shows whole."""
    cards = [card for card in cards if not card.is_covered] or cards
    rectangles = Rectangles(
        np.array([card.corners_px for card in cards]),
        np.array([np.sqrt((card.side_sigmas_mm**2).mean()) for card in cards]),
        np.array([card.sleeved for card in cards]),
    )
    return fit_plane(size_px, rectangles, start)


def best_shrink(plane: Plane) -> float:
    """What brings its cards to the size at which they are found best."""
    return float(VIEW_PX_PER_MM / np.sqrt(np.prod(plane.px_per_mm(np.zeros(2)))))


def _overlooked(pyramid: Pyramid, plane: Plane, cards: list[Card]) -> list[Card]:
    """Cards too thin to find without straightening the picture, or too faint without a known size."""
    middle_mm = np.median([plane.to_mm(card.corners_px).mean(axis=0) for card in cards], axis=0)
    fresh_px = [
        guess_px
        for guess_px in Region.around(pyramid, plane, middle_mm, STRAIGHT_REACH_MM).guesses_px
        if all(overlap(guess_px, card.corners_px) < SAME_CARD_OVERLAP for card in cards)
    ]
    return cards_at(pyramid, plane, fresh_px)
