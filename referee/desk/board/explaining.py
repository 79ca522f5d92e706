"""How a permanent came to be what it is, for an answer's steps and rulings."""

from contextlib import suppress
from dataclasses import dataclass

from referee.desk.battlefield import Battlefield, Permanent
from referee.desk.board.board import Board
from referee.desk.board.scene import Held, Scene
from referee.desk.board.unknowns import UnreadError, UnstatedError
from referee.desk.cards.retyping import sets_land_type
from referee.desk.cards.words import ability_words, retype_words
from referee.refusal import Refusal


@dataclass(frozen=True, slots=True)
class NumberedAbility:
    index: int
    text: str
    makes_mana: bool
    granted_by: str | None


def board_rulings(board: Board) -> tuple[str, ...]:
    """Those that the permanents' types and sizes called for, as far as they were worked out."""
    changes = board.types.land_type_changes
    of_lands = ("L1", "L2") if any(map(sets_land_type, changes)) else ("L1",) if changes else ()
    return (*of_lands, *board.reckoner.rulings)


def how_changed(board: Board, permanent: Permanent) -> list[str]:
    name, typing = permanent.name, board.types.typing(permanent)
    steps = [
        f"{_cause(held, permanent)}, {name} {retype_words(change)}"
        for held in typing.applied
        for change in board.types.changes_of(held)
    ]
    steps += [f"{name} loses the abilities of its own text"] if typing.textless else []
    steps += [f"{held.holder.name} takes abilities from {name}" for held, _ in board.silences(permanent)]
    return list(dict.fromkeys(steps))


def _cause(held: Held, permanent: Permanent) -> str:
    if held.resolved:
        return "For now"
    return f"Because of {'its own text' if held.holder is permanent else held.holder.name}"


def numbered_abilities(battlefield: Battlefield, source_id: str) -> tuple[NumberedAbility, ...]:
    """As far as they are known from what was stated."""
    found = []
    with suppress(UnreadError, UnstatedError, Refusal):
        board = Board(Scene(battlefield, {}))
        for number, (ability, granter) in enumerate(board.abilities(board.scene.find(source_id))):
            granted_by = granter.name if granter and granter.id != source_id else None
            found.append(NumberedAbility(number, ability_words(ability), bool(ability.yields), granted_by))
    return tuple(found)
