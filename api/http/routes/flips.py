"""What only a flip has: being announced, its card and its aim."""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import Field

from api.http.routes.calls import EntryRequest, OverrideRequest, add_call_routes, record_of
from api.http.routes.shared import Body, CalledNow, OnView, PlayerIfAny, Seen, TapAt, TheServices
from api.service.calls.views import CallView, FlipView
from api.service.judging.said import Said
from api.service.live.flip_watch import FlipWatch
from api.store.records import CallRecord, Override
from referee.dexterity.calls import Kind
from referee.dexterity.flip import Flipped
from referee.dexterity.outcome import Outcome

router = APIRouter(prefix="/flips", tags=["flips"])


class FlipOverride(OverrideRequest):
    outcome: Literal["hit", "missed", "illegal", "no_attempt"]


class FlipEntry(EntryRequest, PlayerIfAny):
    card: Flipped = Flipped.ORB
    outcome: Literal["hit", "missed", "illegal"]


class FlipComing(OnView, PlayerIfAny):
    card: Flipped = Flipped.ORB
    aimed_at: TapAt | None = Field(None, description="The one card that counts (O6).")

    def said(self) -> Said:
        return Said(self.card, aimed_at=self.aimed_at)


class FlipJustMade(FlipComing, CalledNow):
    pass


class Aim(Body):
    card: Flipped
    aimed_at: Annotated[int, Field(strict=True)] | None = Field(
        None,
        description="A permanent's `number`, or null. If it is left out, a change of card keeps the aim.",
    )


@router.post("", status_code=201, response_model=FlipView)
def enter_flip(services: TheServices, flip: FlipEntry) -> CallView:
    """A flip that the players enter themselves. Their call is its override."""
    return services.players_calls.enter(
        flip.card, Override(Outcome(flip.outcome)), flip.name(services), flip.after
    )


@router.get("/watch")
def flip_watch(services: TheServices) -> FlipWatch:
    return services.awaited.view()


@router.put("/watch")
def expect_flip(services: TheServices, flip: FlipComing) -> FlipWatch:
    """A flip is coming: judge the next card that falls within two minutes."""
    return services.players_calls.expect(flip.said(), flip.view, flip.name(services))


@router.delete("/watch")
def stop_expecting_flip(services: TheServices) -> FlipWatch:
    return services.awaited.end()


@router.post("/call", response_model=FlipView)
def call_flip(services: TheServices, flip: FlipJustMade) -> CallView:
    """A flip has just been made: judge the last card that fell within the last minute."""
    return services.players_calls.call_now(flip.said(), flip.view, flip.name(services), flip.same)


@router.get("/latest", response_model=FlipView)
def latest_flip(services: TheServices) -> CallView:
    """The newest that is the table's own, or was shown to it."""
    return services.calls.latest_at_table(Kind.FLIP)


@router.put("/{id}/aim", response_model=FlipView)
def aim_flip(
    services: TheServices, flip: Annotated[CallRecord, record_of(Kind.FLIP)], aim: Aim, revision: Seen = None
) -> CallView:
    """Say afterwards which card was flipped, and at which permanent, if any."""
    keep = "aimed_at" not in aim.model_fields_set
    return services.calls.set_aim(flip.id, aim.card, aim.aimed_at, keep=keep, seen=revision)


add_call_routes(router, Kind.FLIP, FlipView, FlipOverride)
