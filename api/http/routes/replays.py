"""A verdict's videos."""

from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from api.http.problems import Problem
from api.http.routes.shared import TheServices, binary, file_route
from api.service.verdicts.saved_case import saved_case_name

MP4 = "video/mp4"
NOT_YET: dict[Any, Any] = {
    503: {"model": Problem, "description": "Still being made: ask again after Retry-After"}
}
VIDEO = file_route(MP4, {206: binary(MP4), **NOT_YET})

router = APIRouter(prefix="/verdicts/{id}", tags=["replays"])


class ReplayFrames(BaseModel):
    times_s: list[float] = Field(description="When each frame begins, in seconds of the replay.")


@router.get("/replay", **VIDEO)
def replay(services: TheServices, id: str) -> Response:
    """The jump in slow motion, with the line of the measurement that stands."""
    return FileResponse(services.replays.replay(id), media_type=MP4)


@router.get("/replay/frames", responses=NOT_YET)
def replay_frames(services: TheServices, id: str) -> ReplayFrames:
    """A browser cannot tell where a video's frames begin, and so cannot step through them without this."""
    return ReplayFrames(times_s=services.replays.times_in(services.replays.replay(id)))


@router.get("/clip", **VIDEO)
def clip(services: TheServices, id: str) -> Response:
    """The replay, or failing that the picture, captioned with the call that stands."""
    return FileResponse(services.replays.clip(id), media_type=MP4, filename=f"jump-{id}.mp4")


@router.get("/footage", **VIDEO)
def footage(services: TheServices, id: str) -> Response:
    """The attempt at its true speed: the clip that a test case holds."""
    return FileResponse(services.replays.footage(id), media_type=MP4)


@router.get("/test-case", **file_route("application/zip", NOT_YET))
def saved_case(services: TheServices, id: str) -> Response:
    """The footage, and a truth.json with the call that stands."""
    archive = services.replays.saved_case(id)  # first: only an id that exists may reach the header
    disposition = f'attachment; filename="{saved_case_name(id)}.zip"'
    return Response(archive, media_type="application/zip", headers={"Content-Disposition": disposition})
