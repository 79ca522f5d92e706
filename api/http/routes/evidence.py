"""The picture and the replay, which a call and a question both have."""

from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from api.http.problems import Problem
from api.http.routes.shared import Jpeg, TheServices, binary, file_route
from api.store.records import CallRecord

MP4 = "video/mp4"
NOT_YET: dict[Any, Any] = {
    503: {"model": Problem, "description": "Still being made: ask again after Retry-After"}
}
VIDEO = file_route(MP4, {206: binary(MP4), **NOT_YET})


class ReplayFrames(BaseModel):
    times_s: list[float] = Field(description="When each frame begins, in seconds of the replay.")


def evidence_routes(router: APIRouter, named: Any) -> None:
    """`named` finds the record whose id is in the path."""

    @router.get("/{id}/evidence", **file_route("image/jpeg"))
    def evidence(services: TheServices, call: CallRecord = named) -> Response:
        """The cards at rest, with the measurement that stands."""
        return Jpeg(services.calls.picture_jpeg(call))

    @router.get("/{id}/replay", **VIDEO)
    def replay(services: TheServices, call: CallRecord = named) -> Response:
        """The throw in slow motion, with the measurement that stands."""
        return FileResponse(services.replays.replay(call), media_type=MP4)

    @router.get("/{id}/replay/frames", responses=NOT_YET)
    def replay_frames(services: TheServices, call: CallRecord = named) -> ReplayFrames:
        """A browser cannot tell where frames begin, and so cannot step through them without this."""
        return ReplayFrames(times_s=services.replays.times_in(services.replays.replay(call)))
