"""The counters that a permanent enters with, and the effects that change them (X2)."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from referee.desk.battlefield import Battlefield, Permanent, Slot
from referee.desk.board import unknowns
from referee.desk.board.board import Board
from referee.desk.board.triggering import firing
from referee.desk.board.unknowns import Option, Unknown, UnreadError, UnstatedError
from referee.desk.cards.effects import PLUS_ONE, Aspect, CounterChange, EntersWith, Unread
from referee.desk.cards.words import counter_change_words
from referee.refusal import Refusal
from referee.wording import counted

MOST_COUNTER_CHANGES = 10
ORDER = Slot(None, "order")


class Tally(NamedTuple):
    counters: int
    changed: bool
    steps: tuple[str, ...]


def check_order(order: Sequence[str], battlefield: Battlefield) -> None:
    for effect_id in order:
        card = battlefield.find(effect_id, "order").versions[0]
        unread = any(Aspect.COUNTERS in each.bears_on for each in card.changes(Unread))
        if not (unread or any(card.changes(CounterChange)) or any(card.changes(EntersWith))):
            raise Refusal(f"order: {effect_id!r} is {card.name}, which does not change counters")


def tally(
    board: Board,
    permanent: Permanent,
    order: Sequence[str],
    kind: str = PLUS_ONE,
    devoured_for: int = 0,
    as_cast: Board | None = None,
) -> Tally:
    """`as_cast` is the board on which triggers saw it cast, if something has left since."""
    board.require(Aspect.COUNTERS, permanent)
    gifts = [
        *_gifts(board, permanent.id, kind, by_trigger=False),
        *_gifts(as_cast or board, permanent.id, kind, by_trigger=True),
    ]
    count = devoured_for + sum(more for more, _ in gifts)
    steps = [
        f"{permanent.name} gets {counted(more, f'{kind} counter')} from {giver}" for more, giver in gifts
    ]
    giver_of_riot = board.keyword_from(permanent, "riot") if kind == PLUS_ONE else None
    if giver_of_riot and not board.scene.ask(unknowns.riot(permanent)):
        steps.append(f"{permanent.name} gets 1 {kind} counter from riot")
        count += 1
    changed = put_on(board, permanent, count, order, kind)
    return changed._replace(steps=(*steps, *changed.steps))


def _gifts(board: Board, permanent_id: str, kind: str, *, by_trigger: bool) -> Iterator[tuple[int, str]]:
    """Each number of counters that it enters with, and what gives those."""
    permanent = board.scene.find(permanent_id)
    for held in board.scene.candidates(EntersWith, permanent):
        changes = [each for each in held.effect.does if isinstance(each, EntersWith)]
        changes = [each for each in changes if each.kind == kind and each.by_trigger == by_trigger]
        if changes and board.applies(held, permanent):
            more = sum(board.reckoner.count(each.amount, held.holder, permanent) for each in changes)
            giver = "its own text" if held.holder is permanent else held.holder.name
            if by_trigger and more and (fired := firing(board, held.holder)).times > 1:
                more, giver = more * fired.times, f"{giver}, which triggers{fired.in_words}"
            yield more, giver


def put_on(
    board: Board, permanent: Permanent, count: int, order: Sequence[str], kind: str = PLUS_ONE
) -> Tally:
    """What becomes of so many counters as they are put on it."""
    steps = []
    applying = list(board.changes(CounterChange, permanent)) if count else []
    changes_by_id = {held.holder.id: change for held, change in applying if change.kind in ("", kind)}
    names = {held.holder.id: held.holder.name for held, _ in applying}
    for effect_id in _settled_order(board, count, changes_by_id, names, order):
        if count:
            count = changes_by_id[effect_id].applied_to(count)
            steps.append(f"{names[effect_id]} {counter_change_words(changes_by_id[effect_id])}: {count}")
    return Tally(count, bool(changes_by_id), tuple(steps))


def other_counters(board: Board, permanent: Permanent, order: Sequence[str]) -> list[str]:
    """In words. No answer holds their number, so what is not known of it is just left unsaid."""
    words = []
    for kind in dict.fromkeys(each.kind for each in permanent.versions[0].changes(EntersWith)):
        if kind != PLUS_ONE:
            words.append(f"{kind} counters")
            with suppress(UnreadError, UnstatedError):
                words[-1] = counted(tally(board, permanent, order, kind).counters, f"{kind} counter")
    return words


def _settled_order(
    board: Board,
    count: int,
    changes: Mapping[str, CounterChange],
    names: Mapping[str, str],
    order: Sequence[str],
) -> list[str]:
    if len(changes) > MOST_COUNTER_CHANGES:
        raise Refusal(
            f"{len(changes)} effects change these counters, and the limit is {MOST_COUNTER_CHANGES}"
        )
    ranked = [effect_id for effect_id in dict.fromkeys(order) if effect_id in changes]
    for effect_id in ranked:
        count = count and changes[effect_id].applied_to(count)
    results = _every_result(count, {each: changes[each] for each in sorted(changes) if each not in ranked})
    if len(results) == 1:
        return [*ranked, *results.popitem()[1]]
    options = tuple(
        Option(f"{', then '.join(names[each] for each in (*ranked, *rest))}: {result}", (*order, *rest))
        for result, rest in sorted(results.items())
    )
    picked = board.scene.ask_list(Unknown(ORDER, "In which order do the effects apply?", options))
    return [effect_id for effect_id in dict.fromkeys((*picked, *changes)) if effect_id in changes]


def _every_result(count: int, changes: Mapping[str, CounterChange]) -> dict[int, tuple[str, ...]]:
    """Each count that some order gives, with that order."""
    states: dict[tuple[int, frozenset[str]], tuple[str, ...]] = {(count, frozenset()): ()}
    for _ in changes:
        states = {
            (so_far and change.applied_to(so_far), used | {effect_id}): (*order, effect_id)
            for (so_far, used), order in states.items()
            for change, effect_id in {changes[each]: each for each in changes if each not in used}.items()
        }
    return {result: order for (result, _), order in states.items()}
