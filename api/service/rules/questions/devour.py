"""The `devour` question."""

from pydantic import Field

from api.service.rules.forms import Name
from api.service.rules.questions.battlefield import BattlefieldQuestion, CardInQuestion
from api.service.rules.questions.shapes import CardAnswer, Given, Reply, given, open_choices
from referee.desk.battlefield import MOST_PERMANENTS, Permanent
from referee.desk.catalogue import Catalogue
from referee.desk.devour import Entering, devour, may_devour


class EnteringForm(CardInQuestion):
    id: Name
    devours: list[Name] = Field(default_factory=list)

    def arriving(self, catalogue: Catalogue) -> Entering:
        printed = Permanent(self.id, catalogue.versions(self.card), new=True)
        return Entering(self.identified(printed, catalogue), tuple(self.devours))


class DevourQuestion(BattlefieldQuestion):
    entering: list[EnteringForm] = Field(max_length=MOST_PERMANENTS)
    order: list[Name] | None = None


class DevourChoice(Reply):
    given: list[Given]
    legal: bool
    counters: dict[str, int]


class DevourAnswer(CardAnswer):
    legal: bool | None
    counters: dict[str, int] | None = Field(description="The +1/+1 counters of every entering id.")
    sacrificed: list[str] | None
    may_devour: dict[str, list[str]] = Field(
        description="For every entering id, the ids that it could devour."
    )
    choices: list[DevourChoice]


def answer_devour(asked: DevourQuestion, catalogue: Catalogue) -> DevourAnswer:
    entering = [each.arriving(catalogue) for each in asked.entering]
    battlefield = asked.laid_out(
        catalogue, (pair for each in asked.entering for pair in each.stated(each.id))
    )
    found = devour(battlefield, entering, asked.order or ())
    return DevourAnswer(
        legal=found.agreed(lambda meal: meal.legal),
        counters=found.outcome(lambda meal: dict(meal.counters)),
        sacrificed=found.agreed(lambda meal: list(meal.sacrificed)),
        may_devour=may_devour(battlefield, entering),
        choices=[
            DevourChoice(given=given(supposed), legal=meal.legal, counters=dict(meal.counters))
            for supposed, meal in found.choices
        ],
        open=open_choices(found.open),
        summary=found.summary,
        rulings=list(found.rulings),
        steps=list(found.steps),
    )
