"""The `rules` command. It loads no vision library, so that it answers at once."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from api.cli.output import Failure, FileError, JsonOption, Report, report_each, show_all
from referee.refusal import Refusal
from referee.rulings import RULINGS

STANDARD_INPUT = "-"


class QuestionName(StrEnum):
    """Named here as well as in the service, so that --help need not load it."""

    JUMP = "jump"
    CONTORTIONIST = "contortionist"
    DEVOUR = "devour"
    COULD_PRODUCE = "could-produce"
    ACTIVATE = "activate"
    X = "x"


def rules(
    question: Annotated[QuestionName, typer.Argument(case_sensitive=False, help="What is being asked.")],
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="One JSON object in each; - is standard input.")
    ],
    catalogue: Annotated[Path | None, typer.Option(metavar="FILE", help="A file of more cards.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Answer rules questions, citing the rulings that decide them."""
    from api.service.rules.catalogue import load_catalogue
    from api.service.rules.json_document import read_json, read_json_stream
    from api.service.rules.questions import answer

    try:
        cards = load_catalogue(catalogue)
    except Refusal as refusal:
        show_all([(file, Failure(str(refusal))) for file in files], as_json=as_json)
        return

    def handle(file: str) -> Report:
        try:
            asked = read_json_stream(sys.stdin.buffer) if file == STANDARD_INPUT else read_json(Path(file))
            fields = answer(question, asked, cards).model_dump(mode="json")
        except Refusal as refusal:
            raise FileError(str(refusal)) from refusal
        return Report(fields, _for_people(fields))

    report_each(files, handle, as_json=as_json)


def _for_people(fields: dict[str, Any]) -> list[str]:
    lines = [fields["summary"]]
    lines += [f"choice: {json.dumps(choice, ensure_ascii=False)}" for choice in fields.get("choices", ())]
    for ruling in (RULINGS[ruling_id] for ruling_id in fields["rulings"]):
        lines.append(f"{ruling.id}{' (house rule)' if ruling.house_rule else ''}: {ruling.text}")
    return lines
