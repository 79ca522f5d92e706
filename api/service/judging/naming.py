"""Names for the cards of a watched table, and of a call's exhibit."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from api.service.judging.exhibit import Lying
from api.service.judging.judged import Judged
from api.service.scans.library import Library
from calibration.plane import inverse, transform
from referee.dexterity.calls import names_in, with_names
from referee.dexterity.named import Named
from vision.detect.cards.card import overlap
from vision.detect.cards.patches import Pyramid
from vision.names.sighting import Sighting, shows_print
from vision.names.table_names import TableNames
from vision.pictures import Picture, Pixels
from vision.table.change import Change
from vision.table.model import TableCard, TableModel

SAME_CARD_OVERLAP = 0.8  # neighbours in a fan of lands share less


class WatchedNames:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._names = TableNames()

    def look(self, model: TableModel | None) -> None:
        if model and (pool := self._library.pool):
            self._names.look_at_one(model, pool)

    def sightings(self, table: Change, masked: Picture) -> list[Sighting]:
        """Of all the cards but those that have always shown a plain back."""
        pyramid, pool, found = Pyramid(masked), self._library.pool, []
        for known, card in zip(table.model.cards, table.scene().cards, strict=True):
            is_printed, is_clear = shows_print(pyramid, card.corners_px), table.shows(known)
            match = self._names.match(known, pool) if is_printed else None
            if is_printed and is_clear and not match:  # a shadow or a glare may have passed since
                match = pool.match(pyramid, card.corners_px)
            if is_printed or not known.plain:
                found.append(Sighting(card, match, is_printed, card.is_covered or not is_clear))
        return found

    def in_call(self, judged: Judged, model: TableModel | None) -> Judged:
        """The thrown card may hide a card's art, so each goes by its name from before the throw."""
        if model is None or not (pool := self._library.pool):
            return judged
        launch_s = judged.measurement.launch_s
        before = list(model.cards) if launch_s is None else model.at(launch_s)
        ids = {card.id for card in before}
        cards = [*before, *(card for card in model.cards if card.id in ids)]

        def as_known(fitted_px: Pixels) -> Named | None:
            card = _lying_at(transform(fitted_px, inverse(model.plane.to_fitted)), cards)
            match = card and self._names.match(card, pool)
            return None if card is None else self._library.named(match.scan if match else None)

        return named_call(judged, self._library, as_known)


def named_call(
    judged: Judged, library: Library, as_known: Callable[[Pixels], Named | None] = lambda _: None
) -> Judged:
    """A card that `as_known` does not know is read in the exhibit's own picture."""
    if not library.pool:
        return judged
    lying, had = judged.exhibit.lying(), names_in(judged.measurement)
    pyramid, names = Pyramid(lying.picture), []
    for index, card in enumerate(lying.ruled):
        if had[index].name:
            names.append(had[index])
        elif (known := as_known(transform(card.corners_px, lying.to_fitted))) is None:
            match = sighting_in(lying, index, library).match
            names.append(library.named(match.scan if match else None))
        else:
            names.append(known if known.name and shows_print(pyramid, card.corners_px) else Named())
    return replace(judged, measurement=with_names(judged.measurement, names))


def sighting_in(lying: Lying, index: int, library: Library) -> Sighting:
    """Of one of the cards that it shows. The thrown one lies on top."""
    card = lying.all[index]
    is_thrown = lying.thrown is card
    others_px = [other.corners_px for other in lying.all if other is not card and not is_thrown]
    return Sighting.among(Pyramid(lying.picture), card, others_px, library.pool)


def _lying_at(corners_px: Pixels, cards: Sequence[TableCard]) -> TableCard | None:
    """None also where two cards lie there, one on the other."""
    there = [card for card in cards if overlap(corners_px, card.outline.corners_px) > SAME_CARD_OVERLAP]
    return there[0] if len({card.id for card in there}) == 1 else None
