"""The things that a question may leave unstated, each with how to ask for it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from referee.desk.battlefield import Permanent, Player, Slot, Value
from referee.desk.cards.effects import Aspect
from referee.desk.cards.mana import COLOURS, ManaType, in_order
from referee.desk.cards.types import BASIC_LAND_TYPES
from referee.desk.cards.words import version_labels

ANOTHER = "another"  # a chosen name or creature type that nothing in play has
NUMBERS_OFFERED = 11
NUMBERS_TRIED = 5


class AnotherName(str):
    """Supposed in place of a chosen name: any but those `ruled_out`."""

    ruled_out: tuple[str, ...]

    @classmethod
    def but(cls, *ruled_out: str) -> "AnotherName":
        supposed = cls(ANOTHER)
        supposed.ruled_out = ruled_out
        return supposed


class Option(NamedTuple):
    label: str
    value: Value


@dataclass(frozen=True, slots=True)
class Unknown:
    """With `many`, the value is a list of options. `trials` stand for all the values where those are many."""

    slot: Slot
    prompt: str
    options: tuple[Option, ...]
    many: bool = False
    trials: tuple[Value, ...] = ()
    any_number: bool = False

    @property
    def values_to_try(self) -> tuple[Value, ...]:
        return self.trials or tuple(option.value for option in self.options)


class UnstatedError(Exception):
    def __init__(self, unknown: Unknown) -> None:
        self.unknown = unknown


class UnreadError(Exception):
    """The answer needs a sentence of `holder` that was not understood."""

    def __init__(self, holder: Permanent, aspect: Aspect) -> None:
        self.holder, self.aspect = holder, aspect


def _slot(permanent: Permanent, field: str, key: str | None = None) -> Slot:
    return Slot(permanent.id or None, field, key)  # the card of an `x` question has no id


def chosen_options(values: Iterable[str]) -> tuple[Option, ...]:
    return tuple(
        Option(ManaType(value).word.capitalize() if value in COLOURS else value, str(value))
        for value in values
    )


COLOUR_OPTIONS = chosen_options(in_order(COLOURS))
_SETS_OF_COLOURS: tuple[Value, ...] = (*((colour,) for colour in "WUBRG"), tuple("WUBRG"), ())


def version(permanent: Permanent) -> Unknown:
    labels = version_labels(permanent.versions)
    options = tuple(Option(label, index) for index, label in enumerate(labels))
    return Unknown(_slot(permanent, "version"), f"Which {permanent.name} is it?", options)


def chosen(permanent: Permanent, what: str, values: Iterable[str]) -> Unknown:
    prompt = f"Which {what} was chosen for {permanent.name}?"
    return Unknown(_slot(permanent, "chosen"), prompt, chosen_options(values))


def chosen_land_type(permanent: Permanent) -> Unknown:
    return chosen(permanent, "land type", BASIC_LAND_TYPES)


def commander_colours(player: Player) -> Unknown:
    mine = player is Player.ME
    slot = Slot(None, "commander_colours" if mine else "opponent_commander_colours")
    whose = "your" if mine else "your opponent's"
    prompt = f"Which colours are in {whose} commander's identity?"
    return Unknown(slot, prompt, COLOUR_OPTIONS, many=True, trials=_SETS_OF_COLOURS)


def turn() -> Unknown:
    options = (Option("Mine", "me"), Option("My opponent's", "opponent"))
    return Unknown(Slot(None, "turn"), "Whose turn is it?", options)


def colours(permanent: Permanent) -> Unknown:
    prompt = f"Which colours can {permanent.name} take its mana from?"
    slot = _slot(permanent, "colours_found")
    return Unknown(slot, prompt, COLOUR_OPTIONS, many=True, trials=_SETS_OF_COLOURS)


def fact(permanent: Permanent, key: str, prompt: str) -> Unknown:
    return Unknown(_slot(permanent, "assume", key), prompt, (Option("Yes", True), Option("No", False)))


def number(permanent: Permanent, key: str, prompt: str, among: Sequence[int] = ()) -> Unknown:
    options = tuple(Option(str(each), each) for each in among or range(NUMBERS_OFFERED))
    trials = () if among else (*range(NUMBERS_TRIED), NUMBERS_OFFERED - 1)
    return Unknown(_slot(permanent, "assume", key), prompt, options, trials=trials, any_number=not among)


def newer(permanent: Permanent, other: Permanent) -> Unknown:
    return fact(permanent, f"newer than {other.id}", f"Did {permanent.name} arrive after {other.name}?")


def riot(permanent: Permanent) -> Unknown:
    return fact(permanent, "haste from riot", f"Does {permanent.name} take haste for riot, and no counter?")
