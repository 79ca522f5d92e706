"""The `could-produce` and `activate` questions."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, WrapValidator

from api.service.rules.forms import Count, Name, UpperCase, whole_number
from api.service.rules.questions.battlefield import BattlefieldQuestion
from api.service.rules.questions.shapes import CardAnswer, Given, Reply, given, open_choices
from referee.desk.battlefield import Battlefield
from referee.desk.board.explaining import numbered_abilities
from referee.desk.board.survey import Supposed
from referee.desk.cards.mana import ManaType
from referee.desk.catalogue import Catalogue
from referee.desk.mana.activation import activate
from referee.desk.mana.potential import could_produce
from referee.desk.mana.ways import Way

MOST_PICKS = 1000
OWN = "own"

Pick = Annotated[ManaType, UpperCase]


def _as_list(given: Any) -> Any:
    return [given] if isinstance(given, str) else given


def _own_or_index(given: object, _: object) -> int | str:
    return OWN if isinstance(given, str) and given.strip().lower() == OWN else whole_number(given)


class CouldProduceQuestion(BattlefieldQuestion):
    source: Name


class AbilityView(Reply):
    index: int
    text: str
    makes_mana: bool
    granted_by: str | None = Field(
        default=None, description="The card that gives it, unless it is the source's own."
    )


class TypesChoice(Reply):
    given: list[Given]
    types: list[ManaType]


class CouldProduceAnswer(CardAnswer):
    types: list[ManaType] | None
    choices: list[TypesChoice]
    abilities: list[AbilityView] = Field(description="The source's, as numbered on this battlefield.")


class ActivateQuestion(BattlefieldQuestion):
    source: Name
    ability: Annotated[Count | Literal["own"], WrapValidator(_own_or_index)] = 0
    choose: Annotated[
        Annotated[list[Pick], Field(max_length=MOST_PICKS)] | None,
        BeforeValidator(_as_list, json_schema_input_type=ManaType | list[ManaType] | None),
    ] = None
    order: list[Name] | None = None


class ManaChoice(Reply):
    choose: ManaType | list[ManaType] | None
    order: list[str]
    mana: dict[ManaType, int]
    triggered: list[str]


class SupposedManaChoice(ManaChoice):
    given: list[Given]


class ActivateAnswer(CardAnswer):
    legal: bool | None
    tapped: bool | None
    tapped_for_mana: bool | None
    mana: dict[ManaType, int] | None
    triggered: list[str] | None
    ability: int | None = Field(description="The index of the ability that this is about.")
    choices: list[SupposedManaChoice | ManaChoice]
    abilities: list[AbilityView] = Field(description="The source's, as numbered on this battlefield.")


def _abilities(battlefield: Battlefield, source_id: str) -> list[AbilityView]:
    return [AbilityView.model_validate(each) for each in numbered_abilities(battlefield, source_id)]


def answer_could_produce(asked: CouldProduceQuestion, catalogue: Catalogue) -> CouldProduceAnswer:
    battlefield = asked.laid_out(catalogue)
    found = could_produce(battlefield, asked.source)
    return CouldProduceAnswer(
        types=found.outcome(lambda potential: list(potential.types)),
        choices=[
            TypesChoice(given=given(supposed), types=list(each.types)) for supposed, each in found.choices
        ],
        abilities=_abilities(battlefield, asked.source),
        open=open_choices(found.open),
        summary=found.summary,
        rulings=list(found.rulings),
        steps=list(found.steps),
    )


def _choice(supposed: Supposed, way: Way) -> ManaChoice:
    plain = ManaChoice(
        choose=way.choose[0] if len(way.choose) == 1 else list(way.choose) or None,
        order=list(way.order),
        mana=way.mana.by_type,
        triggered=list(way.triggered),
    )
    return SupposedManaChoice(given=given(supposed), **dict(plain)) if supposed else plain


def answer_activate(asked: ActivateQuestion, catalogue: Catalogue) -> ActivateAnswer:
    battlefield = asked.laid_out(catalogue)
    index = asked.ability if isinstance(asked.ability, int) else None
    done = activate(battlefield, asked.source, index, tuple(asked.choose or ()), asked.order or ())
    return ActivateAnswer(
        legal=done.legal,
        tapped=done.tapped,
        tapped_for_mana=done.tapped_for_mana,
        mana=None if done.mana is None else done.mana.by_type,
        triggered=None if done.triggered is None else list(done.triggered),
        ability=done.ability,
        choices=[_choice(supposed, way) for supposed, way in done.choices],
        abilities=_abilities(battlefield, asked.source),
        open=open_choices(done.open),
        summary=done.summary,
        rulings=list(done.rulings),
        steps=list(done.steps),
    )
