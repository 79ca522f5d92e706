"""What a card is and does, as data. The rules read these fields and never a card's name."""

from dataclasses import dataclass
from enum import StrEnum

from referee.mana.amounts import Mana, ManaType


class CardType(StrEnum):
    ARTIFACT = "artifact"
    BATTLE = "battle"
    CREATURE = "creature"
    ENCHANTMENT = "enchantment"
    LAND = "land"
    PLANESWALKER = "planeswalker"


class Cost(StrEnum):
    """The symbol in an ability's cost. The rest of a cost is taken as paid."""

    TAP = "{T}"
    UNTAP = "{Q}"
    OTHER = "other"


class Lookup(StrEnum):
    """Where an ability finds the types that its one mana may have."""

    YOUR_COLOURS = "colours_of_your_permanents"
    OPPONENTS_LANDS = "colours_of_opponents_lands"
    YOUR_LANDS = "types_of_your_lands"


@dataclass(frozen=True, slots=True)
class Ability:
    """An activated ability. It makes one of `makes`, or one mana of a type that `looks_up` finds."""

    cost: Cost
    makes: tuple[Mana, ...] = ()
    looks_up: Lookup | None = None
    for_each: CardType | None = None

    @property
    def is_mana_ability(self) -> bool:
        return bool(self.makes or self.looks_up)

    @property
    def taps_for_mana(self) -> bool:
        return self.is_mana_ability and self.cost is Cost.TAP  # M3


class Whose(StrEnum):
    ANYONES = "anyones"
    YOURS = "yours"
    ATTACHED = "attached"


@dataclass(frozen=True, slots=True)
class Condition:
    """The "is tapped for mana" clause of a replacement or a trigger."""

    whose: Whose = Whose.ANYONES
    card_type: CardType | None = None
    mana_type: ManaType | None = None
    at_least: int = 1  # never 0: without mana nothing applies or triggers (M4, M5)

    def met_by(self, made: Mana) -> bool:
        return made.total >= self.at_least and (self.mana_type is None or self.mana_type in made.by_type)


@dataclass(frozen=True, slots=True)
class Replacement:
    """Makes `exactly` this instead, or as much but all `of_type`, or so many `times` as much."""

    when: Condition
    times: int = 1
    of_type: ManaType | None = None
    exactly: Mana | None = None

    def applied_to(self, made: Mana) -> Mana:
        if self.exactly:
            return self.exactly
        return Mana.of(self.of_type).times(made.total) if self.of_type else made.times(self.times)


@dataclass(frozen=True, slots=True)
class Trigger:
    """`adds` None stands for one more mana of a type that was made."""

    when: Condition
    adds: Mana | None


@dataclass(frozen=True, slots=True)
class Devour:
    counters_each: int
    eats: CardType = CardType.CREATURE


class XUse(StrEnum):
    COUNTERS = "counters"
    DRAW = "draw"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class XCost:
    """A mana cost with X in it, and what the card does with X as it enters."""

    x_symbols: int
    other_mana: int
    use: XUse


@dataclass(frozen=True, slots=True)
class Card:
    name: str
    types: frozenset[CardType]
    colours: frozenset[ManaType] = frozenset()
    abilities: tuple[Ability, ...] = ()
    haste: bool = False
    gives_haste: bool = False
    replacement: Replacement | None = None
    trigger: Trigger | None = None
    devour: Devour | None = None
    x_cost: XCost | None = None

    @property
    def rulings(self) -> frozenset[str]:
        """The ids of the rulings that bear on what this card does."""
        costs = {ability.cost for ability in self.abilities}
        bearing = {
            ("D1", "D2", "D3", "D4", "D5"): self.devour,
            ("M1",): any(ability.looks_up for ability in self.abilities),
            ("M2", "M3"): any(ability.is_mana_ability for ability in self.abilities),
            ("M3", "M4"): self.trigger,
            ("M3", "M5"): self.replacement,
            ("T1",): Cost.TAP in costs,
            ("T2",): Cost.UNTAP in costs,
            ("T3",): self.gives_haste or (CardType.CREATURE in self.types and costs - {Cost.OTHER}),
            ("X1",): self.x_cost,
        }
        return frozenset(ruling for rulings, bears in bearing.items() if bears for ruling in rulings)
