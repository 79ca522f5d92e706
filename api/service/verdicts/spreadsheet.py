"""The history as a CSV file that a spreadsheet opens as it is."""

import csv
import io
from collections.abc import Iterable

from api.service.verdicts.verdict_view import summary_of
from api.store.records import VerdictRecord

COLUMNS = (
    *("created_at", "game", "player", "outcome", "creatures", "counters", "margin_mm", "uncertainty_mm"),
    *("measured_outcome", "source", "note", "summary", "id"),
)
FORMULA_STARTS = ("=", "+", "-", "@")


def history_csv(records: Iterable[VerdictRecord]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([COLUMNS, *map(_row, records)])
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _row(record: VerdictRecord) -> tuple[object, ...]:
    return (
        record.created_at.astimezone().isoformat(timespec="seconds"),
        record.game,
        _as_text(record.player),
        record.outcome,
        record.creatures,
        record.counters,
        record.measured.margin_mm,
        record.measured.uncertainty_mm,
        record.measured.outcome,
        record.source,
        _as_text(record.override.note if record.override else None),
        summary_of(record),
        record.id,
    )


def _as_text(typed: str | None) -> str | None:
    """A leading apostrophe keeps a spreadsheet from running what a player typed."""
    return f"'{typed}" if typed and typed.lstrip().startswith(FORMULA_STARTS) else typed
