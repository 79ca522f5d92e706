"""The `table-referee` command. Each subcommand imports what is heavy only when it runs."""

import io
import os
import sys
from typing import Annotated

import typer

from api.cli.calibrate import calibrate
from api.cli.catalogue import catalogue
from api.cli.doctor import doctor
from api.cli.folds import folds
from api.cli.judge import flip, judge
from api.cli.output import note
from api.cli.rules import rules
from api.cli.serve import demo, serve
from api.cli.sightings import cards, hands
from api.cli.system_libraries import remedy_for

# The pictures are small, so these libraries' thread pools burn more CPU waiting than they save.
THREAD_POOL_VARIABLES = (
    "OPENCV_FOR_THREADS_NUM",
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (demo, serve, judge, flip, cards, hands, folds, rules, calibrate, doctor):
    app.command()(command)
app.add_typer(catalogue)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("table-referee"))
        raise typer.Exit


@app.callback()
def _table_referee(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version and exit.", callback=_show_version)
    ] = False,
) -> None:
    """A camera referee for Devil K. Nevil's jump, Chaos Orb's flip and the Contortionist's folds."""


def keep_to_one_thread() -> None:
    """Before those libraries are imported."""
    for variable in THREAD_POOL_VARIABLES:
        os.environ.setdefault(variable, "1")


def main() -> None:
    keep_to_one_thread()
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console or a file name may not be UTF-8
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="table-referee")
    except ImportError as error:
        if (remedy := remedy_for(error)) is None:
            raise
        note(f"table-referee: {remedy}")
        sys.exit(1)
