"""The `x` question."""

from pydantic import Field

from api.service.rules.forms import Count, Flag, Name
from api.service.rules.questions.battlefield import Assumptions, BattlefieldQuestion, PermanentForm, assumed
from api.service.rules.questions.shapes import CardAnswer, Given, Reply, given, open_choices
from referee.desk.battlefield import MOST_PERMANENTS
from referee.desk.catalogue import Catalogue
from referee.desk.x_value import arrive


class XQuestion(BattlefieldQuestion):
    card: Name
    x: Count | None = None
    cast: Flag = True
    battlefield: list[PermanentForm] = Field(default_factory=list, max_length=MOST_PERMANENTS)
    order: list[Name] | None = None
    assume: Assumptions = Field(default_factory=dict)


class XChoice(Reply):
    given: list[Given]
    counters: int


class XAnswer(CardAnswer):
    x: int
    counters: int | None = Field(description="The +1/+1 counters that it enters with.")
    mana_value: int
    spell_mana_value: int | None
    choices: list[XChoice]


def answer_x(asked: XQuestion, catalogue: Catalogue) -> XAnswer:
    card = catalogue.find(asked.card)
    battlefield = asked.laid_out(catalogue, assumed(None, asked.assume))
    found = arrive(card, asked.x, cast=asked.cast, battlefield=battlefield, order=asked.order or ())
    _, any_case = found.cases[0]
    return XAnswer(
        x=any_case.x,
        counters=found.agreed(lambda arrival: arrival.counters),
        mana_value=any_case.mana_value,
        spell_mana_value=any_case.spell_mana_value,
        choices=[XChoice(given=given(supposed), counters=each.counters) for supposed, each in found.choices],
        open=open_choices(found.open),
        summary=found.summary,
        rulings=list(found.rulings),
        steps=list(found.steps),
    )
