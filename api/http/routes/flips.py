"""What only a flip has: being announced, its card, its aim, and the table's rules and series."""

from typing import Annotated, Literal

from pydantic import Field, StrictBool

from api.http.routes.calls import EntryRequest, OverrideRequest, add_call_routes, record_of
from api.http.routes.shared import (
    Body,
    CalledNow,
    Name,
    OnView,
    PlayerIfAny,
    Seen,
    TapAt,
    TheServices,
    api_router,
)
from api.service.calls.views import CallView, FlipView
from api.service.game.game import TableRules
from api.service.game.series import SeriesState
from api.service.judging.said import Said
from api.service.live.flip_watch import FlipWatch
from api.store.records import CallRecord, Override, SeriesKind
from referee.dexterity.calls import Kind
from referee.dexterity.outcome import Outcome
from referee.dexterity.thrown_cards import CARDS, Flipped

router = api_router("flips", "/flips")


ENDINGS = tuple(dict.fromkeys(outcome.value for card in CARDS.values() for outcome in card.outcomes))
MOST_AIMED = 40

Number = Annotated[int, Field(strict=True)]


class FlipOverride(OverrideRequest):
    outcome: Literal[(*ENDINGS, "no_attempt")]  # type: ignore[valid-type]


class FlipEntry(EntryRequest, PlayerIfAny):
    card: Flipped = Flipped.ORB
    outcome: Literal[ENDINGS]  # type: ignore[valid-type]


class FlipComing(OnView, PlayerIfAny):
    card: Flipped = Flipped.ORB
    aimed_at: TapAt | Annotated[list[TapAt], Field(max_length=MOST_AIMED)] | None = Field(
        None, description="A tap on the one card that counts, or for Falling Star a list of taps."
    )

    def said(self) -> Said:
        return Said(self.card, aimed_at=self.aimed_at)


class FlipJustMade(FlipComing, CalledNow):
    pass


class Aim(Body):
    card: Flipped
    aimed_at: Number | Annotated[list[Number], Field(max_length=MOST_AIMED)] | None = Field(
        None,
        description="A permanent's `number`, or for Falling Star a list; or null. "
        "If it is left out, a change of card keeps the aim.",
    )


class SeriesRequest(OnView):
    kind: SeriesKind
    players: tuple[Name, ...] = Field((), max_length=2, description="Names. The first flips first.")
    aimed_at: TapAt | None = Field(None, description="A tap on the card that every flip is aimed at.")


class RulesRequest(Body):
    old_school: StrictBool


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


@router.get("/rules")
def table_rules(services: TheServices) -> TableRules:
    return services.game.rules()


@router.put("/rules")
def set_table_rules(services: TheServices, rules: RulesRequest) -> TableRules:
    """They hold for the flips that follow."""
    return services.game.set_rules(old_school=rules.old_school)


@router.get("/series")
def series(services: TheServices) -> SeriesState:
    """The flip-off or the practice that is under way."""
    return SeriesState(series=services.awaited.series.view)


@router.put("/series")
def begin_series(services: TheServices, asked: SeriesRequest) -> SeriesState:
    """From now on, judge each flip of the Orb unannounced. It takes the place of any earlier series."""
    names = [services.game.players.spelt(name) for name in asked.players]
    state = services.players_calls.begin_series(
        asked.kind, names, Said(Flipped.ORB, aimed_at=asked.aimed_at), asked.view
    )
    services.game.players.tell_phones()
    return state


@router.delete("/series")
def end_series(services: TheServices) -> SeriesState:
    return services.players_calls.end_series()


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
