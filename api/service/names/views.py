"""What a phone is told of the cards that it asks about. It gets no guess, which would give a deck away."""

from dataclasses import dataclass

from pydantic import BaseModel, Field

from api.service.judging.tap import Tap


@dataclass(frozen=True, slots=True)
class Pointed:
    """A tap on the evidence of a call or a question, or else on a held view, or else on the live one."""

    at: Tap
    call_id: str | None = None
    view_id: str | None = None


class SeenCard(BaseModel):
    name: str | None = Field(description="Null unless it is sure.")
    type_line: str | None
    is_covered: bool = Field(description="It cannot be taught as it lies.")
    jpeg: str | None = Field(description="In base 64: its scan, or else the camera's own picture of it.")


class BoardCard(SeenCard):
    """Only a card without a name has a picture."""

    outline: list[Tap] = Field(description="Its corners, as fractions of the view.")
    side: int = Field(description="0 is the side that is lower in the view, or else farther left; or 1.")
    tapped: bool


class TableReading(BaseModel):
    cards: list[BoardCard]
    hidden: int = Field(description="How many more lie under the blur, as when a hand is over them.")
