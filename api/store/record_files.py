"""Records that are not in the history yet, each in a file of its own, which no lock holds up."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from api.store.files import Scratch, discard
from api.store.parsing import parsed
from api.store.records import CallRecord


@dataclass(frozen=True, slots=True)
class _File:
    version: Literal[1, 2]  # 1 holds only a jump
    record: CallRecord


_FILE = TypeAdapter(_File)


class RecordFiles:
    def __init__(self, folder: Path, suffix: str, scratch: Scratch) -> None:
        self._folder = folder
        self._suffix = suffix
        self._scratch = scratch

    def all(self) -> list[CallRecord]:
        """Oldest first."""
        records = filter(None, map(_read, self._folder.glob(f"*{self._suffix}")))
        return sorted(records, key=lambda record: record.created_at)

    def get(self, call_id: str) -> CallRecord | None:
        return next((record for record in self.all() if record.id == call_id), None)

    def keep(self, record: CallRecord) -> None:
        self._scratch.write(self._path(record.id), _FILE.dump_json(_File(2, record)))

    def drop(self, call_id: str) -> None:
        discard(self._path(call_id))

    def _path(self, call_id: str) -> Path:
        return self._folder / f"{call_id}{self._suffix}"


def _read(path: Path) -> CallRecord | None:
    try:
        file = parsed(_FILE, path.name, path.read_bytes())
    except OSError:  # it has just been dropped
        return None
    return file.record if file else None
