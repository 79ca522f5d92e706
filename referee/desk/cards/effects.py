"""What a permanent does to permanents, itself included, for as long as it is in play."""

from dataclasses import dataclass
from enum import StrEnum

from referee.desk.cards.abilities import Ability, Cost, Outlay, Yield
from referee.desk.cards.mana import Mana, ManaType
from referee.desk.cards.terms import ANYTHING, ONE, Amount, Checks, Group

PLUS_ONE = "+1/+1"


class Aspect(StrEnum):
    """What a sentence that was not understood may bear on."""

    EVERYTHING = "anything"
    COPYING = "anything, as a copy of another card"
    CARD_TYPES = "card types"
    LAND_TYPES = "lands and their types"
    SUBTYPES = "subtypes"
    COLOURS = "colours"
    DEVOTION = "devotion"
    SIZE = "power and toughness"
    LOST_ABILITIES = "the abilities that a permanent keeps"
    GAINED_ABILITIES = "the abilities that a permanent gains"
    HASTE = "haste"
    DEFENDER = "defender"
    ACTIVATING = "whether an ability may be activated"
    TAPPING = "tapping for mana"
    TRIGGERING = "how often a trigger fires"
    MANA = "the mana that a permanent makes"
    COUNTERS = "the counters that a permanent enters with"
    DEVOUR = "devouring"
    SACRIFICE = "what may be sacrificed"
    CONDITION = "a condition or an amount that it sets"


@dataclass(frozen=True, slots=True)
class Unread:
    bears_on: tuple[Aspect, ...]


@dataclass(frozen=True, slots=True)
class Retype:
    """Unless it `adds`, the types and subtypes given replace those of their own sort."""

    types: tuple[str, ...] = ()
    subtypes: tuple[str, ...] = ()
    adds: bool = True
    removes: tuple[str, ...] = ()
    clears_land_types: bool = False


@dataclass(frozen=True, slots=True)
class Recolour:
    colours: tuple[str, ...] = ()
    adds: bool = False


@dataclass(frozen=True, slots=True)
class Silence:
    """The permanent loses its abilities."""

    spares_mana_abilities: bool = False


@dataclass(frozen=True, slots=True)
class Keyword:
    name: str


@dataclass(frozen=True, slots=True)
class Grant:
    ability: Ability


@dataclass(frozen=True, slots=True)
class Resize:
    """Adds to power and toughness, or `sets` them. None leaves one alone."""

    power: Amount | None = None
    toughness: Amount | None = None
    sets: bool = False


@dataclass(frozen=True, slots=True)
class Ban:
    """Forbids activating the permanent's abilities: all, or those with this `cost` or `outlay`."""

    spares_mana_abilities: bool = False
    cost: Cost | None = None
    outlay: Outlay | None = None


@dataclass(frozen=True, slots=True)
class Unsacrificeable:
    pass


@dataclass(frozen=True, slots=True)
class Control:
    """Whoever controls the Aura controls the permanent."""


@dataclass(frozen=True, slots=True)
class Condition:
    """What a "tapped for mana" replacement or trigger asks of the mana made."""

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
    """Fires when the permanent is tapped for mana or, without `needs_tap`, whenever it makes some."""

    when: Condition
    adds: Yield | None = None
    needs_chosen_colour: bool = False
    needs_tap: bool = True


@dataclass(frozen=True, slots=True)
class Devour:
    eats: Group
    counters_each: Amount = ONE


@dataclass(frozen=True, slots=True)
class EntersWith:
    amount: Amount
    kind: str = PLUS_ONE


@dataclass(frozen=True, slots=True)
class CounterChange:
    """Changes how many counters are put on the permanent: of one `kind`, or of any."""

    kind: str = ""
    times: int = 1
    plus: int = 0
    halves: bool = False

    def applied_to(self, count: int) -> int:
        return max(0, count // 2 if self.halves else count * self.times + self.plus)


Change = (
    Unread | Retype | Recolour | Silence | Keyword | Grant | Resize | Ban | Unsacrificeable | Control
    | Replacement | Trigger | Devour | EntersWith | CounterChange
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Effect:
    does: tuple[Change, ...]
    on: Group = ANYTHING
    when: Checks = ()
