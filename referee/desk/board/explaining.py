"""How a permanent came to be what it is, for an answer's steps and rulings."""

from contextlib import suppress
from typing import NamedTuple

from referee.desk.battlefield import Battlefield, Permanent
from referee.desk.board.board import Board
from referee.desk.board.retyping import sets_land_type
from referee.desk.board.scene import Scene
from referee.desk.board.unknowns import UnreadError, UnstatedError
from referee.desk.cards.words import ability_words, retype_words
from referee.refusal import Refusal


class NumberedAbility(NamedTuple):
    number: int
    text: str
    makes_mana: bool


def land_rulings(board: Board) -> tuple[str, ...]:
    changes = board.types.land_type_changes
    return ("L1", "L2") if any(map(sets_land_type, changes)) else ("L1",) if changes else ()


def how_changed(board: Board, permanent: Permanent) -> list[str]:
    name, typing = permanent.name, board.types.typing(permanent)
    steps = [
        f"Because of {'its own text' if held.holder is permanent else held.holder.name}, "
        f"{name} {retype_words(change)}"
        for held in typing.applied
        for change in board.types.changes_of(held)
    ]
    steps += [f"{name} loses the abilities of its own text"] if typing.textless else []
    steps += [f"{held.holder.name} takes abilities from {name}" for held, _ in board.silences(permanent)]
    return list(dict.fromkeys(steps))


def numbered_abilities(battlefield: Battlefield, permanent: Permanent) -> tuple[NumberedAbility, ...]:
    """As far as they are known from what was stated."""
    found = []
    with suppress(UnreadError, UnstatedError, Refusal):
        for number, (ability, _) in enumerate(Board(Scene(battlefield, {})).abilities(permanent)):
            found.append(NumberedAbility(number, ability_words(ability), bool(ability.yields)))
    return tuple(found)
