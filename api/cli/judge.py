"""The `judge` and `flip` commands, which differ only in the card that they look for."""

import os
from pathlib import Path
from typing import Annotated

import typer

from api.cli.batch import run_batch
from api.cli.options import (
    CropOption,
    DataDirOption,
    JobsOption,
    ModelsOption,
    OutOption,
    PicturesOption,
    pictures_in,
)
from api.cli.out_folder import OutFolder
from api.cli.output import JsonOption, fail, note
from api.cli.recordings import JudgeFile
from api.store.errors import StoreError
from referee.dexterity.thrown_cards import Flipped

Recordings = Annotated[list[str], typer.Argument(metavar="FILE...", help="Recordings of the table.")]
StoreOption = Annotated[bool, typer.Option("--store", help="Add the verdicts to the history.")]


def judge(
    files: Recordings,
    out: OutOption = None,
    store: StoreOption = False,
    data_dir: DataDirOption = None,
    trust: Annotated[
        bool, typer.Option("--trust", help="Take the hand and the flight as legal unless a foul is seen.")
    ] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Also tell what was considered, and why it was no attempt.")
    ] = False,
    pictures: PicturesOption = None,
    crop: CropOption = None,
    jobs: JobsOption = None,
    models: ModelsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Judge every jump in each recording."""
    history_dir = _usable_history(data_dir) if store else None
    task = JudgeFile(
        None,
        OutFolder.prepare(out, files),
        history_dir,
        models,
        trust,
        explain,
        pictures_in(pictures, data_dir),
        crop,
    )
    _run(task, files, jobs, as_json=as_json)


def flip(
    files: Recordings,
    card: Annotated[
        Flipped, typer.Option(help="The card that is flipped or thrown.", case_sensitive=False)
    ] = Flipped.ORB,
    out: OutOption = None,
    store: StoreOption = False,
    data_dir: DataDirOption = None,
    pictures: PicturesOption = None,
    crop: CropOption = None,
    jobs: JobsOption = None,
    models: ModelsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Judge every flip or throw of one card, such as Chaos Orb, in each recording."""
    history_dir = _usable_history(data_dir) if store else None
    scans = pictures_in(pictures, data_dir)
    _run(
        JudgeFile(card, OutFolder.prepare(out, files), history_dir, models, pictures=scans, crop=crop),
        files,
        jobs,
        as_json=as_json,
    )


def _run(task: JudgeFile, files: list[str], jobs: int | None, *, as_json: bool) -> None:
    if len(files) > 1:
        fetch_weights_once(task.models)
    run_batch(task, files, doing="Judging", jobs=jobs, as_json=as_json)


def fetch_weights_once(models: Path | None) -> None:
    """Otherwise, on first use, every worker would download them."""
    from vision.detect.hands.weights import FAILED_VARIABLE, WeightsError, load_weights

    try:
        load_weights(models, announce=note)
    except WeightsError as error:  # each file that needed them says so
        os.environ[FAILED_VARIABLE] = str(error)


def _usable_history(data_dir: Path | None) -> Path:
    from api.store.data_dir import default_data_dir
    from api.store.store import Store

    try:
        with Store(data_dir or default_data_dir()) as store:
            return store.folder
    except StoreError as error:
        fail(str(error))
