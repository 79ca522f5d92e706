"""What an ability's terms come to on a board: which permanents, how many, and whether a condition holds."""

from collections.abc import Iterator
from typing import Protocol

from referee.desk.battlefield import Permanent
from referee.desk.board import unknowns
from referee.desk.board.scene import Scene
from referee.desk.board.type_layer import TypeLayer
from referee.desk.board.unknowns import UnreadError
from referee.desk.cards.card import mana_symbols
from referee.desk.cards.effects import Aspect
from referee.desk.cards.mana import ManaType
from referee.desk.cards.terms import CHOSEN, Amount, Check, Checks, Group, Measure, Quality, Trait, Whose
from referee.desk.cards.types import BASIC_LAND_TYPES, CardType

CLASS_LEVELS = (1, 2, 3)
SAGA_CHAPTERS = (1, 2, 3, 4)


class Characteristics(Protocol):
    """What permanents are once effects have applied. An effect's own terms may ask for any of it."""

    scene: Scene
    types: TypeLayer

    def colours(self, permanent: Permanent) -> frozenset[ManaType]: ...
    def size(self, permanent: Permanent, which: str) -> int: ...
    def keyword_from(self, permanent: Permanent, keyword: str) -> Permanent | None: ...
    def require(self, aspect: Aspect, permanent: Permanent) -> None: ...


class Reckoner:
    """In each method, `holder` has the ability, and `affected` is the permanent that it is applied to."""

    def __init__(self, board: Characteristics) -> None:
        self._board, self._scene = board, board.scene
        self.x: int | None = None  # that of the permanents that are entering (X1)

    def members(
        self, group: Group, holder: Permanent, affected: Permanent | None = None
    ) -> Iterator[Permanent]:
        alone = {Whose.ITSELF: holder, Whose.AFFECTED: affected or holder}.get(group.whose)
        candidates = [alone] if alone else self._scene.permanents
        return (each for each in candidates if self.includes(group, holder, each))

    def includes(self, group: Group, holder: Permanent, permanent: Permanent) -> bool:
        match group.whose:
            case Whose.YOURS if permanent.controller is not holder.controller:
                return False
            case Whose.OPPONENTS if permanent.controller is holder.controller:
                return False
            case Whose.ATTACHED if permanent.id != holder.attached_to:
                return False
            case Whose.ITSELF if permanent is not holder:
                return False
        if group.other and permanent is holder:
            return False
        return any(
            all((self._degree(each, holder, permanent) >= each.at_least) != each.negated for each in kind)
            for kind in group.kinds
        )

    def _degree(self, quality: Quality, holder: Permanent, permanent: Permanent) -> int:
        board, scene, value = self._board, self._scene, quality.value
        match quality.trait:
            case Trait.TYPE:
                return board.types.has_type(permanent, value)
            case Trait.SUBTYPE:
                subtype = scene.chosen_subtype(holder) if value == CHOSEN else value
                return board.types.has_subtype(permanent, subtype)
            case Trait.COLOUR:
                colours = board.colours(permanent)
                return (
                    bool(colours) and (scene.chosen_colour(holder) if value == CHOSEN else value) in colours
                )
            case Trait.COLOURS:
                return len(board.colours(permanent))
            case Trait.NAME:
                named = permanent.name
                return scene.is_chosen_name(holder, named) if value == CHOSEN else named == holder.name
            case Trait.KEYWORD:
                return board.keyword_from(permanent, value) is not None
            case Trait.COUNTERS:
                return _counters(permanent, value)
            case Trait.POWER | Trait.TOUGHNESS:
                return board.size(permanent, quality.trait)
            case Trait.MANA_VALUE:
                return scene.printed(permanent, lambda card: card.mana_value)
            case Trait.TAPPED:
                return permanent.tapped
            case Trait.NEW:
                return permanent.new
            case Trait.ATTACHED:
                return permanent.attached_to is not None
            case Trait.CARRYING:
                return len(self._carried(permanent, value))
            case Trait.MODIFIED:
                auras = [
                    each
                    for each in self._carried(permanent, "Aura")
                    if each.controller is permanent.controller
                ]
                return _counters(permanent, "") + len(auras + self._carried(permanent, "Equipment"))
            case Trait.UNSEEN:
                if value == "a commander" and not board.types.has_type(permanent, "legendary"):
                    return False
                return scene.ask_number(unknowns.fact(permanent, value, f"Is {permanent.name} {value}?"))

    def _carried(self, permanent: Permanent, subtype: str) -> list[Permanent]:
        attached = (each for each in self._scene.permanents if each.attached_to == permanent.id)
        return [each for each in attached if self._board.types.has_subtype(each, subtype)]

    def hold(self, checks: Checks, holder: Permanent, affected: Permanent | None = None) -> bool:
        return all(self._holds(check, holder, affected) for check in checks)

    def _holds(self, check: Check, holder: Permanent, affected: Permanent | None) -> bool:
        value = self.value(check.amount, holder, affected)
        if value >= check.at_least and (check.at_most is None or value <= check.at_most):
            return True
        return check.otherwise is not None and self._holds(check.otherwise, holder, affected)

    def value(self, amount: Amount, holder: Permanent, affected: Permanent | None = None) -> int:
        return self._measured(amount, holder, affected) * amount.times + amount.plus

    def _measured(self, amount: Amount, holder: Permanent, affected: Permanent | None) -> int:
        if amount.measure is Measure.ONE:
            return 1
        board, among = self._board, self.members(amount.among, holder, affected)
        match amount.measure:
            case Measure.COUNT:
                return sum(1 for _ in among)
            case Measure.COUNTERS:
                return sum(_counters(each, amount.detail) for each in among)
            case Measure.POWER:
                return max((board.size(each, "power") for each in among), default=0)
            case Measure.TOUGHNESS:
                return max((board.size(each, "toughness") for each in among), default=0)
            case Measure.TOTAL_POWER:
                return sum(board.size(each, "power") for each in among)
            case Measure.MANA_VALUE:
                return sum(self._scene.printed(each, lambda card: card.mana_value) for each in among)
            case Measure.COLOURS:
                return len({colour for each in among for colour in board.colours(each)})
            case Measure.BASIC_LAND_TYPES:
                lands = [each for each in among if board.types.has_type(each, CardType.LAND)]
                return sum(
                    any(board.types.has_subtype(each, kind) for each in lands) for kind in BASIC_LAND_TYPES
                )
            case Measure.DEVOTION:
                return self._devotion(amount.detail, holder)
            case Measure.X if self.x is not None and holder in self._scene.entering:
                return self.x
            case Measure.UNREAD:
                raise UnreadError(holder, Aspect.CONDITION)
        return self._asked(amount, holder)

    def _devotion(self, colours: str, holder: Permanent) -> int:
        self._board.require(Aspect.DEVOTION, holder)
        mine = self.members(Group(Whose.YOURS), holder)
        costs = (self._scene.printed(each, lambda card: card.mana_cost) for each in mine)
        return sum(not set(colours).isdisjoint(symbol) for cost in costs for symbol in mana_symbols(cost))

    def _asked(self, amount: Amount, holder: Permanent) -> int:
        """The measures that the battlefield does not show."""
        scene, name, topic = self._scene, holder.name, amount.detail
        match amount.measure:
            case Measure.YOUR_TURN:
                return scene.ask(unknowns.turn()) == holder.controller
            case Measure.MODE:
                return scene.chosen_mode(holder) == topic.title()
            case Measure.LEVEL:
                unknown = unknowns.number(holder, "level", f"What level is {name} at?", CLASS_LEVELS)
                return holder.counters.get("level") or scene.ask_number(unknown)
            case Measure.CHAPTER:
                unknown = unknowns.number(
                    holder, "chapter", f"Which chapter has {name} reached?", SAGA_CHAPTERS
                )
                return holder.counters.get("lore") or scene.ask_number(unknown)
            case Measure.UNSEEN_FACT:
                return scene.ask_number(
                    unknowns.fact(holder, topic, f"Is {name}'s condition about {topic} met?")
                )
            case Measure.X:
                return scene.ask_number(unknowns.number(holder, "x", f"What is X for {name}'s ability?"))
        prompt = f"What number does {name} take from {topic}?"
        return scene.ask_number(unknowns.number(holder, f"number from {topic}", prompt))


def _counters(permanent: Permanent, kind: str) -> int:
    return permanent.counters.get(kind, 0) if kind else sum(permanent.counters.values())
