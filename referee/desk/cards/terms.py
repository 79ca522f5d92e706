"""What abilities speak of: some permanents, a number, a condition."""

from dataclasses import dataclass, field
from enum import StrEnum

CHOSEN = "chosen"  # in place of a colour, a subtype or a name: the one chosen as the permanent entered
THAT_COLOUR = "that"  # in place of a colour: the one that the mana is to have


class Whose(StrEnum):
    """Seen from the permanent that has the ability. AFFECTED is the one that it is being applied to."""

    ANYONES = "anyones"
    YOURS = "yours"
    OPPONENTS = "opponents"
    ATTACHED = "attached"
    ITSELF = "itself"
    AFFECTED = "affected"


class Trait(StrEnum):
    TYPE = "type"
    SUBTYPE = "subtype"
    COLOUR = "colour"
    COLOURS = "colours"
    NAME = "name"  # the chosen one, or else that of the permanent with the ability
    KEYWORD = "keyword"
    COUNTERS = "counters"
    POWER = "power"
    TOUGHNESS = "toughness"
    MANA_VALUE = "mana value"
    TAPPED = "tapped"
    NEW = "new"
    ATTACHED = "attached"
    CARRYING = "carrying"
    MODIFIED = "modified"
    UNSEEN = "unseen"  # a state that a question does not hold, such as attacking


@dataclass(frozen=True, slots=True)
class Quality:
    trait: Trait
    value: str = ""
    at_least: int = 1
    negated: bool = False


Kind = tuple[Quality, ...]


@dataclass(frozen=True, slots=True)
class Group:
    """The permanents that have all the qualities of any one of `kinds`."""

    whose: Whose = Whose.ANYONES
    kinds: tuple[Kind, ...] = ((),)
    other: bool = False

    @classmethod
    def of_type(cls, card_type: str | None, whose: Whose = Whose.ANYONES) -> "Group":
        return cls(whose, ((Quality(Trait.TYPE, str(card_type)),),)) if card_type else cls(whose)


ITSELF = Group(Whose.ITSELF)
AFFECTED = Group(Whose.AFFECTED)
ANYTHING = Group()


class Measure(StrEnum):
    ONE = "one"
    COUNT = "number"
    COUNTERS = "counters"
    POWER = "greatest power"
    TOUGHNESS = "greatest toughness"
    TOTAL_POWER = "total power"
    TOTAL_TOUGHNESS = "total toughness"
    DIFFERENT_POWERS = "different powers"
    MOST_OF_A_NAME = "greatest number with one name"
    MOST_OF_A_TYPE = "greatest number with one creature type"
    MOST_OF_A_PLAYER = "greatest number that one player has"
    FEWEST_OF_AN_OPPONENT = "least number that one opponent has"
    OPPONENTS_LEAD = "opponent's greatest lead in the number"
    MANA_VALUE = "mana value"
    CAST_MANA_VALUE = "mana value when cast"
    SPELL_MANA_VALUE = "mana value as a spell"  # once triggers have changed its X
    COLOURS = "colours"
    BASIC_LAND_TYPES = "basic land types"
    DEVOTION = "devotion"
    X = "X"
    DEVOURED = "devoured"
    LEVEL = "level"
    CHAPTER = "chapter"
    YOUR_TURN = "your turn"  # that of the controller of whatever it is measured among
    CAST = "cast"
    KICKED = "kicked"
    ANIMATED = "animated"
    MODE = "mode"
    UNSEEN_NUMBER = "unseen number"  # off the battlefield, so the player is asked; `detail` is its topic
    PAID = "paid"  # likewise, but of what was paid for the spell, and so 0 if it was not cast
    UNSEEN_FACT = "unseen fact"
    UNREAD = "unread"  # not understood: whatever needs it is refused


@dataclass(frozen=True, slots=True)
class Amount:
    """`times` the measure, and then `plus`. A measure that is true or false counts 1 or 0.

    `asks` is how to ask a player for one that is unseen.
    """

    measure: Measure = Measure.ONE
    among: Group = ITSELF
    detail: str = ""
    times: int = 1
    plus: int = 0
    asks: str = field(default="", compare=False, repr=False)


ONE = Amount()


@dataclass(frozen=True, slots=True)
class Check:
    """Holds if the amount is in range or, failing that, if `otherwise` holds."""

    amount: Amount
    at_least: int = 1
    at_most: int | None = None
    otherwise: "Check | None" = None


Checks = tuple[Check, ...]  # all of them must hold

NEVER = Check(Amount(times=0))
UNREAD_CHECK = Check(Amount(Measure.UNREAD))
WAS_CAST = Check(Amount(Measure.CAST, AFFECTED))
HOW_CAST = "how it was cast"  # a topic


def unseen_fact(topic: str, asks: str) -> Check:
    return Check(Amount(Measure.UNSEEN_FACT, detail=topic, asks=asks))


def unseen_number(topic: str, asks: str) -> Amount:
    return Amount(Measure.UNSEEN_NUMBER, detail=topic, asks=asks)
