"""Asking Scryfall for the scans of a list's cards, within its limits."""

import hashlib
import json
import os
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode

from api.service.rules.scryfall import opened
from api.store.decks import ScanRecord
from referee.decklist import Entry
from referee.desk.cards.card import TOKEN_MARK
from referee.desk.catalogue import Catalogue, name_key
from referee.refusal import Refusal

ADDRESS_VARIABLE, ADDRESS = "TABLE_REFEREE_SCRYFALL", "https://api.scryfall.com"
GAP_S = 0.55  # it allows two searches or collections a second
COOLING_S = 31.0  # after a 429, it refuses everything for 30 s
PRINTINGS_AT_ONCE = 75
NAMES_AT_ONCE = 12  # well within the 1,000 characters of a search
MOST_ARTS = 40  # of a basic land or a token, which has hundreds
MOST_PAGES = 20
LARGEST_ANSWER_BYTES = 8_000_000
SCAN_SIZE = "normal"  # 488 × 680: the smallest whose text can be read
JPEG_START, JPEG_END = b"\xff\xd8", b"\xff\xd9"

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class LookedUp:
    asked: Sequence[Entry]
    scans: list[ScanRecord]
    missed: list[Entry]


class Scryfall:
    """One at a time may use it, so that it keeps the pace. Its methods raise Refusal."""

    def __init__(self, catalogue: Catalogue, stopping: threading.Event | None = None) -> None:
        self._catalogue = catalogue
        self._stopping = stopping or threading.Event()
        self._free_at_s = 0.0

    @property
    def _address(self) -> str:
        return os.environ.get(ADDRESS_VARIABLE, ADDRESS).rstrip("/")

    def look_up(self, entries: Sequence[Entry]) -> LookedUp:
        """As many of those as go into one request."""
        try:
            if printings := [entry for entry in entries if entry.set_code and entry.number]:
                return self._printings(printings[:PRINTINGS_AT_ONCE])
            if self._has_countless_arts(entries[0]):
                return self._arts(entries[:1], MOST_ARTS)
            return self._arts(
                [each for each in entries if not self._has_countless_arts(each)][:NAMES_AT_ONCE]
            )
        except (AttributeError, KeyError, TypeError) as error:
            raise Refusal(f"{self._address} did not answer with a list of cards") from error

    def scan(self, url: str) -> bytes | None:
        """None if there is no such picture. Those have no limit on their rate."""
        try:
            with opened(url, "image/jpeg") as response:
                jpeg = response.read(LARGEST_ANSWER_BYTES)
                if response.length:
                    raise Refusal(f"the download of {url} broke off")
        except Refusal as refusal:
            if _status(refusal) == 404:
                return None
            raise
        if not jpeg.startswith(JPEG_START) or JPEG_END not in jpeg:
            raise Refusal(f"{url} did not answer with a whole picture")
        return jpeg

    def _printings(self, entries: Sequence[Entry]) -> LookedUp:
        """Clients have set codes of their own, so a printing counts only if it has the name."""
        wanted = [{"set": entry.set_code, "collector_number": entry.number} for entry in entries]
        cards = self._ask(f"{self._address}/cards/collection", {"identifiers": wanted})["data"]
        printed = {(card["set"], card["collector_number"].lower()): card for card in cards}
        found = LookedUp(entries, [], [])
        for entry in entries:
            card = printed.get((entry.set_code, str(entry.number).lower()))
            is_it = card and (_is_named(card, entry) or not self._catalogue.get(entry.name))
            if scans := _scans(card) if card and is_it else []:
                found.scans.extend(scans)
            else:
                found.missed.append(entry)
        return found

    def _arts(self, entries: Sequence[Entry], most: int | None = None) -> LookedUp:
        terms = " or ".join(map(_search_term, entries))
        query = {"q": f"game:paper ({terms})", "unique": "art", "order": "released", "dir": "desc"}
        scans: list[ScanRecord] = []
        arts: Counter[Entry] = Counter()
        for card in self._pages(f"{self._address}/cards/search?{urlencode(query)}&include_extras=true"):
            meant = [entry for entry in entries if _is_named(card, entry)]
            if meant and card["layout"] != "art_series" and (faces := _scans(card)):
                scans += faces
                arts.update(meant)
            if most and len(scans) >= most:
                break
        return LookedUp(entries, scans, [entry for entry in entries if not arts[entry]])

    def _has_countless_arts(self, entry: Entry) -> bool:
        card = self._catalogue.get(entry.name)
        return card is not None and card.type_line.startswith(("Basic", "Token"))

    def _pages(self, url: str) -> Iterator[Json]:
        for _ in range(MOST_PAGES):
            try:
                page = self._ask(url)
            except Refusal as refusal:
                if _status(refusal) == 404:  # its answer to a search that finds nothing
                    return
                raise
            yield from page["data"]
            if not page.get("has_more"):
                return
            url = page["next_page"]

    def _ask(self, url: str, body: Json | None = None) -> Json:
        try:
            return self._ask_in_turn(url, body)
        except Refusal as refusal:
            if _status(refusal) != 429:
                raise
        return self._ask_in_turn(url, body)

    def _ask_in_turn(self, url: str, body: Json | None) -> Json:
        if self._stopping.wait(max(self._free_at_s - time.monotonic(), 0)):
            raise Refusal("the table was stopped")
        pause_s = GAP_S
        try:
            with opened(url, "application/json", json.dumps(body).encode() if body else None) as response:
                answer = response.read(LARGEST_ANSWER_BYTES)
            return dict(json.loads(answer))
        except Refusal as refusal:
            pause_s = COOLING_S if _status(refusal) == 429 else GAP_S
            # The address of a search holds a deck's names, which every phone would read in the message.
            raise Refusal(str(refusal).replace(url, self._address)) from refusal.__cause__
        except ValueError as error:
            raise Refusal(f"the answer of {self._address} broke off, or is no list of cards") from error
        finally:
            self._free_at_s = time.monotonic() + pause_s


def _status(refusal: Refusal) -> int | None:
    return refusal.__cause__.code if isinstance(refusal.__cause__, HTTPError) else None


def _search_term(entry: Entry) -> str:
    exact = '!"{}"'.format(entry.name.removesuffix(TOKEN_MARK).replace('"', ""))
    return f"({exact} set:{entry.set_code})" if entry.set_code else exact


def _is_named(card: Json, entry: Entry) -> bool:
    names = (card["name"], *(face["name"] for face in card.get("card_faces", ())))
    return name_key(entry.name.removesuffix(TOKEN_MARK)) in map(name_key, names)


def _scans(card: Json) -> list[ScanRecord]:
    """One for each side. A card with two parts on one side goes by the first."""
    if card.get("image_status") in ("missing", "placeholder"):
        return []
    faces = card.get("card_faces") or [card]
    sides = [card | faces[0]] if "image_uris" in card else [face for face in faces if "image_uris" in face]
    return [_scan(side["name"], side.get("type_line", ""), side["image_uris"][SCAN_SIZE]) for side in sides]


def _scan(name: str, type_line: str, url: str) -> ScanRecord:
    lasting = url.partition("?")[0]  # the rest is a time stamp
    return ScanRecord(name, f"{hashlib.sha256(lasting.encode()).hexdigest()[:24]}.jpg", type_line, url)
