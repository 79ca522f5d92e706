"""The battlefield, as the questions about cards state it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, WithJsonSchema

from api.service.rules.forms import Count, Flag, Form, LowerCase, Name, UpperCase, whole_number
from referee.desk.battlefield import MOST_PERMANENTS, Battlefield, Permanent, Player, Slot, Value
from referee.desk.cards.card import Card
from referee.desk.cards.mana import COLOURS, ManaType, in_order
from referee.desk.catalogue import Catalogue
from referee.refusal import Refusal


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


Colours = Annotated[
    list[Annotated[ManaType, UpperCase]], BeforeValidator(_letters), AfterValidator(_only_colours)
]
Assumptions = dict[
    Name, Annotated[Value, PlainValidator(_assumed), WithJsonSchema({"type": ["boolean", "integer"]})]
]


class CardInQuestion(Form):
    id: Name
    card: Name
    chosen: Name | None = None
    colours_found: Colours | None = None
    version: Count | None = None
    assume: Assumptions = Field(default_factory=dict)

    def versions(self, catalogue: Catalogue) -> tuple[Card, ...]:
        versions = catalogue.versions(self.card)
        if self.version is None:
            return versions
        if self.version >= len(versions):
            raise Refusal(f"version: those of {versions[0].name} go from 0 to {len(versions) - 1}")
        return (versions[self.version],)

    def stated(self) -> Iterator[tuple[Slot, Value]]:
        yield from assumed(self.id, self.assume)
        if self.chosen is not None:
            yield Slot(self.id, "chosen"), self.chosen.strip()
        if self.colours_found is not None:
            yield Slot(self.id, "colours_found"), tuple(self.colours_found)
        elif (letter := (self.chosen or "").strip().upper()) in COLOURS:  # as for the card that a Mox exiled
            yield Slot(self.id, "colours_found"), (letter,)


def assumed(permanent_id: str | None, assume: Mapping[str, Value]) -> Iterator[tuple[Slot, Value]]:
    return ((Slot(permanent_id, "assume", key), value) for key, value in assume.items())


class PermanentForm(CardInQuestion):
    controller: Annotated[Player, LowerCase] = Player.ME
    tapped: Flag = False
    new: Flag = False
    attached_to: Name | None = None
    counters: Annotated[dict[Name, Count], AfterValidator(_counter_kinds)] = Field(default_factory=dict)

    def placed(self, catalogue: Catalogue) -> Permanent:
        try:
            versions = self.versions(catalogue)
        except Refusal as refusal:
            raise Refusal(str(refusal), leave_out=self.id) from refusal
        return Permanent(
            self.id, versions, self.controller, self.tapped, self.new, self.attached_to, self.counters
        )


class BattlefieldQuestion(Form):
    battlefield: list[PermanentForm] = Field(max_length=MOST_PERMANENTS)
    commander_colours: Colours | None = None
    opponent_commander_colours: Colours | None = None
    turn: Annotated[Player, LowerCase] | None = None

    def laid_out(self, catalogue: Catalogue, also_stated: Iterable[tuple[Slot, Value]] = ()) -> Battlefield:
        stated = dict(also_stated) | dict(pair for each in self.battlefield for pair in each.stated())
        for field in ("commander_colours", "opponent_commander_colours", "turn"):
            if (value := getattr(self, field)) is not None:
                stated[Slot(None, field)] = tuple(value) if isinstance(value, list) else value
        try:
            return Battlefield((each.placed(catalogue) for each in self.battlefield), stated)
        except Refusal as refusal:
            if refusal.leave_out == getattr(self, "source", None):
                refusal.leave_out = None
            raise
