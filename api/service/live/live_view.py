"""What the phones may see of the camera. It is drawn only when one asks, and once for them all."""

from __future__ import annotations

import threading
import time
from collections import deque
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from api.store.records import new_id

if TYPE_CHECKING:
    from api.service.judging.table_judge import Moment, TableJudge
    from calibration.saved import Calibration
    from vision.pictures import Picture
    from vision.video.frame import Frame

REDRAW_S = 0.125  # smooth enough to aim a camera by, at a small part of one core
VIEWS_HELD = 6  # one for each phone; each holds a few whole frames


@dataclass(frozen=True, slots=True)
class Still:
    """A frame to measure in, and the plane that goes with it. Phones may be shown only the `backdrop`."""

    picture: Picture
    calibration: Calibration | None
    backdrop: Picture | None = None


@dataclass(frozen=True, slots=True)
class HeldView:
    """A picture that a player may be tapping on, with all that it takes to read those taps later."""

    jpeg: bytes
    still: Still
    judge: TableJudge
    moment: Moment
    id: str = field(default_factory=new_id)


class LiveView:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._latest: tuple[TableJudge, Frame] | None = None
        self._jpeg: bytes | None = None
        self._frozen: HeldView | None = None
        self._held: deque[HeldView] = deque(maxlen=VIEWS_HELD)
        self._drawn_at_s = 0.0

    def show(self, judge: TableJudge, frame: Frame) -> None:
        self._latest = judge, frame  # no lock: analysis does not wait for a drawing

    def freeze(self) -> None:
        """Keep the last picture as it is now, before its judge goes on to other frames."""
        with self._lock:
            if latest := self._latest:
                self._latest, self._frozen = None, _held(*latest)
                self._jpeg = self._frozen.jpeg

    def forget(self) -> None:
        """Another judge takes over. Each picture of the last one would keep all of its footage."""
        with self._lock:
            self._latest = self._frozen = None
            self._held.clear()

    def jpeg(self) -> bytes | None:
        with self._lock:
            latest, now_s = self._latest, time.monotonic()
            if latest and now_s - self._drawn_at_s >= REDRAW_S:
                self._jpeg, self._drawn_at_s = latest[0].view_jpeg(latest[1]), now_s
            return self._jpeg

    def still(self) -> Still | None:
        with self._lock:
            latest = self._latest
            if latest:
                return _still(*latest)
            return self._frozen.still if self._frozen else None

    def hold(self) -> HeldView | None:
        with self._lock:
            latest = self._latest
            if view := _held(*latest) if latest else self._frozen:
                self._held.append(view)
            return view

    def held(self, view_id: str) -> HeldView | None:
        with self._lock:
            return next((view for view in self._held if view.id == view_id), None)


def _held(judge: TableJudge, frame: Frame) -> HeldView:
    moment = judge.moment()  # first, as it is nearest to the frame then
    return HeldView(judge.view_jpeg(frame), _still(judge, frame), judge, moment)


def _still(judge: TableJudge, frame: Frame) -> Still:
    return Still(frame.colour(), judge.calibration, judge.screened(frame))
