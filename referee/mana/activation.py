"""Activating an ability: its cost, the mana that it makes, and what that triggers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from referee.battlefield import Battlefield, Permanent
from referee.cards import Ability, Trigger
from referee.mana.amounts import Mana, ManaType
from referee.mana.production import Production
from referee.mana.replacements import every_result
from referee.refusal import Refusal
from referee.tapping import pay
from referee.wording import counted, listed

MOST_RESULTS_READ_OUT = 5


@dataclass(frozen=True, slots=True)
class Way:
    """One result, with a `choose` and an `order` that lead to it. `mana` includes the triggers'."""

    choose: ManaType | None
    order: tuple[str, ...]
    mana: Mana
    triggered: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Activation:
    """`mana` and `triggered` are None where they differ between the `choices`."""

    legal: bool
    tapped: bool
    tapped_for_mana: bool
    mana: Mana | None
    triggered: tuple[str, ...] | None
    choices: tuple[Way, ...]
    summary: str
    rulings: tuple[str, ...]


def activate(
    battlefield: Battlefield,
    source_id: str,
    ability_index: int = 0,
    choose: ManaType | None = None,
    order: Sequence[str] = (),
) -> Activation:
    """The source's controller activates it, whoever that is."""
    source = battlefield.find(source_id, "source")
    ability = _ability(source, ability_index)
    for effect_id in order:
        if not (card := battlefield.find(effect_id, "order").card).replacement:
            raise Refusal(f"order: {effect_id!r} is {card.name}, which has no replacement effect")
    production = Production(battlefield)
    options = _chosen(source, production.options(source, ability), choose)

    payment = pay(ability.cost, source, battlefield)
    if payment.objection:
        summary = f"Not allowed: {payment.objection}."
        return Activation(False, source.tapped, False, Mana(), (), (), summary, payment.rulings)

    triggers = _triggers_on(source, battlefield) if ability.taps_for_mana else {}  # M3
    effects = production.effects(source, ability)
    distinct: dict[tuple[Mana, tuple[str, ...]], Way] = {}
    for made, route in every_result(options or [Mana()], effects, order).items():
        picked = choose or (next(iter(route.made.by_type)) if len(options) > 1 else None)
        for way in _with_triggers(made, triggers, picked, route.order):
            distinct.setdefault((way.mana, way.triggered), way)
    ways = sorted(distinct.values(), key=_listing_order)

    undefined = bool(ability.looks_up) and not options
    decided = {"M1": undefined, "M3": True, "M4": bool(triggers), "M5": bool(effects)}
    return Activation(
        legal=True,
        tapped=payment.tapped_after,
        tapped_for_mana=ability.taps_for_mana,
        mana=ways[0].mana if len({way.mana for way in ways}) == 1 else None,
        triggered=ways[0].triggered if len({way.triggered for way in ways}) == 1 else None,
        choices=tuple(ways) if len(ways) > 1 else (),
        summary=_summary(source, ability, ways, undefined=undefined),
        rulings=(*(ruling for ruling, applies in decided.items() if applies), *payment.rulings),
    )


def _ability(source: Permanent, index: int) -> Ability:
    abilities = source.card.abilities
    if not abilities:
        raise Refusal(f"ability: {source.card.name} has no ability to activate")
    if not 0 <= index < len(abilities):
        numbers = listed(map(str, range(len(abilities))))
        raise Refusal(f"ability: {source.card.name} has no ability {index}, only {numbers}")
    return abilities[index]


def _chosen(source: Permanent, options: list[Mana], choose: ManaType | None) -> list[Mana]:
    """`choose` is made as the ability resolves, so before any replacement."""
    if choose is None:
        return options
    if chosen := [mana for mana in options if choose in mana.by_type]:
        return chosen
    types = [mana_type for mana in options for mana_type in mana.by_type]
    offer = f"before replacements it makes {listed(types, 'or')}" if types else "it makes no mana here"
    raise Refusal(f"choose: this ability of {source.card.name} cannot make {choose}; {offer}")


def _triggers_on(source: Permanent, battlefield: Battlefield) -> dict[str, Trigger]:
    return {
        each.id: trigger
        for each in battlefield
        if (trigger := each.card.trigger) and each.watches(source, trigger.when)
    }


def _with_triggers(
    made: Mana, triggers: dict[str, Trigger], choose: ManaType | None, order: tuple[str, ...]
) -> Iterator[Way]:
    """M4: triggers see the mana as replaced. What they add is neither replaced nor seen by other triggers."""
    fired = {trigger_id: trigger for trigger_id, trigger in triggers.items() if trigger.when.met_by(made)}
    mana, echoes = made, 0
    for trigger in fired.values():
        if trigger.adds:
            mana = mana.plus(trigger.adds)
        else:
            echoes += 1
    if not echoes:
        yield Way(choose, order, mana, tuple(fired))
        return
    types = [choose] if choose and choose in made.by_type else list(made.by_type)
    for mana_type in types:
        picked = mana_type if len(types) > 1 else choose
        yield Way(picked, order, mana.plus(Mana.of(mana_type).times(echoes)), tuple(fired))


def _listing_order(way: Way) -> tuple[list[bool], Mana, list[str]]:
    return [not amount for amount in way.mana.amounts], way.mana, sorted(way.triggered)


def _summary(source: Permanent, ability: Ability, ways: Sequence[Way], *, undefined: bool) -> str:
    name = source.card.name
    if not ability.is_mana_ability:
        return f"{name}'s ability may be activated, and it makes no mana."
    action = f"Tapping {name} for mana" if ability.taps_for_mana else f"{name}'s ability"
    results = list(dict.fromkeys(way.mana.in_words.removesuffix(" mana") for way in ways))
    if len(results) > MOST_RESULTS_READ_OUT:
        outcome = f"has {len(results)} possible results, as its controller chooses"
    elif len(results) > 1:
        mixed = any(len(way.mana.by_type) > 1 for way in ways)
        alternatives = ", or ".join(results) if mixed else listed(results, "or")
        outcome = f"gives {alternatives} mana, as its controller chooses"
    elif undefined:
        outcome = "gives none, because nothing defines its type"
    else:
        outcome = f"gives {ways[0].mana.in_words}"
        if len(ways) == 1 and ways[0].triggered:
            outcome += f", counting {counted(len(ways[0].triggered), 'trigger')}"
    aside = "" if ability.taps_for_mana else "; without {T} in its cost, that is not tapping for mana"
    return f"{action} {outcome}{aside}."
