"""What came and went in the places that have just come to rest, with all that a look back needs."""

from collections.abc import Sequence
from dataclasses import dataclass

from calibration.plane import inverse, transform
from vision.detect.cards.patches import Pyramid
from vision.motion.reference import RegisteredFootage, RegisteredFrame
from vision.pictures import Millimetres
from vision.table.appearance import appearance_at, is_same, thumbnail_pyramid
from vision.table.model import TableCard, TableModel
from vision.table.scene import Scene
from vision.table.still import Still
from vision.table.table_map import TableMap


@dataclass(frozen=True, eq=False)
class Change:
    footage: RegisteredFootage
    model: TableModel
    table_map: TableMap  # in the plane's own millimetres
    still: Still
    time_s: float
    arrived: Sequence[TableCard] = ()
    left: Sequence[TableCard] = ()
    unexplained_mm: Sequence[
        Millimetres
    ] = ()  # where something of a card's shape came, that is no known card
    noticed: bool = False  # the model's cards differ in any way, such as by one that it had missed
    is_first: bool = False  # the model is a new one

    def shows(self, card: TableCard, frame: RegisteredFrame | None = None) -> bool:
        """Whether it is to be seen in its place, now or in that frame."""
        frame = frame or self.still.frame
        corners_px = transform(card.outline.corners_px, inverse(frame.thumbnail_to_reference))
        return is_same(card.appearance, appearance_at(thumbnail_pyramid(frame), corners_px))

    def shows_again(self, card: TableCard, known_in: RegisteredFootage) -> bool:
        """As `shows`, for a card from earlier footage: the tracker may have a new reference frame by now."""
        frame = known_in.register(self.still.frame.thumbnail)
        return bool(frame and self.shows(card, frame))

    def scene_in(self, frame: RegisteredFrame, cards: Sequence[TableCard]) -> Scene:
        """Those cards, in one frame's own pixels."""
        pyramid = self.still.pyramid if frame is self.still.frame else Pyramid(frame.colour())
        from_reference = inverse(frame.to_reference)
        outlines = [card.outline.moved(from_reference) for card in cards]
        return Scene(pyramid, self.model.plane.seen_from(frame.to_reference), outlines)

    def previewed_in(self, frame: RegisteredFrame) -> Scene:
        """The cards of that time in the frame's thumbnail, which is much the cheaper to open."""
        to_reference = frame.thumbnail_to_reference
        outlines = [card.outline.moved(inverse(to_reference)) for card in self.model.at(frame.time_s)]
        return Scene(thumbnail_pyramid(frame), self.model.plane.seen_from(to_reference), outlines)

    def scene(self) -> Scene:
        return self.scene_in(self.still.frame, self.model.cards)
