"""The battlefield, as the questions about cards state it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    TypeAdapter,
    WithJsonSchema,
    WrapValidator,
)

from api.service.rules.forms import Count, Flag, Form, Name, UpperCase, whole_number
from referee.desk.battlefield import (
    ME,
    MOST_PERMANENTS,
    OPPONENT,
    Battlefield,
    Permanent,
    Size,
    Slot,
    Value,
    require_permanent,
)
from referee.desk.board.copying import as_copy
from referee.desk.cards.mana import COLOURS, ManaType, in_order
from referee.desk.catalogue import Catalogue
from referee.dexterity.contortionist import MOST_FOLDS
from referee.refusal import Refusal

MOST_UNSPENT = 10_000


def _letters(given: Any) -> Any:
    return list(given.strip()) if isinstance(given, str) else given


def _only_colours(types: list[ManaType]) -> list[ManaType]:
    if not COLOURS.issuperset(types):
        raise ValueError("should be colours, from W, U, B, R and G")
    return list(in_order(types))


def _assumed(given: object) -> Value:
    return given if isinstance(given, bool) else whole_number(given)


def _counter_kinds(given: dict[str, int]) -> dict[str, int]:
    counters = {kind.strip().lower().replace("−", "-"): count for kind, count in given.items()}
    if len(counters) < len(given):
        raise ValueError("a kind of counter is given twice")
    return counters


Types = Annotated[list[Annotated[ManaType, UpperCase]], BeforeValidator(_letters)]
Colours = Annotated[Types, AfterValidator(_only_colours)]
Assumptions = dict[
    Name, Annotated[Value, PlainValidator(_assumed), WithJsonSchema({"type": ["boolean", "integer"]})]
]


def _one_or_other(sort: type, if_of_sort: Any, otherwise: Any) -> WrapValidator:
    """Picks a union's member by the sort of value given, so that a mistake is told once and in its place."""
    checker = cache(lambda is_of_sort: TypeAdapter(if_of_sort if is_of_sort else otherwise))
    return WrapValidator(lambda given, _: checker(isinstance(given, sort)).validate_python(given))


NameOrFalse = Annotated[Name | Literal[False], _one_or_other(bool, Literal[False], Name)]


class SizeForm(Form):
    power: Count
    toughness: Count


class CardInQuestion(Form):
    """What may be said of any card that a question names."""

    card: Name
    copy_of: NameOrFalse | None = None
    chosen: Name | None = None
    colours_found: Colours | None = None
    version: Count | None = None
    cast: Flag | None = None
    assume: Assumptions = Field(default_factory=dict)

    def identified(self, permanent: Permanent, catalogue: Catalogue) -> Permanent:
        """`permanent` is the card as printed. A copy's `version` is one of what it copies."""
        if self.copy_of is not None:
            originals = catalogue.versions(self.copy_of) if self.copy_of else ()
            for original in originals[:1]:
                require_permanent(original)
            permanent = as_copy(permanent, originals)
        versions = permanent.versions
        if self.version is None:
            return permanent
        if self.version >= len(versions):
            raise Refusal(f"version: those of {versions[0].name} go from 0 to {len(versions) - 1}")
        return replace(permanent, versions=(versions[self.version],))

    def stated(self, permanent_id: str | None) -> Iterator[tuple[Slot, Value]]:
        yield from ((Slot(permanent_id, "assume", key), value) for key, value in self.assume.items())
        if self.cast is not None:
            yield Slot(permanent_id, "cast"), self.cast
        if self.chosen is not None:
            yield Slot(permanent_id, "chosen"), self.chosen.strip()
        if self.colours_found is not None:
            yield Slot(permanent_id, "colours_found"), tuple(self.colours_found)
        elif (letter := (self.chosen or "").strip().upper()) in COLOURS:  # as for the card that a Mox exiled
            yield Slot(permanent_id, "colours_found"), (letter,)


class PermanentForm(CardInQuestion):
    id: Name
    controller: Name = ME
    tapped: Flag = False
    new: Flag = False
    haste: Flag = False
    attached_to: NameOrFalse | None = None
    animated: Annotated[SizeForm | Flag, _one_or_other(dict, SizeForm, Flag)] | None = None
    folds: Annotated[Count, Field(le=MOST_FOLDS)] = 0
    counters: Annotated[dict[Name, Count], AfterValidator(_counter_kinds)] = Field(default_factory=dict)
    unspent: Annotated[Types, Field(max_length=MOST_UNSPENT)] | None = None

    def placed(self, catalogue: Catalogue, controller: str) -> Permanent:
        try:
            printed = Permanent(
                self.id,
                catalogue.versions(self.card),
                controller,
                tapped=self.tapped,
                new=self.new,
                attached_to=self.attached_to or None,
                counters=self.counters,
                haste=self.haste,
                folds=self.folds,
            )
            require_permanent(printed.versions[0])
            return self.identified(printed, catalogue)
        except Refusal as refusal:
            raise Refusal(str(refusal), leave_out=self.id) from refusal

    def stated(self, permanent_id: str | None) -> Iterator[tuple[Slot, Value]]:
        yield from super().stated(permanent_id)
        if self.attached_to is False:
            yield Slot(permanent_id, "attached_to"), False
        if isinstance(self.animated, SizeForm):
            yield Slot(permanent_id, "animated"), Size(self.animated.power, self.animated.toughness)
        elif self.animated is not None:
            yield Slot(permanent_id, "animated"), self.animated
        if self.unspent is not None:
            yield Slot(permanent_id, "unspent"), tuple(self.unspent)


class _Players:
    """A label means the same player whatever its letter case, and goes by the spelling that came first."""

    def __init__(self) -> None:
        self._spellings = {ME: ME, OPPONENT: OPPONENT}

    def named(self, label: str) -> str:
        return self._spellings.setdefault(label.strip().casefold(), label.strip())


class BattlefieldQuestion(Form):
    battlefield: list[PermanentForm] = Field(max_length=MOST_PERMANENTS)
    commander_colours: Colours | None = None
    opponent_commander_colours: (
        Annotated[dict[Name, Colours] | Colours, _one_or_other(dict, dict[Name, Colours], Colours)] | None
    ) = None
    turn: Name | None = None

    def laid_out(self, catalogue: Catalogue, also_stated: Iterable[tuple[Slot, Value]] = ()) -> Battlefield:
        players = _Players()
        stated = dict(also_stated) | dict(pair for each in self.battlefield for pair in each.stated(each.id))
        try:
            permanents = [each.placed(catalogue, players.named(each.controller)) for each in self.battlefield]
            return Battlefield(permanents, stated | dict(self._of_players(players)))
        except Refusal as refusal:
            if refusal.leave_out == getattr(self, "source", None):
                refusal.leave_out = None
            raise

    def _of_players(self, players: _Players) -> Iterator[tuple[Slot, Value]]:
        if self.turn is not None:
            yield Slot(None, "turn"), players.named(self.turn)
        if self.commander_colours is not None:
            yield Slot(None, "commander_colours"), tuple(self.commander_colours)
        theirs = self.opponent_commander_colours
        if isinstance(theirs, dict):
            for label, colours in theirs.items():
                yield Slot(None, "opponent_commander_colours", players.named(label)), tuple(colours)
        elif theirs is not None:
            yield Slot(None, "opponent_commander_colours"), tuple(theirs)
