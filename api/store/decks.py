"""The players' decks, each in a file of its own, and the scans that they share."""

import json
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter

from api.store.errors import StoreError
from api.store.files import Scratch, discard
from api.store.parsing import parsed
from api.store.records import new_id
from referee.decklist import Entry

VERSION = 1
TAUGHT = "taught"  # the id of the deck of cards that were cut out of the camera's pictures

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class ScanRecord:
    name: str
    file: Annotated[str, Field(pattern=r"^[0-9a-f]+\.jpg$")]
    type_line: str = ""
    url: str | None = None


@dataclass(frozen=True, slots=True)
class DeckRecord:
    title: str
    entries: tuple[Entry, ...] = ()
    to_look_up: tuple[Entry, ...] = ()  # where a fetch that broke off goes on
    not_found: tuple[str, ...] = ()
    scans: tuple[ScanRecord, ...] = ()  # fetched or not
    on: bool = True
    id: Annotated[str, Field(pattern=r"^\w+$")] = field(default_factory=new_id)
    created_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    version: int = VERSION


_DECK = TypeAdapter(DeckRecord)


class DeckStore:
    """It makes its folders only when it writes, so that reading needs no data folder."""

    def __init__(self, data_dir: Path) -> None:
        self._data_dir = data_dir
        self._decks = data_dir / "decks"
        self._scans = data_dir / "scans"
        self._scratch = Scratch(data_dir / "scratch")
        self._changing = threading.Lock()

    def all(self) -> list[DeckRecord]:
        """Oldest first. A damaged one, or a newer release's, is left as it is."""
        decks = filter(None, map(_read, self._decks.glob("*.json")))
        return sorted(decks, key=lambda deck: deck.created_at)

    def get(self, deck_id: str) -> DeckRecord | None:
        return next((deck for deck in self.all() if deck.id == deck_id), None)

    def keep(self, deck: DeckRecord) -> DeckRecord:
        path = self._decks / f"{deck.id}.json"
        if path.exists() and _read(path) is None:
            raise StoreError(f"{path} is damaged, or is a newer Table Referee's: update, or delete it")
        self._write(path, _DECK.dump_json(deck))
        return deck

    def change(self, deck_id: str, edit: Callable[[DeckRecord], DeckRecord]) -> DeckRecord | None:
        with self._changing:
            if (before := self.get(deck_id)) is None:
                return None
            after = self.keep(edit(before))
            self._discard(set(before.scans) - set(after.scans))
            return after

    def remove(self, deck_id: str) -> None:
        with self._changing:
            if deck := self.get(deck_id):
                discard(self._decks / f"{deck.id}.json")
                self._discard(set(deck.scans))

    def path(self, scan: ScanRecord) -> Path:
        return self._scans / scan.file

    def unfetched(self, deck: DeckRecord) -> list[ScanRecord]:
        return [scan for scan in deck.scans if scan.url and not self.path(scan).exists()]

    def keep_scan(self, deck_id: str, scan: ScanRecord, jpeg: bytes) -> bool:
        """False if that deck has been removed meanwhile."""
        with self._changing:
            if is_kept := (self._decks / f"{deck_id}.json").exists():
                self._write(self.path(scan), jpeg)
            return is_kept

    def _discard(self, scans: set[ScanRecord]) -> None:
        used = {scan.file for deck in self.all() for scan in deck.scans} if scans else set()
        for scan in scans:
            if scan.file not in used:
                discard(self.path(scan))

    def _write(self, path: Path, content: bytes) -> None:
        try:
            for folder in (self._data_dir, self._scratch.folder, path.parent):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise StoreError(f"cannot use {folder}: {error.strerror}") from error
        self._scratch.write(path, content)


def _read(path: Path) -> DeckRecord | None:
    try:
        stored = path.read_bytes()
    except OSError:  # it has just been removed
        return None
    with suppress(ValueError, KeyError, TypeError):
        if json.loads(stored)["version"] > VERSION:
            log.warning("%s was written by a newer Table Referee, and is left out.", path)
            return None
    return parsed(_DECK, path.name, stored)
