"""The `folds` command."""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from api.cli.options import DataDirOption, OutOption
from api.cli.out_folder import OutFolder, write_whole
from api.cli.output import FileError, JsonOption, Report, fail, report_each
from api.cli.sightings import Images
from api.store.errors import StoreError

if TYPE_CHECKING:
    from calibration.saved import Calibration


def folds(
    images: Images,
    at: Annotated[
        str | None,
        typer.Option(metavar="X,Y", help="A pixel on the token. Without it, look for folded cards."),
    ] = None,
    camera: Annotated[
        str | None,
        typer.Option(metavar="SOURCE", help="The picture is from this camera, unmoved since `calibrate`."),
    ] = None,
    data_dir: DataDirOption = None,
    out: OutOption = None,
    as_json: JsonOption = False,
) -> None:
    """Count a Contortionist's folds. A whole card nearby gives the scale."""
    at_px = None if at is None else _parse_point(at)
    saved = None if camera is None else _saved_calibration(camera, data_dir)
    out_folder = OutFolder.prepare(out, images)
    report_each(images, lambda file: _count(file, at_px, saved, out_folder), as_json=as_json)


def _count(
    file: str, at_px: tuple[float, float] | None, saved: Calibration | None, out: OutFolder | None
) -> Report:
    from api.service.judging.fold_reading import read_folds
    from referee.dexterity.contortionist import Contortionist, cards_drawn, reckon
    from vision.video.photo import load_photo

    photo = load_photo(file)
    reading = read_folds(photo.picture, at_px and _as_shares(at_px, photo.original_size_px), saved)
    fields: dict[str, Any] = dict.fromkeys(("folds", "power", "toughness", "draw"))
    summary = reading.advice
    if reading.folds is not None:
        token = Contortionist(reading.folds)
        size = str(token.size)
        fields = {"folds": token.folds, "power": size, "toughness": size, "draw": cards_drawn(token)}
        summary = reckon([token]).summary
    lines = [summary]
    if out:
        write_whole(out.path(file, "folds.jpg"), reading.evidence_jpeg)
        lines.append(f"Saved {out.path(file, 'folds.jpg')}")
    return Report(fields | {"summary": summary}, lines)


def _parse_point(text: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        x = y = math.nan
    if not math.isfinite(x + y):
        raise typer.BadParameter("give two numbers, such as 640,360", param_hint="--at")
    return x, y


def _as_shares(at_px: tuple[float, float], size_px: tuple[int, int]) -> tuple[float, float]:
    (x, y), (width, height) = at_px, size_px
    shares = (x + 0.5) / width, (y + 0.5) / height
    if not all(0 <= share <= 1 for share in shares):
        raise FileError(f"--at {x:g},{y:g} is outside the picture, which is {width} × {height}")
    return shares


def _saved_calibration(camera: str, data_dir: Path | None) -> Calibration:
    from api.service.live.camera_calibration import CameraCalibration
    from api.store.data_dir import default_data_dir
    from api.store.store import Store

    try:
        with Store(data_dir or default_data_dir()) as store:
            saved = CameraCalibration(store.calibrations, camera).saved
    except StoreError as error:
        fail(str(error))
    return saved or fail("that camera has no saved calibration: run `table-referee calibrate` on it first")
