"""The file of derived facts: gzipped lines, of which only those that a question names are decoded.

The first line is a JSON object with the version. Each other has, between tabs: a name's key, the name, its
type line, and a JSON list of its versions.
"""

import dataclasses
import gzip
import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from referee.cards import abilities, card, effects, terms
from referee.cards.card import Card
from referee.catalogue import FAN_CONTENT_NOTICE, name_key
from referee.mana.amounts import Mana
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


class FactsFile:
    """A shelf of the catalogue. It is opened on first use, and raises Refusal if it cannot be."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._decoded: dict[str, tuple[Card, ...]] = {}

    @cached_property
    def _rows(self) -> dict[str, str]:
        """By key. Names that share a key are on lines of their own within its row."""
        try:
            header, *lines = gzip.decompress(self._path.read_bytes()).decode().split("\n")
            version = json.loads(header)["version"]
        except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError) as error:
            raise self._unusable("is damaged") from error
        if version != FORMAT_VERSION:
            raise self._unusable(f"has version {version!r}, and this release reads only {FORMAT_VERSION}")
        rows: dict[str, str] = {}
        for line in lines:
            key, _, row = line.partition("\t")
            rows[key] = f"{rows[key]}\n{row}" if key in rows else row
        return rows

    def _unusable(self, why: str) -> Refusal:
        return Refusal(
            f"the file of card facts {self._path} {why}; delete it, or run `catalogue update` again"
        )

    def _entries(self, key: str) -> list[list[str]]:
        return [row.split("\t") for row in self._rows[key].split("\n")] if key in self._rows else []

    def name_keys(self) -> Iterable[str]:
        return self._rows.keys()

    def names(self, key: str) -> Sequence[str]:
        return [entry[0] for entry in self._entries(key)]

    def listing(self) -> Iterable[tuple[str, str]]:
        """Without the joint names of cards with two faces, each of which is listed."""
        entries = (entry for key in self._rows for entry in self._entries(key))
        return ((entry[0], entry[1]) for entry in entries if " // " not in entry[0])

    def versions(self, name: str) -> tuple[Card, ...]:
        if name not in self._decoded:
            try:
                [(type_line, encoded)] = (
                    entry[1:] for entry in self._entries(name_key(name)) if entry[0] == name
                )
                given = (
                    {"Card": {"name": name, "type_line": type_line} | each} for each in json.loads(encoded)
                )
                self._decoded[name] = tuple(map(_decoded, given))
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
    from api.service.rules.reading.scryfall import by_name, checked_cards, read_faces  # Lark is slow to load

    given = checked_cards(cards)
    # A file of one new set may speak of creature types that none of its own cards has.
    known = (
        () if path == SHIPPED_FACTS else (type_line for _, type_line in FactsFile(SHIPPED_FACTS).listing())
    )
    named = by_name(read_faces(given, known))
    header = json.dumps({"version": FORMAT_VERSION, "notice": FAN_CONTENT_NOTICE})
    lines = [header, *(_line(" ".join(name.split()), named[name]) for name in sorted(named))]
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(gzip.compress("\n".join(lines).encode(errors="replace"), mtime=0))
        draft.replace(path)
    return len(named)
