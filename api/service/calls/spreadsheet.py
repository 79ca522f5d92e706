"""The history as a CSV file that a spreadsheet opens as it is."""

import csv
import io
from collections.abc import Iterable, Sequence

from api.service.calls.views import summary_of
from api.store.records import CallRecord
from referee.dexterity.flip import Flip

JUMP_COLUMNS = (
    *("created_at", "game", "player", "outcome", "creatures", "counters", "margin_mm", "uncertainty_mm"),
    *("measured_outcome", "source", "note", "summary", "id"),
)
ALL_COLUMNS = (*JUMP_COLUMNS, "kind", "card", "cards_touched", "gap_mm")
FORMULA_STARTS = ("=", "+", "-", "@")


def history_csv(records: Iterable[CallRecord], columns: Sequence[str]) -> bytes:
    text = io.StringIO()
    sheet = csv.DictWriter(text, columns, extrasaction="ignore")
    sheet.writeheader()
    sheet.writerows(_cells(record) | _figures(record) for record in records)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _cells(record: CallRecord) -> dict[str, object]:
    return {
        "created_at": f"{record.created_at.astimezone():%Y-%m-%d %H:%M:%S}",  # a zone would make it text
        "game": record.game,
        "player": _as_text(record.player),
        "outcome": record.outcome,
        "measured_outcome": record.measured.outcome,
        "source": record.source,
        "note": _as_text(record.override.note if record.override else None),
        "summary": summary_of(record),
        "id": record.id,
        "kind": record.kind,
    }


def _figures(record: CallRecord) -> dict[str, object]:
    if isinstance(measured := record.measurement, Flip):
        closest = measured.closest
        gap = {"gap_mm": closest.gap_mm, "uncertainty_mm": closest.uncertainty_mm} if closest else {}
        return {"card": measured.card, "cards_touched": len(measured.touched) if closest else None, **gap}
    row = {"creatures": record.creatures, "counters": record.counters}
    return {**row, "margin_mm": measured.margin_mm, "uncertainty_mm": measured.uncertainty_mm}


def _as_text(typed: str | None) -> str | None:
    """A leading apostrophe keeps a spreadsheet from running what a player typed."""
    return f"'{typed}" if typed and typed.lstrip().startswith(FORMULA_STARTS) else typed
