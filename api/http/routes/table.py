"""The table as it is now: the camera, the game, the trust setting, and the stream of changes to them."""

import asyncio
from collections.abc import AsyncIterator

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from pydantic import StrictBool

from api.http.problems import TAP_RESPONSES
from api.http.routes.shared import Body, Jpeg, TapsRequest, TheServices, file_route
from api.service.events import Events
from api.service.game.game import GameView, TrustView
from api.service.live.live_table import TableView
from api.service.verdicts.verdict_view import VerdictView

HEARTBEAT_S = 15.0  # writing something is the only way to learn that a phone has gone
RECONNECT_MS = 1000

router = APIRouter(tags=["table"])


class TrustRequest(Body):
    trusting: StrictBool


@router.get("/table")
async def table_state(services: TheServices) -> TableView:
    """What the referee sees, and what it is waiting for."""
    return services.live.view()


@router.post("/table/call", responses=TAP_RESPONSES)
def call_now(services: TheServices, taps: TapsRequest | None = None) -> VerdictView:
    """Judge the latest throw of the last minute, or else the cards as they lie. Taps are on the live view."""
    taps = taps or TapsRequest()
    return services.calls.call_now(taps.devil_at, taps.last_creature_at)


@router.get("/events", **file_route("text/event-stream"))
async def events(services: TheServices) -> Response:
    """Server-sent events: `verdict`, and the states `table`, `game`, `trust` and `contortionists`."""
    return StreamingResponse(_stream(services.events), media_type="text/event-stream")


@router.get("/view", **file_route("image/jpeg"))
def live_view(services: TheServices) -> Response:
    """The camera's latest picture, with what the referee sees drawn on it."""
    return Jpeg(services.live.view_jpeg())


@router.get("/game")
def game(services: TheServices) -> GameView:
    """The game's number, and the longest jumps."""
    return services.game.view()


@router.post("/game")
def new_game(services: TheServices) -> GameView:
    """Start a new game. The Contortionists are cleared; the history stays."""
    return services.new_game()


@router.get("/trust")
def trust(services: TheServices) -> TrustView:
    """Whether an unseen hand or flight counts as legal."""
    return services.game.trust()


@router.put("/trust")
def set_trust(services: TheServices, asked: TrustRequest) -> TrustView:
    """Turn trust on or off. Either answer withdraws the offer."""
    return services.game.set_trust(asked.trusting)


async def _stream(events: Events) -> AsyncIterator[str]:
    with events.listening() as listener:
        yield f"retry: {RECONNECT_MS}\n\n"
        while True:
            try:
                async with asyncio.timeout(HEARTBEAT_S):
                    event = await listener.next()
            except TimeoutError:
                yield ": still here\n\n"
                continue
            if event is None:
                return
            yield f"event: {event.name}\ndata: {event.json}\n\n"
