"""The cards as they lie after a jump, and the facts that they give the referee."""

from dataclasses import dataclass, replace

import numpy as np

from calibration.plane import inverse
from referee.dexterity.facts import Layout, Outline
from vision.detect.cards.card import Card
from vision.detect.cards.patches import Pyramid
from vision.pictures import Millimetres, Picture, Pixels
from vision.table.lane import Lane
from vision.table.outline import outline_of, scale_sigma
from vision.table.scene import Scene


@dataclass(frozen=True, eq=False)
class Resting:
    picture: Picture
    lane: Lane
    row: list[Card]
    devil: Card | None
    others: list[Card]

    @property
    def own(self) -> list[Card]:
        """The cards of the jump itself."""
        return [*self.row, self.devil] if self.devil else self.row

    @property
    def scene(self) -> Scene:
        return Scene(Pyramid(self.picture), self.lane.plane, [*self.own, *self.others])

    @property
    def row_mm(self) -> list[Millimetres]:
        return [self.lane.to_mm(card.corners_px) for card in self.row]

    @property
    def devil_mm(self) -> Millimetres | None:
        return None if self.devil is None else self.lane.to_mm(self.devil.corners_px)

    @property
    def layout(self) -> Layout:
        row = tuple(self._outline(card, facing=+1) for card in self.row)
        if self.devil is None or not row:
            return Layout(row, None)
        devil = self._outline(self.devil, facing=-1)
        nearest_mm = np.array(min(devil.corners_mm, key=lambda corner: corner[1]))
        farthest_mm = np.array(
            max((corner for card in row for corner in card.corners_mm), key=lambda c: c[1])
        )
        span_mm = (nearest_mm + farthest_mm) / 2 + np.outer(
            [-0.5, 0.5], (0, abs(nearest_mm - farthest_mm)[1] + 10)
        )
        return Layout(
            row,
            devil,
            self.lane.direction_sigma_between(farthest_mm, nearest_mm),
            scale_sigma(self.lane, span_mm),
        )

    def reframed(self, picture: Picture, to_here: Pixels) -> "Resting":
        """The same scene in a cropped or resized picture, whose pixels `to_here` brings to this one's."""
        from_here = inverse(to_here)
        return replace(
            self,
            picture=picture,
            lane=self.lane.seen_from(to_here),
            row=[card.moved(from_here) for card in self.row],
            devil=self.devil and self.devil.moved(from_here),
            others=[card.moved(from_here) for card in self.others],
        )

    def _outline(self, card: Card, facing: int) -> Outline:
        company = [other for other in (*self.row, *self.others, self.devil) if other and other is not card]
        return outline_of(card, self.lane, facing, company)
