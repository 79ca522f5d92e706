"""Oracle text made regular, and cut into lines and sentences."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from referee.desk.cards.card import TOKEN_MARK
from referee.desk.cards.types import parsed

_ITSELF = re.compile(
    r"\b[Tt]his (creature|land|artifact|enchantment|permanent|token|planeswalker|battle|Aura|Equipment"
    r"|Vehicle|Saga|Class|Case|Room|Spacecraft|Siege|Attraction|Contraption|Fortification|Mount|Planet)\b"
)
_REMINDER = re.compile(r" ?\(((?:[^()]|\([^()]*\))*)\)")
_QUOTE = re.compile(r'"[^"]*"')
_PLAIN = str.maketrans({"’": "'", "“": '"', "”": '"', "−": "-", "\u00a0": " ", "\r": ""})
# A sentence that means nothing without the next, or without the one before, stays with it.
_SENTENCE_END = re.compile(r'\. (?=(?:[^"]*"[^"]*")*[^"]*$)')
_LEADS_ON = re.compile(r"Choose a color( of .*)?$|As ~ enters, (you may )?sacrifice any number of")
_STILL = re.compile(r"\. (?:It('s)|They('re)) still ")


class Line(NamedTuple):
    text: str
    reminder: str


def lines(oracle_text: str, name: str, type_line: str) -> Iterator[Line]:
    own_name = _own_name(name.removesuffix(TOKEN_MARK).translate(_PLAIN), type_line)
    for line in oracle_text.translate(_PLAIN).split("\n"):
        line = _ITSELF.sub("~", own_name.sub("~", line) if own_name else line)
        if text := _REMINDER.sub("", line).strip():
            yield Line(text, " ".join(_REMINDER.findall(line)))


def _own_name(name: str, type_line: str) -> re.Pattern[str] | None:
    """A legend goes by the start of its name too. A token that is named for its types never uses its name."""
    types, subtypes = parsed(type_line)
    names = [] if set(name.split()) <= subtypes and types & {"token", "land"} else [name]
    if "legendary" in types:
        short = re.split(r",| the | of ", name)[0]
        names += [each for each in (short, short.split(" ")[0]) if len(each) > 2 and each != "The"]
        names = [each for each in names if each not in subtypes or "planeswalker" in types]
    spellings = "|".join(map(re.escape, names))
    return re.compile(rf"(?<![\w-])(?<!an )(?<!\ba )(?:{spellings})(?![\w-])") if names else None


def sentences(text: str) -> list[str]:
    text = re.sub(r'\."(?= [A-Z~]|$)', '".', text).replace(',"', '",')
    text = _STILL.sub(lambda found: " that's still " if found[1] else " that are still ", text)
    found: list[str] = []
    for sentence in _SENTENCE_END.split(text.removesuffix(".")):
        if found and ". " not in found[-1] and _LEADS_ON.match(found[-1]):
            found[-1] += f". {re.sub('^(Add|It|Target) ', lambda word: word[0].lower(), sentence)}"
        else:
            found.append(sentence)
    return found


def unquoted(text: str) -> str:
    """With an empty pair of quotation marks for each quoted ability."""
    return _QUOTE.sub('""', text)


def quotes(text: str) -> list[str]:
    return [quote.strip('"') for quote in _QUOTE.findall(text)]
