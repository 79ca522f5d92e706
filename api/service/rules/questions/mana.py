"""The `could-produce` and `activate` questions."""

from typing import Annotated

from api.service.rules.forms import Count, Name, UpperCase
from api.service.rules.questions.shapes import Answer, BattlefieldQuestion, Reply
from referee.catalogue import Catalogue
from referee.mana.activation import activate
from referee.mana.amounts import ManaType
from referee.mana.production import could_produce


class CouldProduceQuestion(BattlefieldQuestion):
    source: Name


class CouldProduceAnswer(Answer):
    types: list[ManaType]


class ActivateQuestion(BattlefieldQuestion):
    source: Name
    ability: Count = 0
    choose: Annotated[ManaType, UpperCase] | None = None
    order: list[Name] | None = None


class ManaChoice(Reply):
    choose: ManaType | None
    order: list[str]
    mana: dict[ManaType, int]
    triggered: list[str]


class ActivateAnswer(Answer):
    legal: bool
    tapped: bool
    tapped_for_mana: bool
    mana: dict[ManaType, int] | None
    triggered: list[str] | None
    choices: list[ManaChoice]


def answer_could_produce(asked: CouldProduceQuestion, catalogue: Catalogue) -> CouldProduceAnswer:
    return CouldProduceAnswer.model_validate(could_produce(asked.laid_out(catalogue), asked.source))


def answer_activate(asked: ActivateQuestion, catalogue: Catalogue) -> ActivateAnswer:
    done = activate(asked.laid_out(catalogue), asked.source, asked.ability, asked.choose, asked.order or ())
    return ActivateAnswer(
        legal=done.legal,
        tapped=done.tapped,
        tapped_for_mana=done.tapped_for_mana,
        mana=None if done.mana is None else done.mana.by_type,
        triggered=None if done.triggered is None else list(done.triggered),
        choices=[
            ManaChoice(
                choose=way.choose, order=list(way.order), mana=way.mana.by_type, triggered=list(way.triggered)
            )
            for way in done.choices
        ],
        summary=done.summary,
        rulings=list(done.rulings),
    )
