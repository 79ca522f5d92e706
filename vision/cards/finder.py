"""All the whole cards in a picture about which nothing else is known."""

import numpy as np

from vision.cards.card import Card, area, shared_area
from vision.cards.fitting import fit_cards
from vision.cards.patches import Pyramid
from vision.cards.proposals import map_cards
from vision.pictures import Picture

# From one card that fills the picture to a whole table of them.
SEARCH_LONG_SIDES_PX = (112, 176, 272, 416, 640, 960)
MIN_LIKELIHOOD = 0.5
MAX_SHARE_COVERED = 0.6  # of a card, by a likelier one


def find_cards(picture: Picture) -> list[Card]:
    long_side_px = max(picture.shape[:2])
    shrinks = [side_px / long_side_px for side_px in SEARCH_LONG_SIDES_PX if side_px <= 1.5 * long_side_px]
    guesses = [guess for shrink in shrinks for guess in map_cards(picture, shrink).outlines_px()]
    cards = fit_cards(Pyramid(picture), guesses, MIN_LIKELIHOOD)
    return uncovered([card for card in cards if is_in_picture(card, picture)])


def is_in_picture(card: Card, picture: Picture) -> bool:
    slack_px = 0.06 * np.sqrt(area(card.corners_px))  # about a rounded corner
    limit_px = np.array(picture.shape[1::-1]) + slack_px
    return bool((card.corners_px > -slack_px).all() and (card.corners_px < limit_px).all())


def uncovered(cards: list[Card]) -> list[Card]:
    """Without those that are a part of a likelier card, or a frame round one."""
    kept: list[Card] = []
    for card in sorted(cards, key=lambda card: -card.likelihood):
        if not any(_nested(card, other) for other in kept):
            kept.append(card)
    return kept


def _nested(first: Card, second: Card) -> bool:
    smaller = min(area(first.corners_px), area(second.corners_px))
    return shared_area(first.corners_px, second.corners_px) > MAX_SHARE_COVERED * smaller
