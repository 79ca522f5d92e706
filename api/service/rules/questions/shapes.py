"""What several questions have in common."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from api.service.rules.forms import Flag, Form, LowerCase, Name
from referee.battlefield import MOST_PERMANENTS, Battlefield, Permanent, Player
from referee.catalogue import Catalogue


class Reply(BaseModel):
    """Any part of an answer. It can be read straight from the referee's own value."""

    model_config = ConfigDict(frozen=True, defer_build=True, from_attributes=True)


class Answer(Reply):
    summary: str = Field(description="One sentence to read out at the table.")
    rulings: list[str] = Field(description="The ids of the rulings that decided it.")


class PermanentForm(Form):
    id: Name
    card: Name
    controller: Annotated[Player, LowerCase] = Player.ME
    tapped: Flag = False
    new: Flag = False
    attached_to: Name | None = None


class BattlefieldQuestion(Form):
    battlefield: list[PermanentForm] = Field(max_length=MOST_PERMANENTS)

    def laid_out(self, catalogue: Catalogue) -> Battlefield:
        return Battlefield(
            Permanent(
                each.id, catalogue.find(each.card), each.controller, each.tapped, each.new, each.attached_to
            )
            for each in self.battlefield
        )
