"""The file of derived facts: gzipped lines, of which only those that a question names are decoded.

The first line is a JSON object with the version. The others are sorted, and each has, between tabs: a name's
key, the name, its type line, and a JSON list of its versions.
"""

import dataclasses
import gzip
import json
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from api.service.rules.older_facts import freshest
from api.store.files import put_in_place
from referee.desk.cards import abilities, card, effects, terms
from referee.desk.cards.card import TOKEN_MARK, Card
from referee.desk.cards.mana import Mana
from referee.desk.catalogue import FAN_CONTENT_NOTICE, name_key
from referee.refusal import Refusal

FORMAT_VERSION = 2
READABLE_VERSIONS = (1, 2)  # 2 only adds sorts of fact
NEWER_FACTS = "card-facts.gz"
SHIPPED_FACTS = Path(__file__).with_name(NEWER_FACTS)

_SORTS: dict[str, Any] = {
    name: sort
    for module in (abilities, card, effects, terms)
    for name, sort in vars(module).items()
    if isinstance(sort, type) and (dataclasses.is_dataclass(sort) or issubclass(sort, Enum))
} | {"Mana": Mana.of}


def _encoded(value: Any) -> Any:
    """Each fact is an object with one key, its sort. Fields at their defaults are left out."""
    if isinstance(value, Mana):
        return {"Mana": "".join(mana_type * amount for mana_type, amount in value.by_type.items())}
    if isinstance(value, Enum):
        return {type(value).__name__: value.value}
    if isinstance(value, tuple):
        return [_encoded(each) for each in value]
    if not dataclasses.is_dataclass(value):
        return value
    given = ((each.name, getattr(value, each.name), each.default) for each in dataclasses.fields(value))
    return {
        type(value).__name__: {name: _encoded(field) for name, field, default in given if field != default}
    }


def _decoded(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_decoded, value))
    if not isinstance(value, dict):
        return value
    [(sort, content)] = value.items()
    if isinstance(content, dict):
        return _SORTS[sort](**{name: _decoded(field) for name, field in content.items()})
    return _SORTS[sort](content)


class Row(NamedTuple):
    key: str
    name: str
    type_line: str
    versions: str


class FactsFile:
    """A shelf of the catalogue. It is opened on first use, and raises Refusal if it cannot be.

    A card that an older release read gives way to the same card in `reread`, where that knows more of it.
    """

    def __init__(self, path: Path, reread: "FactsFile | None" = None) -> None:
        self._path, self._reread = path, reread
        self._decoded: dict[str, tuple[Card, ...]] = {}

    @cached_property
    def _contents(self) -> tuple[int, list[bytes]]:
        try:
            header, *lines = gzip.decompress(self._path.read_bytes()).split(b"\n")
            version = json.loads(header)["version"]
        except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError) as error:
            raise self._unusable("is damaged") from error
        if version not in READABLE_VERSIONS:
            raise self._unusable(f"has version {version!r}, and this release reads up to {FORMAT_VERSION}")
        return version, lines

    @property
    def _lines(self) -> list[bytes]:
        return self._contents[1]

    def verify(self) -> int:
        """Gives the count of names. Its checksum vouches for the shipped file, and any other is decoded."""
        for row in () if self._path == SHIPPED_FACTS else self._rows(self._lines):
            self._versions_in(row)
        return len(self._lines)

    def _unusable(self, why: str) -> Refusal:
        advice = "delete it, or run `table-referee catalogue update` again"
        if self._path == SHIPPED_FACTS:
            advice = "install Table Referee again"
        return Refusal(f"the file of card facts {self._path} {why}; {advice}")

    def _rows(self, lines: Iterable[bytes]) -> list[Row]:
        try:
            return [Row._make(line.decode().split("\t")) for line in lines]
        except (ValueError, TypeError) as error:
            raise self._unusable("is damaged") from error

    def _rows_of(self, key: str) -> list[Row]:
        start, end = (bisect_left(self._lines, f"{key}{mark}".encode()) for mark in "\t\n")
        return self._rows(self._lines[start:end])

    @cached_property
    def name_keys(self) -> list[str]:
        return [row.key for row in self._rows(self._lines)]

    def names(self, key: str) -> Sequence[str]:
        return [row.name for row in self._rows_of(key)]

    def listing(self) -> Iterable[tuple[str, str]]:
        """Without the joint names of cards with two faces, each of which is listed."""
        return [(row.name, row.type_line) for row in self._rows(self._lines) if " // " not in row.name]

    def versions(self, name: str) -> tuple[Card, ...]:
        if name not in self._decoded:
            row = next(row for row in self._rows_of(name_key(name)) if row.name == name)
            versions = self._versions_in(row)
            if self._reread and self._contents[0] < FORMAT_VERSION:
                versions = tuple(freshest(each, self._reread.namesakes(name)) for each in versions)
            self._decoded[name] = versions
        return self._decoded[name]

    def namesakes(self, name: str) -> list[Card]:
        known = (each for each in (name, name + TOKEN_MARK) if each in self.names(name_key(each)))
        return [card for each in known for card in self.versions(each)]

    def _versions_in(self, row: Row) -> tuple[Card, ...]:
        shared = {"name": row.name, "type_line": row.type_line}
        try:
            versions: tuple[Card, ...] = _decoded(
                [{"Card": shared | each} for each in json.loads(row.versions)]
            )
        except (ValueError, LookupError, TypeError) as error:
            raise self._unusable("is damaged") from error
        if not versions:
            raise self._unusable("is damaged")
        return versions


def _line(name: str, versions: tuple[Card, ...]) -> str:
    shared = {"name": name, "type_line": versions[0].type_line}
    fields = [{"type_line": ""} | _encoded(each)["Card"] for each in versions]
    own = [{field: value for field, value in each.items() if shared.get(field) != value} for each in fields]
    return "\t".join((name_key(name), name, shared["type_line"], json.dumps(own, separators=(",", ":"))))


def write_facts(cards: Iterable[Mapping[str, Any]], path: Path) -> int:
    """Reads Scryfall's card objects, and gives the count of names. The same cards give the same lines."""
    from referee.desk.reading.scryfall import by_name, checked_cards, read_faces  # Lark is slow to load

    given = checked_cards(cards)
    # A file of one new set may speak of creature types that none of its own cards has.
    known = (
        () if path == SHIPPED_FACTS else (type_line for _, type_line in FactsFile(SHIPPED_FACTS).listing())
    )
    named = by_name(read_faces(given, known))
    header = json.dumps({"version": FORMAT_VERSION, "notice": FAN_CONTENT_NOTICE})
    lines = sorted(_line(name, versions).encode(errors="replace") for name, versions in named.items())
    path.parent.mkdir(parents=True, exist_ok=True)
    packed = gzip.compress(b"\n".join((header.encode(), *lines)), mtime=0)
    draft = path.with_name(f"{path.name}.partial")  # if a kill leaves it, the next update takes it over
    try:
        draft.write_bytes(packed)
        put_in_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    return len(named)
