"""What the phones may see of the camera. It is drawn only when one asks, and once for them all."""

from __future__ import annotations

import threading
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from api.service.judging.table_judge import TableJudge
    from calibration.saved import Calibration
    from vision.pictures import Picture
    from vision.video.frame import Frame

REDRAW_S = 0.125  # smooth enough to aim a camera by, at a small part of one core


@dataclass(frozen=True, slots=True)
class Still:
    """A frame to measure in, and the plane that goes with it. Phones may be shown only the `backdrop`."""

    picture: Picture
    calibration: Calibration | None
    backdrop: Picture | None = None


class LiveView:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._latest: tuple[TableJudge, Frame] | None = None
        self._jpeg: bytes | None = None
        self._frozen: Still | None = None
        self._drawn_at_s = 0.0

    def show(self, judge: TableJudge, frame: Frame) -> None:
        self._latest = judge, frame  # no lock: analysis does not wait for a drawing

    def freeze(self) -> None:
        """Keep the last picture as it is now, before its judge goes on to other frames."""
        with self._lock:
            if latest := self._latest:
                self._latest = None
                self._jpeg, self._frozen = latest[0].view_jpeg(latest[1]), _still(*latest)

    def jpeg(self) -> bytes | None:
        with self._lock:
            latest, now_s = self._latest, time.monotonic()
            if latest and now_s - self._drawn_at_s >= REDRAW_S:
                self._jpeg, self._drawn_at_s = latest[0].view_jpeg(latest[1]), now_s
            return self._jpeg

    def still(self) -> Still | None:
        with self._lock:
            latest = self._latest
            return _still(*latest) if latest else self._frozen


def _still(judge: TableJudge, frame: Frame) -> Still:
    return Still(frame.colour(), judge.calibration, judge.screened(frame))
