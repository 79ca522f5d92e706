"""The catalogue file: the built-in cards, and a user's own in the same format."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from api.service.rules.forms import Count, Flag, Form, LowerCase, Name, UpperCase, checked
from api.service.rules.json_document import read_json
from referee.cards import (
    Ability,
    Card,
    CardType,
    Condition,
    Cost,
    Devour,
    Lookup,
    Replacement,
    Trigger,
    Whose,
    XCost,
    XUse,
)
from referee.catalogue import Catalogue, name_key
from referee.mana.amounts import Mana, ManaType
from referee.refusal import Refusal
from referee.rulings import RULINGS, Ruling

__all__ = ["Catalogue", "load_catalogue", "rulings_with_cards"]

FORMAT_VERSION = 1
BUILT_IN = Path(__file__).with_name("catalogue.json")
ONE_MORE = "SAME"


def _matching(pattern: str, expected: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"should be {expected}, not {text!r}")
        return text

    return AfterValidator(check)


def _as_cost(given: Any) -> Any:
    symbols = {cost.lower(): cost for cost in Cost}
    return symbols.get(given.strip().lower(), given) if isinstance(given, str) else given


Letters = Annotated[Name, UpperCase, _matching("[WUBRGC]+", 'letters from WUBRGC, such as "GG"')]
Kind = Annotated[CardType, LowerCase]
Positive = Annotated[Count, Field(ge=1, le=100)]


class AbilityForm(Form):
    cost: Annotated[Cost, BeforeValidator(_as_cost)]
    makes: list[Letters] = Field(default_factory=list)
    looks_up: Annotated[Lookup, LowerCase] | None = None
    for_each: Kind | None = None

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.makes and self.looks_up:
            raise ValueError("give makes or looks_up, not both")
        if self.for_each and not (self.makes or self.looks_up):
            raise ValueError("for_each needs makes or looks_up beside it")
        if sum(len(set(option)) for option in self.makes) != len(set("".join(self.makes))):
            raise ValueError("the alternatives in makes share a type; write them as separate abilities")
        return self

    def built(self) -> Ability:
        return Ability(self.cost, tuple(map(Mana.of, self.makes)), self.looks_up, self.for_each)


class ConditionForm(Form):
    whose: Annotated[Whose, LowerCase] = Whose.ANYONES
    card_type: Kind | None = None
    mana_type: Annotated[ManaType, UpperCase] | None = None
    at_least: Positive = 1

    def condition(self) -> Condition:
        return Condition(self.whose, self.card_type, self.mana_type, self.at_least)


class ReplacementForm(ConditionForm):
    times: Positive | None = None
    of_type: Annotated[ManaType, UpperCase] | None = None
    exactly: Letters | None = None

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if [self.times, self.of_type, self.exactly].count(None) != 2:
            raise ValueError("give just one of times, of_type and exactly")
        return self

    def built(self) -> Replacement:
        exactly = Mana.of(self.exactly) if self.exactly else None
        return Replacement(self.condition(), self.times or 1, self.of_type, exactly)


class TriggerForm(ConditionForm):
    adds: Annotated[Name, UpperCase, _matching(f"[WUBRGC]+|{ONE_MORE}", 'letters from WUBRGC, or "same"')]

    def built(self) -> Trigger:
        return Trigger(self.condition(), None if self.adds == ONE_MORE else Mana.of(self.adds))


class DevourForm(Form):
    counters_each: Positive
    eats: Kind = CardType.CREATURE


class XForm(Form):
    cost: Annotated[
        Name,
        UpperCase,
        _matching(r"(\{X\})+(\{(\d{1,2}|[WUBRGC](/[WUBRGP])?)\})*", 'a mana cost such as "{X}{1}{U}"'),
    ]
    use: Annotated[XUse, LowerCase]

    def built(self) -> XCost:
        symbols = re.findall(r"\{(.+?)\}", self.cost)
        other_mana = sum(int(symbol) if symbol.isdigit() else 1 for symbol in symbols if symbol != "X")
        return XCost(symbols.count("X"), other_mana, self.use)


class CardForm(Form):
    name: Name
    types: Annotated[list[Kind], Field(min_length=1)]
    colours: Annotated[str, UpperCase, _matching("[WUBRG]*", 'letters from WUBRG, such as "RG"')] = ""
    abilities: list[AbilityForm] = Field(default_factory=list)
    haste: Flag = False
    gives_haste: Flag = False
    replacement: ReplacementForm | None = None
    trigger: TriggerForm | None = None
    devour: DevourForm | None = None
    x: XForm | None = None

    def built(self) -> Card:
        return Card(
            name=" ".join(self.name.split()),
            types=frozenset(self.types),
            colours=frozenset(map(ManaType, self.colours)),
            abilities=tuple(ability.built() for ability in self.abilities),
            haste=self.haste,
            gives_haste=self.gives_haste,
            replacement=self.replacement.built() if self.replacement else None,
            trigger=self.trigger.built() if self.trigger else None,
            devour=Devour(self.devour.counters_each, self.devour.eats) if self.devour else None,
            x_cost=self.x.built() if self.x else None,
        )


class CatalogueForm(Form):
    version: Count
    cards: list[object]  # checked one at a time, so that an error can name its card

    @model_validator(mode="before")
    @classmethod
    def _known_version(cls, given: Any) -> Any:
        """Ahead of the other checks: a newer format's fields would only be called unknown."""
        for name, version in given.items() if isinstance(given, dict) else ():
            if name.strip().lower() == "version" and version not in (FORMAT_VERSION, str(FORMAT_VERSION)):
                raise ValueError(f"its version is {version!r}, and this release reads only {FORMAT_VERSION}")
        return given


def load_catalogue(extra: Path | None = None) -> Catalogue:
    """The built-in cards and those in `extra`, which win where a name is in both. Raises Refusal."""
    cards = []
    for path in filter(None, (BUILT_IN, extra)):
        try:
            cards += _cards_in(path)
        except Refusal as refusal:
            raise Refusal(f"catalogue {path}: {refusal}") from refusal
    return Catalogue(cards)


def rulings_with_cards(catalogue: Catalogue) -> list[Ruling]:
    """Every ruling, naming the catalogue's cards that it bears on."""
    bearing = [(card.name, card.rulings) for card in catalogue]
    return [
        replace(ruling, cards=(*ruling.cards, *(name for name, ids in bearing if ruling.id in ids)))
        for ruling in RULINGS.values()
    ]


def _cards_in(path: Path) -> list[Card]:
    cards: dict[str, Card] = {}
    for index, entry in enumerate(checked(CatalogueForm, read_json(path)).cards):
        name = entry.get("name") if isinstance(entry, dict) else None
        label = f"cards[{index}]" + (f" ({name!r})" if isinstance(name, str) else "")
        try:
            card = checked(CardForm, entry).built()
        except Refusal as refusal:
            raise Refusal(f"{label}: {refusal}") from refusal
        key = name_key(card.name)
        if not key:
            raise Refusal(f"{label}: a name needs a letter or a digit")
        if key in cards:
            raise Refusal(f"{label}: the file has that name already")
        cards[key] = card
    return list(cards.values())
