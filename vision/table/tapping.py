"""Which card a player's tap means."""

import cv2
import numpy as np

from calibration.plane import Plane
from vision.detect.cards.card import Card, scaled
from vision.detect.cards.patches import Pyramid
from vision.pictures import Pixels
from vision.table.flat import CARD_SIZE_MM, card_at
from vision.table.search import Region, cards_at

TAPPED_LIKELIHOOD = 0.005  # the player has said that it is a card, and it may show only a plain back
THUMB_SLACK = 1.2  # a tap may miss a card by a little


def card_under(cards: list[Card], at_px: Pixels, slack: float = THUMB_SLACK) -> Card | None:
    """Of cards that overlap, the one that is tapped nearer its middle."""
    point = float(at_px[0]), float(at_px[1])
    hit = (
        c
        for c in cards
        if cv2.pointPolygonTest(scaled(c.corners_px, slack).astype(np.float32), point, False) > 0
    )
    return min(
        hit, key=lambda card: float(np.linalg.norm(card.corners_px.mean(axis=0) - at_px)), default=None
    )


def tapped_card(pyramid: Pyramid, plane: Plane, known: list[Card], at_px: Pixels) -> Card | None:
    """A known card, or one that a closer look finds there. It may lie on a known one."""
    if card := card_under(known, at_px, slack=0.5):
        return card
    at_mm = plane.to_mm(at_px)
    shifts_mm = np.array([(0, 0), (15, 0), (-15, 0), (0, 15), (0, -15)])
    turns = [np.array([np.cos(turn), np.sin(turn)]) for turn in np.arange(4) * np.pi / 4]
    guesses_px = [plane.to_px(card_at(at_mm + shift, turn)) for shift in shifts_mm for turn in turns]
    guesses_px += Region.around(pyramid, plane, at_mm, CARD_SIZE_MM[1]).guesses_px
    found = cards_at(pyramid, plane, guesses_px, TAPPED_LIKELIHOOD)
    fresh = [card for card in found if card_under(known, card.corners_px.mean(axis=0), slack=0.3) is None]
    likely = [card for card in fresh if card.likelihood > 0.5]
    return card_under([*known, *likely], at_px) or card_under(fresh, at_px)
