"""How every command reports: a result or an error for each file, for people or as JSON Lines."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NoReturn

import typer

from api.service.errors import DEBUG_VARIABLE, defect_in_words
from vision.video.errors import SourceError

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object for each file, and no more.")]


class FileError(Exception):
    """This file cannot be handled, for the reason given; the others still can."""


@dataclass(frozen=True, slots=True)
class Report:
    """What a command found in one file: `fields` for --json, `lines` for people."""

    fields: dict[str, Any]
    lines: Sequence[str]


@dataclass(frozen=True, slots=True)
class Failure:
    cause: str


def report_each(files: Sequence[str], handle: Callable[[str], Report], *, as_json: bool) -> None:
    """Handle the files in turn, then exit with status 1 if any failed."""
    show_all(((file, attempt(handle, file)) for file in files), as_json=as_json)


def attempt(handle: Callable[[str], Report], file: str) -> Report | Failure:
    try:
        return handle(file)
    except (FileError, SourceError) as error:
        return Failure(str(error))
    except OSError as error:
        return Failure(describe(error))
    except (ImportError, typer.Exit):  # these are about the whole run, not this file
        raise
    except Exception as error:  # a defect of ours must not cost the user the other files
        if os.environ.get(DEBUG_VARIABLE):
            raise
        return Failure(defect_in_words(error))


def show_all(results: Iterable[tuple[str, Report | Failure]], *, as_json: bool) -> None:
    failed = False
    for file, result in results:
        failed |= isinstance(result, Failure)
        if as_json:
            fields = {"error": result.cause} if isinstance(result, Failure) else result.fields
            say(json.dumps({"file": file, **fields}))
        elif isinstance(result, Failure):
            note(f"{file}: {result.cause}")
        else:
            say(_for_people(file, result.lines))
    if failed:
        raise typer.Exit(1)


def say(result: str) -> None:
    """Print a result, or end the command if there is nowhere to put it."""
    try:
        print(result, flush=True)
    except BrokenPipeError:  # whoever was reading has seen enough, and Typer ends quietly
        raise
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it exits
        fail(f"cannot write to standard output: {describe(error)}")


def note(message: str) -> None:
    """Tell the user something that is not a result. Standard output stays clean."""
    print(_printable(message), file=sys.stderr, flush=True)


def fail(message: str, status: int = 1) -> NoReturn:
    """End the whole command with one line."""
    note(f"table-referee: {message}")
    raise typer.Exit(status)


def describe(error: OSError) -> str:
    cause = error.strerror or str(error)
    return f"{error.filename}: {cause}" if error.filename else cause


def _for_people(file: str, lines: Sequence[str]) -> str:
    separator = " " if len(lines) == 1 else "\n  "
    return separator.join(map(_printable, (f"{file}:", *lines)))


def _printable(text: str) -> str:
    """A file's name may hold control characters, which a terminal would obey."""
    return "".join("?" if ord(letter) < 32 or 127 <= ord(letter) < 160 else letter for letter in text)
