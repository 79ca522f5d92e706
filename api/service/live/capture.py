"""Keeping frames coming: one thread reads the camera, and a watchdog replaces it when it stops."""

from __future__ import annotations

import itertools
import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from api.service.live.backlog import Backlog
from api.service.live.cameras import Playlist
from vision.video.errors import SourceError

if TYPE_CHECKING:
    from vision.video.frame import Frame
    from vision.video.live_source import LiveSource

CameraState = Literal["starting", "watching", "paused", "camera_lost", "ended"]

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


class Reader(threading.Thread):
    """One opening of a source. It does nothing but read, so the camera's own buffers never overflow."""

    def __init__(self, open_source: Callable[[], LiveSource], deliver: Callable[[Frame], None]) -> None:
        super().__init__(name="capture", daemon=True)
        self.problem: str | None = None
        self.heard_from_s = time.monotonic()
        self.delivered = False
        self._open_source = open_source
        self._deliver = deliver
        self._wanted = True
        self._delivering = threading.Lock()

    def run(self) -> None:
        try:
            with self._open_source() as source:
                for frame in source:
                    with self._delivering:
                        if not self._wanted:
                            return
                        self.heard_from_s, self.delivered = time.monotonic(), True
                        self._deliver(frame.compact())
        except SourceError as error:
            self.problem = str(error)
        except Exception as error:  # drivers fail in their own ways, and reopening is the cure for all
            log.exception("The camera failed.")
            self.problem = f"the camera failed ({type(error).__name__})"

    def dismiss(self) -> None:
        """No frame of this reader's arrives after this returns."""
        with self._delivering:
            self._wanted = False


class Capture:
    def __init__(
        self,
        playlist: Playlist,
        open_source: Callable[[str], LiveSource],
        backlog: Backlog,
        on_change: Callable[[], None],
        patience: Patience | None = None,
        wall_clock: Callable[[], float] = time.time,
    ) -> None:
        self._playlist = playlist
        self._open_source = open_source
        self._backlog = backlog
        self._on_change = on_change
        self._patience = patience or Patience()
        self._wall_clock = wall_clock
        self._status = CameraStatus("starting")
        self._paused = False
        self._pausing = threading.Lock()
        self._stopping = threading.Event()
        self._dismissed: list[Reader] = []
        self._watchdog = threading.Thread(target=self._run, name="watchdog", daemon=True)

    @property
    def status(self) -> CameraStatus:
        return CameraStatus("paused") if self._paused else self._status

    def start(self) -> None:
        self._watchdog.start()

    def stop(self, timeout_s: float) -> None:
        self._stopping.set()
        if self._watchdog.is_alive():
            self._watchdog.join(timeout_s)

    def set_paused(self, paused: bool) -> None:
        """A camera is released, so that its light goes out. A recording plays on unseen."""
        with self._pausing:
            self._paused = paused
            if paused:
                self._backlog.cut()
        self._on_change()

    def _run(self) -> None:
        specs = self._playlist.specs
        for spec in itertools.cycle(specs) if self._playlist.repeats else specs:
            while self._must_wait():
                self._stopping.wait(self._patience.tick_s)
            if self._stopping.is_set():
                return
            self._read(spec)
            self._stopping.wait(self._playlist.interval_s)

    def _must_wait(self) -> bool:
        self._dismissed = [reader for reader in self._dismissed if reader.is_alive()]
        return not self._stopping.is_set() and (self._paused or len(self._dismissed) >= MAX_STUCK_READERS)

    def _read(self, spec: str) -> None:
        reader = Reader(lambda: self._open_source(spec), lambda frame: self._deliver(spec, frame))
        reader.start()
        status = self._supervise(reader)
        reader.dismiss()
        self._backlog.cut()
        self._report(status)
        reader.join(self._patience.frozen_s / 4)  # a device must be closed before it opens again
        self._dismissed.append(reader)

    def _supervise(self, reader: Reader) -> CameraStatus:
        """Returns when this reader is of no more use, with the reason."""
        patience, recorded = self._patience, self._playlist.recorded
        ticked_at = self._wall_clock()
        while reader.is_alive() and not self._stopping.is_set():
            reader.join(patience.tick_s)
            if recorded:
                continue
            before, ticked_at = ticked_at, self._wall_clock()
            if self._paused or ticked_at - before > patience.suspended_s:
                return CameraStatus("starting")
            silent_s = time.monotonic() - reader.heard_from_s
            if silent_s > (patience.frozen_s if reader.delivered else patience.opening_s):
                return CameraStatus("camera_lost", "the camera has frozen")
        if recorded:
            return CameraStatus("ended", reader.problem)
        if self._stopping.is_set():
            return CameraStatus("ended")
        return CameraStatus("camera_lost", reader.problem or "the camera stopped sending")

    def _deliver(self, spec: str, frame: Frame) -> None:
        with self._pausing:
            if not self._paused:
                self._backlog.put(spec, frame)
        self._report(CameraStatus("watching"))

    def _report(self, status: CameraStatus) -> None:
        if status != self._status:
            self._status = status
            self._on_change()
