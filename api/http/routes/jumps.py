"""What only a jump has: its row of creatures, and taps on Devil."""

from typing import Annotated, Literal

from fastapi import Response
from pydantic import Field, StringConstraints

from api.http.problems import TAP_RESPONSES
from api.http.routes.calls import EntryRequest, OverrideRequest, Wanted, add_call_routes, record_of
from api.http.routes.shared import (
    LONGEST_NAME,
    Body,
    CalledNow,
    PlayerIfAny,
    Seen,
    TapAt,
    TheServices,
    api_router,
    download,
    file_route,
)
from api.service.calls.spreadsheet import JUMP_COLUMNS, history_csv
from api.service.calls.views import CallView, VerdictView
from api.service.errors import NotFoundError
from api.service.judging.said import Said
from api.store.records import CallRecord, Override
from referee.dexterity.calls import Kind
from referee.dexterity.outcome import Outcome
from referee.refusal import Refusal

MAX_CREATURES = 99  # six metres of cards

Creatures = Annotated[int, Field(ge=0, le=MAX_CREATURES, strict=True)]
Jump = Annotated[CallRecord, record_of(Kind.JUMP)]

router = api_router("verdicts", "/verdicts")
table_router = api_router("verdicts", "/table")


class JumpOverride(OverrideRequest):
    outcome: Literal["cleared", "failed", "illegal", "no_attempt"]
    creatures: Creatures | None = None


class JumpEntry(EntryRequest, PlayerIfAny):
    outcome: Literal["cleared", "failed", "illegal"]
    creatures: Creatures
    player: Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_NAME)] | None = None


class Taps(Body):
    devil_at: TapAt | None = None
    last_creature_at: TapAt | None = None

    def said(self) -> Said:
        return Said(devil_at=self.devil_at, last_creature_at=self.last_creature_at)


class JumpJustMade(Taps, CalledNow):
    pass


@table_router.post("/call", responses=TAP_RESPONSES, response_model=VerdictView)
def call_jump(services: TheServices, asked: JumpJustMade | None = None) -> CallView:
    """Judge the latest throw of the last minute, or else the cards as they lie."""
    asked = asked or JumpJustMade()
    return services.players_calls.call_now(asked.said(), asked.view, None, asked.same)


@router.post("", status_code=201, response_model=VerdictView)
def enter_jump(services: TheServices, jump: JumpEntry) -> CallView:
    """A jump that the players enter themselves. Their call is its override."""
    call = Override(Outcome(jump.outcome), jump.creatures)
    return services.players_calls.enter(None, call, jump.name(services), jump.after)


@router.get("/latest", response_model=VerdictView)
def latest_jump(services: TheServices, wanted: Wanted) -> CallView:
    if items := services.calls.page(wanted.of(Kind.JUMP), 1).items:
        return items[0]
    raise NotFoundError("there is no verdict yet")


@router.get("/export", **file_route("text/csv"))
def export_jumps(services: TheServices, wanted: Wanted) -> Response:
    """The jumps as CSV, oldest first."""
    jumps = services.calls.oldest_first(wanted.of(Kind.JUMP))
    return download(history_csv(jumps, JUMP_COLUMNS), "text/csv", "jumps.csv")


@router.put("/{id}/remeasure", responses=TAP_RESPONSES, response_model=VerdictView)
def remeasure(services: TheServices, jump: Jump, taps: Taps, revision: Seen = None) -> CallView:
    """Measure again, after a tap on the true Devil, the true last creature or both, in the evidence."""
    if not taps.said().has_taps:
        raise Refusal("give `devil_at`, `last_creature_at` or both")
    return services.calls.remeasure(jump.id, taps.said(), revision)


@router.delete("/{id}/remeasure", response_model=VerdictView)
def undo_remeasure(services: TheServices, jump: Jump, revision: Seen = None) -> CallView:
    return services.calls.undo_remeasure(jump.id, revision)


add_call_routes(router, Kind.JUMP, VerdictView, JumpOverride)
