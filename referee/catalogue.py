"""Finding a card by its name as a player types it."""

import difflib
import unicodedata
from collections.abc import Iterable, Iterator

from referee.cards import Card
from referee.refusal import Refusal
from referee.wording import listed

SUGGESTIONS = 3
LIKENESS_OF_A_TYPO = 0.6  # below this the nearest names are offered, but not as what was meant


def name_key(name: str) -> str:
    """A name without its case, spacing, punctuation or accents."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(letter for letter in letters if letter.isalnum() and letter != "ʼ")  # ʼ is a "letter"


class Catalogue:
    """The cards that a question can name. Of two with one name, the later stands."""

    def __init__(self, cards: Iterable[Card]) -> None:
        self._cards = {name_key(card.name): card for card in cards}

    def __iter__(self) -> Iterator[Card]:
        return iter(self._cards.values())

    def find(self, name: str) -> Card:
        key = name_key(name)
        if key in self._cards:
            return self._cards[key]
        near = [known for known in self._cards if key and key in known][:SUGGESTIONS]
        near = near or difflib.get_close_matches(key, self._cards, SUGGESTIONS, LIKENESS_OF_A_TYPO)
        if near:
            raise Refusal(f"unknown card {name!r}; did you mean {self._names(near, 'or')}?")
        nearest = difflib.get_close_matches(key, self._cards, SUGGESTIONS, cutoff=0)
        raise Refusal(
            f"unknown card {name!r}; the nearest names are {self._names(nearest, 'and')}, "
            "and a catalogue file can add more"
        )

    def _names(self, keys: list[str], conjunction: str) -> str:
        return listed((self._cards[key].name for key in keys), conjunction)
