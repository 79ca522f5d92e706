"""Videos and photos from a phone."""

from typing import Annotated, Literal

from fastapi import Query, Request, Response
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from api.http.problems import TAP_RESPONSES
from api.http.receiving import declared_size_bytes, receive_file
from api.http.routes.shared import Body, Id, Jpeg, Seen, TapAt, TheServices, api_router, file_route
from api.service.calls.views import CallView, VerdictView
from api.service.uploads.uploads import UploadLimits, UploadView
from referee.dexterity.thrown_cards import Flipped
from referee.refusal import Refusal

FORM = {
    "type": "object",
    "required": ["file"],
    "properties": {"file": {"type": "string", "format": "binary"}},
}
FORM_BODY = {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": FORM}}}}

Only = Annotated[Literal["photo"] | None, Query(description="Refuse anything else, without judging it.")]
Flip = Annotated[Flipped | None, Query(description="Judge this card's flips in the video, and no jumps.")]
Thrower = Annotated[str | None, Query(max_length=64, description="Whose throws the video shows.")]

router = api_router("uploads", "/uploads")


class PhotoJumpRequest(Body):
    devil_at: TapAt
    last_creature_at: TapAt | None = None
    verdict_id: Id | None = Field(
        None, description="A verdict of this photo to measure afresh, not a new one."
    )


@router.post("", status_code=202, openapi_extra=FORM_BODY)
async def upload(
    services: TheServices, request: Request, only: Only = None, flip: Flip = None, player_id: Thrower = None
) -> UploadView:
    """Queue a video or a photo. What it holds decides which it is, not its name."""
    if only and flip:
        raise Refusal("a flip is judged from a video, so it cannot go with `only=photo`")
    limits = services.uploads.limits
    player = await run_in_threadpool(services.game.players.meant, None, player_id)
    with services.uploads.arriving(declared_size_bytes(request, limits)) as path:
        await receive_file(request, path, limits)
        return await run_in_threadpool(
            services.uploads.enqueue, path, photo_only=only == "photo", flipped=flip, player=player
        )


@router.get("/limits")
async def upload_limits(services: TheServices) -> UploadLimits:
    return services.uploads.limits


@router.get("/{id}")
def upload_status(services: TheServices, id: str) -> UploadView:
    return services.uploads.get(id)


@router.delete("/{id}")
def cancel_upload(services: TheServices, id: str) -> UploadView:
    """Stop judging it, and dismiss the calls found so far."""
    return services.uploads.cancel(id)


@router.get("/{id}/photo", **file_route("image/jpeg"))
def uploaded_photo(services: TheServices, id: str) -> Response:
    """The photo, upright, to tap on."""
    return Jpeg(services.uploads.photo(id).read_bytes())


@router.post("/{id}/jump", status_code=201, responses=TAP_RESPONSES, response_model=VerdictView)
def judge_photo(services: TheServices, id: str, taps: PhotoJumpRequest, revision: Seen = None) -> CallView:
    """Measure the resting cards in the photo. The flick is not seen."""
    return services.taps.judge_photo(id, taps.devil_at, taps.last_creature_at, taps.verdict_id, revision)
