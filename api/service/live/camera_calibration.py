"""Carrying a camera's calibration from one evening to the next. The judge decides whether it still fits."""

from __future__ import annotations

import logging
import math
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from api.service.live.cameras import camera_key
from api.store.calibrations import CalibrationStore
from api.store.errors import StoreError

if TYPE_CHECKING:
    from calibration.saved import Calibration

SAVE_EVERY_S = 60.0  # it is refined at each look at the cards, and the disk need not hear of them all

log = logging.getLogger(__name__)


class CameraCalibration:
    def __init__(self, calibrations: CalibrationStore, spec: str) -> None:
        self.saved: Calibration | None = None
        self._calibrations = calibrations
        self._camera = camera_key(spec)
        self._saved_at_s = -math.inf
        if stored := calibrations.load(self._camera):
            from calibration.saved import Calibration

            with suppress(ValueError):  # damaged or from a newer version: the cards will give another
                self.saved = Calibration.from_json(stored)

    def save_now_and_then(self, calibration: Calibration | None) -> None:
        if time.monotonic() - self._saved_at_s >= SAVE_EVERY_S:
            self.save(calibration)

    def save(self, calibration: Calibration | None) -> None:
        if calibration is None or calibration is self.saved:
            return
        self.saved, self._saved_at_s = calibration, time.monotonic()
        try:
            self._calibrations.save(self._camera, calibration.to_json())
        except StoreError as error:
            log.warning("The calibration was not saved: %s.", error)
