"""The big screen: its page, and the link to it that can only watch."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from api.http.addresses import base_url_for_others
from api.http.guard import WATCHING_COOKIE
from api.http.routes.entrance import PAGE_FOLDER, set_cookie
from api.http.routes.shared import ThePairing, api_router

open_router = APIRouter(tags=["open"])
router = api_router("pairing")


class WatchingLinks(BaseModel):
    url: str = Field(description="The live table, the latest call and the standings.")
    overlay_url: str = Field(description="The call and the standings, on a transparent ground.")


@open_router.get("/screen", include_in_schema=False)
async def page(pairing: ThePairing, key: str = "") -> Response:
    """The key stays in the address, which is all that OBS or a television's bookmark keeps."""
    response = FileResponse(PAGE_FOLDER / "screen.html")
    if pairing.accepts_watching_key(key):
        set_cookie(response, WATCHING_COOKIE, key)
    return response


@router.get("/pairing/screen")
def watching_links(pairing: ThePairing, request: Request) -> WatchingLinks:
    """Links that can change nothing. Renewing the token ends them."""
    url = f"{base_url_for_others(request)}/screen?key={pairing.watching_key}"
    return WatchingLinks(url=url, overlay_url=f"{url}&overlay")
