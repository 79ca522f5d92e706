"""The words that the grammar leaves open: subtypes, numbers, colours and topics."""

import re
from collections.abc import Iterable

from referee.desk.cards.types import NONCREATURE_SUBTYPES, PERMANENT_TYPES, parsed

COLOUR_LETTERS = {"white": "W", "blue": "U", "black": "B", "red": "R", "green": "G"}
NUMBERS = {"a": 1, "an": 1, "twenty": 20, "twice": 2, "three times": 3} | {
    word: value
    for value, word in enumerate(
        ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
         "thirteen"), start=1,
    )
}  # fmt: skip

_NO_SUBTYPES = {*PERMANENT_TYPES, "token", "legendary", "spell", "you", "it", "the"}  # but for joke cards
_PLURAL_ENDINGS = (
    ("", "s"), ("", "es"), ("f", "ves"), ("y", "ies"), ("us", "i"), ("ouse", "ice"), ("Ox", "Oxen"),
    ("ps", "pes"),
)  # fmt: skip
_TOPICS = {
    "graveyard": "the graveyards",
    r"\blife\b": "life totals",
    r"\bhand\b": "cards in hand",
    "library": "the library",
    "exile": "exiled cards",
    "sacrificed": "what was sacrificed",
    "removed": "the counters removed",
    "revealed": "the cards revealed",
    "spent": "mana",
    "monarch": "the monarch",
    "initiative": "the initiative",
    "blessing": "the city's blessing",
    "dungeon": "dungeons",
    "poison|experience": "a player's counters",
    "party": "your party",
    "speed": "your speed",
    "turn": "what happened this turn",
    "kicked|cast": "how it was cast",
    "attack": "combat",
    "monstrous|renowned|paired": "its own state",
}


class NotUnderstoodError(Exception):
    """The words fit the grammar, but their meaning is not one that the facts can hold."""


class Subtypes:
    """Those on the cards' type lines, so that no other capitalised word is taken for one."""

    def __init__(self, type_lines: Iterable[str]) -> None:
        known = {subtype for line in type_lines for subtype in parsed(line).subtypes} | {
            *NONCREATURE_SUBTYPES
        }
        known = {subtype for subtype in known if subtype.lower() not in _NO_SUBTYPES}
        self._singular = {
            subtype.removesuffix(ending) + plural: subtype
            for subtype in sorted(known)
            for ending, plural in _PLURAL_ENDINGS
            if subtype.endswith(ending)
        }
        self._singular |= {subtype: subtype for subtype in known if subtype not in self._singular}
        self._singular |= {subtype: subtype for subtype in NONCREATURE_SUBTYPES}

    def __contains__(self, word: str) -> bool:
        return word in self._singular

    def singular(self, word: str) -> str:
        if word not in self._singular:
            raise NotUnderstoodError
        return self._singular[word]


def topic(words: str) -> str:
    """What to call something off the battlefield when asking the player for it."""
    return next((name for pattern, name in _TOPICS.items() if re.search(pattern, words)), "the game so far")
