"""Cards that an older release read for `catalogue update`, and that this release has read better.

Their text was not kept, so they cannot be read again. But most are shipped cards too.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from referee.desk.cards.card import Card
from referee.desk.cards.effects import Aspect, Copy, Effect, Unread
from referee.desk.cards.parts import parts
from referee.desk.cards.terms import ITSELF, Amount, Measure

_UNKNOWN_EXCEPTIONS = Effect(
    (Unread((Aspect.CARD_TYPES, Aspect.SUBTYPES, Aspect.HASTE, Aspect.COUNTERS)),), ITSELF
)
_ASKED_OR_UNREAD = (Measure.UNREAD, Measure.UNSEEN_FACT, Measure.UNSEEN_NUMBER, Measure.YOUR_TURN)


def freshest(older: Card, shipped: Iterable[Card]) -> Card:
    """The shipped card of its name, unless the older one differs in something that it was sure of."""
    for card in shipped:
        if _printed(card) == _printed(older) and all(_agreements(older, card)):
            return replace(card, name=older.name)
    return replace(older, effects=tuple(map(_as_clone, older.effects)))


def _printed(card: Card) -> tuple[object, ...]:
    return card.type_line, card.power, card.toughness, len(card.abilities)


def _agreements(older: Card, newer: Card) -> Iterator[bool]:
    yield older.mana_cost in ("", newer.mana_cost)
    yield older.colours in ((), newer.colours)
    for ability, reread in zip(older.abilities, newer.abilities, strict=True):
        yield ability.cost is reread.cost
        yield ability.yields in ((), reread.yields) or not _is_sure(ability.yields)
    yield from (effect in newer.effects for effect in older.effects if _is_sure(effect))


def _is_sure(fact: object) -> bool:
    """Whether it is a fact that no release has read in another way."""
    return not any(
        isinstance(part, Unread) or (isinstance(part, Amount) and part.measure in _ASKED_OR_UNREAD)
        for part in parts(fact)
    )


def _as_clone(effect: Effect) -> Effect:
    """The older release did not read a clone's exceptions."""
    if effect.on == ITSELF and effect.does == (Unread((Aspect.COPYING,)),):
        return replace(effect, does=(Copy(exceptions=(_UNKNOWN_EXCEPTIONS,)),))
    return effect
