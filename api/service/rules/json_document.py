"""JSON as editors really save it: with a byte-order mark, in UTF-16, with any line ending."""

import json
from collections import Counter
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

from referee.refusal import Refusal

MOST_BYTES = 4_000_000  # several times the largest battlefield allowed, even indented and in UTF-16


def read_json(path: Path) -> object:
    try:
        with path.open("rb") as stream:
            return read_json_stream(stream)
    except OSError as error:
        cause = "it is a folder" if path.is_dir() else (error.strerror or str(error)).lower()
        raise Refusal(f"cannot be read: {cause}") from error


def read_json_stream(stream: BinaryIO) -> object:
    return parse_json(stream.read(MOST_BYTES + 1))


def parse_json(raw: bytes) -> object:
    if len(raw) > MOST_BYTES:
        raise Refusal(f"it is larger than the limit of {MOST_BYTES // 1_000_000} MB")
    text = _decoded(raw)
    if not text.strip():
        raise Refusal("it is empty, and should hold one JSON object")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        raise Refusal(f"not JSON at line {error.lineno}, column {error.colno}: {_cause(error)}") from error
    except RecursionError as error:
        raise Refusal("its JSON is nested too deeply") from error
    except ValueError as error:
        raise Refusal("it holds a number with too many digits") from error


def _decoded(raw: bytes) -> str:
    encoding = json.detect_encoding(raw)
    try:
        return raw.decode(encoding)
    except UnicodeDecodeError as error:
        name = encoding.upper().removesuffix("-SIG")
        raise Refusal(f"byte {error.start} is not {name} text; save the file as UTF-8") from error


def _cause(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if error.doc.startswith("{\\rtf"):
        return "this is rich text; save it as plain text"
    if rest.startswith(tuple("“”„‘’'")):
        return 'JSON takes only straight double quotes (")'
    if rest.startswith(("//", "/*", "#")):
        return "JSON has no comments"
    if before.endswith(",") and rest.startswith(("}", "]")):
        return "remove the comma before this bracket"
    if error.msg == "Extra data":
        return "more follows the first JSON value, and a file holds only one"
    if not rest.strip():
        return "it ends too soon"
    return f"{error.msg[0].lower()}{error.msg[1:].removesuffix(' at')}, at {rest[:12]!r}"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(repeated, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise Refusal(f"the field {repeated!r} is given twice")
    return fields


def _refuse_constant(name: str) -> NoReturn:
    raise Refusal(f"{name} is not a number that JSON allows")
