"""The `x` question."""

from api.service.rules.forms import Count, Flag, Form, Name
from api.service.rules.questions.shapes import Answer
from referee.catalogue import Catalogue
from referee.x_value import arrive


class XQuestion(Form):
    card: Name
    x: Count | None = None
    cast: Flag = True


class XAnswer(Answer):
    x: int
    counters: int
    mana_value: int
    spell_mana_value: int | None


def answer_x(asked: XQuestion, catalogue: Catalogue) -> XAnswer:
    return XAnswer.model_validate(arrive(catalogue.find(asked.card), asked.x, cast=asked.cast))
