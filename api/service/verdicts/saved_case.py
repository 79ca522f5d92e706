"""An attempt's footage with the players' call, as a folder that can be dropped into `fixtures/`."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any

from api.store.records import VerdictRecord
from referee.dexterity.outcome import Outcome

TRUTH_VERSION = 1


def saved_case_name(verdict_id: str) -> str:
    return f"case-{verdict_id}"


def saved_case_zip(record: VerdictRecord, footage: Path) -> bytes:
    name = saved_case_name(record.id)
    clip = {
        "file": f"{name}.mp4",
        "kind": "reported",
        "note": record.override.note if record.override else None,
        "camera_said": record.original.to_json(),
        "attempts": [] if record.outcome is Outcome.NO_ATTEMPT else [_attempt(record)],
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.write(footage, f"{name}/{name}.mp4")
        archive.writestr(
            f"{name}/truth.json", json.dumps({"version": TRUTH_VERSION, "clips": [clip]}, indent=2)
        )
    return packed.getvalue()


def _attempt(record: VerdictRecord) -> dict[str, Any]:
    def in_clip_s(time_s: float | None) -> float | None:
        return None if time_s is None else round(time_s - record.footage_start_s, 3)

    return {
        "outcome": record.outcome,
        "creatures": record.creatures,
        "counters": record.counters,
        "margin_mm": None,  # the camera's own figure is what the case is meant to check
        "launch_s": in_clip_s(record.original.launch_s),
        "rest_s": in_clip_s(record.original.rest_s),
    }
