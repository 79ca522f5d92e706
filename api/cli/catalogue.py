"""The `catalogue` commands: what is known of a card, and reading newer ones."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from api.cli.decks import pictures
from api.cli.output import Report, describe, fail, note, show_all
from api.cli.rules import CardsDirOption, CatalogueOption
from api.store.data_dir import default_data_dir
from referee.refusal import Refusal

if TYPE_CHECKING:
    from api.service.rules.profile import CardProfile

SCRYFALL_LISTING = "https://api.scryfall.com/bulk-data"
BY_HAND = "You can also download Oracle Cards from scryfall.com/docs/api/bulk-data, and name that file."

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object, and no more.")]

catalogue = typer.Typer(
    name="catalogue", no_args_is_help=True, help="Look up a card, or fetch cards and scans."
)
catalogue.command()(pictures)


@catalogue.command()
def show(
    name: Annotated[list[str], typer.Argument(metavar="NAME", help="A card or token; quotes are optional.")],
    own_cards: CatalogueOption = None,
    data_dir: CardsDirOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say what is known of a card, and what of its text was not understood."""
    from api.service.rules.catalogue import load_catalogue
    from api.service.rules.profile import profile

    try:
        card = profile(" ".join(name), load_catalogue(own_cards, data_dir or default_data_dir()))
    except Refusal as refusal:
        _give_up(str(refusal), as_json=as_json)
    if as_json:
        print(json.dumps(card.model_dump(mode="json")))
    else:
        show_all([(card.name, Report({}, _for_people(card)))], as_json=False)


@catalogue.command()
def update(
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="FILE",
            readable=False,
            help="A Scryfall bulk file, plain or gzipped. Without it, the latest is fetched.",
        ),
    ] = None,
    listing: Annotated[
        str, typer.Option(metavar="URL", help="The listing of bulk files to fetch from.")
    ] = SCRYFALL_LISTING,
    data_dir: CardsDirOption = None,
    as_json: JsonOption = False,
) -> None:
    """Read newer cards from Scryfall's file of Oracle cards. A failed update changes nothing."""
    from api.service.rules.facts_file import NEWER_FACTS, write_facts

    facts = (data_dir or default_data_dir()) / NEWER_FACTS
    try:
        with _cards_of(file, listing) as cards:
            note("Reading the cards, which takes a little while.")
            facts.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            count = write_facts(cards, facts)
    except Refusal as refusal:
        if file:
            _give_up(f"{file}: {refusal}. Nothing was changed.", as_json=as_json)
        _give_up(f"no cards were fetched: {refusal}. Nothing was changed. {BY_HAND}", as_json=as_json)
    except OSError as error:
        _give_up(f"the cards cannot be saved: {describe(error)}. Nothing was changed.", as_json=as_json)
    if as_json:
        print(json.dumps({"file": file and str(file), "names": count, "saved": str(facts)}))
    else:
        print(f"Read {count:,} names into {facts}. A running table knows them once it is started again.")


@contextmanager
def _cards_of(file: Path | None, listing: str) -> Iterator[Iterator[dict[str, Any]]]:
    from api.cli.progress import ProgressBar
    from api.service.rules.bulk import read_bulk, read_bulk_stream
    from api.service.rules.scryfall import download

    if file:
        yield read_bulk(file)
        return
    with tempfile.TemporaryFile() as fetched:  # it has no name, so that not even a kill leaves it behind
        with ProgressBar("Fetching the cards", 1) as bar:
            download(listing, fetched, bar.show)
        fetched.seek(0)
        yield read_bulk_stream(fetched)


def _for_people(card: "CardProfile") -> list[str]:
    size = None if card.power is None else f"{card.power}/{card.toughness}"
    known = [*(f"ability {ability.index}: {ability.text}" for ability in card.abilities), *card.facts]
    unread = [f"Not understood: text that may bear on {bearing}" for bearing in card.not_understood]
    return [
        ", ".join(filter(None, (card.type_line, card.mana_cost, size)))
        or "The text of this face is missing.",
        *(f"version: {version}" for version in card.versions),
        *(known + unread or ["Nothing in its text bears on the rules questions."]),
    ]


def _give_up(cause: str, *, as_json: bool) -> NoReturn:
    if not as_json:
        fail(cause)
    print(json.dumps({"error": cause}))
    raise typer.Exit(1)
