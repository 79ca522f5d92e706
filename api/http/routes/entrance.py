"""The way in: the page, the pairing link, and showing or renewing the code."""

import io
from pathlib import Path
from typing import Literal

import segno
from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, RedirectResponse
from pydantic import BaseModel, Field

from api.http.addresses import base_urls, pairing_link
from api.http.guard import COOKIE
from api.http.pairing import Pairing
from api.http.routes.shared import ThePairing, TheServices, file_route

PAGE_FOLDER = Path(__file__).parent.parent / "page"
COOKIE_LIFE_S = 365 * 24 * 3600

open_router = APIRouter(tags=["open"])
router = APIRouter(tags=["pairing"])


class Health(BaseModel):
    status: Literal["ok"]


class Invitation(BaseModel):
    url: str = Field(description="The pairing link. It holds the token.")
    renewable: bool = Field(description="False if the token was given when the server started.")


@open_router.get("/healthz")
async def health() -> Health:
    return Health(status="ok")


@open_router.get("/", include_in_schema=False)
async def page() -> Response:
    return FileResponse(PAGE_FOLDER / "index.html")


@open_router.get("/pair", include_in_schema=False)
async def pair(pairing: ThePairing, token: str = "") -> Response:
    """The redirect takes the token out of the address bar. With a stale link, the page says how to pair."""
    response = RedirectResponse("/", 303)
    if pairing.accepts_token(token):
        _set_cookie(response, pairing)
    return response


@router.get("/pairing")
def invitation(pairing: ThePairing, request: Request) -> Invitation:
    """The link for a latecomer."""
    link = pairing_link(_base_url(request), pairing.token)
    return Invitation(url=link, renewable=not pairing.given)


@router.get("/pairing/code", **file_route("image/svg+xml"))
def invitation_code(pairing: ThePairing, request: Request) -> Response:
    """That link as a QR code."""
    svg = io.BytesIO()
    segno.make_qr(invitation(pairing, request).url).save(
        svg, kind="svg", scale=8, light="white", omitsize=True
    )
    return Response(svg.getvalue(), media_type="image/svg+xml")


@router.post("/pairing/renew")
def renew_token(
    pairing: ThePairing, services: TheServices, request: Request, response: Response
) -> Invitation:
    """Make a new token. The caller stays paired; everyone else must scan the new code."""
    pairing.renew()
    services.events.hang_up()
    _set_cookie(response, pairing)
    return invitation(pairing, request)


def _base_url(request: Request) -> str:
    """An address that has worked for this phone will work for the next; the laptop's own may not."""
    known = base_urls(request.app.state.address)
    used = f"http://{request.headers['host']}"
    return used if used in known else known[0]


def _set_cookie(response: Response, pairing: Pairing) -> None:
    response.set_cookie(COOKIE, pairing.cookie, max_age=COOKIE_LIFE_S, httponly=True, samesite="strict")
