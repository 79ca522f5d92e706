"""X: what it is for a spell, for the permanent's enters ability, and for the permanent itself (X1)."""

from dataclasses import dataclass

from referee.cards import Card, XUse
from referee.refusal import Refusal
from referee.wording import counted


@dataclass(frozen=True, slots=True)
class Arrival:
    x: int
    counters: int
    mana_value: int
    spell_mana_value: int | None
    summary: str
    rulings: tuple[str, ...] = ("X1",)


def arrive(card: Card, chosen_x: int | None, *, cast: bool) -> Arrival:
    cost = card.x_cost
    if cost is None:
        raise Refusal(f"the catalogue gives {card.name} no X in its mana cost")
    x = chosen_x if cast else 0
    if x is None:
        raise Refusal(f'x: say which X {card.name} was cast with, or give "cast": false')
    spell_mana_value = cost.other_mana + cost.x_symbols * x if cast else None
    effect = {
        XUse.COUNTERS: f"it enters with {counted(x, '+1/+1 counter')}",
        XUse.DRAW: f"it draws {counted(x, 'card')} as it enters",
        XUse.OTHER: f"its enters ability uses {x}",
    }[cost.use]
    how = f"was cast with X = {x}" if cast else "was not cast, which makes X 0"
    as_spell = f"{spell_mana_value} as a spell and " if cast else ""
    return Arrival(
        x=x,
        counters=x if cost.use is XUse.COUNTERS else 0,
        mana_value=cost.other_mana,
        spell_mana_value=spell_mana_value,
        summary=f"{card.name} {how}, so {effect}; its mana value is {as_spell}{cost.other_mana} "
        "on the battlefield.",
    )
