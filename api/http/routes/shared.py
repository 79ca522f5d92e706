"""What the routes have in common."""

from typing import Annotated, Any, Self

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field, StrictBool, StringConstraints, model_validator

from api.http.pairing import Pairing
from api.http.problems import PROBLEM_RESPONSES
from api.service.services import Services


def api_router(tag: str, prefix: str = "") -> APIRouter:
    return APIRouter(prefix=f"/api/v1{prefix}", tags=[tag], responses=PROBLEM_RESPONSES)


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


TheServices = Annotated[Services, Depends(_services)]


async def _pairing(request: Request) -> Pairing:
    pairing: Pairing = request.app.state.pairing
    return pairing


ThePairing = Annotated[Pairing, Depends(_pairing)]

Fraction = Annotated[float, Field(ge=0, le=1, strict=True, allow_inf_nan=False)]
TapAt = Annotated[
    tuple[Fraction, Fraction], Field(description="[x, y], as fractions of the picture from its top left.")
]
Id = Annotated[str, Field(max_length=64)]
LONGEST_NAME = 40
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_NAME)]
Seen = Annotated[
    int | None,
    Query(ge=0, description="The revision that you saw. 409, with `current`, if there is a newer."),
]


class Body(BaseModel):
    """A misspelt field is refused, never ignored."""

    model_config = ConfigDict(extra="forbid")


class OnView(Body):
    view: Id | None = Field(
        default=None, description="The held view that the taps are on. Without it, the live one."
    )


class CalledNow(OnView):
    same: StrictBool | None = Field(
        default=None, description="After a 409 `same_throw`: whether it is that throw."
    )


class PlayerIfAny(Body):
    player: Name | None = Field(None, description="A name, which is added if it is new.")
    player_id: Id | None = Field(None, description="A known player, in place of a name.")

    def name(self, services: Services) -> str | None:
        return services.game.players.meant(self.player, self.player_id)


class PlayerChoice(PlayerIfAny):
    """Null for nobody."""

    @model_validator(mode="after")
    def _says_who(self) -> Self:
        if not self.model_fields_set:
            raise ValueError("give `player` or `player_id`, as null for nobody")
        return self


class Jpeg(Response):
    media_type = "image/jpeg"


def download(content: bytes, media_type: str, name: str) -> Response:
    """`name` goes into a header, so it is never a user's text."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type=media_type, headers=headers)


def binary(media_type: str) -> dict[str, Any]:
    """Describes a response that is not JSON, for the OpenAPI document."""
    return {"content": {media_type: {"schema": {"type": "string", "format": "binary"}}}}


def file_route(media_type: str, others: dict[int, Any] | None = None) -> dict[str, Any]:
    """The arguments of a route that answers with a file. Its errors are still JSON."""
    return {"response_class": Response, "responses": {200: binary(media_type), **(others or {})}}
