"""Finding a card by its name as a player types it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Protocol

from referee.desk.cards.card import TOKEN_MARK, Card
from referee.desk.cards.types import parsed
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

_SAYS_TOKEN = re.compile(r"\s\(?tokens?\)?\s*$", re.IGNORECASE)


def name_key(name: str) -> str:
    """A name without its case, spacing, punctuation or accents."""
    letters = unicodedata.normalize("NFKD", name).casefold().replace("æ", "ae")
    return "".join(letter for letter in letters if letter.isalnum() and letter != "ʼ")  # ʼ is a "letter"


class Shelf(Protocol):
    """Many cards, of which only those asked for are unpacked."""

    @property
    def name_keys(self) -> Sequence[str]: ...
    def names(self, key: str) -> Sequence[str]: ...
    def listing(self) -> Iterable[tuple[str, str]]: ...
    def versions(self, name: str) -> tuple[Card, ...]: ...


def _side_by_side(name: str, newer: str, older: str) -> dict[str, str]:
    """The type lines to list for a name that two shelves have."""
    newer_is_token, older_is_token = ("token" in parsed(each).types for each in (newer, older))
    if not (newer and older) or newer_is_token == older_is_token:
        return {name: newer or older}
    card, token = (older, newer) if newer_is_token else (newer, older)
    return {name: card, name + TOKEN_MARK: token}


class Catalogue:
    """The cards that a question can name. A user's `own` win, and then each shelf over those after it.

    Tokens are the exception: those of every shelf add up, and none takes the place of a card.
    """

    def __init__(self, shelves: Sequence[Shelf] = (), own: Iterable[Card] = ()) -> None:
        self._shelves = shelves
        self.own = {name_key(card.name): card for card in own}

    def listing(self) -> list[tuple[str, str]]:
        """Each name with its type line."""
        type_lines: dict[str, str] = {}
        for shelf in reversed(self._shelves):
            newer = dict(shelf.listing())
            for name in newer.keys() & type_lines.keys():
                newer |= _side_by_side(name, newer[name], type_lines[name])
            type_lines |= newer
        for key, card in self.own.items():
            for name in self._spellings(key):
                type_lines.pop(name, None)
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
        """A name means the card, unless "token" follows it or only the token could be in play."""
        key = name_key(name)
        if key in self.own:
            return (self.own[key],)
        if spelling := self._spelling(name):
            return self._named(spelling)
        bare = _SAYS_TOKEN.sub("", name)
        if bare != name and (spelling := self._spelling(bare)) and (tokens := self._tokens(spelling)):
            return tokens
        raise self._unknown(name, key)

    def _spelling(self, name: str) -> str | None:
        key = name_key(name)
        spellings, typed = self._spellings(key), " ".join(name.split())
        exact = [each for each in spellings if each == typed]
        meant = exact or [each for each in spellings if each.casefold() == typed.casefold()]
        meant = meant or (list(spellings) if key else [])
        if len(meant) > 1:
            raise Refusal(f"{name!r} may be {listed(meant, 'or')}; spell it as on the card")
        return meant[0] if meant else None

    def _named(self, name: str) -> tuple[Card, ...]:
        if name.endswith(TOKEN_MARK):
            return self._tokens(name.removesuffix(TOKEN_MARK)) or self._shelved(name)[0]
        shelved = self._shelved(name)
        cards = next((each for each in shelved if each[0].type_line and not each[0].is_token), None)
        if cards and cards[0].is_permanent:
            return cards
        return self._tokens(name) or cards or shelved[0]

    def _tokens(self, name: str) -> tuple[Card, ...]:
        """The oldest shelf's come first, so that a newer one leaves their numbers alone."""
        tokens = [
            card
            for shelf in reversed(self._shelves)
            for spelling in (name, name + TOKEN_MARK)
            if spelling in shelf.names(name_key(spelling))
            for card in shelf.versions(spelling)
            if card.is_token
        ]
        marked = any(not each[0].is_token for each in self._shelved(name))
        return tuple(
            dict.fromkeys(replace(each, name=name + TOKEN_MARK if marked else name) for each in tokens)
        )

    def _shelved(self, name: str) -> list[tuple[Card, ...]]:
        key = name_key(name)
        return [shelf.versions(name) for shelf in self._shelves if name in shelf.names(key)]

    def _spellings(self, key: str) -> dict[str, Shelf]:
        return {name: shelf for shelf in reversed(self._shelves) for name in shelf.names(key)}

    def _unknown(self, name: str, key: str) -> Refusal:
        from rapidfuzz import fuzz, process  # only a mistake pays for loading it

        keys = [
            each for each in dict.fromkeys(chain(self.own, *(s.name_keys for s in self._shelves))) if each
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
