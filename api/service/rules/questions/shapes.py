"""What the answers have in common."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from referee.desk.battlefield import NoneOf, Slot, Value
from referee.desk.board.survey import Supposed
from referee.desk.board.unknowns import Unknown


class Reply(BaseModel):
    """Any part of an answer. It can be read straight from the referee's own value."""

    model_config = ConfigDict(frozen=True, defer_build=True, from_attributes=True)


class Answer(Reply):
    summary: str = Field(description="One sentence to read out at the table.")
    rulings: list[str] = Field(description="The ids of the rulings that decided it.")


class Given(Reply):
    """A field of the permanent with this id, or of the question itself, and its value."""

    permanent: str | None
    field: str
    value: Any


class OptionView(Reply):
    label: str
    value: Any


class OpenChoice(Reply):
    prompt: str
    permanent: str | None = Field(description="The id of the permanent that takes the field, if one does.")
    field: str
    key: str | None = Field(
        description="With `many`: the field is an object, and the list goes under this key."
    )
    many: bool = Field(description="Whether the field takes a list of the options' values.")
    repeats: bool = Field(description="Whether that list may hold a value several times.")
    any_card: bool = Field(description="Whether the name of a card beyond the options may be given.")
    any_number: bool = Field(description="Whether a number beyond the options may be given.")
    options: list[OptionView]


class CardAnswer(Answer):
    steps: list[str] = Field(description="What led to the answer, in order.")
    open: list[OpenChoice] = Field(description="What to give for the results that are null.")


def _as_written(slot: Slot, value: Value) -> Any:
    written = False if isinstance(value, NoneOf) else list(value) if isinstance(value, tuple) else value
    return {slot.key: written} if slot.key else written


def given(supposed: Supposed) -> list[Given]:
    return [
        Given(permanent=slot.permanent, field=slot.field, value=_as_written(slot, value))
        for slot, value in supposed.items()
    ]


def open_choices(unknowns: Iterable[Unknown]) -> list[OpenChoice]:
    return [
        OpenChoice(
            prompt=each.prompt,
            permanent=each.slot.permanent,
            field=each.slot.field,
            key=each.slot.key if each.many else None,
            many=each.many,
            repeats=each.repeats,
            any_card=each.any_card,
            any_number=each.any_number,
            options=[
                OptionView(label=label, value=value if each.many else _as_written(each.slot, value))
                for label, value in each.options
            ],
        )
        for each in unknowns
    ]
