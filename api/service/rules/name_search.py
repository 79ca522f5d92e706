"""The card names that best match what a player has typed so far, slips of the thumb included."""

import heapq
import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

LETTERS_FOR_EACH_TYPO = 4
MOST_TYPOS_IN_A_WORD = 2
MOST_WORDS_TYPED = 5  # they single out any card, and each one more costs a pass over the vocabulary
AFTER_EVERY_LETTER = "\U0010ffff"

_UNSPOKEN = re.compile("[\u0300-\u036f'’‘ʼ`]")  # accents and apostrophes
_BETWEEN_WORDS = re.compile(r"[^\w \n]|_")

Typos = dict[int, int]
"""The cards that match, by their place in the list, each with the typos that its match takes."""


@dataclass(slots=True)
class Named:
    name: str
    type_line: str


class NameSearch:
    """Each word typed may be the start of any word of a name. Of equal matches, the earlier card wins."""

    def __init__(self, cards: Iterable[Named]) -> None:
        self._cards = list(cards)
        names = _spoken("\n".join(card.name for card in self._cards))
        self._keys = names.replace(" ", "").split("\n") if self._cards else []
        self._by_key = _PrefixIndex((key, index) for index, key in enumerate(self._keys))
        words = enumerate(name.split() for name in names.split("\n"))
        self._by_word = _PrefixIndex((word, index) for index, name in words for word in name)

    def best(self, typed: str, limit: int) -> list[Named]:
        terms = _spoken(typed).split()
        key = "".join(terms)
        if not key:
            return [card for card in self._cards if card.name == typed.strip()]  # such as "_____"
        typos = self._candidates(key, terms[:MOST_WORDS_TYPED], limit)

        def rank(index: int) -> tuple[int, int, int]:
            """Fewest typos; then the whole name; then by how nearly the name starts so."""
            name, slips = self._keys[index], typos[index]
            if not slips and name.startswith(key):
                return slips, int(name != key), index
            if OSA.distance(key, name) <= slips:
                return slips, 0, index
            # A letter left out also shifts the last one, so it counts twice against the name's start.
            return slips, max(1, OSA.distance(key, name[: len(key)]) - 2 * slips + 1), index

        most_typos = min(typos.values(), default=0) + 1
        likely = (index for index, slips in typos.items() if slips <= most_typos)
        return [self._cards[index] for index in heapq.nsmallest(limit, likely, key=rank)]

    def _candidates(self, key: str, terms: list[str], enough: int) -> Typos:
        """Each way of matching is looser and slower than the last, and is tried only while too few match."""
        typos = dict.fromkeys(self._by_key.starting(key), 0)
        if len(typos) < enough:
            typos |= self._with_every(terms, forgiving=False)
        if len(typos) < enough:
            for more in (self._with_every(terms, forgiving=True), self._nearly_all_of(key)):
                typos |= {index: slips for index, slips in more.items() if slips <= typos.get(index, slips)}
        return typos or self._with_word(terms[0], forgiving=True)  # "Llanowar Elf"

    def _with_every(self, terms: list[str], *, forgiving: bool) -> Typos:
        longest, *others = sorted(terms, key=len, reverse=True)
        typos = self._with_word(longest, forgiving=forgiving)
        for term in others:
            more = self._with_word(term, forgiving=forgiving) if typos else {}
            typos = {index: typos[index] + more[index] for index in typos.keys() & more.keys()}
        return typos

    def _with_word(self, term: str, *, forgiving: bool) -> Typos:
        starts = {term: 0}
        if forgiving and (allowed := min(len(term) // LETTERS_FOR_EACH_TYPO, MOST_TYPOS_IN_A_WORD)):
            for length in range(len(term) - 1, len(term) + 2):
                known = self._by_word.starts(length)
                near = process.extract(term, known, scorer=OSA.distance, score_cutoff=allowed, limit=None)
                starts |= {start: int(slips) for start, slips, _ in near}
        typos: Typos = {}
        for start in sorted(starts, key=starts.__getitem__, reverse=True):  # the fewest are written last
            typos |= dict.fromkeys(self._by_word.starting(start), starts[start])
        return typos

    def _nearly_all_of(self, key: str) -> Typos:
        """For typos that spoil the words themselves: a space in the wrong place, or a slip in "of"."""
        allowed = len(key) // LETTERS_FOR_EACH_TYPO
        near = process.extract(key, self._keys, scorer=OSA.distance, score_cutoff=allowed, limit=None)
        return {index: int(slips) for _, slips, index in near}


class _PrefixIndex:
    def __init__(self, entries: Iterable[tuple[str, int]]) -> None:
        self._cards: dict[str, list[int]] = defaultdict(list)
        for text, card in entries:
            self._cards[text].append(card)
        self._texts = sorted(self._cards)
        self._starts: dict[int, list[str]] = {}

    def starting(self, start: str) -> list[int]:
        first, last = bisect_left(self._texts, start), bisect_left(self._texts, start + AFTER_EVERY_LETTER)
        return [card for text in self._texts[first:last] for card in self._cards[text]]

    def starts(self, length: int) -> list[str]:
        """The texts' first so many letters. Only a typo needs them, so they are gathered then."""
        if length not in self._starts:
            self._starts[length] = list({text[:length] for text in self._texts if len(text) >= length})
        return self._starts[length]


def _spoken(names: str) -> str:
    """Plain words between spaces. Lines stay lines, so that all the names can be done in one go."""
    letters = unicodedata.normalize("NFKD", names.replace("´", "")).casefold().replace("æ", "ae")
    return _BETWEEN_WORDS.sub(" ", _UNSPOKEN.sub("", letters))
