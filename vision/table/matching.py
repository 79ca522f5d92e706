"""Which of the cards that have just left their places is which of those that have just arrived."""

from collections.abc import Sequence
from itertools import product

from vision.detect.cards.card import apart
from vision.table.appearance import SAME_LOOK, sameness
from vision.table.change import Change
from vision.table.model import TableCard

TURNED_IN_PLACE_MM = 20.0


def vacated(change: Change, since_s: float) -> list[TableCard]:
    """The cards that lay somewhere then, or later, and do not show there now. Some are only hidden."""
    lying = (card for card in (*change.model.cards, *change.model.gone) if card.since_s < change.time_s)
    return [card for card in lying if card.until_s > since_s and not change.shows(card)]


def origin_likeness(change: Change, arrived: TableCard, left: Sequence[TableCard], since_s: float) -> float:
    """How like it is to the card that remains for it, once likelier pairs are matched one to one."""
    rivals = [card for card in change.model.at(change.time_s) if card.since_s > since_s and card not in left]
    pairs = (
        (sameness(origin.appearance, card.appearance), origin, card)
        for origin, card in product(left, dict.fromkeys([arrived, *rivals]))
        if origin.since_s < card.since_s
    )
    matched: set[TableCard] = set()
    for alike, origin, card in sorted(pairs, key=lambda pair: -pair[0]):
        if origin in matched or card in matched:
            continue
        if card is arrived:
            return max(alike, 0.0)
        matched |= {origin, card}
    return 0.0


def was_tapped(change: Change, arrived: TableCard) -> bool:
    """It has only turned where it lay."""
    lane = change.table_map.lane
    near = (
        card
        for card in change.left
        if apart(card.corners_mm(lane), arrived.corners_mm(lane)) < TURNED_IN_PLACE_MM and not card.plain
    )
    return any(sameness(card.appearance, arrived.appearance) > SAME_LOOK for card in near)
