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
SHORTEST_START = LETTERS_FOR_EACH_TYPO - 1  # of a word, that a term with a typo can stand for
MOST_TYPOS_IN_A_WORD = 2
MOST_WORDS_TYPED = 5  # they single out any card, and each one more costs a pass over the vocabulary
AFTER_EVERY_LETTER = "\U0010ffff"

_UNSPOKEN = re.compile("[\u0300-\u036f'’‘ʼ`]")  # accents and apostrophes
_WORD = re.compile(r"[^\W_]+")

Typos = dict[int, int]
"""The cards that match, by their place in the list, each with the typos that its match takes."""


@dataclass(frozen=True, slots=True)
class Named:
    name: str
    type_line: str


class NameSearch:
    """Each word typed may be the start of any word of a name. Of equal matches, the earlier card wins."""

    def __init__(self, cards: Iterable[Named]) -> None:
        self._cards = list(cards)
        names = [_words(card.name) for card in self._cards]
        self._keys = ["".join(words) for words in names]
        self._by_key = _PrefixIndex((key, index) for index, key in enumerate(self._keys))
        self._by_word = _PrefixIndex((word, index) for index, words in enumerate(names) for word in words)
        vocabulary = {word for words in names for word in words}
        starts = {word[:end] for word in vocabulary for end in range(SHORTEST_START, len(word) + 1)}
        self._starts_by_length: dict[int, list[str]] = defaultdict(list)
        for start in starts:
            self._starts_by_length[len(start)].append(start)

    def best(self, typed: str, limit: int) -> list[Named]:
        terms = _words(typed)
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
                known = self._starts_by_length.get(length, [])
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
        in_order = sorted(entries)
        self._texts = [text for text, _ in in_order]
        self._cards = [card for _, card in in_order]

    def starting(self, start: str) -> list[int]:
        first, last = bisect_left(self._texts, start), bisect_left(self._texts, start + AFTER_EVERY_LETTER)
        return self._cards[first:last]


def _words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", name.replace("´", "")).casefold().replace("æ", "ae")
    return _WORD.findall(_UNSPOKEN.sub("", letters))
