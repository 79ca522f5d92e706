"""From a decklist to a stored deck with its scans. Each step is kept, so that a fetch can resume."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count

from api.service.scans.scryfall_scans import LookedUp, Scryfall
from api.store.decks import DeckRecord, DeckStore, ScanRecord
from referee.decklist import Decklist, Entry

LONGEST_TITLE = 40
LOOKING_UP_SHARE = 0.2  # of the time that a fetch takes, roughly


def deck_for(decklist: Decklist, title: str | None, store: DeckStore) -> DeckRecord:
    """The same list again is the same deck. A title is never taken from its cards, which are secret."""
    decks, title = store.all(), (title or decklist.title or "")[:LONGEST_TITLE]
    if same := next((deck for deck in decks if set(deck.entries) == set(decklist.entries)), None):
        again = tuple(dict.fromkeys((*same.to_look_up, *map(Entry, same.not_found))))
        return store.keep(replace(same, title=title or same.title, on=True, to_look_up=again, not_found=()))
    taken = {deck.title for deck in decks}
    title = title or next(each for number in count(1) if (each := f"Deck {number}") not in taken)
    return store.keep(DeckRecord(title, decklist.entries, decklist.entries))


def fetch(deck_id: str, store: DeckStore, scryfall: Scryfall) -> Iterator[float]:
    """Yields the share that is done, and ends early if the deck is removed. Raises Refusal and StoreError."""
    deck = store.get(deck_id)
    while deck and deck.to_look_up:
        yield LOOKING_UP_SHARE * (1 - len(deck.to_look_up) / len(deck.entries))
        deck = store.change(deck_id, partial(_with_found, scryfall.look_up(deck.to_look_up)))
    if deck is None:
        return
    unfetched = store.unfetched(deck)
    for done, scan in enumerate(unfetched, len(deck.scans) - len(unfetched)):
        yield LOOKING_UP_SHARE + (1 - LOOKING_UP_SHARE) * done / len(deck.scans)
        if (jpeg := scryfall.scan(str(scan.url))) is None:
            store.change(deck_id, partial(_without, scan))
        elif not store.keep_scan(deck_id, scan, jpeg):
            return


def _with_found(found: LookedUp, deck: DeckRecord) -> DeckRecord:
    """A printing that is not found is looked up again by its name alone."""
    waiting = [entry for entry in deck.to_look_up if entry not in found.asked]
    waiting += [Entry(entry.name) for entry in found.missed if entry.set_code]
    return replace(
        deck,
        to_look_up=tuple(dict.fromkeys(waiting)),
        not_found=(*deck.not_found, *(entry.name for entry in found.missed if not entry.set_code)),
        scans=tuple({scan.file: scan for scan in (*deck.scans, *found.scans)}.values()),
    )


def _without(lost: ScanRecord, deck: DeckRecord) -> DeckRecord:
    scans = tuple(scan for scan in deck.scans if scan != lost)
    has_other = any(scan.name == lost.name for scan in scans)
    return replace(deck, scans=scans, not_found=deck.not_found if has_other else (*deck.not_found, lost.name))
