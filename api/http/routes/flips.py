"""Chaos Orb's and Falling Star's flips: announcing one, their history, and the players' corrections."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse
from pydantic import Field

from api.http.routes.replays import MP4, NOT_YET, VIDEO, ReplayFrames
from api.http.routes.shared import (
    LONGEST_NAME,
    Body,
    Id,
    Jpeg,
    Name,
    PlayerChoice,
    Seen,
    TapAt,
    TheServices,
    file_route,
)
from api.http.routes.verdicts import LONGEST_NOTE, MAX_PAGE, Sources
from api.service.flips.flip_view import FlipView
from api.service.flips.flips import FlipPage
from api.service.flips.live_flips import FlipWatch
from api.service.services import Services
from api.store.evidence import Part
from api.store.flips import FlipOverride
from referee.dexterity.flip import Flipped
from referee.dexterity.outcome import Outcome

router = APIRouter(prefix="/flips", tags=["flips"])


class _Flipper(Body):
    card: Flipped = Flipped.ORB
    player: Name | None = None

    def known_name(self, services: Services) -> str | None:
        return self.player and services.game.players.spelt(self.player)


class FlipRequest(_Flipper):
    aimed_at: TapAt | None = Field(None, description="The one card that counts (O6), on the live view.")


class FlipEntryRequest(_Flipper):
    outcome: Literal["hit", "missed", "illegal"]
    after: Id | None = Field(
        None,
        description="The table's newest flip that you know of, or empty for none. 409 if one came since.",
    )


class AimRequest(Body):
    card: Flipped
    aimed_at: Annotated[int, Field(strict=True)] | None = Field(None, description="A permanent's `number`.")


class FlipOverrideRequest(Body):
    outcome: Literal["hit", "missed", "illegal", "no_attempt"]
    note: Annotated[str, Field(max_length=LONGEST_NOTE)] | None = None


@router.get("")
def flips(
    services: TheServices,
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = 50,
    cursor: Annotated[str | None, Query(pattern="^[0-9]{1,15}$", description="An earlier `next`.")] = None,
    source: Sources = (),
    player: Annotated[str | None, Query(max_length=LONGEST_NAME)] = None,
) -> FlipPage:
    """Newest first."""
    return services.flips.page(limit, cursor, source, player)


@router.post("", status_code=201)
def enter_flip(services: TheServices, flip: FlipEntryRequest) -> FlipView:
    """A flip that the players enter themselves. Their call is its override."""
    return services.live_flips.enter(flip.card, Outcome(flip.outcome), flip.known_name(services), flip.after)


@router.get("/watch")
def flip_watch(services: TheServices) -> FlipWatch:
    return services.live_flips.view()


@router.put("/watch")
def expect_flip(services: TheServices, flip: FlipRequest) -> FlipWatch:
    """A flip is coming: judge the next card that falls within two minutes."""
    return services.live_flips.expect(flip.card, flip.aimed_at, flip.known_name(services))


@router.delete("/watch")
def stop_expecting_flip(services: TheServices) -> FlipWatch:
    return services.live_flips.stop_expecting()


@router.post("/call")
def call_flip(services: TheServices, flip: FlipRequest) -> FlipView:
    """A flip has just been made: judge the last card that fell within the last minute."""
    return services.live_flips.call_now(flip.card, flip.aimed_at, flip.known_name(services))


@router.get("/latest")
def latest_flip(services: TheServices) -> FlipView:
    """The newest that is the table's own, or was shown to it."""
    return services.flips.latest_at_table()


@router.get("/{id}")
def one_flip(services: TheServices, id: str) -> FlipView:
    return services.flips.get(id)


@router.get("/{id}/evidence", **file_route("image/jpeg"))
def flip_evidence(services: TheServices, id: str) -> Response:
    """The cards at rest, by number, with a close-up of the closest call."""
    return Jpeg(services.flips.picture_jpeg(id))


@router.get("/{id}/replay", **VIDEO)
def flip_replay(services: TheServices, id: str) -> Response:
    """The fall in slow motion."""
    return FileResponse(services.replays.of_flip(services.flips.get(id)), media_type=MP4)


@router.get("/{id}/replay/frames", responses=NOT_YET)
def flip_replay_frames(services: TheServices, id: str) -> ReplayFrames:
    return ReplayFrames(times_s=services.replays.times_in(services.replays.of_flip(services.flips.get(id))))


@router.get("/{id}/footage", **VIDEO)
def flip_footage(services: TheServices, id: str) -> Response:
    """The fall at its true speed."""
    return FileResponse(services.replays.of_flip(services.flips.get(id), Part.FOOTAGE), media_type=MP4)


@router.get("/{id}/clip", **VIDEO)
def flip_clip(services: TheServices, id: str) -> Response:
    """The replay, or failing that the picture, captioned with the call that stands."""
    clip = services.replays.clip_of_flip(services.flips.get(id), services.flips.picture_jpeg(id))
    return FileResponse(clip, media_type=MP4, filename=f"flip-{id}.mp4")


@router.put("/{id}/aim")
def aim_flip(services: TheServices, id: str, aim: AimRequest, revision: Seen = None) -> FlipView:
    """Say afterwards which card was flipped, and at which permanent, if any."""
    return services.flips.set_aim(id, aim.card, aim.aimed_at, revision)


@router.put("/{id}/player")
def set_flipper(services: TheServices, id: str, choice: PlayerChoice, revision: Seen = None) -> FlipView:
    return services.flips.set_player(id, choice.player, revision)


@router.post("/{id}/show")
def show_flip(services: TheServices, id: str) -> FlipView:
    """Put this flip at the head of every phone's screen."""
    return services.flips.show_to_table(id)


@router.put("/{id}/override")
def override_flip(
    services: TheServices, id: str, call: FlipOverrideRequest, revision: Seen = None
) -> FlipView:
    """The players' call. The outcome `no_attempt` dismisses the flip."""
    return services.flips.set_override(id, FlipOverride(Outcome(call.outcome), call.note), revision)


@router.delete("/{id}/override")
def lift_flip_override(services: TheServices, id: str, revision: Seen = None) -> FlipView:
    """Give the call back to the camera."""
    return services.flips.set_override(id, None, revision)


@router.post("/{id}/override/undo")
def undo_flip_override(services: TheServices, id: str, revision: Seen = None) -> FlipView:
    """One step back: to `earlier_override`, or else to the camera's call."""
    return services.flips.undo_override(id, revision)
