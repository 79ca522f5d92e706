"""Card types and subtypes."""

from enum import StrEnum
from functools import cache
from typing import NamedTuple

from referee.desk.cards.mana import ManaType


class CardType(StrEnum):
    ARTIFACT = "artifact"
    BATTLE = "battle"
    CREATURE = "creature"
    ENCHANTMENT = "enchantment"
    LAND = "land"
    PLANESWALKER = "planeswalker"


PERMANENT_TYPES = frozenset[str](CardType)
BASIC_LAND_TYPES = {
    "Plains": ManaType.WHITE,
    "Island": ManaType.BLUE,
    "Swamp": ManaType.BLACK,
    "Mountain": ManaType.RED,
    "Forest": ManaType.GREEN,
}
NONBASIC_LAND_TYPES = (
    "Cave", "Desert", "Gate", "Lair", "Locus", "Mine", "Planet", "Power-Plant", "Sphere", "Tower", "Town",
    "Urza's",
)  # fmt: skip
_ARTIFACT_TYPES = (
    "Attraction", "Blood", "Bobblehead", "Book", "Clue", "Contraption", "Equipment", "Food", "Fortification",
    "Gold", "Incubator", "Infinity", "Junk", "Lander", "Map", "Mutagen", "Powerstone", "Spacecraft", "Stone",
    "Treasure", "Vehicle", "Vibranium",
)  # fmt: skip
_ENCHANTMENT_TYPES = (
    "Aura", "Background", "Cartouche", "Case", "Class", "Curse", "Plan", "Role", "Room", "Rune", "Saga",
    "Shard", "Shrine",
)  # fmt: skip
NONCREATURE_SUBTYPES = {
    **dict.fromkeys((*BASIC_LAND_TYPES, *NONBASIC_LAND_TYPES), CardType.LAND),
    **dict.fromkeys(_ARTIFACT_TYPES, CardType.ARTIFACT),
    **dict.fromkeys(_ENCHANTMENT_TYPES, CardType.ENCHANTMENT),
}
EVERY_CREATURE_TYPE = "every creature type"


def family(subtype: str) -> CardType:
    """The card type that a subtype goes with (CR 205.3). Creature types are too many to list."""
    return NONCREATURE_SUBTYPES.get(subtype, CardType.CREATURE)


class TypeLine(NamedTuple):
    """`types` are in lower case, and take in the supertypes and "token"."""

    types: frozenset[str]
    subtypes: frozenset[str]

    @property
    def written(self) -> str:
        types = sorted(self.types, key=lambda each: (each != "token", each in PERMANENT_TYPES, each))
        return " — ".join(filter(None, (" ".join(types).title(), " ".join(sorted(self.subtypes)))))

    def has_subtype(self, subtype: str) -> bool:
        every = EVERY_CREATURE_TYPE in self.subtypes
        return subtype in self.subtypes or (every and family(subtype) is CardType.CREATURE)


@cache
def parsed(type_line: str) -> TypeLine:
    types, _, subtypes = type_line.replace("’", "'").partition("—")
    return TypeLine(frozenset(types.lower().split()), frozenset(subtypes.split()))
