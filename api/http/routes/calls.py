"""The history, and what any call has: its evidence, its videos and the players' corrections.

A jump's address is under /verdicts, and a flip's under /flips. The same code serves both.
"""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from api.http.routes.evidence import MP4, NOT_YET, VIDEO, evidence_routes
from api.http.routes.shared import (
    LONGEST_NAME,
    Body,
    Id,
    PlayerChoice,
    Seen,
    TheServices,
    api_router,
    download,
    file_route,
)
from api.service.calls.calls import Page
from api.service.calls.saved_case import saved_case_name
from api.service.calls.spreadsheet import ALL_COLUMNS, history_csv
from api.service.calls.views import CallView
from api.store.history import Among
from api.store.records import CallRecord, Override, Source
from referee.dexterity.calls import Kind
from referee.dexterity.outcome import Outcome

MAX_PAGE = 200
LONGEST_NOTE = 500

router = api_router("calls", "/calls")


def _among(
    services: TheServices,
    source: Annotated[tuple[Source, ...], Query(description="Only calls from these sources.")] = (),
    player: Annotated[str | None, Query(max_length=LONGEST_NAME, description="Only this name's.")] = None,
    player_id: Annotated[str | None, Query(max_length=64, description="Only this player's.")] = None,
) -> Among:
    return Among(None, source, services.game.players.sought(player, player_id))


@dataclass
class _Paging:
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = 50
    cursor: Annotated[str | None, Query(pattern="^[0-9]{1,15}$", description="An earlier `next`.")] = None


Wanted = Annotated[Among, Depends(_among)]
Paging = Annotated[_Paging, Depends()]


class OverrideRequest(Body):
    note: Annotated[str, Field(max_length=LONGEST_NOTE)] | None = None

    def call(self) -> Override:
        """Each kind's request adds the outcomes that it can have."""
        fields = self.model_dump()
        return Override(Outcome(fields["outcome"]), fields.get("creatures"), self.note)


class EntryRequest(Body):
    after: Id | None = Field(
        None, description="The newest call that you know of, or empty for none. 409 if a live one came since."
    )


@router.get("")
def calls(services: TheServices, wanted: Wanted, paging: Paging, kind: Kind | None = None) -> Page[CallView]:
    """Newest first."""
    return services.calls.page(wanted.of(kind), paging.limit, paging.cursor)


@router.get("/latest")
def latest_call(services: TheServices) -> CallView:
    """The newest of any kind that is the table's own, or was shown to it."""
    return services.calls.latest_at_table()


@router.get("/export", **file_route("text/csv"))
def export_calls(services: TheServices, wanted: Wanted, kind: Kind | None = None) -> Response:
    """The history as CSV, oldest first."""
    return download(
        history_csv(services.calls.oldest_first(wanted.of(kind)), ALL_COLUMNS), "text/csv", "calls.csv"
    )


def record_of(kind: Kind) -> Any:
    """A route's parameter: the call that its path names, which must be of that kind."""

    def find(services: TheServices, id: str) -> CallRecord:
        return services.calls.record(id, kind)

    return Depends(find)


def add_call_routes(
    router: APIRouter, kind: Kind, view: type[BaseModel], override: type[OverrideRequest]
) -> None:
    """Last, since they take any word for an id."""
    named = record_of(kind)

    @router.get("", response_model=Page[view])  # type: ignore[valid-type]
    def history(services: TheServices, wanted: Wanted, paging: Paging) -> Page[CallView]:
        """Newest first."""
        return services.calls.page(wanted.of(kind), paging.limit, paging.cursor)

    @router.get("/{id}", response_model=view)
    def one_call(services: TheServices, call: CallRecord = named) -> CallView:
        return services.calls.get(call.id)

    @router.put("/{id}/player", response_model=view)
    def set_player(
        services: TheServices, choice: PlayerChoice, revision: Seen = None, call: CallRecord = named
    ) -> CallView:
        """Say who threw."""
        return services.calls.set_player(call.id, choice.name(services), revision)

    @router.post("/{id}/show", response_model=view)
    def show_to_table(services: TheServices, call: CallRecord = named) -> CallView:
        """Put it at the head of every phone's screen."""
        return services.calls.show_to_table(call.id)

    @router.put("/{id}/override", response_model=view)
    def set_override(
        services: TheServices,
        theirs: override,  # type: ignore[valid-type]
        revision: Seen = None,
        call: CallRecord = named,
    ) -> CallView:
        """The players' call. The outcome `no_attempt` dismisses it."""
        return services.calls.set_override(call.id, override.call(theirs), revision)

    @router.delete("/{id}/override", response_model=view)
    def lift_override(services: TheServices, revision: Seen = None, call: CallRecord = named) -> CallView:
        """Give the call back to the camera."""
        return services.calls.set_override(call.id, None, revision)

    @router.post("/{id}/override/undo", response_model=view)
    def undo_override(services: TheServices, revision: Seen = None, call: CallRecord = named) -> CallView:
        """One step back: to `earlier_override`, or else to the camera's call."""
        return services.calls.undo_override(call.id, revision)

    @router.get("/{id}/clip", **VIDEO)
    def clip(services: TheServices, call: CallRecord = named) -> Response:
        """The replay, or failing that the picture, captioned with the call that stands."""
        return FileResponse(services.replays.clip(call), media_type=MP4, filename=f"{kind}-{call.id}.mp4")

    @router.get("/{id}/footage", **VIDEO)
    def footage(services: TheServices, call: CallRecord = named) -> Response:
        """The throw at its true speed: the clip that a test case holds."""
        return FileResponse(services.replays.footage(call), media_type=MP4)

    @router.get("/{id}/test-case", **file_route("application/zip", NOT_YET))
    def saved_case(services: TheServices, call: CallRecord = named) -> Response:
        """The footage, and a truth.json with the call that stands."""
        return download(
            services.replays.saved_case(call), "application/zip", f"{saved_case_name(call.id)}.zip"
        )

    evidence_routes(router, named)
