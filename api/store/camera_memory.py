"""The camera that the players chose, whether they paused it, and the port for a phone that films."""

import json
import threading
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from api.store.errors import StoreError
from api.store.files import Scratch

VERSION = 1


@dataclass(frozen=True, slots=True)
class Remembered:
    spec: str | None = None
    name: str | None = None
    paused: bool = False
    https_port: int | None = None


class CameraMemory:
    """Readable by its owner alone, since a stream's address may hold a password."""

    def __init__(self, folder: Path, scratch: Scratch) -> None:
        self._path = folder / "camera.json"
        self._scratch = scratch
        self._lock = threading.Lock()
        self.remembered = self._read()

    def remember(self, **changes: Any) -> None:
        with self._lock:
            changed = replace(self.remembered, **changes)
            if changed != self.remembered:
                self._scratch.write(self._path, json.dumps({"version": VERSION, **asdict(changed)}).encode())
                self.remembered = changed

    def _read(self) -> Remembered:
        try:
            stored = json.loads(self._path.read_bytes())
        except FileNotFoundError:
            return Remembered()
        except (OSError, ValueError):
            stored = None
        match stored:
            case {"version": int(version)} if version > VERSION:
                raise StoreError(f"{self._path} was written by a newer Table Referee: update, or delete it")
            case {
                "spec": str() | None as spec,
                "name": str() | None as name,
                "paused": bool(paused),
                "https_port": int() | None as port,
            } if port is None or 0 < port < 2**16:
                return Remembered(spec, name, paused, port)
        return Remembered(paused=True)  # it may have held a pause, and no camera may come on unasked
