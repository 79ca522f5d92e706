"""Which camera the table watches. The players choose, and their choice and their pause are remembered."""

import hashlib
import logging
import secrets
import threading
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, Field

from api.service.errors import NotFoundError
from api.service.live.cameras import CameraWish, Playlist
from api.service.live.live_table import LiveTable, TableView
from api.service.live.phones import Phones, PhoneState
from api.store.camera_memory import CameraMemory
from api.store.errors import StoreError
from vision.video.chunks import Chunk
from vision.video.specs import PHONE_SCHEME, is_call, is_file, is_number, is_phone, is_webcam

log = logging.getLogger(__name__)


class CameraView(BaseModel):
    id: str
    kind: Literal["webcam", "phone", "call", "stream", "recording"]
    name: str
    chosen: bool
    present: bool = Field(description="False for a chosen webcam that is unplugged, or phone that is away.")


class CamerasView(BaseModel):
    items: list[CameraView]


class Orders(BaseModel):
    """What a phone is to do next."""

    id: str = Field(description="This phone among the cameras.")
    order: Literal["film", "pause", "stand_by", "set_box"] = Field(
        description="`set_box` is for a call whose layout has changed."
    )
    needs_key: bool = Field(default=True, description="Frames are dropped until a key frame comes.")
    slow_down: bool = Field(default=False, description="Frames came faster than they could be decoded.")


class CameraChoice:
    def __init__(self, wish: CameraWish, memory: CameraMemory, live: LiveTable, phones: Phones) -> None:
        self.https_port: int | None = None
        self.last_https_port = memory.remembered.https_port
        self._wish = wish
        self._memory = memory
        self._live = live
        self._phones = phones
        self._lock = threading.Lock()
        self._salt = secrets.token_bytes(16)  # or an id could be tried against a stream's password
        self._at_start = self._first()
        recalled = wish.given is None and wish.webcams
        live.switch(self._at_start, paused=recalled and memory.remembered.paused)

    @property
    def is_phone(self) -> bool:
        return self._live.playlist is not None and is_phone(self._live.playlist.specs[0])

    def view(self) -> CamerasView:
        chosen, present = self._live.playlist, self._present()
        listed = present | ({chosen.specs[0]: chosen} if chosen else {})
        return CamerasView(
            items=[
                CameraView(
                    id=self._id_of(spec),
                    kind=_kind_of(spec),
                    name=playlist.name,
                    chosen=playlist is chosen,
                    present=spec in present,
                )
                for spec, playlist in listed.items()
                if spec in present or not is_number(spec)  # a bare number is a camera that was never seen
            ]
        )

    def choose(self, camera_id: str) -> TableView:
        """It also ends a pause."""
        with self._lock:
            chosen = self._live.playlist
            known = self._present() | ({chosen.specs[0]: chosen} if chosen else {})
            spec = next((spec for spec in known if self._id_of(spec) == camera_id), None)
            if spec is None:
                raise NotFoundError("that camera is no longer there: choose another")
            self._live.switch(known[spec], paused=False)
            lasting = {"spec": spec, "name": known[spec].name}
            self._remember(paused=False, **(dict.fromkeys(lasting) if is_file(spec) else lasting))
        return self._live.view()

    def set_paused(self, paused: bool) -> TableView:
        with self._lock:
            self._live.set_paused(paused)
            self._remember(paused=paused)
        return self._live.view()

    def expect_phone(self, https_port: int) -> None:
        self.https_port = https_port
        self._remember(https_port=https_port)
        self._live.warm_up()

    def shut_phones_out(self) -> None:
        self._phones.shut_out()

    def call_in(self, phone_id: str, name: str, state: PhoneState) -> Orders:
        self._phones.call_in(PHONE_SCHEME + phone_id, name, state)
        return self._orders(PHONE_SCHEME + phone_id)

    def take_video(self, phone_id: str, chunks: Sequence[Chunk]) -> Orders:
        delivery = self._phones.deliver(PHONE_SCHEME + phone_id, chunks, paused=self._live.paused)
        if not delivery.kept_up:
            self._live.notify("falling_behind")
        orders = self._orders(PHONE_SCHEME + phone_id)
        orders.needs_key, orders.slow_down = delivery.needs_key, not delivery.kept_up
        return orders

    def _orders(self, spec: str) -> Orders:
        chosen = self._live.playlist
        if chosen is None or chosen.specs[0] != spec:
            return Orders(id=self._id_of(spec), order="stand_by")
        if is_call(spec) and (watch := self._live.watch) and watch.judge.layout_changed:
            return Orders(id=self._id_of(spec), order="set_box")
        return Orders(id=self._id_of(spec), order="pause" if self._live.paused else "film")

    def _first(self) -> Playlist | None:
        given, remembered = self._wish.given, self._memory.remembered
        if given or not self._wish.webcams:
            return given
        if remembered.spec:
            return Playlist.of(remembered.spec, remembered.name)

        from vision.video.cameras import list_cameras

        return next((Playlist.of(camera.spec) for camera in list_cameras()), Playlist.of("0", "Webcam"))

    def _present(self) -> dict[str, Playlist]:
        playlists = [Playlist.of(spec, name) for spec, name in self._phones.at_hand().items()]
        if self._wish.webcams:
            from vision.video.cameras import list_cameras

            playlists += [Playlist.of(camera.spec) for camera in list_cameras()]
        if self._at_start and _kind_of(self._at_start.specs[0]) in ("stream", "recording"):
            playlists.append(self._at_start)
        return {playlist.specs[0]: playlist for playlist in playlists}

    def _id_of(self, spec: str) -> str:
        return hashlib.sha256(self._salt + spec.encode(errors="backslashreplace")).hexdigest()[:16]

    def _remember(self, **changes: Any) -> None:
        try:
            self._memory.remember(**changes)
        except StoreError as error:  # a full disk must not keep a camera on
            log.warning("The camera's setting will not outlive a restart: %s.", error)


def _kind_of(spec: str) -> Literal["webcam", "phone", "call", "stream", "recording"]:
    if is_webcam(spec):
        return "webcam"
    if is_phone(spec):
        return "call" if is_call(spec) else "phone"
    return "recording" if is_file(spec) else "stream"
