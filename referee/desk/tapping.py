"""Whether an ability may be activated: what forbids it, and paying {T} and {Q}."""

from dataclasses import dataclass, field

from referee.desk.battlefield import Permanent
from referee.desk.board import unknowns
from referee.desk.board.board import Board
from referee.desk.cards.abilities import Ability, Cost
from referee.desk.cards.effects import Aspect, Ban
from referee.desk.cards.types import CardType
from referee.desk.cards.words import HASTY_ABILITIES


@dataclass(frozen=True, slots=True)
class Payment:
    """`objection` is empty if the ability may be activated."""

    tapped_after: bool
    rulings: tuple[str, ...]
    objection: str = ""
    steps: tuple[str, ...] = field(default=())


def pay(ability: Ability, source: Permanent, board: Board) -> Payment:
    payment = _pay_symbol(ability.cost, source, board)
    if not payment.objection and (objection := _objection(ability, source, board)):
        return Payment(source.tapped, ("A1",), objection)
    return payment


def _objection(ability: Ability, source: Permanent, board: Board) -> str:
    if ability.off_battlefield:
        return f"this ability of {source.name} does not work on the battlefield"
    for held in board.scene.candidates(Ban, source):
        bans = (each for each in held.effect.does if isinstance(each, Ban))
        if any(_covers(ban, ability) for ban in bans) and board.applies(held, source):
            return f"{held.holder.name} forbids activating this ability of {source.name}"
    if not board.reckoner.hold(ability.only_if, source):
        return f"the condition for activating this ability of {source.name} is not met"
    board.require(Aspect.ACTIVATING, source)
    return ""


def _covers(ban: Ban, ability: Ability) -> bool:
    return (
        not (ban.spares_mana_abilities and ability.is_mana_ability)
        and ban.cost in (None, ability.cost)
        and ban.outlay in (None, *ability.outlays)
    )


def _pay_symbol(cost: Cost, source: Permanent, board: Board) -> Payment:
    if cost is Cost.OTHER:
        return Payment(source.tapped, ())
    taps = cost is Cost.TAP
    ruling = "T1" if taps else "T2"
    if source.tapped == taps:
        state = "tapped" if taps else "untapped"
        return Payment(source.tapped, (ruling,), f"{source.name} is already {state} and cannot pay {cost}")
    if not (source.new and board.types.has_type(source, CardType.CREATURE)):
        return Payment(taps, (ruling,))
    if giver := _haste_from(source, board):
        step = "it has haste" if giver is source else f"{giver.name} lets it pay {cost} at once"
        return Payment(taps, (ruling, "T3"), steps=(f"{source.name} is new, but {step}",))
    objection = f"{source.name} is a newly arrived creature without haste and cannot pay {cost}"
    return Payment(source.tapped, ("T3",), objection)


def _haste_from(source: Permanent, board: Board) -> Permanent | None:
    if giver := board.keyword_from(source, HASTY_ABILITIES) or board.keyword_from(source, "haste"):
        return giver
    giver = board.keyword_from(source, "riot")
    return giver if giver and board.scene.ask(unknowns.riot(source)) else None
