"""Showing an answer to the whole table."""

import secrets
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel, Field

from api.service.events import Events
from api.service.rules.questions import Answer


class ShownAnswer(BaseModel):
    id: str
    shown_at: datetime
    question: str
    answer: dict[str, Any] = Field(description="As that question's own route gives it.")
    left_out: list[str]
    notes: list[str]


def show(question: str, given: Answer, left_out: list[str], notes: list[str], events: Events) -> ShownAnswer:
    """It is a state and not only news, so that a phone that was asleep gets it on waking."""
    shown = ShownAnswer(
        id=secrets.token_hex(6),
        shown_at=datetime.now(UTC),
        question=question,
        answer=given.model_dump(mode="json"),
        left_out=left_out,
        notes=notes,
    )
    events.set_state("answer", shown)
    return shown


def stop_showing(events: Events) -> None:
    events.end_state("answer")
