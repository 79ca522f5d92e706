"""One type-changing effect applied to one permanent (L2, CR 205.1)."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from referee.desk.board.scene import Held
from referee.desk.cards.effects import Aspect, Retype
from referee.desk.cards.types import BASIC_LAND_TYPES, PERMANENT_TYPES, CardType, TypeLine, family


@dataclass(frozen=True, slots=True)
class Typing:
    """A permanent's types so far, with a line for each of its versions.

    `doubts` holds what stood in the way of an effect, to be raised only if its aspect is asked for.
    """

    lines: tuple[TypeLine, ...]
    textless: bool = False  # L2
    applied: tuple[Held, ...] = field(default=(), compare=False)
    doubts: Mapping[Aspect | Held, Exception] = field(default_factory=dict, compare=False)

    def require(self, needed: Aspect | Held) -> None:
        if needed in self.doubts:
            raise self.doubts[needed]


def sets_land_type(change: Retype) -> bool:
    return not change.adds and any(subtype in BASIC_LAND_TYPES for subtype in change.subtypes)


def retyped(line: TypeLine, change: Retype) -> TypeLine:
    types, subtypes = line.types, line.subtypes
    card_types = PERMANENT_TYPES.intersection(change.types)
    # What becomes an "artifact creature" keeps its other types (CR 205.1b).
    if card_types and not change.adds and card_types != {CardType.ARTIFACT, CardType.CREATURE}:
        types -= PERMANENT_TYPES
    types = types.union(change.types).difference(change.removes)
    replaced: set[str] = set() if change.adds else {family(subtype) for subtype in change.subtypes}
    replaced |= {CardType.LAND} if change.clears_land_types else set()
    replaced |= line.types - types
    kept = {subtype for subtype in subtypes if family(subtype) not in replaced}
    return TypeLine(types, frozenset(kept.union(each for each in change.subtypes if family(each) in types)))


def aspect_of_type(card_type: str) -> Aspect:
    return Aspect.LAND_TYPES if card_type == CardType.LAND else Aspect.CARD_TYPES


def aspect_of_subtype(subtype: str) -> Aspect:
    return Aspect.LAND_TYPES if family(subtype) is CardType.LAND else Aspect.SUBTYPES


def aspects_changed(change: Retype, *, of_a_land: bool) -> set[Aspect]:
    aspects = {
        *map(aspect_of_type, (*change.types, *change.removes)),
        *map(aspect_of_subtype, change.subtypes),
    }
    if change.removes or (change.types and not change.adds):
        aspects |= {Aspect.CARD_TYPES, Aspect.SUBTYPES}
    if of_a_land and (change.clears_land_types or not change.adds):
        aspects.add(Aspect.LAND_TYPES)
    return aspects
