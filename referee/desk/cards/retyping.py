"""A type line after one change of types (L2, CR 205.1)."""

from referee.desk.cards.effects import Retype
from referee.desk.cards.types import BASIC_LAND_TYPES, PERMANENT_TYPES, CardType, TypeLine, family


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
