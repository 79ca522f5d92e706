"""Reading a decklist as deck sites and clients export it: lines, a CSV table, or MTGO's XML."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree import ElementTree

from referee.desk.catalogue import Catalogue, name_key
from referee.refusal import Refusal

MOST_LINES = 2000  # a large cube, with room to spare; Scryfall wants its bulk files used for more
MOST_EXPLAINED = 25  # the nearest names take a search through the whole catalogue
LONGEST_QUOTE = 160
HEADER_ROWS = 5

_PARTS = (
    "about|deck|main ?deck|main(?:board)?|side(?:board)?|commanders?|companions?|tokens?|stickers|attractions"
    "|creatures?|lands?|spells|instants?|sorcery|sorceries|artifacts?|enchantments?|planeswalkers?|battles?"
)
_HEADING = re.compile(rf"[#/\s]*(?:{_PARTS}|(?P<maybe>maybe(?:board)?|considering))\W*\d*\W*", re.IGNORECASE)
_COUNT = re.compile(r"^(?:SB:\s*)?(?:\d+\s*[x×]?|[x×]\d+)\s+", re.IGNORECASE)
_NOTES = re.compile(r"\s+(?:\*\w+\*|\[|\^|#).*")  # a finish, categories, labels and tags
_PRINTING = re.compile(r"\s\((?P<set>[A-Za-z0-9]{2,6})\)(?:\s(?P<number>\S{1,12}))?$")
_COLUMNS = {
    "name": ("name", "cardname", "card"),
    "set": ("setcode", "editioncode", "set", "edition"),
    "number": ("collectornumber", "collector"),
    "maybe": ("maybeboard",),
}


@dataclass(frozen=True, slots=True)
class Entry:
    """With both `set_code` and `number`, it is one printing."""

    name: str
    set_code: str | None = None
    number: str | None = None


@dataclass(frozen=True, slots=True)
class Unread:
    line: int
    text: str
    why: str


@dataclass(frozen=True, slots=True)
class Decklist:
    entries: tuple[Entry, ...]  # each once; a sideboard is in, and a maybeboard is not
    unread: tuple[Unread, ...]
    title: str | None


def read_decklist(text: str, catalogue: Catalogue) -> Decklist:
    """A printing may be newer than the catalogue, so its name need not be known. Raises Refusal."""
    text = text.removeprefix("\ufeff")
    lines = text.splitlines()
    if sum(bool(line.strip()) for line in lines) > MOST_LINES:
        raise Refusal(f"the list is longer than the limit of {MOST_LINES:,} lines")
    entries: dict[Entry, None] = {}
    unread: list[Unread] = []
    found = _in_xml(text) if text.lstrip().startswith("<") else _in_table(lines)
    for line, entry in _in_lines(lines, catalogue) if found is None else found:
        if card := catalogue.get(entry.name):
            entries[Entry(card.name, entry.set_code, entry.number)] = None
        elif entry.set_code and entry.number:
            entries[entry] = None
        else:
            name = entry.name[:LONGEST_QUOTE]
            why = _why_unknown(name, catalogue) if len(unread) < MOST_EXPLAINED else "unknown card"
            unread.append(Unread(line, name, why))
    if not entries:
        raise Refusal("no card was understood in it" + (f": {unread[0].why}" if unread else ""))
    return Decklist(tuple(entries), tuple(unread), _title(lines))


def _why_unknown(name: str, catalogue: Catalogue) -> str:
    try:
        catalogue.find(name)
    except Refusal as refusal:
        return str(refusal)
    return "unknown card"


def _title(lines: list[str]) -> str | None:
    """Only Arena's export has one."""
    match [line.strip() for line in lines if line.strip()]:
        case ["About", named, *_] if named.startswith("Name "):
            return named.removeprefix("Name ").strip()
    return None


def _in_lines(lines: list[str], catalogue: Catalogue) -> Iterator[tuple[int, Entry]]:
    is_maybe, title = False, _title(lines)
    for number, line in enumerate(lines, 1):
        text = " ".join(line[: 2 * LONGEST_QUOTE].split()).strip('",;')
        if heading := _HEADING.fullmatch(text):
            is_maybe = bool(heading["maybe"])
        elif is_maybe or ("{noDeck}" in text and "[Sideboard" not in text):
            continue
        elif name_key(text) and not text.startswith(("#", "//")) and text != f"Name {title}":
            yield number, _entry(text, catalogue)


def _entry(text: str, catalogue: Catalogue) -> Entry:
    """A name may itself start with a number, or end in brackets."""
    uncounted = _NOTES.sub("", _COUNT.sub("", text))
    for name in (text, uncounted):
        if catalogue.get(name):
            return Entry(name)
    if printing := _PRINTING.search(uncounted):
        return Entry(uncounted[: printing.start()], printing["set"].lower(), printing["number"])
    return Entry(uncounted)


def _in_table(lines: list[str]) -> list[tuple[int, Entry]] | None:
    """None unless one of the first rows is a header with a column of names."""
    for start, line in enumerate(lines[:HEADER_ROWS]):
        delimiter = max(",;\t", key=line.count)
        header = [name_key(cell) for cell in line.split(delimiter)]
        columns = {
            field: header.index(present[0])
            for field, titles in _COLUMNS.items()
            if (present := [title for title in titles if title in header])
        }
        if "name" in columns:
            try:
                return list(_in_rows(lines[start + 1 :], delimiter, columns, start + 1))
            except csv.Error as error:
                raise Refusal(f"the list is a damaged CSV table ({error})") from error
    return None


def _in_rows(
    lines: list[str], delimiter: str, columns: dict[str, int], lines_before: int
) -> Iterator[tuple[int, Entry]]:
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    for row in rows:
        cells = {field: row[column].strip() for field, column in columns.items() if column < len(row)}
        if cells.get("name") and cells.get("maybe", "").lower() != "true":
            set_code = cells.get("set", "").lower()
            number = cells.get("number", "").partition("/")[0]  # MTGO adds the size of the set
            printing = (set_code, number or None) if re.fullmatch("[a-z0-9]{2,6}", set_code) else ()
            yield lines_before + rows.line_num, Entry(cells["name"], *printing)


def _in_xml(text: str) -> list[tuple[int, Entry]]:
    """Its cards are numbered in place of lines."""
    try:
        cards = ElementTree.fromstring(text.strip()).iter("Cards")
    except (ElementTree.ParseError, ValueError) as error:
        raise Refusal(f"the list starts like a .dek file, and is damaged ({error})") from error
    return [(number, Entry(card.get("Name", ""))) for number, card in enumerate(cards, 1)][:MOST_LINES]
