"""What is wrong with one value that was sent or typed, in our own words instead of the validator's."""

from collections.abc import Mapping
from typing import Any

from referee.wording import counted

_WORDS = {
    "missing": "is missing",
    "extra_forbidden": "unknown field",
    "literal_error": "should be {expected}",
    "enum": "should be {expected}",
    "greater_than_equal": "should be {ge} or more",
    "greater_than": "should be more than {gt}",
    "less_than_equal": "should be {le} or less",
    "less_than": "should be less than {lt}",
    "finite_number": "should be an ordinary number",
    "string_unicode": "holds a broken character",
    "value_error": "{error}",
}
_KINDS = {
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "string": "text in quotes",
    "list": "a list",
    "tuple": "a list",
    "dict": "a JSON object",
    "model": "a JSON object",
}


def in_plain_words(mistake: Mapping[str, Any]) -> str:
    """`mistake` is one of pydantic's `errors()`. The words are made to follow the field's name."""
    kind, details = mistake["type"], mistake.get("ctx", {})
    if kind in _WORDS:
        return _WORDS[kind].format_map({name: _tidy(value) for name, value in details.items()})
    unit = "character" if kind.startswith("string") else "item"
    if kind.endswith("too_long"):
        return f"may hold {counted(details['max_length'], unit)} at most"
    if kind.endswith("too_short"):
        return f"needs {counted(details['min_length'], unit)} or more"
    wanted = None if kind == "string_pattern_mismatch" else _KINDS.get(kind.partition("_")[0])
    return f"should be {wanted}" if wanted else "is not in a form that fits here"


def _tidy(value: object) -> object:
    return f"{value:g}" if isinstance(value, float) else value
