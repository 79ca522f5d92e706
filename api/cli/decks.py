"""The `catalogue pictures` command: a deck's scans, by which its cards are named."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from api.cli.options import DataDirOption
from api.cli.output import FileError, JsonOption, Report, fail, note, report_each
from api.cli.rules import CatalogueOption
from api.store.data_dir import default_data_dir
from api.store.errors import StoreError
from referee.refusal import Refusal
from referee.wording import counted

if TYPE_CHECKING:
    from referee.decklist import Decklist
    from referee.desk.catalogue import Catalogue

STANDARD_INPUT = "-"


def pictures(
    decklists: Annotated[
        list[str], typer.Argument(metavar="DECKLIST...", help="Text, CSV or .dek files; - is standard input.")
    ],
    own_cards: CatalogueOption = None,
    data_dir: DataDirOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fetch the scans of those decks' cards. This sends the cards' names to Scryfall."""
    from api.cli.progress import ProgressBar
    from api.service.rules.catalogue import load_catalogue
    from api.service.scans.fetching import deck_for, fetch
    from api.service.scans.scryfall_scans import MOST_ARTS, Scryfall
    from api.store.decks import DeckStore

    data_dir = data_dir or default_data_dir()
    try:
        catalogue = load_catalogue(own_cards, data_dir)
    except Refusal as refusal:
        fail(str(refusal))
    store, scryfall = DeckStore(data_dir), Scryfall(catalogue)
    note(
        "The cards' names are sent to Scryfall. Without a printing, each art is fetched, "
        f"but only the newest {MOST_ARTS} of a basic land or a token."
    )

    def fetch_deck(file: str) -> Report:
        decklist = _read(file, catalogue)
        try:
            deck = deck_for(
                decklist, decklist.title or (None if file == STANDARD_INPUT else Path(file).stem), store
            )
            with ProgressBar("Fetching the scans", 1) as bar:
                for share in fetch(deck.id, store, scryfall):
                    bar.show(share)
        except (Refusal, StoreError) as error:
            raise FileError(f"{error}. Run this again, and it goes on where it stopped.") from error
        deck = store.get(deck.id) or deck
        names = {scan.name for scan in deck.scans}
        fields = {"title": deck.title, "names": len(names), "scans": len(deck.scans)}
        lines = [
            f"{deck.title}: {counted(len(deck.scans), 'scan')} of {counted(len(names), 'card')}.",
            *(f"Line {each.line}: {each.why}" for each in decklist.unread),
            *(f"Scryfall has no scan of {name}." for name in deck.not_found),
        ]
        return Report(
            fields | {"not_found": deck.not_found, "unread": [*map(asdict, decklist.unread)]}, lines
        )

    report_each(decklists, fetch_deck, as_json=as_json)


def _read(file: str, catalogue: "Catalogue") -> "Decklist":
    from api.service.rules.json_document import MOST_BYTES
    from referee.decklist import read_decklist

    with sys.stdin.buffer if file == STANDARD_INPUT else Path(file).open("rb") as stream:
        raw = stream.read(MOST_BYTES + 1)
    if len(raw) > MOST_BYTES:
        raise FileError(f"it is larger than the limit of {MOST_BYTES // 1_000_000} MB")
    try:
        return read_decklist(raw.decode(json.detect_encoding(raw), "replace"), catalogue)
    except Refusal as refusal:
        raise FileError(str(refusal)) from refusal
