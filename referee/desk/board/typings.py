"""A permanent's types part of the way through their layer, and what is in doubt about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from referee.desk.board.scene import Held
from referee.desk.cards.effects import Aspect, Retype
from referee.desk.cards.types import CardType, TypeLine, family


@dataclass(frozen=True, slots=True)
class Typing:
    """A permanent's types so far, with a line for each of its versions.

    `doubts` holds what stood in the way of an effect, to be raised only if what it changes is asked for:
    an aspect, or one card type.
    """

    lines: tuple[TypeLine, ...]
    textless: bool = False  # L2
    applied: tuple[Held, ...] = field(default=(), compare=False)
    doubts: Mapping[str | Held, Exception] = field(default_factory=dict, compare=False)

    def require(self, needed: str | Held) -> None:
        if needed in self.doubts:
            raise self.doubts[needed]


def aspect_of_type(card_type: str) -> Aspect:
    return Aspect.LAND_TYPES if card_type == CardType.LAND else Aspect.CARD_TYPES


def aspect_of_subtype(subtype: str) -> Aspect:
    return Aspect.LAND_TYPES if family(subtype) is CardType.LAND else Aspect.SUBTYPES


def aspects_changed(change: Retype, *, of_a_land: bool) -> set[str]:
    """A type that is only added leaves the other types certain."""
    aspects: set[str] = {
        *(each if change.adds and each != CardType.LAND else aspect_of_type(each) for each in change.types),
        *map(aspect_of_type, change.removes),
        *map(aspect_of_subtype, change.subtypes),
    }
    if change.removes or (change.types and not change.adds):
        aspects |= {Aspect.CARD_TYPES, Aspect.SUBTYPES}
    if of_a_land and (change.clears_land_types or not change.adds):
        aspects.add(Aspect.LAND_TYPES)
    return aspects
