"""Paying {T} and {Q}."""

from dataclasses import dataclass

from referee.battlefield import Battlefield, Permanent
from referee.cards import CardType, Cost


@dataclass(frozen=True, slots=True)
class Payment:
    """`objection` is None if the cost can be paid."""

    tapped_after: bool
    rulings: tuple[str, ...]
    objection: str | None = None


def pay(cost: Cost, source: Permanent, battlefield: Battlefield) -> Payment:
    if cost is Cost.OTHER:
        return Payment(source.tapped, ())
    taps = cost is Cost.TAP
    ruling = "T1" if taps else "T2"
    if source.tapped == taps:
        state = "tapped" if taps else "untapped"
        return Payment(
            source.tapped, (ruling,), f"{source.card.name} is already {state} and cannot pay {cost}"
        )
    if not (source.new and source.is_a(CardType.CREATURE)):
        return Payment(taps, (ruling,))
    if source.card.haste or any(each.card.gives_haste for each in battlefield.of(source.controller)):
        return Payment(taps, (ruling, "T3"))
    objection = f"{source.card.name} is a newly arrived creature without haste and cannot pay {cost}"
    return Payment(source.tapped, ("T3",), objection)
