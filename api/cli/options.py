"""Options that mean the same in several commands."""

from pathlib import Path
from typing import Annotated

import typer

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
        help="Where the history and the calibrations are kept, instead of your data folder.",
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
