"""The table as it is now: the camera, the game, the trust setting, and the stream of changes to them."""

from collections.abc import AsyncIterator

from fastapi import Response
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import StrictBool

from api.http.routes.shared import Body, Jpeg, TheServices, api_router, binary, file_route
from api.service.game.game import GameView, TrustView
from api.service.live.live_table import TableView

RECONNECT_MS = 1000

router = api_router("table")


class TrustRequest(Body):
    trusting: StrictBool


@router.get("/table")
async def table_state(services: TheServices) -> TableView:
    """What the referee sees, and what it is waiting for."""
    return services.live.view()


@router.get("/events", response_class=EventSourceResponse, responses={200: binary("text/event-stream")})
async def events(services: TheServices) -> AsyncIterator[ServerSentEvent]:
    """Server-sent events: `verdict` and `flip`, and the states that the page shows.

    Those are `table`, `game`, `latest_call`, `questions`, `players`, `trust`, `contortionists`, `decks`,
    `flip_watch`, `table_rules` and `series`.
    """
    with services.events.listening() as listener:
        yield ServerSentEvent(retry=RECONNECT_MS)
        while event := await listener.next():
            yield ServerSentEvent(event=event.name, raw_data=event.json)


@router.get("/view", **file_route("image/jpeg"))
def live_view(services: TheServices, hold: bool = False) -> Response:
    """The camera's latest picture, with what the referee sees drawn on it.

    With `hold` it is kept for a while, and the header `X-View-Id` gives the `view` for taps on it.
    """
    if hold:
        held = services.live.hold_view()
        return Jpeg(held.jpeg, headers={"X-View-Id": held.id})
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
