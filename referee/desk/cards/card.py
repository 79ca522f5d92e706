"""One face of a card, or one version of a token."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

from referee.desk.cards.abilities import Ability, Cost, Yield
from referee.desk.cards.effects import (
    Ban,
    CounterChange,
    Devour,
    DoubleX,
    Effect,
    Keyword,
    Replacement,
    Retype,
    Trigger,
)
from referee.desk.cards.mana import Mana, ManaType
from referee.desk.cards.terms import ITSELF, Group
from referee.desk.cards.types import BASIC_LAND_TYPES, PERMANENT_TYPES, CardType, TypeLine, parsed

AnyChange = TypeVar("AnyChange")

TOKEN_MARK = " (Token)"  # ends the name of a token that shares it with a card

LAND_ABILITIES = {
    subtype: Ability(Cost.TAP, (Yield((Mana.of(mana_type),)),))
    for subtype, mana_type in BASIC_LAND_TYPES.items()
}  # L1


class XUse(StrEnum):
    """What a card's enters trigger does with X."""

    DRAW = "draw"
    COUNTERS = "counters"
    OTHER = "other"
    IF_CAST = "if cast"  # something else, and only if the card was cast, or kicked


@dataclass(frozen=True, slots=True)
class Card:
    """`power` and `toughness` are as printed, so "*" is one. `chooses` lists what `chosen` may be.

    An Aura `enchants` one of some permanents. With `x_in_extra_cost`, a kicker or the like has an X.
    """

    name: str
    type_line: str = ""
    mana_cost: str = ""
    mana_value: int = 0
    colours: tuple[ManaType, ...] = ()
    power: str | None = None
    toughness: str | None = None
    abilities: tuple[Ability, ...] = ()
    effects: tuple[Effect, ...] = ()
    triggered_yields: tuple[Yield, ...] = ()
    chooses: tuple[str, ...] = ()
    x_use: XUse | None = None
    lists_land_abilities: bool = False  # a user's card writes out what its basic land types would give
    enchants: Group | None = None
    x_in_extra_cost: bool = False
    foldable: bool = False

    @property
    def line(self) -> TypeLine:
        return parsed(self.type_line)

    @property
    def is_permanent(self) -> bool:
        return bool(self.line.types & PERMANENT_TYPES)

    @property
    def is_token(self) -> bool:
        return "token" in self.line.types

    @property
    def has_x(self) -> bool:
        return bool(self.x_symbols) or self.x_in_extra_cost

    @property
    def x_symbols(self) -> int:
        return self.mana_cost.count("{X}")

    @property
    def abilities_alone(self) -> tuple[Ability, ...]:
        """Its activated abilities as numbered when nothing changes them."""
        typed = CardType.LAND in self.line.types and not self.lists_land_abilities
        from_types = (each for name, each in LAND_ABILITIES.items() if typed and name in self.line.subtypes)
        return (*from_types, *self.abilities)

    def changes(self, kind: type[AnyChange]) -> Iterator[AnyChange]:
        return (change for effect in self.effects for change in effect.does if isinstance(change, kind))

    @property
    def rulings(self) -> frozenset[str]:
        """The ids of the rulings that bear on what this card does."""
        abilities = self.abilities_alone
        costs = {ability.cost for ability in abilities}
        gives_haste = any(Keyword("haste") in each.does and each.on != ITSELF for each in self.effects)
        land_types = [each for each in self.changes(Retype) if BASIC_LAND_TYPES.keys() & each.subtypes]
        bearing = {
            ("D1", "D2", "D3", "D4", "D5"): any(self.changes(Devour)),
            ("C1", "C3", "C4"): self.foldable,
            ("A1",): any(self.changes(Ban)) or any(ability.only_if for ability in abilities),
            ("L1",): land_types or len(abilities) > len(self.abilities),
            ("L2",): any(not each.adds for each in land_types),
            ("M1",): any(each.looks_up for ability in abilities for each in ability.yields),
            ("M2", "M3"): any(ability.is_mana_ability for ability in abilities),
            ("M3", "M4"): any(self.changes(Trigger)),
            ("M3", "M5"): any(self.changes(Replacement)),
            ("T1",): Cost.TAP in costs,
            ("T2",): Cost.UNTAP in costs,
            ("T3",): gives_haste or (CardType.CREATURE in self.line.types and costs - {Cost.OTHER}),
            ("X1",): self.has_x or any(self.changes(DoubleX)),
            ("X2",): any(self.changes(CounterChange)),
        }
        return frozenset(ruling for rulings, bears in bearing.items() if bears for ruling in rulings)


def mana_symbols(mana_cost: str) -> list[str]:
    """For example ["X", "2", "G/W"]."""
    return re.findall(r"\{(.+?)\}", mana_cost)


def mana_value(mana_cost: str) -> int:
    """With X as 0. A hybrid symbol counts as its dearer half, which is written first (CR 202.3f)."""
    halves = (symbol.partition("/")[0] for symbol in mana_symbols(mana_cost))
    return sum(int(half) if half.isdecimal() else half not in ("X", "Y", "Z") for half in halves)
