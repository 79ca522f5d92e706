"""Mana as a value: so much of each type."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from referee.wording import listed


class ManaType(StrEnum):
    WHITE = "W"
    BLUE = "U"
    BLACK = "B"
    RED = "R"
    GREEN = "G"
    COLOURLESS = "C"

    @property
    def word(self) -> str:
        return self.name.lower()


MOST_SYMBOLS_WRITTEN_OUT = 10
WUBRGC = tuple(ManaType)
COLOURS = frozenset(WUBRGC) - {ManaType.COLOURLESS}


def in_order(types: Iterable[ManaType]) -> tuple[ManaType, ...]:
    return tuple(sorted(set(types), key=WUBRGC.index))


class Mana(NamedTuple):
    """A tuple, because the search over replacement orders hashes thousands of these."""

    amounts: tuple[int, ...] = (0,) * len(WUBRGC)

    @classmethod
    def of(cls, symbols: Sequence[str]) -> "Mana":
        """From letters such as "CC" or "RW"."""
        return cls(tuple(symbols.count(mana_type) for mana_type in WUBRGC))

    @property
    def total(self) -> int:
        return sum(self.amounts)

    @property
    def by_type(self) -> dict[ManaType, int]:
        """In WUBRGC order, without zeros."""
        return {mana_type: amount for mana_type, amount in zip(WUBRGC, self.amounts, strict=True) if amount}

    @property
    def in_words(self) -> str:
        parts = [f"{amount} {mana_type.word}" for mana_type, amount in self.by_type.items()]
        return f"{listed(parts or ['no'])} mana"

    @property
    def symbols(self) -> str:
        """For example "WGG", or "W + 12 G"."""
        if self.total <= MOST_SYMBOLS_WRITTEN_OUT:
            return "".join(mana_type * amount for mana_type, amount in self.by_type.items()) or "no mana"
        return " + ".join(
            f"{amount} {mana_type}".removeprefix("1 ") for mana_type, amount in self.by_type.items()
        )

    def plus(self, other: "Mana") -> "Mana":
        return Mana(tuple(a + b for a, b in zip(self.amounts, other.amounts, strict=True)))

    def times(self, factor: int) -> "Mana":
        return Mana(tuple(amount * factor for amount in self.amounts))

    def at_most(self, ceiling: int) -> "Mana":
        return Mana(tuple(min(amount, ceiling) for amount in self.amounts))
