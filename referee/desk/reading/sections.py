"""Which of a card's lines count only at some level, chapter or mode."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.desk.cards.terms import Amount, Check, Checks, Measure, unseen_fact
from referee.desk.reading.text import Line

_LEVEL = re.compile(r"LEVEL (\d+)(?:-(\d+)|\+)$")
_CLASS_LEVEL = re.compile(r".*: Level (\d)$")
_STATION = re.compile(r"(?:STATION )?(\d+)\+(?: \| (.*))?$")
_CHAPTERS = re.compile(r"([IVX]+)(?:, [IVX]+)* — (.*)")
_MODE = re.compile(r"• ([\w ]+) — (.*)")
_PART_OF_THE_LAST = re.compile(r"• |\d+(?:[—–-]\d+|\+| or \w+)? \| |\d+(?: or \d+)? — |\+ .* — ")
_LABEL = re.compile(r"([^.\"{:—•]{1,45}[.!?]*) — (.+)")
_ROMAN = ("I", "II", "III", "IV", "V", "VI")
_LABELS_WITH_A_CONDITION = {
    "Max speed": unseen_fact("your speed", "do you have max speed?"),
    "Solved": unseen_fact("its being solved", "is it solved?"),
    "∞": unseen_fact("its being harnessed", "is it harnessed?"),
}
_LABELS_OF_TRIGGERS = ("To solve", "Visit", "Prize", "Companion")


class Passage(NamedTuple):
    """One ability, or one line of keywords. It is `once` if it is a trigger that does not say so."""

    text: str
    reminder: str = ""
    present_if: Checks = ()
    label: str = ""
    once: bool = False


def passages(lines: Sequence[Line], modes: Sequence[str]) -> Iterator[Passage]:
    section: Checks = ()
    stations = any(line.text == "Station" for line in lines)
    for text, reminder in _with_their_options(lines, modes, stations=stations):
        if found := _LEVEL.match(text):
            levels = Amount(Measure.COUNTERS, detail="level")
            section = (Check(levels, int(found[1]), int(found[2]) if found[2] else None),)
        elif section and re.fullmatch(r"\d+/\d+", text):
            yield Passage(f"~ has base power and toughness {text}.", "", section)
        elif found := _CLASS_LEVEL.match(text):
            yield Passage(text, label=f"Level {found[1]}")
            section = (Check(Amount(Measure.LEVEL), int(found[1])),)
        elif stations and (found := _STATION.match(text)):
            section = (Check(Amount(Measure.COUNTERS, detail="charge"), int(found[1])),)
            yield from [_labelled(found[2], reminder, section)] if found[2] else []
        elif (found := _CHAPTERS.match(text)) and found[1] in _ROMAN:
            yield _chapter(_ROMAN.index(found[1]) + 1, found[2])
        elif (found := _MODE.match(text)) and found[1] in modes:
            yield Passage(found[2], reminder, (Check(Amount(Measure.MODE, detail=found[1])),))
        else:
            yield _labelled(text, reminder, section)


def _with_their_options(lines: Sequence[Line], modes: Sequence[str], *, stations: bool) -> list[Line]:
    """Bullets and the rows of a die's table go with the ability above them."""
    joined: list[Line] = []
    for line in lines:
        mode = _MODE.match(line.text)
        stands_alone = (mode and mode[1] in modes) or (stations and _STATION.match(line.text))
        if joined and _PART_OF_THE_LAST.match(line.text) and not stands_alone:
            joined[-1] = Line(
                f"{joined[-1].text.rstrip(' .—')}. If so, {line.text.lstrip('• ')}", joined[-1].reminder
            )
        else:
            joined.append(line)
    return joined


def _chapter(number: int, text: str) -> Passage:
    """What a Saga gains from a chapter it keeps, and a Saga in play has had its first."""
    if re.fullmatch(r'~ gains "[^"]*"', text):
        return Passage(text, "", (Check(Amount(Measure.CHAPTER), number),) if number > 1 else ())
    return Passage(text, once=True)


def _labelled(text: str, reminder: str, section: Checks) -> Passage:
    found = _LABEL.match(text)
    if not found or re.match(r"When|At the|As ", text):
        return Passage(text, reminder, section)
    label = found[1]
    if label in _LABELS_WITH_A_CONDITION:
        section += (_LABELS_WITH_A_CONDITION[label],)
    return Passage(found[2], reminder, section, label, once=label in _LABELS_OF_TRIGGERS)
