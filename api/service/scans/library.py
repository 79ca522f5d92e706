"""The scans that are in use, ready for matching, and what is known of their cards."""

import logging
import os
import threading
import zlib
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

from api.service.rules.catalogue import Catalogue, load_catalogue
from api.service.scans.pictures import Pictures, scans_in
from api.store.decks import TAUGHT, DeckStore
from referee.desk.catalogue import name_key
from referee.dexterity.named import Named, named
from vision.names.pool import Pool, Scan
from vision.video.errors import SourceError
from vision.video.photo import load_photo

MATCHED_PX = 340  # half of Scryfall's, which a JPEG gives cheaply

log = logging.getLogger(__name__)


class Library:
    """`pool` stays as it is until `refresh` has a whole new one, so no reader waits."""

    def __init__(self, pictures: Pictures) -> None:
        self.pool = Pool()
        self._pictures = pictures
        self._read: dict[Path, Scan | None] = {}
        self._type_lines: dict[Path, str] = {}
        self._refreshing = threading.Lock()

    def refresh(self) -> Pool:
        """Reads only the scans that are new to it."""
        with self._refreshing:
            spellings: dict[str, str] = {}  # two spellings of one name would be each other's rivals
            read = {}
            for path, name, is_cutout in self._wanted():
                spelling = spellings.setdefault(name_key(name) or name, name)
                read[path] = self._read[path] if path in self._read else _scan(spelling, path, is_cutout)
            if read != self._read:
                self._read, self.pool = read, Pool(filter(None, read.values()))
                for scan in self.pool.scans[:1]:
                    self.named(scan)  # opens the catalogue now, so that no verdict waits for it
            return self.pool

    def type_line(self, name: str, scan: Scan | None = None) -> str:
        """Scryfall's is of the very printing, and may be newer than the catalogue."""
        card = self._catalogue.get(name)
        return (scan and self._type_lines.get(scan.path)) or (card.type_line if card else "")

    def named(self, scan: Scan | None) -> Named:
        if scan is None:
            return Named()
        return named(scan.name, self.type_line(scan.name, scan), self._catalogue.get(scan.name), _key(scan))

    def told(self, typed: str | None) -> Named:
        """As the catalogue spells it, if it has that card."""
        if card := self._catalogue.get(typed or ""):
            return named(card.name, card.type_line, card)
        return Named(name=typed)

    def scan_of(self, card: Named) -> Scan | None:
        return next(
            (scan for scan in self.pool.scans if scan.name == card.name and _key(scan) == card.scan), None
        )

    @cached_property
    def _catalogue(self) -> Catalogue:
        return load_catalogue(self._pictures.catalogue, self._pictures.data_dir)

    def _wanted(self) -> Iterator[tuple[Path, str, bool]]:
        if folder := self._pictures.folder:
            yield from ((path, name, False) for path, name in scans_in(folder).items())
        if data_dir := self._pictures.data_dir:
            store = DeckStore(data_dir)
            for deck in store.all():
                for scan in deck.scans if deck.on else ():
                    if (path := store.path(scan)).exists():
                        self._type_lines[path] = scan.type_line
                        yield path, scan.name, deck.id == TAUGHT


@cache
def library_of(pictures: Pictures) -> Library:
    """One for each process."""
    return Library(pictures)


def _key(scan: Scan) -> str:
    return f"{zlib.crc32(os.fsencode(scan.path.name)):08x}"


def _scan(name: str, path: Path, is_cutout: bool) -> Scan | None:
    try:
        return Scan.of(name, path, load_photo(path, MATCHED_PX).picture, is_cutout=is_cutout)
    except SourceError as error:
        log.warning("The scan %r is left out: %s.", str(path), error)
        return None
