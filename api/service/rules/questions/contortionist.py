"""The `contortionist` question."""

from fractions import Fraction
from typing import Annotated

from pydantic import Field

from api.service.rules.forms import Count, Form, LowerCase, Number
from api.service.rules.questions.shapes import Answer, Reply
from referee.desk.battlefield import MOST_PERMANENTS
from referee.desk.catalogue import Catalogue
from referee.dexterity.contortionist import Contortionist, Material, reckon


class TokenForm(Form):
    folds: Count
    made_of: Annotated[Material, LowerCase] = Material.PRINTED
    counters: Count = 0


class ContortionistQuestion(Form):
    tokens: list[TokenForm] = Field(max_length=MOST_PERMANENTS)
    choose: Count | None = None
    life: Number | None = None


class TokenSize(Reply):
    power: str
    toughness: str
    whole: bool
    can_fold: bool


class TokenChoice(Reply):
    choose: int
    draw: int
    life_after: str | None


class ContortionistAnswer(Answer):
    tokens: list[TokenSize]
    draw: int | None
    life_after: str | None
    choices: list[TokenChoice]


def answer_contortionist(asked: ContortionistQuestion, _catalogue: Catalogue) -> ContortionistAnswer:
    tokens = [Contortionist(token.folds, token.made_of, token.counters) for token in asked.tokens]
    reckoning = reckon(tokens, asked.choose, asked.life)
    return ContortionistAnswer(
        tokens=[
            TokenSize(
                power=str(each.size), toughness=str(each.size), whole=each.whole, can_fold=each.can_fold
            )
            for each in tokens
        ],
        draw=reckoning.draw,
        life_after=_written(reckoning.life_after),
        choices=[
            TokenChoice(choose=pick.choose, draw=pick.draw, life_after=_written(pick.life_after))
            for pick in reckoning.choices
        ],
        summary=reckoning.summary,
        rulings=list(reckoning.rulings),
    )


def _written(life: Fraction | None) -> str | None:
    return None if life is None else str(life)
