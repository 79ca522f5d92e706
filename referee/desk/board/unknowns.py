"""The things that a question may leave unstated, each with how to ask for it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from referee.desk.battlefield import ME, OPPONENT, NoneOf, Permanent, Slot, Value
from referee.desk.cards.effects import Aspect
from referee.desk.cards.mana import COLOURS, WUBRGC, ManaType, in_order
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
    """With `many`, the value is a list of options. `trials` stand for all the values where those are many.

    With `repeats`, the list may hold an option several times. With `any_card`, the value may be any card's
    name, so that no trials can stand for them all.
    """

    slot: Slot
    prompt: str
    options: tuple[Option, ...]
    many: bool = False
    trials: tuple[Value, ...] = ()
    any_number: bool = False
    repeats: bool = False
    any_card: bool = False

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


def chosen_options(values: Iterable[str]) -> tuple[Option, ...]:
    return tuple(
        Option(ManaType(value).word.capitalize() if value in COLOURS else value, str(value))
        for value in values
    )


COLOUR_OPTIONS = chosen_options(in_order(COLOURS))
_SETS_OF_COLOURS: tuple[Value, ...] = (*((colour,) for colour in "WUBRG"), tuple("WUBRG"), ())
_YES_OR_NO = (Option("Yes", True), Option("No", False))


def version(permanent: Permanent) -> Unknown:
    labels = version_labels(permanent.versions)
    options = tuple(Option(label, index) for index, label in enumerate(labels))
    return Unknown(permanent.slot("version"), f"Which {permanent.name} is it?", options)


def chosen(permanent: Permanent, what: str, values: Iterable[str]) -> Unknown:
    prompt = f"Which {what} was chosen for {permanent.name}?"
    return Unknown(permanent.slot("chosen"), prompt, chosen_options(values))


def chosen_land_type(permanent: Permanent) -> Unknown:
    return chosen(permanent, "land type", BASIC_LAND_TYPES)


def commander_colours(player: str, opponents: Collection[str]) -> Unknown:
    if player == ME:
        slot, whose = Slot(None, "commander_colours"), "your"
    elif set(opponents) == {OPPONENT}:
        slot, whose = Slot(None, "opponent_commander_colours"), "your opponent's"
    else:
        slot, whose = Slot(None, "opponent_commander_colours", player), f"{player}'s"
    prompt = f"Which colours are in {whose} commander's identity?"
    return Unknown(slot, prompt, COLOUR_OPTIONS, many=True, trials=_SETS_OF_COLOURS)


def turn(opponents: Collection[str]) -> Unknown:
    if set(opponents) <= {OPPONENT}:
        others = [Option("My opponent's", OPPONENT)]
    else:
        others = [*(Option(f"{each}'s", each) for each in opponents), Option("Someone else's", ANOTHER)]
    return Unknown(Slot(None, "turn"), "Whose turn is it?", (Option("Mine", ME), *others))


def label(permanent: Permanent) -> str:
    """Tells it from others of its name."""
    named_by_id = permanent.id.startswith(permanent.really or permanent.name)
    return permanent.id if named_by_id else f"{permanent.name} ({permanent.id})"


def host(aura: Permanent, hosts: Iterable[Permanent], tried: Permanent, ruled_out: NoneOf) -> Unknown:
    """Only the hosts that an answer hangs on are `tried`, one at a time."""
    options = (*(Option(label(each), each.id) for each in hosts), Option("Something else", False))
    trials = (tried.id, NoneOf((*ruled_out.ids, tried.id)))
    return Unknown(aura.slot("attached_to"), f"What is {aura.name} on?", options, trials=trials)


def original(clone: Permanent, names: Iterable[str], tried: Iterable[str]) -> Unknown:
    options = (*(Option(each, each) for each in names), Option("Nothing that matters here", False))
    prompt = f"What is {clone.name} a copy of?"
    return Unknown(clone.slot("copy_of"), prompt, options, trials=(False, *tried), any_card=True)


def animated(permanent: Permanent) -> Unknown:
    prompt = f"Is {permanent.name} a creature right now?"
    return Unknown(permanent.slot("animated"), prompt, _YES_OR_NO)


def cast(permanent: Permanent) -> Unknown:
    return Unknown(permanent.slot("cast"), f"Was {permanent.name} cast as a spell?", _YES_OR_NO)


def unspent(permanent: Permanent) -> Unknown:
    options = tuple(Option(each.word.capitalize(), str(each)) for each in WUBRGC)
    prompt = f"What mana do you have left once you have paid for {permanent.name}?"
    trials = tuple((str(each),) for each in WUBRGC)
    return Unknown(permanent.slot("unspent"), prompt, options, many=True, trials=(*trials, ()), repeats=True)


def colours(permanent: Permanent) -> Unknown:
    prompt = f"Which colours can {permanent.name} make right now?"
    slot = permanent.slot("colours_found")
    return Unknown(slot, prompt, COLOUR_OPTIONS, many=True, trials=_SETS_OF_COLOURS)


def fact(permanent: Permanent, key: str, prompt: str) -> Unknown:
    return Unknown(permanent.slot("assume", key), prompt, _YES_OR_NO)


def number(permanent: Permanent, key: str, prompt: str, among: Sequence[int] = ()) -> Unknown:
    options = tuple(Option(str(each), each) for each in among or range(NUMBERS_OFFERED))
    trials = () if among else (*range(NUMBERS_TRIED), NUMBERS_OFFERED - 1)
    return Unknown(permanent.slot("assume", key), prompt, options, trials=trials, any_number=not among)


def newer(permanent: Permanent, other: Permanent) -> Unknown:
    return fact(permanent, f"newer than {other.id}", f"Did {permanent.name} arrive after {other.name}?")


def animated_after(permanent: Permanent, other: Permanent) -> Unknown:
    prompt = f"Did {permanent.name} become a creature after {other.name} arrived?"
    return fact(permanent, f"animated after {other.id}", prompt)


def riot(permanent: Permanent) -> Unknown:
    return fact(permanent, "haste from riot", f"Does {permanent.name} take haste for riot, and no counter?")
