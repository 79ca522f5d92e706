"""The `devour` question."""

from pydantic import Field

from api.service.rules.forms import Form, Name
from api.service.rules.questions.shapes import Answer, BattlefieldQuestion
from referee.battlefield import MOST_PERMANENTS
from referee.catalogue import Catalogue
from referee.devour import Entering, devour


class EnteringForm(Form):
    id: Name
    card: Name
    devours: list[Name] = Field(default_factory=list)


class DevourQuestion(BattlefieldQuestion):
    entering: list[EnteringForm] = Field(max_length=MOST_PERMANENTS)


class DevourAnswer(Answer):
    legal: bool
    counters: dict[str, int] = Field(description="From devour, for every entering id.")
    sacrificed: list[str]


def answer_devour(asked: DevourQuestion, catalogue: Catalogue) -> DevourAnswer:
    entering = [Entering(each.id, catalogue.find(each.card), tuple(each.devours)) for each in asked.entering]
    return DevourAnswer.model_validate(devour(asked.laid_out(catalogue), entering))
