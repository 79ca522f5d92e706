"""The `rules` command. It loads no vision library, so that it answers at once."""

import json
import sys
from collections.abc import Callable
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import typer

from api.cli.output import Failure, FileError, JsonOption, Report, attempt, fail, report_each, show_all
from api.cli.short_form import ShortForm
from api.store.data_dir import default_data_dir
from referee.refusal import Refusal
from referee.rulings import RULINGS

STANDARD_INPUT = "-"
CARDS = "In place of a file: cards"
NUMBERS = "In place of a file: jump and contortionist"

Answerer = Callable[[object], dict[str, Any]]
Many = list[str] | None
CatalogueOption = Annotated[
    Path | None, typer.Option("--catalogue", metavar="FILE", help="A file of more cards.")
]
CardsDirOption = Annotated[
    Path | None,
    typer.Option(
        "--data-dir",
        metavar="DIR",
        file_okay=False,
        help="Where newer cards are kept, instead of your data folder.",
    ),
]


class QuestionName(StrEnum):
    """Named here as well as in the service, so that --help need not load it."""

    JUMP = "jump"
    CONTORTIONIST = "contortionist"
    DEVOUR = "devour"
    COULD_PRODUCE = "could-produce"
    ACTIVATE = "activate"
    X = "x"


def _flag(name: str, metavar: str | None, about: str, panel: str = CARDS) -> Any:
    return typer.Option(name, metavar=metavar, help=about, rich_help_panel=panel)


def rules(
    question: Annotated[QuestionName, typer.Argument(case_sensitive=False, help="What is being asked.")],
    files: Annotated[
        Many, typer.Argument(metavar="FILE", help="One JSON object in each; - is standard input.")
    ] = None,
    catalogue: CatalogueOption = None,
    data_dir: CardsDirOption = None,
    as_json: JsonOption = False,
    card: Annotated[Many, _flag("--card", "NAME", "The card asked about. Repeat it for your others.")] = None,
    opponent: Annotated[Many, _flag("--opponent", "NAME", "A permanent of your opponent's.")] = None,
    player: Annotated[Many, _flag("--player", "WHO=NAME", "A permanent of one of several opponents.")] = None,
    copy_of: Annotated[str | None, _flag("--copy-of", "NAME", "What the first card is a copy of.")] = None,
    animated: Annotated[
        str | None, _flag("--animated", "P/T", "The first card is a creature now; or yes, no.")
    ] = None,
    haste: Annotated[bool, _flag("--haste", None, "The first card was given haste.")] = False,
    attached: Annotated[Many, _flag("--attached", "NAME", "An Aura or Equipment on the first card.")] = None,
    tapped: Annotated[bool, _flag("--tapped", None, "The first card is tapped.")] = False,
    new: Annotated[bool, _flag("--new", None, "You got the first card this turn.")] = False,
    counters: Annotated[Many, _flag("--counters", "KIND=N", "On the first card, such as charge=2.")] = None,
    ability: Annotated[str | None, _flag("--ability", "N", "activate: which ability, from 0.")] = None,
    choose: Annotated[Many, _flag("--choose", "TYPE", "activate: W, U, B, R, G or C.")] = None,
    devours: Annotated[Many, _flag("--devours", "NAME", "devour: a permanent that it devours.")] = None,
    x: Annotated[str | None, _flag("--x", "N", "x: the X that it was cast with.")] = None,
    not_cast: Annotated[bool, _flag("--not-cast", None, "x: it entered without being cast.")] = False,
    pick: Annotated[Many, _flag("--pick", "N", "Settle a choice that the answer left open.")] = None,
    creatures: Annotated[str | None, _flag("--creatures", "N", "The row's length.", NUMBERS)] = None,
    margin_mm: Annotated[str | None, _flag("--margin-mm", "MM", "How far past the row.", NUMBERS)] = None,
    uncertainty_mm: Annotated[str | None, _flag("--uncertainty-mm", "MM", "Its error.", NUMBERS)] = None,
    flick: Annotated[str | None, _flag("--flick", "BY", "hand, glove, tool or none.", NUMBERS)] = None,
    folds: Annotated[str | None, _flag("--folds", "N", "A Contortionist's folds.", NUMBERS)] = None,
    life: Annotated[str | None, _flag("--life", "N", "The life of a player that it hits.", NUMBERS)] = None,
) -> None:
    """Answer rules questions, citing the rulings that decide them.

    For example: rules x --card "Walking Ballista" --x 3
    """
    short = ShortForm(
        card=card or [],
        opponent=opponent or [],
        player=player or [],
        copy_of=copy_of,
        animated=animated,
        haste=haste,
        attached=attached or [],
        devours=devours or [],
        choose=choose or [],
        counters=counters or [],
        pick=pick or [],
        tapped=tapped,
        new=new,
        not_cast=not_cast,
        ability=ability,
        x=x,
        folds=folds,
        life=life,
        creatures=creatures,
        margin_mm=margin_mm,
        uncertainty_mm=uncertainty_mm,
        flick=flick,
    )
    if files and short.given:
        fail(f"give flags or files, not both: {files[0]!r} is a file here (put names in quotes)", status=2)
    if not files and (misuse := short.misuse(question)):
        fail(misuse, status=2)
    answer = _answerer(question, catalogue, data_dir or default_data_dir())
    if files:
        report_each(files, lambda file: _from_file(file, answer), as_json=as_json)
    else:
        _from_flags(question, short, answer, as_json=as_json)


def _answerer(question: str, own_cards: Path | None, data_dir: Path) -> Answerer:
    """A faulty catalogue is reported as the failure of each question."""
    from api.service.rules.catalogue import load_catalogue
    from api.service.rules.questions import answer

    cards = cache(lambda: load_catalogue(own_cards, data_dir))
    return lambda asked: answer(question, asked, cards()).model_dump(mode="json")


def _from_file(file: str, answer: Answerer) -> Report:
    from api.service.rules.json_document import read_json, read_json_stream

    try:
        fields = answer(
            read_json_stream(sys.stdin.buffer) if file == STANDARD_INPUT else read_json(Path(file))
        )
    except Refusal as refusal:
        raise FileError(str(refusal)) from refusal
    choices = [f"choice: {json.dumps(choice, ensure_ascii=False)}" for choice in fields.get("choices", ())]
    return Report(fields, _for_people(fields, choices))


def _from_flags(question: str, short: ShortForm, answer: Answerer, *, as_json: bool) -> None:
    def handle(_: str) -> Report:
        try:
            fields = short.answered(question, answer)
        except Refusal as refusal:
            raise FileError(str(refusal)) from refusal
        return Report(fields, _for_people(fields, short.ways_on(fields)))

    result = attempt(handle, question)
    if not as_json:
        show_all([(short.card[0] if short.card else question, result)], as_json=False)
    elif isinstance(result, Failure):
        print(json.dumps({"file": None, "error": result.cause}))
        raise typer.Exit(1)
    else:
        print(json.dumps({"file": None, **result.fields}))


def _for_people(fields: dict[str, Any], choices: list[str]) -> list[str]:
    settled_steps = () if fields.get("open") else fields.get("steps", ())
    steps = [f"{number}. {step}" for number, step in enumerate(settled_steps, 1)]
    rulings = (RULINGS[ruling_id] for ruling_id in fields["rulings"])
    in_words = [f"{each.id}{' (house rule)' if each.house_rule else ''}: {each.text}" for each in rulings]
    return [fields["summary"], *steps, *choices, *in_words]
