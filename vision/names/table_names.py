"""The names of the table model's cards. Each is matched once where it comes to rest, and kept by its id."""

from dataclasses import dataclass, replace

from calibration.plane import inverse, transform
from vision.detect.cards.card import overlap
from vision.detect.cards.patches import Pyramid
from vision.names.pool import Match, Pool
from vision.table.model import TableCard, TableModel

NOT_MOVED_OVERLAP = 0.6  # the card that covers it may have knocked it


@dataclass(frozen=True, eq=False)
class _Look:
    card: TableCard
    pool: Pool
    match: Match | None
    clearest: TableCard  # as it was before something covered it


class TableNames:
    """Any thread may ask. At worst, two of them match one card."""

    def __init__(self) -> None:
        self._looks: dict[int, _Look] = {}

    def look_at_one(self, model: TableModel, pool: Pool) -> None:
        """One card for each call, so that a full table holds up no frame."""
        if card := next((card for card in model.cards if not self._is_known(card, pool)), None):
            self.match(card, pool)
            ids = {each.id for each in (*model.cards, *model.gone)}
            self._looks = {id: look for id, look in list(self._looks.items()) if id in ids}

    def match(self, card: TableCard, pool: Pool) -> Match | None:
        before = self._looks.get(card.id)
        if before and self._is_known(card, pool):
            return before.match
        look = _Look(card, pool, _matched(card, pool), card)
        if look.match is None and before and card.outline.is_covered:
            clearest = before.clearest
            if overlap(clearest.outline.corners_px, card.outline.corners_px) > NOT_MOVED_OVERLAP:
                match = _matched(clearest, pool)
                look = _Look(card, pool, match and replace(match, top_left=None), clearest)
        self._looks[card.id] = look
        return look.match

    def _is_known(self, card: TableCard, pool: Pool) -> bool:
        look = self._looks.get(card.id)
        return look is not None and look.pool is pool and look.card.cutout is card.cutout


def _matched(card: TableCard, pool: Pool) -> Match | None:
    corners_px = transform(card.outline.corners_px, inverse(card.cutout_to_reference))
    return pool.match(Pyramid(card.cutout), corners_px)
