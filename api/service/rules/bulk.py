"""The card objects in a Scryfall bulk file: a JSON array or JSON Lines, plain or gzipped.

Such a file is hundreds of megabytes, so it is read a piece at a time.
"""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from referee.refusal import Refusal

GZIP_MARK = b"\x1f\x8b"
ZIP_MARK = b"PK\x03\x04"
PIECE_CHARACTERS = 1_000_000
LONGEST_VALUE_CHARACTERS = (
    8_000_000  # a card has a few thousand, and a saved page of search results a million
)
LONGEST_NAME_QUOTED = 60
WANTED = "Scryfall's file of Oracle cards"

# What stands between two cards, in either format. Files joined end to end have byte-order marks there too.
_BETWEEN = re.compile(r"[\s,\[\]\ufeff\x1a]*")


def read_bulk(path: Path) -> Iterator[dict[str, Any]]:
    """Raises Refusal, perhaps only at the file's end."""
    try:
        with path.open("rb") as file:
            yield from read_bulk_stream(file)
    except OSError as error:
        cause = "it is a folder" if path.is_dir() else (error.strerror or str(error)).lower()
        raise Refusal(f"cannot be read: {cause}") from error


def read_bulk_stream(file: io.BufferedReader | io.BufferedRandom) -> Iterator[dict[str, Any]]:
    count = 0
    try:
        for line, value in _values(_text_of(file)):
            is_list = isinstance(value, dict) and isinstance(value.get("data"), list)
            for each in value["data"] if is_list else [value]:
                yield _as_card(each, line)
                count += 1
    except EOFError as error:
        raise Refusal("it breaks off before its end; download it again") from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise Refusal("its gzip data is damaged; download it again") from error
    except UnicodeError as error:
        raise Refusal(f"it is not UTF-8 or UTF-16 text; give {WANTED} as it was downloaded") from error
    if not count:
        raise Refusal("it holds no cards")


def _text_of(file: io.BufferedReader | io.BufferedRandom) -> TextIO:
    if file.peek().startswith(ZIP_MARK):
        raise Refusal("it is a zip archive; unpack it first")
    plain = gzip.GzipFile(fileobj=file) if file.peek().startswith(GZIP_MARK) else file
    return io.TextIOWrapper(plain, json.detect_encoding(plain.peek(4)))


def _values(text: TextIO) -> Iterator[tuple[int, Any]]:
    """Each value at the top, or in an array at the top, with the line that it starts on."""
    decoder = json.JSONDecoder(object_hook=_without_nulls)
    held, at, line, open_arrays = "", 0, 1, 0
    while True:
        between = _BETWEEN.match(held, at)[0]  # type: ignore[index]  # it matches nothing too
        at += len(between)
        line += between.count("\n")
        open_arrays += between.count("[") - between.count("]")
        try:
            value, end = decoder.raw_decode(held, at)
        except json.JSONDecodeError as error:
            more = text.read(PIECE_CHARACTERS)
            if more and len(held) - at < LONGEST_VALUE_CHARACTERS:
                held, at = held[at:] + more, 0
            elif at < len(held):
                raise _not_json(error, at, line, is_last=not more) from error
            elif open_arrays:
                raise EOFError from error
            else:
                return
        except (RecursionError, ValueError) as error:
            raise Refusal(f"line {line} is not a card; give {WANTED}") from error
        else:
            yield line, value
            line += held.count("\n", at, end)
            at = end


def _without_nulls(fields: dict[str, Any]) -> dict[str, Any]:
    """Scryfall leaves out a field that a card lacks. Tools that save its cards again write null."""
    return {name: value for name, value in fields.items() if value is not None}


def _not_json(error: json.JSONDecodeError, start: int, line: int, *, is_last: bool) -> Exception:
    if error.doc.startswith("<", start):
        return Refusal(f"it is a web page; save {WANTED} itself, from the link on that page")
    rest = error.doc[error.pos :].rstrip()
    if is_last and error.doc.startswith("{", start) and "\n" not in rest and not rest.endswith(("}", "]")):
        return EOFError()
    line += error.doc.count("\n", start, error.pos)
    return Refusal(f"line {line} is not JSON; give {WANTED} as it was downloaded")


def _as_card(value: Any, line: int) -> dict[str, Any]:
    fields: dict[str, Any] = value if isinstance(value, dict) else {}
    if fields.get("object") == "bulk_data":
        raise Refusal("it is Scryfall's listing of files; download the one that it names for Oracle cards")
    if "cards" in fields and "version" in fields:
        raise Refusal("it is a catalogue of your own; give it to `rules` or `serve` with --catalogue")
    name = fields.get("name")
    if not isinstance(name, str) or not name.strip():
        raise Refusal(f"line {line} is not a card with a name; give {WANTED}")
    if "type_line" not in fields and "card_faces" not in fields:
        raise Refusal(f"{name[:LONGEST_NAME_QUOTED]!r}, on line {line}, has no type line; give {WANTED}")
    return fields
