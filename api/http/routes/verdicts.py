"""The history, each verdict's evidence, and the players' corrections."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field, StringConstraints

from api.http.problems import TAP_RESPONSES
from api.http.routes.shared import (
    LONGEST_NAME,
    Body,
    Id,
    Jpeg,
    PlayerChoice,
    Seen,
    TapsRequest,
    TheServices,
    file_route,
)
from api.service.verdicts.verdict_view import VerdictView
from api.service.verdicts.verdicts import VerdictPage
from api.store.records import Override, Source
from referee.dexterity.outcome import Outcome
from referee.refusal import Refusal

MAX_PAGE = 200
MAX_CREATURES = 99  # six metres of cards
LONGEST_NOTE = 500

Creatures = Annotated[int, Field(ge=0, le=MAX_CREATURES, strict=True)]
Sources = Annotated[tuple[Source, ...], Query(description="Only verdicts from these sources.")]
Jumper = Annotated[str | None, Query(max_length=LONGEST_NAME, description="Only the jumps of this name.")]

router = APIRouter(prefix="/verdicts", tags=["verdicts"])


class OverrideRequest(Body):
    outcome: Literal["cleared", "failed", "illegal", "no_attempt"]
    creatures: Creatures | None = None
    note: Annotated[str, Field(max_length=LONGEST_NOTE)] | None = None


class EntryRequest(Body):
    outcome: Literal["cleared", "failed", "illegal"]
    creatures: Creatures
    player: Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_NAME)] | None = None
    after: Id | None = Field(
        None,
        description="The newest verdict that you know of, or empty for none. 409 if a live one came since.",
    )


@router.get("")
def history(
    services: TheServices,
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = 50,
    cursor: Annotated[str | None, Query(pattern="^[0-9]{1,15}$", description="An earlier `next`.")] = None,
    source: Sources = (),
    player: Jumper = None,
) -> VerdictPage:
    """Newest first."""
    return services.verdicts.page(limit, cursor, source, player)


@router.post("", status_code=201)
def enter(services: TheServices, jump: EntryRequest) -> VerdictView:
    """A jump that the players enter themselves. Their call is its override."""
    player = services.game.players.spelt(jump.player) if jump.player else None
    return services.calls.enter(Outcome(jump.outcome), jump.creatures, player, jump.after)


@router.get("/latest")
def latest(services: TheServices, source: Sources = ()) -> VerdictView:
    return services.verdicts.latest(source)


@router.get("/export", **file_route("text/csv"))
def export(services: TheServices, player: Jumper = None) -> Response:
    """The history as CSV, oldest first."""
    headers = {"Content-Disposition": 'attachment; filename="jumps.csv"'}
    return Response(services.verdicts.export_csv(player), media_type="text/csv", headers=headers)


@router.get("/{id}")
def verdict(services: TheServices, id: str) -> VerdictView:
    return services.verdicts.get(id)


@router.get("/{id}/evidence", **file_route("image/jpeg"))
def evidence(services: TheServices, id: str) -> Response:
    """The resting scene, with the line to beat and the margin."""
    return Jpeg(services.verdicts.picture_jpeg(id))


@router.put("/{id}/player")
def set_player(services: TheServices, id: str, choice: PlayerChoice, revision: Seen = None) -> VerdictView:
    """Say who made this jump."""
    return services.verdicts.set_player(id, choice.player, revision)


@router.post("/{id}/show")
def show_to_table(services: TheServices, id: str) -> VerdictView:
    """Put this verdict at the head of every phone's screen."""
    return services.verdicts.show_to_table(id)


@router.put("/{id}/override")
def override(services: TheServices, id: str, call: OverrideRequest, revision: Seen = None) -> VerdictView:
    """The players' call. The outcome `no_attempt` dismisses the verdict."""
    theirs = Override(Outcome(call.outcome), call.creatures, call.note)
    return services.verdicts.set_override(id, theirs, revision)


@router.delete("/{id}/override")
def lift_override(services: TheServices, id: str, revision: Seen = None) -> VerdictView:
    """Give the call back to the camera."""
    return services.verdicts.set_override(id, None, revision)


@router.post("/{id}/override/undo")
def undo_override(services: TheServices, id: str, revision: Seen = None) -> VerdictView:
    """One step back: to `earlier_override`, or else to the camera's call."""
    return services.verdicts.undo_override(id, revision)


@router.put("/{id}/remeasure", responses=TAP_RESPONSES)
def remeasure(services: TheServices, id: str, taps: TapsRequest, revision: Seen = None) -> VerdictView:
    """Measure again, after a tap on the true Devil, the true last creature or both, in the evidence."""
    if taps.devil_at is None and taps.last_creature_at is None:
        raise Refusal("give `devil_at`, `last_creature_at` or both")
    return services.verdicts.remeasure(id, taps.devil_at, taps.last_creature_at, revision)


@router.delete("/{id}/remeasure")
def undo_remeasure(services: TheServices, id: str, revision: Seen = None) -> VerdictView:
    return services.verdicts.undo_remeasure(id, revision)
