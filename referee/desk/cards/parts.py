"""Walking through a card's facts."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass


def parts(fact: object) -> Iterator[object]:
    """The fact, and every fact within it."""
    yield fact
    inner = [getattr(fact, each.name) for each in fields(fact)] if is_dataclass(fact) else fact
    for each in inner if isinstance(inner, list | tuple) else ():
        yield from parts(each)
