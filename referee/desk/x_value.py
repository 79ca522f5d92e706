"""X: what it is for a spell, for the permanent's enters ability, and for the permanent itself (X1)."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from referee.desk.battlefield import Battlefield, Permanent, require_permanent
from referee.desk.board.board import Board
from referee.desk.board.explaining import how_changed
from referee.desk.board.scene import Scene
from referee.desk.board.survey import Supposed, Survey, survey
from referee.desk.board.triggering import firing
from referee.desk.board.unknowns import UnreadError, UnstatedError
from referee.desk.cards.card import Card, XUse
from referee.desk.cards.effects import PLUS_ONE, Aspect, DoubleX, EntersWith
from referee.desk.cards.terms import Measure
from referee.desk.counters import check_order, other_counters, put_on, tally
from referee.refusal import Refusal
from referee.wording import counted, listed


@dataclass(frozen=True, slots=True)
class Arrival:
    """`triggers` is how often its enters trigger fires, if it has one that uses X."""

    x: int
    counters: int
    triggers: int | None
    mana_value: int
    spell_mana_value: int | None
    summary: str = field(compare=False)
    rulings: tuple[str, ...] = field(compare=False)
    steps: tuple[str, ...] = field(compare=False)


@dataclass(frozen=True, slots=True)
class Spell:
    """The card as printed, whatever it enters as. `chosen_x` is None if it was not cast."""

    card: Card
    chosen_x: int | None

    @classmethod
    def of(cls, card: Card, chosen_x: int | None, *, cast: bool) -> "Spell":
        if card.type_line and not card.has_x:
            raise Refusal(f"{card.name} has no X in its mana cost, or in a kicker or other additional cost")
        require_permanent(card)
        if cast and chosen_x is None:
            raise Refusal(f'x: say which X {card.name} was cast with, or give "cast": false')
        return cls(card, chosen_x if cast else None)

    def mana_value(self, x: int) -> int:
        return self.card.mana_value + self.card.x_symbols * x


def arrive(
    spell: Spell, permanent: Permanent, battlefield: Battlefield, order: Sequence[str] = ()
) -> Survey[Arrival]:
    """The spell enters on my side as `permanent`."""
    check_order(order, battlefield)
    return survey(
        lambda supposed: _arrival(spell, permanent, battlefield, supposed, order), battlefield, [permanent.id]
    )


def _arrival(
    spell: Spell, given: Permanent, battlefield: Battlefield, supposed: Supposed, order: Sequence[str]
) -> Arrival:
    board = Board(Scene(battlefield, supposed, [given]))
    [permanent] = board.scene.entering
    x, doublings = _final_x(board, spell, permanent)
    spell_mana_value = None if spell.chosen_x is None else spell.mana_value(x)
    board.reckoner.x = x
    board.reckoner.of_the_spell = {
        Measure.CAST_MANA_VALUE: spell.mana_value(spell.chosen_x or 0),
        Measure.SPELL_MANA_VALUE: spell.mana_value(x),
    }
    counters, changed, steps = tally(board, permanent, order)
    effects = _entering_words(board, permanent, counters, order)

    triggers = None
    use = board.scene.printed(permanent, lambda card: card.x_use)
    if use is XUse.IF_CAST and spell.chosen_x is None:
        triggers = 0
        effects.append("its enters trigger does not fire")
    elif use:
        arrived = replace(given, counters={PLUS_ONE: counters})
        after = Board(Scene(battlefield.plus(arrived), supposed))
        triggers, words = _trigger(after, after.scene.find(given.id), use, x, order)
        effects.append(words)

    how = "was not cast, which makes X 0" if spell.chosen_x is None else f"was cast with X = {spell.chosen_x}"
    how += f", which becomes {x}" if doublings and x else ""
    mana_value = board.scene.printed(permanent, lambda card: card.mana_value)
    as_spell = "" if spell_mana_value is None else f"{spell_mana_value} as a spell and "
    return Arrival(
        x=x,
        counters=counters,
        triggers=triggers,
        mana_value=mana_value,
        spell_mana_value=spell_mana_value,
        summary=f"{permanent.name} {how}, so {', and '.join(effects) or 'it enters with no counters'}; "
        f"its mana value is {as_spell}{mana_value} on the battlefield.",
        rulings=(*(("X1", "X2") if changed else ("X1",)), *board.reckoner.rulings),
        steps=(*doublings, *_losses(board, permanent), *steps),
    )


def _final_x(board: Board, spell: Spell, permanent: Permanent) -> tuple[int, list[str]]:
    """X as the spell resolves, and the steps that changed it."""
    x, steps = spell.chosen_x or 0, []
    if x and spell.card.x_symbols:
        board.require(Aspect.X, permanent)
        for held, _ in board.changes(DoubleX, permanent):
            fired = firing(board, held.holder)
            x *= 2**fired.times
            steps.append(f"{held.holder.name} doubles X{fired.in_words}: {x}")
    return x, steps


def _losses(board: Board, permanent: Permanent) -> list[str]:
    with suppress(UnreadError, UnstatedError):
        return how_changed(board, permanent)
    return []


def _entering_words(board: Board, permanent: Permanent, counters: int, order: Sequence[str]) -> list[str]:
    gets = other_counters(board, permanent, order)
    if counters or any(each.kind == PLUS_ONE for each in permanent.versions[0].changes(EntersWith)):
        gets.insert(0, counted(counters, "+1/+1 counter"))
    return [f"it enters with {listed(gets)}"] if gets else []


def _trigger(board: Board, permanent: Permanent, use: XUse, x: int, order: Sequence[str]) -> tuple[int, str]:
    """How often its enters trigger fires, and what that comes to in words. It is in play on this `board`."""
    if not board.keeps_text(permanent):
        takers = [held.holder.name for held, _ in board.silences(permanent)]
        return 0, f"it has no enters trigger, because of {listed(takers or ['its new land type'])}"
    fired = firing(board, permanent, entered=permanent)
    if not fired.times:
        return 0, f"its enters trigger does not fire, because of {listed(fired.because)}"
    if use is XUse.DRAW:
        does = f"draws {counted(x, 'card')}"
    elif use is XUse.COUNTERS:
        does = f"puts {counted(x, '+1/+1 counter')} on it, before the effects that change counters"
        with suppress(UnreadError, UnstatedError):
            board.require(Aspect.COUNTERS, permanent)
            does = f"puts {counted(put_on(board, permanent, x, order).counters, '+1/+1 counter')} on it"
    else:
        does = f"uses {x}"
    if fired.times > 1:
        return fired.times, f"its enters trigger fires{fired.in_words}, and each time {does}"
    return 1, f"it {does} as it enters" if use is XUse.DRAW else f"its enters trigger {does}"
