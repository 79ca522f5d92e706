"""What a permanent does to permanents, itself included, for as long as it is in play."""

from dataclasses import dataclass, replace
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
    ENTERS_TRIGGERS = "how often an enters trigger fires"
    X = "the value of X"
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


class OpenColour(StrEnum):
    ANY = "any"  # picked each time, by whoever taps the permanent
    CHOSEN = "chosen"


@dataclass(frozen=True, slots=True)
class Replacement:
    """Makes `exactly` this instead, or as much but all `of_type`, or so many `times` as much.

    The `colour` of its mana may be left open, and with `spares_colourless` only coloured mana changes type.
    """

    when: Condition
    times: int = 1
    of_type: ManaType | None = None
    exactly: Mana | None = None
    colour: OpenColour | None = None
    spares_colourless: bool = False

    def in_colour(self, colour: ManaType) -> "Replacement":
        if self.exactly:
            return replace(self, exactly=Mana.of(colour).times(self.exactly.total), colour=None)
        return replace(self, of_type=colour, colour=None)

    def applied_to(self, made: Mana) -> Mana:
        if self.exactly:
            return self.exactly
        if not self.of_type:
            return made.times(self.times)
        spared = made.by_type.get(ManaType.COLOURLESS, 0) if self.spares_colourless else 0
        changed = Mana.of(self.of_type).times(made.total - spared)
        return changed.plus(Mana.of(ManaType.COLOURLESS).times(spared)) if spared else changed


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
    """With `by_trigger`, it gets them once for each time that a trigger on casting it fires."""

    amount: Amount
    kind: str = PLUS_ONE
    by_trigger: bool = False


@dataclass(frozen=True, slots=True)
class DoubleX:
    """A trigger on casting the permanent, which doubles the X in its mana cost."""


@dataclass(frozen=True, slots=True)
class Repeat:
    """The permanent's triggers fire once more: all, or those caused by one of `entering` as it enters."""

    entering: Group | None = None


@dataclass(frozen=True, slots=True)
class Hush:
    """One of `entering` sets off none of the permanent's triggers as it enters."""

    entering: Group


@dataclass(frozen=True, slots=True)
class Animation:
    """What the permanent is while its own ability has made it a creature. A question says whether it has."""

    does: tuple["Change", ...]


class Kept(StrEnum):
    NAME = "name"
    COLOURS = "colours"
    ABILITIES = "abilities"


@dataclass(frozen=True, slots=True)
class Copy:
    """The permanent may be a copy of one `of` these, with `exceptions`, and `keeps` some things of its own.

    One that copies `later`, by an ability, is itself unless a question says otherwise.
    """

    of: Group = ANYTHING
    exceptions: tuple["Effect", ...] = ()
    keeps: tuple[Kept, ...] = ()
    later: bool = False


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
    | Replacement | Trigger | Devour | EntersWith | CounterChange | DoubleX | Repeat | Hush | Animation
    | Copy
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Effect:
    does: tuple[Change, ...]
    on: Group = ANYTHING
    when: Checks = ()
