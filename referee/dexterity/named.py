"""What the name of a card on the table tells, and how a ruling says it. It changes no measurement."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from referee.desk.cards.card import Card
from referee.desk.cards.effects import Animation
from referee.desk.cards.types import CardType, parsed
from referee.wording import counted, listed


@dataclass(frozen=True, slots=True, kw_only=True)
class Named:
    name: str | None = None  # None unless it is sure
    is_creature: bool | None = None  # None also for a card that may have made itself one
    is_token: bool = False
    scan: str | None = None  # tells the scan that it matched from the others; None for a name that was typed


def named(name: str, type_line: str, card: Card | None = None, scan: str | None = None) -> Named:
    """`card` is the catalogue's, if it has one of that name."""
    line = parsed(type_line)
    is_creature = CardType.CREATURE in line.types
    may_become_one = "Vehicle" in type_line or (card is not None and any(card.changes(Animation)))
    is_open = not is_creature and (may_become_one or not line.types or type_line.startswith("Summon"))
    return Named(
        name=name, is_creature=None if is_open else is_creature, is_token="token" in line.types, scan=scan
    )


def orb_effect(touched: Sequence[Named]) -> str:
    """O4, or nothing if no card has a name."""
    sure = [card for card in touched if card.name]
    if not sure:
        return ""
    destroyed, tokens = [card for card in sure if not card.is_token], [card for card in sure if card.is_token]
    does = [f"destroys {_names(destroyed)}"] if destroyed else []
    does += [f"passes over {_names(tokens)}, as it spares tokens"] if tokens else []
    rest = _unnamed(len(touched) - len(sure), "is destroyed unless it is a token")
    return f"The Orb {', and '.join(does)}.{rest}"


def star_effect(touched: Sequence[Named]) -> str:
    """O5, or nothing if no card has a name."""
    return _on_creatures(
        touched, "The Star", "deals 3 damage to", "damages", "takes 3 damage if it is a creature"
    )


def mantis_effect(touched: Sequence[Named]) -> str:
    """P3, or nothing if no card has a name."""
    effect = _on_creatures(touched, "The Mantis", "fights", "fights", "it fights if that is a creature")
    return effect and f"{effect} Its own controller's creatures are spared."


def _on_creatures(touched: Sequence[Named], who: str, does: str, may_do: str, unnamed_fate: str) -> str:
    sure = [card for card in touched if card.name]
    if not sure:
        return ""
    creatures, others, unsure = (
        [card for card in sure if card.is_creature is fact] for fact in (True, False, None)
    )
    deeds = [f"{does} {_names(creatures)}"] if creatures else []
    deeds += [f"{may_do} {_names(unsure)} only as a creature"] if unsure else []
    deeds += [f"passes over {_names(others)}, {_no_creature(others, 'which ')}"] if others else []
    return f"{who} {', and '.join(deeds)}.{_unnamed(len(touched) - len(sure), unnamed_fate)}"


def row_warning(row: Iterable[Named]) -> str | None:
    """J2. The count stands, since an effect may have made it a creature."""
    others = [card for card in row if card.is_creature is False]
    return f"{_names(others)}, in the row, {_no_creature(others)}: check the count." if others else None


def _names(cards: Iterable[Named]) -> str:
    copies = Counter(str(card.name) for card in cards)
    return listed(name if count == 1 else f"{count} × {name}" for name, count in copies.items())


def _no_creature(cards: Sequence[Named], before: str = "") -> str:
    return before + ("is no creature" if len(cards) == 1 else "are no creatures")


def _unnamed(count: int, fate: str) -> str:
    if not count:
        return ""
    which = "which" if count == 1 else "each of which"
    return f" It also touches {counted(count, 'unnamed card')}, {which} {fate}."
