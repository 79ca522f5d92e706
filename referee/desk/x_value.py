"""X: what it is for a spell, for the permanent's enters ability, and for the permanent itself (X1)."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from referee.desk.battlefield import Battlefield, Permanent, require_permanent
from referee.desk.board.board import Board
from referee.desk.board.scene import Scene
from referee.desk.board.survey import Supposed, Survey, survey
from referee.desk.cards.card import Card, XUse
from referee.desk.cards.effects import PLUS_ONE, EntersWith
from referee.desk.counters import check_order, other_counters, tally
from referee.refusal import Refusal
from referee.wording import counted, listed


@dataclass(frozen=True, slots=True)
class Arrival:
    x: int
    counters: int
    mana_value: int
    spell_mana_value: int | None
    summary: str = field(compare=False)
    rulings: tuple[str, ...] = field(compare=False)
    steps: tuple[str, ...] = field(compare=False)


def arrive(
    card: Card,
    chosen_x: int | None,
    *,
    cast: bool,
    battlefield: Battlefield | None = None,
    order: Sequence[str] = (),
) -> Survey[Arrival]:
    """The card enters on my side."""
    if card.type_line and not card.x_symbols:
        raise Refusal(f"{card.name} has no X in its mana cost")
    require_permanent(card)
    x = chosen_x if cast else 0
    if x is None:
        raise Refusal(f'x: say which X {card.name} was cast with, or give "cast": false')
    in_play, permanent = battlefield or Battlefield(()), Permanent("", (card,), new=True)
    check_order(order, in_play)

    def arrival(supposed: Supposed) -> Arrival:
        board = Board(Scene(in_play, supposed, [permanent]))
        board.reckoner.x = x
        return _arrival(board, permanent, x, order, cast=cast)

    return survey(arrival, [permanent.id])


def _arrival(board: Board, permanent: Permanent, x: int, order: Sequence[str], *, cast: bool) -> Arrival:
    [card] = permanent.versions
    counters, changed, steps = tally(board, permanent, order)
    gets = other_counters(board, permanent, order)
    if counters or any(each.kind == PLUS_ONE for each in card.changes(EntersWith)):
        gets.insert(0, counted(counters, "+1/+1 counter"))
    if gets:
        effect = f"it enters with {listed(gets)}"
    elif card.x_use is XUse.DRAW:
        effect = f"it draws {counted(x, 'card')} as it enters"
    else:
        effect = f"its enters ability uses {x}" if card.x_use else "it enters with no counters"
    spell_mana_value = card.mana_value + card.x_symbols * x if cast else None
    how = f"was cast with X = {x}" if cast else "was not cast, which makes X 0"
    as_spell = f"{spell_mana_value} as a spell and " if cast else ""
    return Arrival(
        x=x,
        counters=counters,
        mana_value=card.mana_value,
        spell_mana_value=spell_mana_value,
        summary=f"{card.name} {how}, so {effect}; its mana value is {as_spell}{card.mana_value} "
        "on the battlefield.",
        rulings=("X1", "X2") if changed else ("X1",),
        steps=steps,
    )
