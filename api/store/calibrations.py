"""One saved calibration for each camera."""

import hashlib
import json
from pathlib import Path
from typing import Any

from api.store.files import Scratch


class CalibrationStore:
    def __init__(self, folder: Path, scratch: Scratch) -> None:
        self._folder = folder / "calibrations"
        self._scratch = scratch
        self._folder.mkdir(exist_ok=True)

    def path(self, camera: str) -> Path:
        """Hashed, because a stream's address may hold a password."""
        digest = hashlib.sha256(camera.encode(errors="backslashreplace")).hexdigest()
        return self._folder / f"{digest[:16]}.json"

    def save(self, camera: str, calibration: dict[str, Any]) -> None:
        self._scratch.write(self.path(camera), json.dumps(calibration).encode())

    def load(self, camera: str) -> dict[str, Any] | None:
        """None if there is none or it is damaged: the cards on the table will give a new one."""
        try:
            calibration = json.loads(self.path(camera).read_bytes())
        except (OSError, ValueError):
            return None
        return calibration if isinstance(calibration, dict) else None
