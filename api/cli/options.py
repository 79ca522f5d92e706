"""Options that mean the same in several commands."""

from pathlib import Path
from typing import Annotated

import typer

from api.service.scans.pictures import Pictures, scans_in
from api.store.data_dir import default_data_dir
from vision.video.crop import Crop

ModelsOption = Annotated[
    Path | None,
    typer.Option(
        "--models",
        metavar="DIR",
        envvar="TABLE_REFEREE_MODELS",
        exists=True,
        file_okay=False,
        help="A folder that holds hand_landmarker.task. Without it, the weights are fetched once.",
    ),
]

DataDirOption = Annotated[
    Path | None,
    typer.Option(
        "--data-dir",
        metavar="DIR",
        file_okay=False,
        help="Where the history, decks and calibrations are kept, instead of your data folder.",
    ),
]


def _with_scans(folder: Path | None) -> Path | None:
    if folder and not scans_in(folder):
        raise typer.BadParameter(f"{folder} holds no scans, which are called NAME.jpg")
    return folder


PicturesOption = Annotated[
    Path | None,
    typer.Option(
        "--pictures",
        metavar="DIR",
        exists=True,
        file_okay=False,
        callback=_with_scans,
        help="Name cards by these scans, NAME.jpg and NAME~2.jpg, as well as by your decks.",
    ),
]


def pictures_in(folder: Path | None, data_dir: Path | None, catalogue: Path | None = None) -> Pictures:
    return Pictures(folder, data_dir or default_data_dir(), catalogue)


def _crop(text: str) -> Crop:
    try:
        return Crop.typed(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


CropOption = Annotated[
    Crop | None,
    typer.Option(
        "--crop",
        metavar="X0,Y0,X1,Y1",
        parser=_crop,
        help="Look only at this box, such as one tile of a video call, in fractions of the picture.",
    ),
]

OutOption = Annotated[
    Path | None,
    typer.Option("--out", metavar="DIR", file_okay=False, help="Save what was seen, drawn on the picture."),
]

JobsOption = Annotated[
    int | None,
    typer.Option(
        "--jobs", metavar="N", min=1, help="How many files to work on at once.", show_default="all cores"
    ),
]
