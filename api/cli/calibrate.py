"""The `calibrate` command."""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from api.cli.options import DataDirOption
from api.cli.output import FileError, JsonOption, Report, report_each
from api.store.errors import StoreError
from referee.wording import counted

if TYPE_CHECKING:
    from api.service.live.view_quality import ViewQuality
    from vision.pictures import Picture

# Several moments, because a camera takes a second to set its exposure and a hand may hide the cards.
MOMENTS_S = (0.0, 1.5, 3.0)


def calibrate(
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A camera's number, a stream's URL, a picture or a clip.")
    ],
    data_dir: DataDirOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure the table from the cards on it, say how good the view is, and save the result."""
    report_each([source], lambda spec: _calibrate(spec, data_dir), as_json=as_json)


def _calibrate(spec: str, data_dir: Path | None) -> Report:
    from api.service.live.cameras import camera_key
    from api.service.live.view_quality import assess_view
    from api.store.data_dir import default_data_dir
    from api.store.store import Store

    best = min(map(assess_view, _pictures(spec)), key=_shortcomings)
    if best.calibration is None:
        raise FileError(" ".join(("the table cannot be measured.", *best.advice)))
    try:
        with Store(data_dir or default_data_dir()) as store:
            camera = camera_key(spec)
            store.calibrations.save(camera, best.calibration.to_json())
            saved = store.calibrations.path(camera)
    except StoreError as error:
        raise FileError(str(error)) from error
    fields = {
        "quality": best.quality,
        "cards": best.cards,
        "tilt_deg": round(best.tilt_deg, 1),
        "px_per_mm": round(best.px_per_mm, 2),
        "error_mm": round(best.error_mm, 2),
        "advice": best.advice,
        "saved": str(saved),
    }
    figures = (
        f"The view is {best.quality}: {counted(best.cards, 'card')}, a tilt of {best.tilt_deg:.0f}°, "
        f"{best.px_per_mm:.1f} pixels to the millimetre, good to ±{best.error_mm:.1f} mm."
    )
    return Report(fields, [figures, *best.advice, f"Saved {saved}"])


def _shortcomings(found: ViewQuality) -> tuple[int, float]:
    return -found.cards, math.inf if found.calibration is None else found.error_mm


def _pictures(spec: str) -> list[Picture]:
    from vision.video.live import open_live
    from vision.video.photo import is_photo, load_photo
    from vision.video.recording import Recording
    from vision.video.specs import is_file

    if is_file(spec) and is_photo(spec):
        return [load_photo(spec).picture]
    pictures: list[Picture] = []
    with Recording(spec) if is_file(spec) else open_live(spec) as frames:
        for frame in frames:
            if frame.time_s >= MOMENTS_S[len(pictures)]:
                pictures.append(frame.colour())
            if len(pictures) == len(MOMENTS_S):
                break
    return pictures
