"""Numbers and lists as a player would say them."""

from collections.abc import Iterable
from fractions import Fraction

FRACTION_SIGNS = {Fraction(sign): glyph for sign, glyph in (
    ("1/2", "½"), ("1/4", "¼"), ("3/4", "¾"), ("1/8", "⅛"), ("3/8", "⅜"), ("5/8", "⅝"), ("7/8", "⅞"),
)}  # fmt: skip


def counted(count: int, noun: str) -> str:
    """For example "no cards", "1 card", "3 cards"."""
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"


def listed(words: Iterable[str], conjunction: str = "and") -> str:
    """For example "red, green and blue"."""
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def mixed_number(number: Fraction) -> str:
    """For example "4", "9½", "1 1/16"."""
    if number < 0:
        return f"-{mixed_number(-number)}"
    whole, part = divmod(number, 1)
    if not part:
        return str(whole)
    return f"{whole or ''}{FRACTION_SIGNS.get(part, f' {part}')}".strip()
