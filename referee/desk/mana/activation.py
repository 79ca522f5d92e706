"""Activating an ability: its cost, the mana that it makes, and what that triggers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from referee.desk.battlefield import Battlefield, Permanent, Slot
from referee.desk.board.board import Board
from referee.desk.board.explaining import board_rulings, how_changed
from referee.desk.board.scene import Scene
from referee.desk.board.survey import Supposed, survey
from referee.desk.board.unknowns import Option, Unknown
from referee.desk.cards.abilities import Ability
from referee.desk.cards.effects import Aspect, Replacement, Unread
from referee.desk.cards.mana import Mana
from referee.desk.mana.offers import Picks
from referee.desk.mana.replacements import limit_replacements
from referee.desk.mana.ways import Resolution, Way
from referee.desk.tapping import pay
from referee.refusal import Refusal
from referee.wording import counted, listed

MOST_RESULTS_READ_OUT = 5
NO_WAY = Way((), (), Mana(), ())


@dataclass(frozen=True, slots=True)
class Activation:
    """A result is None where it differs between the `choices`."""

    legal: bool | None
    tapped: bool | None
    tapped_for_mana: bool | None
    mana: Mana | None
    triggered: tuple[str, ...] | None
    ability: int | None
    choices: tuple[tuple[Supposed, Way], ...]
    open: tuple[Unknown, ...]
    summary: str
    rulings: tuple[str, ...]
    steps: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Outcome:
    legal: bool
    tapped: bool
    tapped_for_mana: bool
    ways: tuple[Way, ...]
    index: int = field(compare=False)
    summary: str = field(compare=False)
    rulings: tuple[str, ...] = field(compare=False)
    steps: tuple[str, ...] = field(compare=False)


def activate(
    battlefield: Battlefield,
    source_id: str,
    ability_index: int | None = 0,
    choose: Picks = (),
    order: Sequence[str] = (),
) -> Activation:
    """The source's controller activates it, whoever that is. With no index, it is the card's own ability."""
    battlefield.find(source_id, "source")
    for effect_id in order:
        card = battlefield.find(effect_id, "order").versions[0]
        unread = any(Aspect.TAPPING in each.bears_on for each in card.changes(Unread))
        if not unread and not any(card.changes(Replacement)):
            raise Refusal(f"order: {effect_id!r} is {card.name}, which has no replacement effect")
    limit_replacements(battlefield)

    def outcome(supposed: Supposed, *, resolve: bool = True) -> _Outcome:
        board = Board(Scene(battlefield, supposed))
        return _outcome(board, board.scene.find(source_id), ability_index, choose, order, resolve=resolve)

    found = survey(outcome, battlefield, [source_id])
    # Too many unknowns about the mana need not leave the cost in doubt.
    paid = (
        found
        if found.complete
        else survey(lambda each: outcome(each, resolve=False), battlefield, [source_id])
    )
    choices = tuple((supposed, way) for supposed, case in found.cases for way in case.ways)
    ways = [way for _, way in choices]
    legal = paid.agreed(lambda case: case.legal)
    # With one way left and something open, the other values of it made `choose` impossible.
    hangs = not found.complete or found.boundless or (bool(found.open) and len(found.cases) == 1)
    still_open = () if legal is False else found.open or _choice_between(ways, battlefield)
    return Activation(
        legal=legal,
        tapped=paid.agreed(lambda case: case.tapped),
        tapped_for_mana=paid.agreed(lambda case: case.tapped_for_mana),
        mana=ways[0].mana if len({way.mana for way in ways}) == 1 and not (hangs and still_open) else None,
        triggered=ways[0].triggered if len({way.triggered for way in ways}) == 1 and found.complete else None,
        ability=found.shared(lambda case: case.index),
        choices=choices if still_open else (),
        open=still_open,
        summary=found.summary if still_open else found.cases[0][1].summary,
        rulings=found.rulings,
        steps=found.steps,
    )


def _outcome(
    board: Board, source: Permanent, index: int | None, choose: Picks, order: Sequence[str], *, resolve: bool
) -> _Outcome:
    index = _own_index(board, source) if index is None else index
    try:
        ability, granter = _ability(board, source, index)
    except Refusal as refusal:
        if source.slot("copy_of") not in board.scene.supposed:
            raise
        return _Outcome(False, source.tapped, False, (NO_WAY,), index, f"{refusal}.", ("A1",), ())
    granter = None if granter is source else granter
    payment = pay(ability, source, board)
    steps = how_changed(board, source)
    steps += [f"{granter.name} gives {source.name} this ability"] if granter else []
    if payment.objection:
        if choose and resolve:
            Resolution(board, source, ability).ways(choose, order)  # nonsense is refused even so
        summary, rulings = f"Not allowed: {payment.objection}.", (*payment.rulings, *board_rulings(board))
        return _Outcome(False, source.tapped, False, (NO_WAY,), index, summary, rulings, tuple(steps))
    if not resolve:
        return _Outcome(True, payment.tapped_after, ability.taps_for_mana, (), index, "", (), ())

    resolution = Resolution(board, source, ability)
    ways = resolution.ways(choose, order)
    undefined = bool(resolution.made and resolution.made.looks_up) and not resolution.offer.lots
    decided = {"M1": undefined, "M3": True, "M4": bool(resolution.triggers), "M5": bool(resolution.effects)}
    steps += payment.steps
    if "C4" in board.reckoner.rulings:
        steps.append("The amount is a fraction, so that instruction is skipped")
    if ability.yields:
        steps += takewhile(lambda step: all(step in way.steps for way in ways), ways[0].steps)
    return _Outcome(
        legal=True,
        tapped=payment.tapped_after,
        tapped_for_mana=ability.taps_for_mana,
        ways=tuple(ways),
        index=index,
        summary=_summary(
            source, ability, granter, ways, undefined=undefined, mixes=resolution.offer.mixable > 1
        ),
        rulings=(
            *(each for each, applies in decided.items() if applies),
            *payment.rulings,
            *board_rulings(board),
        ),
        steps=tuple(steps),
    )


def _own_index(board: Board, source: Permanent) -> int:
    """Of the card's own abilities the first that makes mana, or else the first that makes mana at all."""
    makers = []
    for index, (ability, granter) in enumerate(board.abilities(source)):
        if ability.yields and granter in (None, source):
            return index
        makers += [index] if ability.yields else []
    return makers[0] if makers else 0


def _ability(board: Board, source: Permanent, index: int) -> tuple[Ability, Permanent | None]:
    count = 0
    for count, found in enumerate(board.abilities(source), start=1):
        if count > index:
            return found
    why = "".join(f". {step}" for step in how_changed(board, source))
    if not count:
        raise Refusal(f"{source.name} has no ability to activate{why}")
    raise Refusal(
        f"ability: {source.name} has no ability {index}, only {listed(map(str, range(count)))}{why}"
    )


def _choice_between(ways: Sequence[Way], battlefield: Battlefield) -> tuple[Unknown, ...]:
    if len(ways) == 1:
        return ()
    picks = dict.fromkeys(way.choose for way in ways)
    if len(picks) > 1 and all(picks):
        options = (
            Option(each[0].word.capitalize(), each[0]) if len(each) == 1 else Option("".join(each), each)
            for each in picks
        )
        return (Unknown(Slot(None, "choose"), "Which mana do you choose?", tuple(options)),)
    options = (
        Option(f"{order_words(way.order, battlefield)}: {way.mana.symbols}", way.order)
        for way in {way.order: way for way in ways}.values()
    )
    return (Unknown(Slot(None, "order"), "In which order do the effects apply?", tuple(options)),)


def order_words(order: Sequence[str], battlefield: Battlefield) -> str:
    return ", then ".join(battlefield.find(effect_id, "order").name for effect_id in order)


def _summary(
    source: Permanent,
    ability: Ability,
    granter: Permanent | None,
    ways: Sequence[Way],
    *,
    undefined: bool,
    mixes: bool,
) -> str:
    name = source.name
    if not ability.yields:
        return f"{name}'s ability may be activated, and it makes no mana."
    action = f"Tapping {name} for mana" if ability.taps_for_mana else f"{name}'s ability"
    if granter:
        action += (
            f", by the ability from {granter.name}," if ability.taps_for_mana else f" from {granter.name}"
        )
    results = list(dict.fromkeys(way.mana.in_words.removesuffix(" mana") for way in ways))
    if len(results) > MOST_RESULTS_READ_OUT:
        outcome = f"has {len(results)} possible results, as its controller chooses"
    elif len(results) > 1:
        mixed = any(len(way.mana.by_type) > 1 for way in ways)
        alternatives = ", or ".join(results) if mixed else listed(results, "or")
        unlisted = ", or any mix" if mixes and not mixed else ""
        outcome = f"gives {alternatives} mana{unlisted}, as its controller chooses"
    elif undefined:
        outcome = "gives none, because nothing defines its type"
    else:
        outcome = f"gives {ways[0].mana.in_words}"
        if len(ways) == 1 and ways[0].firings:
            outcome += f", counting {counted(ways[0].firings, 'trigger')}"
    aside = "" if ability.taps_for_mana else "; without {T} in its cost, that is not tapping for mana"
    if not ability.is_mana_ability:
        aside = f"; as {'it has a target' if ability.targets else 'a loyalty ability'}, it is no mana ability"
    return f"{action} {outcome}{aside}."
