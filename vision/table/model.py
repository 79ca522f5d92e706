"""The table model: which cards lie where, and which lay there not long ago."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from calibration.fit import fits
from calibration.plane import Plane, inverse
from vision.detect.cards.card import Card, overlap, scaled
from vision.detect.cards.patches import Pyramid, is_plain_at
from vision.pictures import Millimetres, Picture, Pixels
from vision.table.appearance import appearance_at
from vision.table.lane import Lane
from vision.table.scene import plane_from
from vision.table.tracking import TableView

CUTOUT_SHARE = 1.4  # of a card: with enough of the table round it to tell its light from its print
VOUCHED = 0.85  # a likelihood: tiles, a mat's zones and its art seldom reach it
SAME_PLACE = 0.8  # of overlap
FLAT_SLACK = 1.4  # a large sleeve uses up half of the usual tolerance
FEW_CARDS = 6  # so few, or all in one line, can leave a first fit of the plane far out


@dataclass(frozen=True, eq=False)
class TableCard:
    """A card keeps its id when it moves, as far as its print tells. Its pixels are the reference frame's."""

    id: int
    outline: Card
    appearance: Picture
    plain: bool  # without a print, it may be only a tile, a deck box or a zone on the mat
    cutout: Picture  # the card as it was last measured, by which it can be found again
    cutout_to_reference: Pixels
    since_s: float = -math.inf  # when it was noticed to have come; never, if it lay there from the first
    until_s: float = math.inf  # when it was noticed to be gone, or out of sight

    @classmethod
    def seen(cls, id: int, card: Card, pyramid: Pyramid, to_reference: Pixels, since_s: float) -> "TableCard":
        """`card` is in the pixels of the pyramid's picture."""
        around_px = scaled(card.corners_px, CUTOUT_SHARE)
        left, top = around_px.min(axis=0).clip(0).astype(int)
        right, bottom = around_px.max(axis=0).clip(0).astype(int) + 1
        return cls(
            id,
            card.moved(to_reference),
            appearance_at(pyramid, card.corners_px),
            is_plain_at(pyramid, card.corners_px),
            pyramid.picture[top:bottom, left:right].copy(),
            to_reference @ np.array([[1.0, 0, left], [0, 1, top], [0, 0, 1]]),
            since_s,
        )

    def corners_mm(self, lane: Lane) -> Millimetres:
        return lane.to_mm(self.outline.corners_px)

    def as_last_seen(self, lane: Lane) -> TableView:
        return TableView(Pyramid(self.cutout), lane.seen_from(self.cutout_to_reference))

    def moved(self, homography: Pixels) -> "TableCard":
        return replace(
            self,
            outline=self.outline.moved(homography),
            cutout_to_reference=homography @ self.cutout_to_reference,
        )


@dataclass(frozen=True, eq=False)
class TableModel:
    plane: Plane  # in the reference frame's pixels
    cards: tuple[TableCard, ...] = ()  # those under other cards too
    gone: tuple[TableCard, ...] = ()  # taken away, moved on, or under a hand, each as it last lay
    next_id: int = 1

    def at(self, time_s: float) -> list[TableCard]:
        """The cards as they lay then."""
        return [card for card in (*self.cards, *self.gone) if card.since_s <= time_s < card.until_s]

    def each_once(self, time_s: float, lay_there: Callable[[TableCard], bool]) -> list[TableCard]:
        """Of all that it has known. One that a hand hid for long has come back under another id."""
        believed = self.at(time_s)
        ranked = sorted((*self.gone, *self.cards), key=lambda card: card in believed)
        laid: list[TableCard] = []
        for card in reversed({card.id: card for card in ranked if lay_there(card)}.values()):
            if all(overlap(card.outline.corners_px, other.outline.corners_px) < SAME_PLACE for other in laid):
                laid.append(card)
        return laid

    def place_before(self, card: TableCard) -> TableCard | None:
        """The same card, where it lay last."""
        earlier = (each for each in self.gone if each.id == card.id and each.since_s < card.since_s)
        return max(earlier, key=lambda each: each.until_s, default=None)

    def rebased(self, to_here: Pixels) -> "TableModel":
        """In another reference frame, whose pixels `to_here` brings to this one's."""
        from_here = inverse(to_here)
        cards, gone = (tuple(card.moved(from_here) for card in each) for each in (self.cards, self.gone))
        return replace(self, plane=self.plane.seen_from(to_here), cards=cards, gone=gone)

    def refitted(self) -> "TableModel":
        """With the plane that all of its cards give together."""
        to_fitted = self.plane.to_fitted
        cards = [card.outline.moved(to_fitted) for card in (*self.cards, *self.gone[-FEW_CARDS:])]
        cards = [card for card in cards if card.likelihood >= VOUCHED] or cards
        plane = plane_from(self.plane.size_px, cards, replace(self.plane, to_fitted=np.eye(3)))
        corners_px = np.array([card.corners_px for card in cards])
        if len(cards) <= FEW_CARDS and not fits(plane, corners_px, FLAT_SLACK).all():
            plane = plane_from(self.plane.size_px, cards)
        return replace(self, plane=plane.seen_from(to_fitted))
