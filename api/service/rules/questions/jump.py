"""The `jump` question: the same ruling as the camera's, on facts that a player gives."""

from dataclasses import replace
from fractions import Fraction
from typing import Annotated

from pydantic import Field, field_validator

from api.service.rules.forms import Count, Flag, Form, LowerCase, Number
from api.service.rules.questions.shapes import Answer, Reply
from referee.desk.catalogue import Catalogue
from referee.dexterity.facts import Flick
from referee.dexterity.jump import Jump, Reason, rule
from referee.dexterity.margin import Margin
from referee.dexterity.outcome import Outcome
from referee.dexterity.verdict import summarise


class JumpQuestion(Form):
    creatures: Count
    available: Count | None = None
    margin_mm: Number | None = None
    uncertainty_mm: Number | None = None
    flick: Annotated[Flick, LowerCase] = Flick.HAND
    moved: Flag = True
    airborne: Flag | None = True
    modified: Flag = False

    @field_validator("uncertainty_mm")
    @classmethod
    def _not_negative(cls, uncertainty_mm: Fraction | None) -> Fraction | None:
        if uncertainty_mm is not None and uncertainty_mm < 0:
            raise ValueError("cannot be negative")
        return uncertainty_mm


class FlickChoice(Reply):
    flick: Flick
    outcome: Outcome
    counters: int
    attempt_used: bool | None


class JumpAnswer(Answer):
    outcome: Outcome
    counters: int
    attempt_used: bool | None
    reason: Reason
    leaning: Outcome | None
    choices: list[FlickChoice] = Field(description="If the flick is unknown, what each kind would mean.")


def answer_jump(asked: JumpQuestion, _catalogue: Catalogue) -> JumpAnswer:
    margin = None
    if asked.margin_mm is not None:
        margin = Margin(float(asked.margin_mm), float(asked.uncertainty_mm or 0))
    jump = Jump(
        asked.creatures, margin, asked.flick, asked.airborne, asked.moved, asked.modified, asked.available
    )
    call = rule(jump)
    flicks = [flick for flick in Flick if flick is not Flick.UNKNOWN] if call.attempt_used is None else []
    return JumpAnswer(
        outcome=call.outcome,
        counters=call.counters,
        attempt_used=call.attempt_used,
        reason=call.reason,
        leaning=call.leaning,
        choices=[_if_flicked(jump, flick) for flick in flicks],
        summary=summarise(jump, call),
        rulings=list(call.rulings),
    )


def _if_flicked(jump: Jump, flick: Flick) -> FlickChoice:
    call = rule(replace(jump, flick=flick))
    return FlickChoice(
        flick=flick, outcome=call.outcome, counters=call.counters, attempt_used=call.attempt_used
    )
