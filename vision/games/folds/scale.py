"""The table's plane for counting folds. A folded card has a whole one's shape, and must not seed it."""

import numpy as np

from calibration.plane import Plane
from vision.detect.cards.card import Card
from vision.detect.cards.finder import SURE_LIKELIHOOD, find_cards
from vision.detect.cards.patches import Pyramid, opacity, whole_patch
from vision.games.folds.impressions import both_ways
from vision.games.folds.views import card_view
from vision.table.flat import flat_cards
from vision.table.scene import plane_from

SURELY_WHOLE = 0.8
SURELY_OPAQUE = 0.15  # a zone on a mat with busy art can show less through it than the finder asks


def whole_cards(pyramid: Pyramid) -> list[Card]:
    """Known to be whole by their print and their corners, whatever their size."""
    cards = [card for card in find_cards(pyramid.picture) if card.likelihood >= SURE_LIKELIHOOD]
    cards = [card for card in cards if opacity(whole_patch(pyramid, card.corners_px)) > SURELY_OPAQUE]
    return [whole for card in cards if (whole := _upright_and_whole(pyramid, card))]


def _upright_and_whole(pyramid: Pyramid, card: Card) -> Card | None:
    """From a low camera a long side can look short, so it may be whole only the other way round."""
    for each in (card, card.quarter_turned()):
        view = card_view(pyramid, each.corners_px)
        if np.mean([seen.whole for seen in both_ways(view, 0.0)]) > SURELY_WHOLE:
            return each
    return None


def agreed_plane(pyramid: Pyramid, cards: list[Card]) -> Plane | None:
    """None unless most of the cards agree on one size."""
    if not cards:
        return None
    plane = plane_from(pyramid.size_px, cards)
    agreeing = flat_cards(plane, cards)
    if len(agreeing) == len(cards):
        return plane
    return plane_from(pyramid.size_px, agreeing) if 2 * len(agreeing) > len(cards) else None
