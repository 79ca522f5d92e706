"""What a permanent could produce (M2)."""

from dataclasses import dataclass, field

from referee.desk.battlefield import Battlefield
from referee.desk.board.board import Board
from referee.desk.board.explaining import board_rulings, how_changed
from referee.desk.board.scene import Scene
from referee.desk.board.survey import Survey, survey
from referee.desk.cards.effects import Aspect, Trigger
from referee.desk.cards.mana import ManaType, in_order
from referee.desk.cards.terms import ONE
from referee.desk.cards.words import replacement_words, yield_words
from referee.desk.mana.production import Production
from referee.desk.mana.replacements import limit_replacements
from referee.wording import listed


@dataclass(frozen=True, slots=True)
class Potential:
    types: tuple[ManaType, ...]
    summary: str = field(compare=False)
    rulings: tuple[str, ...] = field(compare=False)
    steps: tuple[str, ...] = field(compare=False)


def could_produce(battlefield: Battlefield, source_id: str) -> Survey[Potential]:
    battlefield.find(source_id, "source")
    limit_replacements(battlefield)
    return survey(
        lambda supposed: _potential(Board(Scene(battlefield, supposed)), source_id), battlefield, [source_id]
    )


def _potential(board: Board, source_id: str) -> Potential:
    source = board.scene.find(source_id)
    production, name = Production(board), source.name
    types = in_order(production.types(source))
    steps, replaced, looks_up, makes_mana = how_changed(board, source), False, False, False
    names = {each.id: each.name for each in board.scene.permanents}
    for ability, granter in board.abilities(source, Aspect.MANA):
        if made := production.yield_of(source, ability):
            makes_mana = True
            looks_up |= bool(made.looks_up) and made.amount == ONE
            found = production.offer(source, made).types
            here = f": here {listed(found or ['none'], 'or')}" if made.looks_up else ""
            whose = f"The ability from {granter.name}" if granter and granter is not source else name
            steps.append(f"{whose} makes {yield_words(made)}{here}")
            for effect_id, effect in production.effects(source, ability).items():
                replaced = True
                steps.append(f"Where it applies, {names[effect_id]} {replacement_words(effect)}")
    for made in source.versions[0].triggered_yields if board.keeps_text(source) else ():
        makes_mana = True
        steps.append(f"A trigger of {name} makes {yield_words(made)}")

    rulings: tuple[str, ...] = ("M2",)
    if types:
        summary = f"{name} could produce {listed((mana_type.word for mana_type in types), 'or')} mana."
        rulings += ("M5",) if replaced else ()
    elif looks_up:
        summary, rulings = f"{name} could produce no mana: nothing defines a type for it.", ("M1", "M2")
    else:
        why = "it would make none now" if makes_mana else "it has no mana ability"
        summary = f"{name} could produce no mana: {why}."
        if any(trigger.adds for trigger in source.versions[0].changes(Trigger)):
            steps.append(f"{name} only adds to the mana when a permanent is tapped for it")
    return Potential(types, summary, (*rulings, *board_rulings(board)), tuple(dict.fromkeys(steps)))
