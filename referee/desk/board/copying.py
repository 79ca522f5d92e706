"""A permanent that is a copy of another card, with the exceptions that its own text makes (CR 707)."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from referee.desk.battlefield import Permanent
from referee.desk.cards.card import Card, mana_value
from referee.desk.cards.effects import (
    Aspect,
    Change,
    Copy,
    Effect,
    EntersWith,
    Grant,
    Kept,
    Recolour,
    Resize,
    Retype,
    Unread,
)
from referee.desk.cards.mana import ManaType, in_order
from referee.desk.cards.retyping import retyped
from referee.desk.cards.terms import ITSELF, Measure
from referee.desk.cards.types import EVERY_CREATURE_TYPE


def as_copy(clone: Permanent, originals: Sequence[Card]) -> Permanent:
    """`originals` are the versions of what it copies. With none, it copies nothing that matters."""
    own = clone.versions[0]
    if not originals:
        return replace(clone, versions=tuple(map(_copying_nothing, clone.versions)), really=own.name)
    return replace(clone, versions=tuple(_copied(own, each) for each in originals), really=own.name)


def _own_copy(card: Card) -> Copy:
    mine = (change for effect in card.effects if effect.on == ITSELF for change in effect.does)
    return next((change for change in mine if isinstance(change, Copy)), Copy())


def _but_for_copying(effects: Iterable[Effect]) -> tuple[Effect, ...]:
    def copies(change: Change) -> bool:
        return isinstance(change, Copy) or change == Unread((Aspect.COPYING,))

    return tuple(each for each in effects if each.on != ITSELF or not any(map(copies, each.does)))


def _copying_nothing(own: Card) -> Card:
    """It stays as printed, but still gets the counters of its exceptions."""
    counters = (each for each in _own_copy(own).exceptions if isinstance(each.does[0], EntersWith))
    return replace(own, effects=(*_but_for_copying(own.effects), *counters))


def _copied(own: Card, original: Card) -> Card:
    copy = _own_copy(own)
    types = original.line.types - {"token"} | own.line.types & {"token"}
    card = replace(
        original,
        name=own.name if Kept.NAME in copy.keeps else original.name,
        type_line=original.line._replace(types=types).written,
        mana_value=mana_value(original.mana_cost),  # 0 for a copy of a back face (CR 202.3b)
        colours=own.colours if Kept.COLOURS in copy.keeps else original.colours,
        effects=_but_for_copying(original.effects),
    )
    if Kept.ABILITIES in copy.keeps:
        effects = (*card.effects, *_but_for_copying(own.effects))
        card = replace(card, abilities=(*card.abilities, *own.abilities), effects=effects)
    for effect in copy.exceptions:
        if effect.when or effect.on != ITSELF:
            card = replace(card, effects=(*card.effects, effect))
            continue
        for change in effect.does:
            card = _excepted(card, change)
    return card


def _excepted(card: Card, change: Change) -> Card:
    """An exception is as good as printed, so other effects apply on top of it (CR 707.9)."""
    match change:
        case Retype() if EVERY_CREATURE_TYPE not in change.subtypes:
            return replace(card, type_line=retyped(card.line, change).written)
        case Recolour():
            colours = [*(card.colours if change.adds else ()), *map(ManaType, change.colours)]
            return replace(card, colours=in_order(colours))
        case Resize(power, toughness, sets=True) if power and toughness and power.measure is Measure.ONE:
            effects = tuple(each for each in card.effects if not _defines_size(each))  # CR 707.9d
            return replace(card, power=str(power.times), toughness=str(toughness.times), effects=effects)
        case Grant():
            return replace(card, abilities=(*card.abilities, change.ability))
    return replace(card, effects=(*card.effects, Effect((change,), ITSELF)))


def _defines_size(effect: Effect) -> bool:
    sets = all(isinstance(change, Resize) and change.sets for change in effect.does)
    return sets and effect.on == ITSELF and not effect.when
