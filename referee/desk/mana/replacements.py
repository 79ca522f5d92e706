"""Everything that replacement effects can turn some mana into (M5).

Twelve effects have 479 million orders, but what can still happen depends only on the mana so far and on
which effects are unused, and identical effects are interchangeable. The search visits each such state once.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from referee.desk.battlefield import Battlefield, Permanent
from referee.desk.board.board import Board
from referee.desk.board.unknowns import UnreadError
from referee.desk.cards.effects import Aspect, OpenColour, Replacement
from referee.desk.cards.mana import COLOURS, Mana, ManaType, in_order
from referee.refusal import Refusal

MOST_REPLACEMENTS = 16
MOST_STATES = 200_000  # only many unlike effects from a user's catalogue come near it


@dataclass(frozen=True, slots=True)
class Route:
    """One way to a result: the mana as first made, and the ids of the replacements in the order applied."""

    made: Mana
    order: tuple[str, ...]


def limit_replacements(battlefield: Battlefield) -> None:
    found = sum(any(each.versions[0].changes(Replacement)) for each in battlefield)
    if found > MOST_REPLACEMENTS:
        raise Refusal(
            f"the battlefield has {found} replacement effects, and the limit is {MOST_REPLACEMENTS}"
        )


def effects_on(source: Permanent, board: Board) -> dict[str, Replacement]:
    """The replacements that speak of `source` being tapped for mana.

    They are sorted by id, so that the routes found do not depend on the battlefield's order.
    """
    board.require(Aspect.TAPPING, source)
    found: dict[str, Replacement] = {}
    for held, change in board.changes(Replacement, source):
        if change.colour is OpenColour.CHOSEN:
            change = change.in_colour(board.scene.chosen_colour(held.holder))
        if found.setdefault(held.holder.id, change) != change:
            raise UnreadError(held.holder, Aspect.TAPPING)  # an `order` could not tell its two apart
    return dict(sorted(found.items()))


def in_each_colour(effects: dict[str, Replacement]) -> dict[ManaType | None, dict[str, Replacement]]:
    """The effects under each colour that may be picked for them, or under None if they leave no pick."""
    if not any(each.colour for each in effects.values()):
        return {None: effects}
    return {
        colour: {name: each.in_colour(colour) if each.colour else each for name, each in effects.items()}
        for colour in in_order(COLOURS)
    }


def every_result(
    options: Iterable[Mana],
    effects: dict[str, Replacement],
    order: Sequence[str] = (),
    *,
    types_only: bool = False,
) -> dict[Mana, Route]:
    """Each distinct result, with a route to it.

    The first unused effect in `order` that applies goes next; if none does, any other may.
    `types_only` stops counting mana beyond the most that an effect asks for, which merges many states.
    """
    ranked = [effect_id for effect_id in dict.fromkeys(order) if effect_id in effects]
    ids = ranked + [effect_id for effect_id in effects if effect_id not in ranked]
    id_of_bit = {1 << index: effect_id for index, effect_id in enumerate(ids)}
    groups = _interchangeable([effects[effect_id] for effect_id in ids], len(ranked))
    first_unranked_bit = 1 << len(ranked)
    ceiling = max((effect.when.at_least for effect in effects.values()), default=1)
    unused_seen: dict[Mana, set[int]] = defaultdict(set)

    @cache
    def steps_from(mana: Mana) -> list[tuple[int, Mana, set[int]]]:
        steps = [(bits, effect.applied_to(mana)) for bits, effect in groups if effect.when.met_by(mana)]
        if types_only:
            steps = [(bits, after.at_most(ceiling)) for bits, after in steps]
        return [(bits, after, unused_seen[after]) for bits, after in steps]

    results: dict[Mana, Route] = {}
    states = 0
    for made in options:
        pending: list[tuple[Mana, int, tuple[str, ...]]] = [(made, (1 << len(ids)) - 1, ())]
        while pending:
            mana, unused, applied = pending.pop()
            finished = True
            for bits, after, seen in steps_from(mana):
                if free := unused & bits:
                    finished = False
                    bit = free & -free  # the lowest stands for its whole group
                    if (left := unused ^ bit) not in seen:
                        seen.add(left)
                        pending.append((after, left, (*applied, id_of_bit[bit])))
                    if bit < first_unranked_bit:
                        break
            if finished and mana not in results:
                results[mana] = Route(made, applied)
            states += 1
            if states > MOST_STATES:
                raise Refusal("these replacement effects combine in too many ways to try; leave some out")
    return results


def _interchangeable(effects: Sequence[Replacement], ranked: int) -> list[tuple[int, Replacement]]:
    """Groups of effects as bit masks: the ranked ones first and each alone, then the rest by kind."""
    kinds: dict[Replacement, int] = {}
    for index, effect in enumerate(effects[ranked:], start=ranked):
        kinds[effect] = kinds.get(effect, 0) | 1 << index
    alone = [(1 << index, effect) for index, effect in enumerate(effects[:ranked])]
    return alone + [(bits, effect) for effect, bits in kinds.items()]
