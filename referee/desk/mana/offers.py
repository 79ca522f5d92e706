"""The mana that an ability lets its controller choose between, and how `choose` picks from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement
from math import comb
from typing import NamedTuple

from referee.desk.cards.mana import MOST_SYMBOLS_WRITTEN_OUT, Mana, ManaType

MOST_MIXES_LISTED = 70  # four mana in five colours

Picks = tuple[ManaType, ...]


class Lot(NamedTuple):
    """One thing that may be chosen: `unit` is what the player names, and `mana` is all that comes of it."""

    unit: Mana
    mana: Mana

    @property
    def picks(self) -> Picks:
        named = self.mana if 0 < self.mana.total <= MOST_SYMBOLS_WRITTEN_OUT else self.unit
        return tuple(mana_type for mana_type, amount in named.by_type.items() for _ in range(amount))


@dataclass(frozen=True, slots=True)
class Offer:
    """`mixable` is how much mana may be any mix of the lots' types. Then `lots` may omit some mixes."""

    lots: tuple[Lot, ...] = ()
    mixable: int = 0

    @classmethod
    def mixed(cls, types: Sequence[ManaType], amount: int) -> "Offer":
        lots = [Lot(Mana.of(each), Mana.of(each).times(amount)) for each in types]
        if len(types) > 1 and comb(amount + len(types) - 1, len(types) - 1) <= MOST_MIXES_LISTED:
            mixes = (
                Mana.of(mix) for mix in combinations_with_replacement(types, amount) if len(set(mix)) > 1
            )
            lots += [Lot(mana, mana) for mana in mixes]
        return cls(tuple(lots), amount)

    @classmethod
    def different(cls, types: Sequence[ManaType], amount: int) -> "Offer":
        return cls(tuple(Lot(Mana.of(mix), Mana.of(mix)) for mix in combinations(types, amount)))

    @property
    def types(self) -> Picks:
        return tuple(dict.fromkeys(mana_type for lot in self.lots for mana_type in lot.unit.by_type))

    @property
    def is_choice(self) -> bool:
        return len(self.lots) > 1

    def readings(self, picks: Picks) -> Iterator[tuple[tuple[Lot, ...], Picks]]:
        """Each way to take `picks`, likeliest first: the lots that fit them, and the picks left over."""
        if not picks or not self.is_choice:
            yield self.lots, picks
        if not picks:
            return
        named = Mana.of(picks[: self.mixable])
        if 1 < self.mixable <= len(picks) and set(named.by_type) <= set(self.types):
            yield (Lot(named, named),), picks[self.mixable :]
        for part in ("mana", "unit"):
            for lot in self.lots:
                mana: Mana = getattr(lot, part)
                if mana.total and Mana.of(picks[: mana.total]) == mana:
                    yield (lot,), picks[mana.total :]
        if alike := tuple(lot for lot in self.lots if list(lot.unit.by_type) == [picks[0]]):
            yield alike, picks[1:]
        elif having := tuple(lot for lot in self.lots if picks[0] in lot.unit.by_type):
            yield having, picks[1:]

    def shortest_picks(self, lot: Lot) -> Picks:
        """One type where that is enough to name the lot."""
        if not self.is_choice:
            return ()
        first = lot.picks[:1]
        return first if next(self.readings(first))[0] == (lot,) else lot.picks
