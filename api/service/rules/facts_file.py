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
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from referee.desk.cards import abilities, card, effects, terms
from referee.desk.cards.card import Card
from referee.desk.cards.mana import Mana
from referee.desk.catalogue import FAN_CONTENT_NOTICE, name_key
from referee.refusal import Refusal

FORMAT_VERSION = 1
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
    """A shelf of the catalogue. It is opened on first use, and raises Refusal if it cannot be."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._decoded: dict[str, tuple[Card, ...]] = {}

    @cached_property
    def _lines(self) -> list[bytes]:
        try:
            header, *lines = gzip.decompress(self._path.read_bytes()).split(b"\n")
            version = json.loads(header)["version"]
        except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError) as error:
            raise self._unusable("is damaged") from error
        if version != FORMAT_VERSION:
            raise self._unusable(f"has version {version!r}, and this release reads only {FORMAT_VERSION}")
        return lines

    def _unusable(self, why: str) -> Refusal:
        advice = "delete it, or run `table-referee catalogue update` again"
        return Refusal(f"the file of card facts {self._path} {why}; {advice}")

    def _rows(self, lines: Iterable[bytes]) -> list[Row]:
        try:
            return [Row(*line.decode().split("\t")) for line in lines]
        except (ValueError, TypeError) as error:
            raise self._unusable("is damaged") from error

    def _rows_of(self, key: str) -> list[Row]:
        start, end = (bisect_left(self._lines, f"{key}{mark}".encode()) for mark in "\t\n")
        return self._rows(self._lines[start:end])

    def name_keys(self) -> Iterable[str]:
        return (row.key for row in self._rows(self._lines))

    def names(self, key: str) -> Sequence[str]:
        return [row.name for row in self._rows_of(key)]

    def listing(self) -> Iterable[tuple[str, str]]:
        """Without the joint names of cards with two faces, each of which is listed."""
        return ((row.name, row.type_line) for row in self._rows(self._lines) if " // " not in row.name)

    def versions(self, name: str) -> tuple[Card, ...]:
        if name not in self._decoded:
            row = next(row for row in self._rows_of(name_key(name)) if row.name == name)
            shared = {"name": name, "type_line": row.type_line}
            try:
                self._decoded[name] = _decoded([{"Card": shared | each} for each in json.loads(row.versions)])
            except (ValueError, LookupError, TypeError) as error:
                raise self._unusable("is damaged") from error
        return self._decoded[name]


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
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(gzip.compress(b"\n".join((header.encode(), *lines)), mtime=0))
        draft.replace(path)
    return len(named)
