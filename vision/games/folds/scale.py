"""The table's plane for counting folds. A folded card has a whole one's shape, and must not seed it."""

from calibration.plane import Plane
from vision.detect.cards.card import Card
from vision.detect.cards.finder import find_cards
from vision.detect.cards.patches import Pyramid
from vision.games.folds.impressions import impressions
from vision.games.folds.views import card_view
from vision.table.flat import flat_cards
from vision.table.scene import plane_from

SURELY_A_CARD = 0.9  # a zone that is printed on a mat has a card's shape too, and any size
SURELY_WHOLE = 0.9


def whole_cards(pyramid: Pyramid) -> list[Card]:
    """Known to be whole by their print and their corners, whatever their size."""
    cards = [card for card in find_cards(pyramid.picture) if card.likelihood >= SURELY_A_CARD]
    views = [card_view(pyramid, card.corners_px) for card in cards]
    seen = (
        impressions(views, [0.0] * len(views)),
        impressions([view[:, ::-1] for view in views], [0.0] * len(views)),
    )
    return [
        card
        for card, *both in zip(cards, *seen, strict=True)
        if min(each.whole for each in both) > SURELY_WHOLE
    ]


def agreed_plane(pyramid: Pyramid, cards: list[Card]) -> Plane | None:
    """None unless most of the cards agree on one size."""
    if not cards:
        return None
    plane = plane_from(pyramid.size_px, cards)
    agreeing = flat_cards(plane, cards)
    if len(agreeing) == len(cards):
        return plane
    return plane_from(pyramid.size_px, agreeing) if 2 * len(agreeing) > len(cards) else None
