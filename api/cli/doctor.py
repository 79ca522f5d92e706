"""The `doctor` command."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from api.cli.options import DataDirOption, ModelsOption
from api.cli.output import say
from api.cli.serve import DEFAULT_PORT, EVERY_ADDRESS, HostOption, PortOption

MARKS = {"ok": "ok  ", "note": "note", "mend": "MEND"}


def doctor(
    camera: Annotated[
        str | None,
        typer.Option(
            metavar="SOURCE",
            help="Try only this camera's number or stream's URL, or `none`.",
            show_default="every webcam, for a few seconds each",
        ),
    ] = None,
    host: HostOption = EVERY_ADDRESS,
    port: PortOption = DEFAULT_PORT,
    data_dir: DataDirOption = None,
    models: ModelsOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object for each finding.")] = False,
) -> None:
    """Check this machine, and say what to mend. The report holds no token, so it can go in a bug report."""
    from api.cli.checks import check_all
    from api.store.data_dir import default_data_dir

    to_mend = 0
    for finding in check_all(camera, host, port, data_dir or default_data_dir(), models):
        shown = replace(finding, detail=_without_home(finding.detail))
        say(json.dumps(asdict(shown)) if as_json else f"{MARKS[shown.status]}  {shown.check}: {shown.detail}")
        to_mend += finding.status == "mend"
    if not as_json:
        say(f"To mend: {to_mend}." if to_mend else "Nothing to mend.")
    raise typer.Exit(int(to_mend > 0))


def _without_home(text: str) -> str:
    """Its path holds the user's name."""
    home = Path.home()
    return text.replace(str(home), "~") if home.name else text
