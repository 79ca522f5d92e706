"""The `x` question."""

from pydantic import Field

from api.service.rules.forms import Count, Flag, Name
from api.service.rules.questions.battlefield import BattlefieldQuestion, CardInQuestion, PermanentForm
from api.service.rules.questions.shapes import CardAnswer, Given, Reply, given, open_choices
from referee.desk.battlefield import MOST_PERMANENTS, Permanent
from referee.desk.catalogue import Catalogue
from referee.desk.x_value import Spell, arrive


class XQuestion(BattlefieldQuestion, CardInQuestion):
    x: Count | None = None
    cast: Flag = True
    battlefield: list[PermanentForm] = Field(default_factory=list, max_length=MOST_PERMANENTS)
    order: list[Name] | None = None


class XChoice(Reply):
    given: list[Given]
    counters: int


class XAnswer(CardAnswer):
    x: int | None = Field(description="As its enters abilities see it, after any effect that changes it.")
    counters: int | None = Field(description="The +1/+1 counters that it enters with.")
    triggers: int | None = Field(description="How often its enters trigger fires, if it has one that uses X.")
    mana_value: int | None
    spell_mana_value: int | None
    choices: list[XChoice]


def answer_x(asked: XQuestion, catalogue: Catalogue) -> XAnswer:
    versions = catalogue.versions(asked.card)
    battlefield = asked.laid_out(catalogue, asked.stated(None))
    spell = Spell.of(versions[0], asked.x, cast=asked.cast)
    permanent = asked.identified(Permanent("", versions[:1], new=True), catalogue)
    found = arrive(spell, permanent, battlefield, asked.order or ())
    return XAnswer(
        x=found.shared(lambda arrival: arrival.x),
        counters=found.outcome(lambda arrival: arrival.counters),
        triggers=found.agreed(lambda arrival: arrival.triggers),
        mana_value=found.shared(lambda arrival: arrival.mana_value),
        spell_mana_value=found.shared(lambda arrival: arrival.spell_mana_value),
        choices=[XChoice(given=given(supposed), counters=each.counters) for supposed, each in found.choices],
        open=open_choices(found.open),
        summary=found.summary,
        rulings=list(found.rulings),
        steps=list(found.steps),
    )
