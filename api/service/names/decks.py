"""The decks at the table. Every phone sees their titles, and none is given a list."""

import logging
import queue
import threading
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field

from api.service.errors import NotFoundError
from api.service.events import Events
from api.service.judging.pipeline import Pipeline
from api.service.rules.catalogue import Catalogue
from api.service.scans.fetching import deck_for, fetch
from api.service.scans.scryfall_scans import MOST_ARTS, Scryfall
from api.store.decks import DeckRecord, DeckStore
from api.store.errors import StoreError
from referee.decklist import Unread, read_decklist
from referee.refusal import Refusal

PROGRESS_STEP = 0.05
STOP_TIMEOUT_S = 1.0  # a request that hangs is left behind; each step before it is stored

log = logging.getLogger(__name__)


class DeckView(BaseModel):
    id: str
    title: str
    on: bool
    state: Literal["ready", "fetching", "unfinished"]
    progress: float | None = Field(description="From 0 to 1, while it is being fetched.")
    problem: str | None = Field(description="Why the last fetch broke off.")
    scans: int
    not_found: int = Field(description="How many of its cards Scryfall has no scan of.")


class DeckList(BaseModel):
    items: list[DeckView]
    has_pictures: bool = Field(description="The table was started with `--pictures`.")
    most_arts: int = Field(description="How many arts of a basic land or a token are fetched.")


class AddedDeck(BaseModel):
    deck: DeckView
    unread: list[Unread] = Field(description="The lines that were not understood, for the sender alone.")


class Decks:
    """Fetches one deck at a time, and only when a player asks."""

    def __init__(self, store: DeckStore, events: Events, catalogue: Catalogue, pipeline: Pipeline) -> None:
        self.store = store
        self._events = events
        self._catalogue = catalogue
        self._pipeline = pipeline
        self._progress: dict[str, float] = {}
        self._problems: dict[str, str] = {}
        self._waiting: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._stopping = threading.Event()
        self._lock = threading.RLock()
        self._thread = threading.Thread(target=self._run, name="decks", daemon=True)

    def start(self) -> None:
        self.tell_phones()
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._waiting.put(None)
        self._thread.join(STOP_TIMEOUT_S)

    def add(self, text: str, title: str | None) -> AddedDeck:
        decklist = read_decklist(text, self._catalogue)
        with self._lock:
            deck = deck_for(decklist, title, self.store)
        return AddedDeck(deck=self.fetch(deck.id), unread=list(decklist.unread))

    def fetch(self, deck_id: str) -> DeckView:
        deck = self._found(self.store.get(deck_id))
        with self._lock:
            if deck_id not in self._progress:
                self._problems.pop(deck_id, None)
                self._progress[deck_id] = 0.0
                self._waiting.put(deck_id)
            self.tell_phones()
            return self._view(deck)

    def switch(self, deck_id: str, *, on: bool) -> DeckView:
        deck = self._found(self.store.change(deck_id, lambda deck: replace(deck, on=on)))
        self.refresh()
        return self._view(deck)

    def remove(self, deck_id: str) -> None:
        self.store.remove(self._found(self.store.get(deck_id)).id)
        self.refresh()

    def refresh(self) -> DeckList:
        """Takes up whatever has changed, here or by `catalogue pictures`."""
        self._pipeline.read_scans()
        return self.tell_phones()

    def tell_phones(self) -> DeckList:
        with self._lock:
            items, folder = [self._view(deck) for deck in self.store.all()], self._pipeline.pictures.folder
            decks = DeckList(items=items, has_pictures=folder is not None, most_arts=MOST_ARTS)
            self._events.set_state("decks", decks)
            return decks

    def _view(self, deck: DeckRecord) -> DeckView:
        progress, unfetched = self._progress.get(deck.id), len(self.store.unfetched(deck))
        at_rest: Literal["ready", "unfinished"] = "unfinished" if deck.to_look_up or unfetched else "ready"
        return DeckView(
            id=deck.id,
            title=deck.title,
            on=deck.on,
            state=at_rest if progress is None else "fetching",
            progress=progress,
            problem=self._problems.get(deck.id),
            scans=len(deck.scans) - unfetched,
            not_found=len(deck.not_found),
        )

    @staticmethod
    def _found(deck: DeckRecord | None) -> DeckRecord:
        if deck is None:
            raise NotFoundError("there is no deck with that id")
        return deck

    def _run(self) -> None:
        scryfall = Scryfall(self._catalogue, self._stopping)
        self._pipeline.read_scans()
        while deck_id := self._waiting.get():
            try:
                self._fetch(deck_id, scryfall)
            except (Refusal, StoreError) as error:
                self._problems[deck_id] = str(error)
            except Exception:  # the next deck must still be fetched
                log.exception("A deck could not be fetched.")
                self._problems[deck_id] = "the referee hit a fault"
            if not self._stopping.is_set():
                self._pipeline.read_scans()
                del self._progress[deck_id]
                self.tell_phones()

    def _fetch(self, deck_id: str, scryfall: Scryfall) -> None:
        for share in fetch(deck_id, self.store, scryfall):
            if self._stopping.is_set():
                return
            if share >= self._progress[deck_id] + PROGRESS_STEP:
                self._progress[deck_id] = round(share, 2)
                self.tell_phones()
