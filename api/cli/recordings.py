"""What `judge` and `flip` share: saving a verdict's evidence, the history, and the lines for people."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from api.cli.out_folder import write_whole
from api.cli.output import fail
from api.store.errors import StoreError

if TYPE_CHECKING:
    from api.service.judging.judged import Judged
    from api.service.judging.judged_flip import JudgedFlip

Recordings = Annotated[list[str], typer.Argument(metavar="FILE...", help="Recordings of the table.")]
StoreOption = Annotated[bool, typer.Option("--store", help="Add the verdicts to the history.")]


def usable_history(data_dir: Path | None) -> Path:
    from api.store.data_dir import default_data_dir
    from api.store.store import Store

    try:
        with Store(data_dir or default_data_dir()) as store:
            return store.folder
    except StoreError as error:
        fail(str(error))


def save_evidence(judged: Judged | JudgedFlip, picture: Path, fields: dict[str, Any]) -> None:
    """The replay goes beside the picture. `fields` gains each path as its file is saved."""
    write_whole(picture, judged.evidence_jpeg())
    fields["evidence"] = str(picture)
    if judged.has_footage:
        judged.write_replay(picture.with_suffix(".mp4"))
        fields["replay"] = str(picture.with_suffix(".mp4"))


def verdict_lines(verdicts: list[dict[str, Any]]) -> list[str]:
    lines = []
    for verdict in verdicts:
        when = "" if verdict["launch_s"] is None else f"At {clock(verdict['launch_s'])}: "
        lines.append(when + verdict["summary"])
        if saved := [verdict[kind] for kind in ("evidence", "replay") if kind in verdict]:
            lines.append(f"Saved {' and '.join(saved)}")
    return lines


def clock(time_s: float) -> str:
    minutes, seconds = divmod(round(time_s, 1), 60)
    return f"{minutes:.0f}:{seconds:04.1f}"
