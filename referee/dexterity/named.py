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
    sure = [card for card in touched if card.name]
    if not sure:
        return ""
    creatures, others, unsure = (
        [card for card in sure if card.is_creature is fact] for fact in (True, False, None)
    )
    does = [f"deals 3 damage to {_names(creatures)}"] if creatures else []
    does += [f"damages {_names(unsure)} only as a creature"] if unsure else []
    does += [f"passes over {_names(others)}, {_no_creature(others, 'which ')}"] if others else []
    rest = _unnamed(len(touched) - len(sure), "takes 3 damage if it is a creature")
    return f"The Star {', and '.join(does)}.{rest}"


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
    return f" It also lies on {counted(count, 'unnamed card')}, {which} {fate}."
