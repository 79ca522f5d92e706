"""Reading stored records, so that a damaged one does not hide the others."""

import logging
from functools import cache
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

Record = TypeVar("Record")

log = logging.getLogger(__name__)


def parsed(kind: TypeAdapter[Record], record_id: str, text: str | bytes) -> Record | None:
    """None if it is damaged. It stays as it is, for whoever can mend it."""
    try:
        return kind.validate_json(text)
    except ValidationError:
        _warn_once(record_id)
        return None


@cache
def _warn_once(record_id: str) -> None:
    log.warning("The stored record %r is damaged, and is left out. A backup may still have it.", record_id)
