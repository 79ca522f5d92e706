"""The way in: the page, the pairing link, and showing or renewing the code."""

from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, RedirectResponse
from pydantic import BaseModel, Field

from api.http.addresses import base_url_for_others, pairing_link
from api.http.guard import COOKIE
from api.http.qr_code import qr_code
from api.http.routes.shared import ThePairing, TheServices, api_router, file_route

PAGE_FOLDER = Path(__file__).parent.parent / "page"
COOKIE_LIFE_S = 365 * 24 * 3600

open_router = APIRouter(tags=["open"])
router = api_router("pairing")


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


@open_router.get("/camera", include_in_schema=False)
async def filming_page() -> Response:
    return FileResponse(PAGE_FOLDER / "camera.html")


@open_router.get("/call", include_in_schema=False)
async def call_page() -> Response:
    return FileResponse(PAGE_FOLDER / "call.html")


@open_router.get("/pair", include_in_schema=False)
async def pair(pairing: ThePairing, token: str = "", then: str = "") -> Response:
    """The redirect takes the token out of the address bar. With a stale link, the page says how to pair."""
    response = RedirectResponse(f"/{then}" if then in ("camera", "call") else "/", 303)
    if pairing.accepts_token(token):
        set_cookie(response, COOKIE, pairing.cookie)
    return response


@router.get("/pairing")
def invitation(pairing: ThePairing, request: Request) -> Invitation:
    """The link for a latecomer."""
    link = pairing_link(base_url_for_others(request), pairing.token)
    return Invitation(url=link, renewable=not pairing.given)


@router.get("/pairing/code", **file_route("image/svg+xml"))
def invitation_code(pairing: ThePairing, request: Request) -> Response:
    """That link as a QR code."""
    return qr_code(invitation(pairing, request).url)


@router.post("/pairing/renew")
def renew_token(
    pairing: ThePairing, services: TheServices, request: Request, response: Response
) -> Invitation:
    """Make a new token. The caller stays paired; everyone else must scan the new code."""
    pairing.renew()
    services.cameras.shut_phones_out()
    services.events.hang_up()
    set_cookie(response, COOKIE, pairing.cookie)
    return invitation(pairing, request)


def set_cookie(response: Response, name: str, value: str) -> None:
    response.set_cookie(name, value, max_age=COOKIE_LIFE_S, httponly=True, samesite="strict")
