"""A user's own cards: the catalogue file, version 1."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from api.service.rules.forms import Count, Flag, Form, LowerCase, Name, UpperCase, checked
from api.service.rules.json_document import read_json
from referee.desk.cards.abilities import Ability, Cost, Lookup, Yield
from referee.desk.cards.card import Card, XUse, mana_value
from referee.desk.cards.effects import Condition, Devour, Effect, EntersWith, Keyword, Replacement, Trigger
from referee.desk.cards.mana import Mana, ManaType, in_order
from referee.desk.cards.terms import ANYTHING, ITSELF, ONE, Amount, Group, Measure, Whose
from referee.desk.cards.types import CardType, family
from referee.desk.catalogue import Catalogue, name_key
from referee.refusal import Refusal

FORMAT_VERSION = 1
ONE_MORE = "SAME"

_LOOKUPS = {
    "colours_of_your_permanents": Yield(looks_up=Lookup.COLOURS, among=Group(Whose.YOURS)),
    "colours_of_opponents_lands": Yield(
        looks_up=Lookup.COLOURS_PRODUCIBLE, among=Group.of_type("land", Whose.OPPONENTS)
    ),
    "types_of_your_lands": Yield(looks_up=Lookup.TYPES_PRODUCIBLE, among=Group.of_type("land", Whose.YOURS)),
}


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
LookupName = Literal["colours_of_your_permanents", "colours_of_opponents_lands", "types_of_your_lands"]
Positive = Annotated[Count, Field(ge=1, le=100)]


class AbilityForm(Form):
    cost: Annotated[Cost, BeforeValidator(_as_cost)]
    makes: list[Letters] = Field(default_factory=list)
    looks_up: Annotated[LookupName, LowerCase] | None = None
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
        if not (self.makes or self.looks_up):
            return Ability(self.cost)
        made = _LOOKUPS[self.looks_up] if self.looks_up else Yield(tuple(map(Mana.of, self.makes)))
        count = Amount(Measure.COUNT, Group.of_type(self.for_each, Whose.YOURS))
        return Ability(self.cost, (replace(made, amount=count if self.for_each else ONE),))


class ConditionForm(Form):
    whose: Annotated[Literal["anyones", "yours", "attached"], LowerCase] = "anyones"
    card_type: Kind | None = None
    mana_type: Annotated[ManaType, UpperCase] | None = None
    at_least: Positive = 1

    def condition(self) -> Condition:
        return Condition(self.mana_type, self.at_least)

    def watched(self) -> Group:
        return Group.of_type(self.card_type, Whose(self.whose))


class ReplacementForm(ConditionForm):
    times: Positive | None = None
    of_type: Annotated[ManaType, UpperCase] | None = None
    exactly: Letters | None = None

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if [self.times, self.of_type, self.exactly].count(None) != 2:
            raise ValueError("give just one of times, of_type and exactly")
        return self

    def built(self) -> Effect:
        exactly = Mana.of(self.exactly) if self.exactly else None
        return Effect(
            (Replacement(self.condition(), self.times or 1, self.of_type, exactly),), self.watched()
        )


class TriggerForm(ConditionForm):
    adds: Annotated[Name, UpperCase, _matching(f"[WUBRGC]+|{ONE_MORE}", 'letters from WUBRGC, or "same"')]

    def built(self) -> Effect:
        adds = Yield(looks_up=Lookup.TYPES_MADE) if self.adds == ONE_MORE else Yield((Mana.of(self.adds),))
        return Effect((Trigger(self.condition(), adds),), self.watched())


class DevourForm(Form):
    counters_each: Positive
    eats: Kind = CardType.CREATURE

    def built(self) -> Effect:
        return Effect((Devour(Group.of_type(self.eats), Amount(times=self.counters_each)),), ITSELF)


class XForm(Form):
    cost: Annotated[
        Name,
        UpperCase,
        _matching(r"(\{X\})+(\{(\d{1,2}|[WUBRGC](/[WUBRGP])?)\})*", 'a mana cost such as "{X}{1}{U}"'),
    ]
    use: Annotated[Literal["counters", "draw", "other"], LowerCase]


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

    def built(self, real: Card) -> Card:
        """What the format cannot say (subtypes, supertypes, cost, size) is that of the `real` card."""
        effects = [form.built() for form in (self.replacement, self.trigger, self.devour) if form]
        effects += [Effect((Keyword("haste"),), ITSELF)] if self.haste else []
        effects += [Effect((Keyword("haste"),), Group(Whose.YOURS))] if self.gives_haste else []
        if self.x and self.x.use == "counters":
            effects.append(Effect((EntersWith(Amount(Measure.X)),), ITSELF))
        mana_cost = self.x.cost if self.x else real.mana_cost.replace("{X}", "")
        supertypes = sorted(real.line.types & {"basic", "legendary", "snow", "token"})
        subtypes = " ".join(sorted(each for each in real.line.subtypes if family(each) in self.types))
        types = " ".join(dict.fromkeys((*supertypes, *self.types))).title()
        is_aura = self.trigger and self.trigger.whose == "attached" and self.types == [CardType.ENCHANTMENT]
        return Card(
            name=" ".join(self.name.split()),
            type_line=f"{types} — {subtypes}" if subtypes else types,
            mana_cost=mana_cost,
            mana_value=mana_value(mana_cost),
            colours=in_order(map(ManaType, self.colours)),
            power=real.power,
            toughness=real.toughness,
            abilities=tuple(ability.built() for ability in self.abilities),
            effects=tuple(effects),
            x_use=XUse(self.x.use) if self.x and self.x.use != "counters" else None,
            lists_land_abilities=True,
            enchants=ANYTHING if is_aura else None,
            foldable=real.foldable,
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


def own_cards(path: Path, real_cards: Catalogue) -> list[Card]:
    """Raises Refusal."""
    cards: dict[str, Card] = {}
    for index, entry in enumerate(checked(CatalogueForm, read_json(path)).cards):
        name = entry.get("name") if isinstance(entry, dict) else None
        label = f"cards[{index}]" + (f" ({name!r})" if isinstance(name, str) else "")
        try:
            form = checked(CardForm, entry)
        except Refusal as refusal:
            raise Refusal(f"{label}: {refusal}") from refusal
        key = name_key(form.name)
        if not key:
            raise Refusal(f"{label}: a name needs a letter or a digit")
        if key in cards:
            raise Refusal(f"{label}: the file has that name already")
        cards[key] = form.built(real_cards.get(form.name) or Card(form.name))
    return list(cards.values())
