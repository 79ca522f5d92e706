"""The measures that a battlefield does not show, and so are asked of the player."""

from referee.desk.battlefield import Permanent
from referee.desk.board import unknowns
from referee.desk.board.scene import Scene
from referee.desk.cards.terms import HOW_CAST, Amount, Measure, Whose
from referee.desk.cards.types import CardType

CLASS_LEVELS = (1, 2, 3)
SAGA_CHAPTERS = (1, 2, 3, 4)


def asked(scene: Scene, amount: Amount, holder: Permanent, affected: Permanent) -> int:
    """`holder` has the ability, and `affected` is the permanent that it is applied to."""
    name, topic = holder.name, amount.detail
    measured = affected if amount.among.whose is Whose.AFFECTED else holder
    if len(scene.entering) > 1 and affected in scene.entering and affected is not holder:
        name, topic = f"{name} and {affected.name}", f"{topic} for {affected.id}"  # each has its own answer
    match amount.measure:
        case Measure.YOUR_TURN:
            return scene.ask(unknowns.turn(scene.opponents)) == measured.controller
        case Measure.CAST:
            return scene.ask_number(unknowns.cast(measured))
        case Measure.KICKED:
            return _was_kicked(scene, holder)
        case Measure.ANIMATED if CardType.CREATURE in holder.versions[0].line.types:
            return not scene.is_denied(holder.slot("animated"))
        case Measure.ANIMATED:
            return scene.ask_number(unknowns.animated(holder))
        case Measure.MODE:
            return scene.chosen_mode(holder) == amount.detail.title()
        case Measure.LEVEL:
            unknown = unknowns.number(holder, "level", f"What level is {name} at?", CLASS_LEVELS)
            return holder.counters.get("level") or scene.ask_number(unknown)
        case Measure.CHAPTER:
            unknown = unknowns.number(holder, "chapter", f"Which chapter has {name} reached?", SAGA_CHAPTERS)
            return holder.counters.get("lore") or scene.ask_number(unknown)
        case Measure.UNSEEN_FACT:
            asks = amount.asks or f"going by {amount.detail}, is the condition in its text met?"
            return scene.ask_number(unknowns.fact(holder, topic, f"For {name}: {asks}"))
        case Measure.X:
            return scene.ask_number(unknowns.number(holder, "x", f"What is X for {name}'s ability?"))
    if amount.measure is Measure.PAID and scene.is_denied(affected.slot("cast")):
        return 0
    asks = amount.asks or f"going by {amount.detail}, what does the number in its text come to?"
    return scene.ask_number(unknowns.number(holder, f"number from {topic}", f"For {name}: {asks}"))


def _was_kicked(scene: Scene, holder: Permanent) -> int:
    """An X that was chosen for a kicker says that the kicker was paid."""
    if scene.is_denied(holder.slot("cast")):
        return False
    if holder in scene.entering and not holder.id and holder.versions[0].x_in_extra_cost:
        return True
    return scene.ask_number(unknowns.fact(holder, HOW_CAST, f"Was {holder.name} kicked?"))
