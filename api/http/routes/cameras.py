"""Choosing the camera, and a phone that films."""

from typing import Annotated

from fastapi import Path, Request, Response
from pydantic import BaseModel, Field, StrictBool, StringConstraints

from api.http.addresses import filming_link, host_for_others
from api.http.qr_code import qr_code
from api.http.routes.shared import Body, Id, ThePairing, TheServices, api_router, binary, file_route
from api.service.errors import NotFoundError
from api.service.live.camera_choice import CamerasView, Orders
from api.service.live.live_table import TableView
from api.service.live.phones import PhoneState
from vision.video.chunks import read_chunks

router = api_router("cameras")

PhoneId = Annotated[
    str,
    Path(
        pattern=r"^[A-Za-z0-9-]{8,64}$",
        description="Made up by the phone. One that starts with `call-` is a box in a video call.",
    ),
]


class PauseRequest(Body):
    paused: StrictBool


class ChoiceRequest(Body):
    id: Id


class PhoneRequest(Body):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)]
    state: PhoneState = "awake"


class FilmingLink(BaseModel):
    url: str = Field(description="It pairs a phone, and leads to the page that films. It holds the token.")


@router.get("/cameras")
def cameras(services: TheServices) -> CamerasView:
    """The webcams, the phones whose filming page is open, and what was given at start-up."""
    return services.cameras.view()


@router.put("/cameras/chosen")
def choose_camera(services: TheServices, asked: ChoiceRequest) -> TableView:
    """Watch this camera from now on. It ends a pause."""
    return services.cameras.choose(asked.id)


@router.put("/camera")
def pause_camera(services: TheServices, asked: PauseRequest) -> TableView:
    """Pause the camera, or resume it."""
    return services.cameras.set_paused(asked.paused)


@router.post("/cameras/link")
def open_filming_link(pairing: ThePairing, request: Request) -> FilmingLink:
    """Open the HTTPS port, if it is not open yet, for a phone that is to film."""
    port = request.app.state.open_https()
    return FilmingLink(url=filming_link(host_for_others(request), port, pairing.token))


@router.get("/cameras/link/code", **file_route("image/svg+xml"))
def filming_code(services: TheServices, pairing: ThePairing, request: Request) -> Response:
    """That link as a QR code."""
    if (port := services.cameras.https_port) is None:
        raise NotFoundError("there is no link for a filming phone yet: ask for one first")
    return qr_code(filming_link(host_for_others(request), port, pairing.token))


@router.put("/cameras/phones/{phone_id}")
async def call_in(services: TheServices, phone_id: PhoneId, asked: PhoneRequest) -> Orders:
    """A phone says that it is there. It is listed for a few seconds after each call or piece of video."""
    return services.cameras.call_in(phone_id, asked.name, asked.state)


@router.post(
    "/cameras/phones/{phone_id}/video", openapi_extra={"requestBody": binary("application/octet-stream")}
)
async def take_video(services: TheServices, phone_id: PhoneId, request: Request) -> Orders:
    """H.264 frames in Annex B form. Before each: its length (4 bytes), 1 for a key frame (1), its µs (8)."""
    return services.cameras.take_video(phone_id, read_chunks(await request.body()))
