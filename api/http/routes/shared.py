"""What the routes have in common."""

from typing import Annotated, Any

from fastapi import Depends, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from api.http.pairing import Pairing
from api.service.services import Services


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


class TapsRequest(Body):
    devil_at: TapAt | None = None
    last_creature_at: TapAt | None = None


class PlayerChoice(Body):
    player: Name | None = Field(description="A name, which is added if it is new; null for nobody.")


class Jpeg(Response):
    media_type = "image/jpeg"


def binary(media_type: str) -> dict[str, Any]:
    """Describes a response that is not JSON, for the OpenAPI document."""
    return {"content": {media_type: {"schema": {"type": "string", "format": "binary"}}}}


def file_route(media_type: str, others: dict[int, Any] | None = None) -> dict[str, Any]:
    """The arguments of a route that answers with a file. Its errors are still JSON."""
    return {"response_class": Response, "responses": {200: binary(media_type), **(others or {})}}
