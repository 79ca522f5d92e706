"""A throw's footage with the players' call, as a folder that can be dropped into `fixtures/`."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any

from api.store.records import CallRecord
from referee.dexterity.calls import Kind, verdict_on
from referee.dexterity.flip import Flip
from referee.dexterity.outcome import Outcome
from referee.dexterity.thrown_cards import Aim

TRUTH_VERSION = 1


def saved_case_name(call_id: str) -> str:
    return f"case-{call_id}"


def saved_case_zip(record: CallRecord, footage: Path) -> bytes:
    name, packed = saved_case_name(record.id), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.write(footage, f"{name}/{name}.mp4")
        archive.writestr(f"{name}/truth.json", truth_json(record, f"{name}.mp4"))
    return packed.getvalue()


def truth_json(record: CallRecord, file: str | None) -> bytes:
    thrown = record.outcome is not Outcome.NO_ATTEMPT
    clip = {
        "file": file,
        "kind": "reported",
        "kind_of_call": record.kind,
        "thrown": thrown,
        "features": record.features,
        "note": record.override.note if record.override else None,
        "camera_said": verdict_on(record.original).to_json(),
        "attempts": [_truth(record)] if thrown and record.kind is Kind.JUMP else [],
        "flip": _truth(record) if thrown and record.kind is Kind.FLIP else None,
    }
    return json.dumps({"version": TRUTH_VERSION, "clips": [clip]}, indent=2).encode()


def _truth(record: CallRecord) -> dict[str, Any]:
    """Without the camera's own distances, which are what the case is meant to check."""

    def in_clip_s(time_s: float | None) -> float | None:
        return None if time_s is None else round(time_s - record.footage_start_s, 3)

    filmed = record.filmed
    times = {"launch_s": in_clip_s(filmed.launch_s), "rest_s": in_clip_s(filmed.rest_s)}
    if isinstance(flip := record.measurement, Flip):
        left, top = flip.origin_px
        chosen = [
            [(x - left, y - top) for x, y in it.corners] for it in flip.permanents if it.number in flip.aim
        ]
        aimed = chosen or None if flip.rules.aim is Aim.SEVERAL else next(iter(chosen), None)
        return {"outcome": record.outcome, "card": flip.card, "aimed_at": aimed, **times}
    row = {"creatures": record.creatures, "counters": record.counters, "margin_mm": None}
    return {"outcome": record.outcome, **row, **times}
