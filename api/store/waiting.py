"""Verdicts that wait in files of their own while another program has the history locked."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from api.store.files import Scratch, discard
from api.store.parsing import parsed
from api.store.records import VerdictRecord

SUFFIX = ".waiting-verdict"


@dataclass(frozen=True, slots=True)
class _File:
    version: Literal[1]
    record: VerdictRecord


_FILE = TypeAdapter(_File)


class WaitingVerdicts:
    def __init__(self, folder: Path, scratch: Scratch) -> None:
        self._folder = folder
        self._scratch = scratch

    def all(self) -> list[VerdictRecord]:
        """Oldest first."""
        records = filter(None, map(_read, self._folder.glob(f"*{SUFFIX}")))
        return sorted(records, key=lambda record: record.created_at)

    def get(self, verdict_id: str) -> VerdictRecord | None:
        return next((record for record in self.all() if record.id == verdict_id), None)

    def keep(self, record: VerdictRecord) -> None:
        self._scratch.write(self._path(record), _FILE.dump_json(_File(1, record)))

    def drop(self, record: VerdictRecord) -> None:
        discard(self._path(record))

    def _path(self, record: VerdictRecord) -> Path:
        return self._folder / f"{record.id}{SUFFIX}"


def _read(path: Path) -> VerdictRecord | None:
    try:
        file = parsed(_FILE, path.name, path.read_bytes())
    except OSError:  # it has just been stored
        return None
    return file.record if file else None
