"""Finding a card by its name as a player types it."""

import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Protocol

from referee.desk.cards.card import Card
from referee.refusal import Refusal
from referee.wording import listed

SUGGESTIONS = 3
LIKENESS_OF_A_TYPO = 75  # in percent; below this the nearest names are offered, but not as what was meant

# The wording is that which the policy prescribes.
FAN_CONTENT_NOTICE = (
    "Table Referee is unofficial Fan Content permitted under the Fan Content Policy. Not approved/endorsed "
    "by Wizards. Portions of the materials used are property of Wizards of the Coast. "
    "©Wizards of the Coast LLC."
)


def name_key(name: str) -> str:
    """A name without its case, spacing, punctuation or accents."""
    letters = unicodedata.normalize("NFKD", name).casefold().replace("æ", "ae")
    return "".join(letter for letter in letters if letter.isalnum() and letter != "ʼ")  # ʼ is a "letter"


class Shelf(Protocol):
    """Many cards, of which only those asked for are unpacked."""

    def name_keys(self) -> Iterable[str]: ...
    def names(self, key: str) -> Sequence[str]: ...
    def listing(self) -> Iterable[tuple[str, str]]: ...
    def versions(self, name: str) -> tuple[Card, ...]: ...


class Catalogue:
    """The cards that a question can name. A user's `own` win, and then each shelf over those after it."""

    def __init__(self, shelves: Sequence[Shelf] = (), own: Iterable[Card] = ()) -> None:
        self._shelves = shelves
        self.own = {name_key(card.name): card for card in own}

    def listing(self) -> list[tuple[str, str]]:
        """Each name with its type line."""
        type_lines: dict[str, str] = {}
        for shelf in reversed(self._shelves):
            type_lines.update(shelf.listing())
        for key, card in self.own.items():
            for name in self._spellings(key):
                del type_lines[name]
            type_lines[card.name] = card.type_line
        return list(type_lines.items())

    def find(self, name: str) -> Card:
        return self.versions(name)[0]

    def get(self, name: str) -> Card | None:
        key = name_key(name)
        if key and (key in self.own or self._spellings(key)):
            with suppress(Refusal):
                return self.find(name)
        return None

    def versions(self, name: str) -> tuple[Card, ...]:
        key = name_key(name)
        if key in self.own:
            return (self.own[key],)
        spellings, typed = self._spellings(key), " ".join(name.split())
        exact = [each for each in spellings if each == typed]
        meant = exact or [each for each in spellings if each.casefold() == typed.casefold()]
        meant = meant or (list(spellings) if key else [])
        if len(meant) > 1:
            raise Refusal(f"{name!r} may be {listed(meant, 'or')}; spell it as on the card")
        if not meant:
            raise self._unknown(name, key)
        return spellings[meant[0]].versions(meant[0])

    def _spellings(self, key: str) -> dict[str, Shelf]:
        return {name: shelf for shelf in reversed(self._shelves) for name in shelf.names(key)}

    def _unknown(self, name: str, key: str) -> Refusal:
        from rapidfuzz import fuzz, process  # only a mistake pays for loading it

        keys = [
            each for each in dict.fromkeys(chain(self.own, *(s.name_keys() for s in self._shelves))) if each
        ]
        nearest = process.extract(key, keys, scorer=fuzz.ratio, limit=SUGGESTIONS)
        containing = [each for each in keys if key and key in each]
        containing.sort(key=lambda each: (not each.startswith(key), len(each)))
        typos = [each for each, likeness, _ in nearest if likeness >= LIKENESS_OF_A_TYPO]
        if near := containing[:SUGGESTIONS] or typos:
            return Refusal(f"unknown card {name!r}; did you mean {self._names(near, 'or')}?")
        names = self._names([each for each, _, _ in nearest], "and")
        return Refusal(
            f"unknown card {name!r}; the nearest names are {names}, "
            "and `catalogue update` or a catalogue file can add more"
        )

    def _names(self, keys: list[str], conjunction: str) -> str:
        names = (self.own[key].name if key in self.own else next(iter(self._spellings(key))) for key in keys)
        return listed(names, conjunction)
