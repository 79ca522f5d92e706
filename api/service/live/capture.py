"""Keeping frames coming: one thread reads the camera, and a watchdog replaces it when it stops."""

from __future__ import annotations

import itertools
import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

from api.service.live.backlog import Backlog
from api.service.live.cameras import Playlist
from vision.video.crop import Crop
from vision.video.errors import CameraError, SourceError, TroubleCode
from vision.video.specs import is_call

if TYPE_CHECKING:
    from vision.video.frame import Frame
    from vision.video.live_source import LiveSource

CameraState = Literal["starting", "watching", "paused", "camera_lost", "ended", "no_camera"]

MAX_STUCK_READERS = 3  # a thread that hangs in a driver cannot be ended, only outlived

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Patience:
    """A source notices most faults by itself; these limits are for a driver that never returns."""

    tick_s: float = 0.1
    frozen_s: float = 4.0
    opening_s: float = 20.0
    suspended_s: float = 3.0  # a tick that took this long by the wall clock means that the laptop slept


@dataclass(frozen=True, slots=True)
class CameraStatus:
    state: CameraState
    problem: str | None = None
    code: TroubleCode | None = None
    warning: str | None = None


class Reader(threading.Thread):
    """One opening of a source. It does nothing but read, so the camera's own buffers never overflow."""

    def __init__(
        self, open_source: Callable[[], LiveSource], deliver: Callable[[Frame, str | None], None]
    ) -> None:
        super().__init__(name="capture", daemon=True)
        self.problem: str | None = None
        self.code: TroubleCode | None = None
        self.heard_from_s = time.monotonic()
        self.delivered = False
        self._open_source = open_source
        self._deliver = deliver
        self._source: LiveSource | None = None
        self._wanted = True
        self._delivering = threading.Lock()

    def run(self) -> None:
        try:
            with self._open_source() as source:
                self._source = source
                for frame in source:
                    with self._delivering:
                        if not self._wanted:
                            return
                        self.heard_from_s, self.delivered = time.monotonic(), True
                        self._deliver(frame.compact(), source.warning)
        except SourceError as error:
            self.problem, self.code = str(error), error.code if isinstance(error, CameraError) else None
        except Exception as error:  # drivers fail in their own ways, and reopening is the cure for all
            log.exception("The camera failed.")
            self.problem = f"the camera failed ({type(error).__name__})"

    def dismiss(self) -> None:
        """No frame of this reader's arrives after this returns."""
        with self._delivering:
            self._wanted = False
        if self._source:
            self._source.stop()


class Capture:
    def __init__(
        self,
        open_source: Callable[[str], LiveSource],
        backlog: Backlog,
        on_change: Callable[[], None],
        patience: Patience | None = None,
        wall_clock: Callable[[], float] = time.time,
        crop: Crop | None = None,
    ) -> None:
        self._crop = crop
        self.playlist: Playlist | None = None
        self.paused = False
        self._open_source = open_source
        self._backlog = backlog
        self._on_change = on_change
        self._patience = patience or Patience()
        self._wall_clock = wall_clock
        self._status = CameraStatus("no_camera")
        self._changing = threading.Lock()
        self._stopping = threading.Event()
        self._dismissed: list[Reader] = []
        self._watchdog = threading.Thread(target=self._run, name="watchdog", daemon=True)

    @property
    def status(self) -> CameraStatus:
        return CameraStatus("paused") if self.paused else self._status

    def start(self) -> None:
        self._watchdog.start()

    def stop(self, timeout_s: float) -> None:
        self._stopping.set()
        if self._watchdog.is_alive():
            self._watchdog.join(timeout_s)

    def set_paused(self, paused: bool) -> None:
        """A camera is released, so that its light goes out. A recording plays on unseen."""
        self.switch(self.playlist, paused=paused)

    def switch(self, playlist: Playlist | None, *, paused: bool = False) -> None:
        """No frame of another playlist's is put in the backlog after this returns."""
        with self._changing:
            if self.playlist and (paused or playlist is not self.playlist):
                self._backlog.cut()
            if playlist is not self.playlist:
                self._status = CameraStatus("starting" if playlist else "no_camera")
            self.playlist, self.paused = playlist, paused
        self._on_change()

    def _run(self) -> None:
        while not self._stopping.is_set():
            if playlist := self.playlist:
                self._play(playlist)
            self._wait(playlist, lambda: True)

    def _play(self, playlist: Playlist) -> None:
        for spec in itertools.cycle(playlist.specs) if playlist.repeats else playlist.specs:
            self._wait(playlist, lambda: self.paused or self._too_many_stuck())
            self._replace(playlist, playlist.by_name())
            if not self._is_wanted(playlist):
                return
            self._read(playlist, spec)
            self._rest(playlist)

    def _replace(self, playlist: Playlist, named: Playlist) -> None:
        with self._changing:
            if self.playlist is playlist:
                self.playlist = named

    def _rest(self, playlist: Playlist) -> None:
        due_s = time.monotonic() + playlist.interval_s
        self._wait(playlist, lambda: time.monotonic() < due_s)

    def _wait(self, playlist: Playlist | None, as_long_as: Callable[[], bool]) -> None:
        while self._is_wanted(playlist) and as_long_as():
            self._stopping.wait(self._patience.tick_s)

    def _is_wanted(self, playlist: Playlist | None) -> bool:
        return playlist is self.playlist and not self._stopping.is_set()

    def _too_many_stuck(self) -> bool:
        self._dismissed = [reader for reader in self._dismissed if reader.is_alive()]
        return len(self._dismissed) >= MAX_STUCK_READERS

    def _read(self, playlist: Playlist, spec: str) -> None:
        reader = Reader(lambda: self._open_source(spec), partial(self._deliver, playlist, spec))
        reader.start()
        status = self._supervise(playlist, reader)
        reader.dismiss()
        self._backlog.cut()
        self._report(playlist, status)
        reader.join(self._patience.frozen_s / 4)  # a device must be closed before it opens again
        self._dismissed.append(reader)

    def _supervise(self, playlist: Playlist, reader: Reader) -> CameraStatus:
        """Returns when this reader is of no more use, with the reason."""
        patience, recorded = self._patience, playlist.recorded
        ticked_at = self._wall_clock()
        while reader.is_alive() and self._is_wanted(playlist):
            reader.join(patience.tick_s)
            if recorded:
                continue
            before, ticked_at = ticked_at, self._wall_clock()
            if self.paused or ticked_at - before > patience.suspended_s:
                return CameraStatus("starting")
            silent_s = time.monotonic() - reader.heard_from_s
            if silent_s > (patience.frozen_s if reader.delivered else patience.opening_s):
                return CameraStatus("camera_lost", "the camera has frozen")
        if recorded:
            return CameraStatus("ended", reader.problem)
        if self._stopping.is_set():
            return CameraStatus("ended")
        return CameraStatus("camera_lost", reader.problem or "the camera stopped sending", reader.code)

    def _deliver(self, playlist: Playlist, spec: str, frame: Frame, warning: str | None) -> None:
        if crop := Crop() if is_call(spec) else self._crop:  # a call comes cropped already
            from vision.video.cropped_frame import CroppedFrame

            frame = CroppedFrame(frame, crop)
        with self._changing:
            if playlist is self.playlist and not self.paused:
                self._backlog.put(spec, frame)
        self._report(playlist, CameraStatus("watching", warning=warning))

    def _report(self, playlist: Playlist, status: CameraStatus) -> None:
        with self._changing:
            if playlist is not self.playlist or status == self._status:
                return
            self._status = status
        self._on_change()
