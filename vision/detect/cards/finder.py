"""All the whole cards in a picture about which nothing else is known."""

import numpy as np

from vision.detect.cards.card import Card, area, shared_area
from vision.detect.cards.fitting import fit_cards
from vision.detect.cards.patches import Pyramid, is_plain
from vision.detect.cards.proposals import map_cards
from vision.pictures import Picture, Pixels

# From one card that fills the picture to a whole table of them.
SEARCH_LONG_SIDES_PX = (112, 176, 272, 416, 640, 960)
HINT_LIKELIHOOD, MIN_LIKELIHOOD, SURE_LIKELIHOOD = 0.05, 0.65, 0.95
LONE_LIKELIHOOD = 0.4  # with no sure card in view, as when one is held up into the glare
MAX_HINTS = 12
SAME_SIZE = 1.4  # in area: perspective, and a sleeve
SIZE_DRIFT = 0.2  # of the logarithm of area, for each card's width between two cards
MAX_SHARE_COVERED = 0.6  # of a card, by a likelier one


def find_cards(picture: Picture, shrink: float | None = None) -> list[Card]:
    """`shrink`, which brings the cards to about BEST_CARD_PX, saves a search through every size."""
    long_side_px = max(picture.shape[:2])
    every = [side_px / long_side_px for side_px in SEARCH_LONG_SIDES_PX if side_px <= 1.5 * long_side_px]
    shrinks = every if shrink is None else [min(shrink, SEARCH_LONG_SIDES_PX[-1] / long_side_px)]
    guesses = [guess for shrink in shrinks for guess in map_cards(picture, shrink).outlines_px()]
    pyramid = Pyramid(picture)
    found = _candidates(pyramid, guesses)
    sure = distinct([card for card in found if card.likelihood >= SURE_LIKELIHOOD])
    if not sure:
        return distinct([card for card in found if card.likelihood >= LONE_LIKELIHOOD])
    # Cards in one picture are of about one size, so the sure ones show what the rest must be like.
    largest = [
        card for card in sure if area(card.corners_px) > np.median([area(c.corners_px) for c in sure]) / 2
    ]
    hints = [card for card in distinct(found) if card not in largest][:MAX_HINTS]
    closer = [guess for hint in hints for guess in _copies_near(hint, _nearest(largest, hint))]
    found += _candidates(pyramid, closer)
    return distinct([card for card in found if _holds_beside(card, _nearest(largest, card), len(largest))])


def _candidates(pyramid: Pyramid, guesses_px: list[Pixels]) -> list[Card]:
    return [
        card
        for card in fit_cards(pyramid, guesses_px, HINT_LIKELIHOOD)
        if is_in_picture(card, pyramid.picture)
        and (card.likelihood >= SURE_LIKELIHOOD or not is_plain(pyramid, card.corners_px))
    ]


def _nearest(cards: list[Card], to: Card) -> Card:
    return min(cards, key=lambda card: float(np.linalg.norm((card.corners_px - to.corners_px).mean(axis=0))))


def _copies_near(hint: Card, model: Card) -> list[Pixels]:
    """The model's outline round the hint, which may be only a card's art or its text box."""
    copy_px = model.corners_px + (hint.corners_px - model.corners_px).mean(axis=0)
    length_px = model.corners_px[2] - model.corners_px[1]
    return [copy_px + share * length_px for share in (-0.22, 0, 0.22)]


def _holds_beside(card: Card, model: Card, sure_cards: int) -> bool:
    size = area(card.corners_px) / area(model.corners_px)
    if 1 / SAME_SIZE < size < SAME_SIZE:
        return card.likelihood >= MIN_LIKELIHOOD / 2
    # Under a low camera, a card that lies well away from the model may be of quite another size.
    apart = np.linalg.norm((card.corners_px - model.corners_px).mean(axis=0)) / np.sqrt(
        area(model.corners_px)
    )
    if abs(np.log(size)) < min(np.log(SAME_SIZE) + SIZE_DRIFT * apart, np.log(3)):
        return card.likelihood >= MIN_LIKELIHOOD
    return card.likelihood >= SURE_LIKELIHOOD and (size > 0.5 or sure_cards < 3)


def is_in_picture(card: Card, picture: Picture) -> bool:
    slack_px = 0.06 * np.sqrt(area(card.corners_px))  # about a rounded corner
    limit_px = np.array(picture.shape[1::-1]) + slack_px
    return bool((card.corners_px > -slack_px).all() and (card.corners_px < limit_px).all())


def distinct(cards: list[Card]) -> list[Card]:
    """Without those that are a part of a likelier card, or a frame round one."""
    kept: list[Card] = []
    for card in sorted(cards, key=lambda card: -card.likelihood):
        if not any(_nested(card, other) for other in kept):
            kept.append(card)
    return kept


def _nested(first: Card, second: Card) -> bool:
    smaller = min(area(first.corners_px), area(second.corners_px))
    return shared_area(first.corners_px, second.corners_px) > MAX_SHARE_COVERED * smaller
