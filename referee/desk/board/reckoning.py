"""What an ability's terms come to on a board: which permanents, how many, and whether a condition holds."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import Protocol

from referee.desk.battlefield import ME, Permanent
from referee.desk.board import unknowns
from referee.desk.board.asking import asked
from referee.desk.board.scene import Scene
from referee.desk.board.type_layer import TypeLayer
from referee.desk.board.unknowns import UnreadError
from referee.desk.cards.card import mana_symbols
from referee.desk.cards.effects import Aspect
from referee.desk.cards.mana import ManaType
from referee.desk.cards.terms import (
    ANYTHING,
    CHOSEN,
    Amount,
    Check,
    Checks,
    Group,
    Measure,
    Quality,
    Trait,
    Whose,
)
from referee.desk.cards.types import BASIC_LAND_TYPES, EVERY_CREATURE_TYPE, CardType, family

Number = int | Fraction  # a folded Contortionist is all that makes a fraction (C3)


class Characteristics(Protocol):
    """What permanents are once effects have applied. An effect's own terms may ask for any of it."""

    scene: Scene
    types: TypeLayer

    def colours(self, permanent: Permanent) -> frozenset[ManaType]: ...
    def size(self, permanent: Permanent, which: str) -> Number: ...
    def keyword_from(self, permanent: Permanent, keyword: str) -> Permanent | None: ...
    def require(self, aspect: Aspect, permanent: Permanent) -> None: ...


class Reckoner:
    """In each method, `holder` has the ability, and `affected` is the permanent that it is applied to."""

    def __init__(self, board: Characteristics) -> None:
        self._board, self._scene = board, board.scene
        self.x: int | None = None  # that of the permanents that are entering (X1)
        self.of_the_spell: dict[Measure, int] = {}  # its mana values, where those count an X
        self.rulings: dict[str, None] = {}  # those that its sums have called for, in order

    def members(
        self, group: Group, holder: Permanent, affected: Permanent | None = None
    ) -> Iterator[Permanent]:
        alone = {Whose.ITSELF: holder, Whose.AFFECTED: affected or holder}.get(group.whose)
        candidates = [alone] if alone else self._scene.permanents
        return (each for each in candidates if self.includes(group, holder, each))

    def includes(self, group: Group, holder: Permanent, permanent: Permanent) -> bool:
        match group.whose:
            case Whose.YOURS if permanent.controller != holder.controller:
                return False
            case Whose.OPPONENTS if permanent.controller == holder.controller:
                return False
            case Whose.ATTACHED if permanent.id != holder.attached_to:
                return self._is_on(holder, permanent, group)
            case Whose.ITSELF if permanent is not holder:
                return False
        if group.other and permanent is holder:
            return False
        return self._is_of_kind(group, holder, permanent)

    def _is_on(self, aura: Permanent, permanent: Permanent, as_one_of: Group = ANYTHING) -> bool:
        """An Aura is always on something, so it is asked about if it could be on this."""
        if aura.attached_to is not None or not self._scene.may_be_on(aura, permanent):
            return aura.attached_to == permanent.id
        enchants = aura.versions[0].enchants or ANYTHING
        if self.includes(enchants, aura, permanent) and self._is_of_kind(as_one_of, aura, permanent):
            raise self._scene.unknown_host(aura, permanent)
        return False

    def _is_of_kind(self, group: Group, holder: Permanent, permanent: Permanent) -> bool:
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
                named = permanent.rules_name
                return scene.is_chosen_name(holder, named) if value == CHOSEN else named == holder.rules_name
            case Trait.KEYWORD:
                return board.keyword_from(permanent, value) is not None
            case Trait.COUNTERS:
                return _counters(permanent, value)
            case Trait.POWER | Trait.TOUGHNESS:
                size = board.size(permanent, quality.trait)
                return math.ceil(size) if quality.negated else math.floor(size)  # 2½ is not "2 or less"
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
                    if each.controller == permanent.controller
                ]
                return _counters(permanent, "") + len(auras + self._carried(permanent, "Equipment"))
            case Trait.UNSEEN:
                if value == "a commander" and not board.types.has_type(permanent, "legendary"):
                    return False
                has, name = value.removeprefix("with "), permanent.name
                prompt = f"Is {name} {value}?" if has == value else f"Does {name} have {has}?"
                return scene.ask_number(unknowns.fact(permanent, value, prompt))

    def _carried(self, permanent: Permanent, subtype: str) -> list[Permanent]:
        others = self._scene.permanents
        if subtype == "Aura":
            attached = [each for each in others if self._is_on(each, permanent)]
        else:
            attached = [each for each in others if each.attached_to == permanent.id]
        return [each for each in attached if self._board.types.has_subtype(each, subtype)]

    def hold(self, checks: Checks, holder: Permanent, affected: Permanent | None = None) -> bool:
        return all(self._holds(check, holder, affected) for check in checks)

    def _holds(self, check: Check, holder: Permanent, affected: Permanent | None) -> bool:
        value = self.value(check.amount, holder, affected)
        if value >= check.at_least and (check.at_most is None or value <= check.at_most):
            return True
        return check.otherwise is not None and self._holds(check.otherwise, holder, affected)

    def count(self, amount: Amount, holder: Permanent, affected: Permanent | None = None) -> int:
        """How many of something an instruction gives: none for a fraction (C4), or below 0 (CR 107.1b)."""
        value = self.value(amount, holder, affected)
        if value.denominator != 1:
            self.rulings["C4"] = None
            return 0
        return max(0, int(value))

    def value(self, amount: Amount, holder: Permanent, affected: Permanent | None = None) -> Number:
        return self._measured(amount, holder, affected) * amount.times + amount.plus

    def _measured(self, amount: Amount, holder: Permanent, affected: Permanent | None) -> Number:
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
            case Measure.TOTAL_TOUGHNESS:
                return sum(board.size(each, "toughness") for each in among)
            case Measure.DIFFERENT_POWERS:
                return len({board.size(each, "power") for each in among})
            case Measure.MOST_OF_A_NAME:
                return max(Counter(each.rules_name for each in among).values(), default=0)
            case Measure.MOST_OF_A_TYPE:
                return self._most_of_a_type(list(among))
            case Measure.MOST_OF_A_PLAYER:
                return max(Counter(each.controller for each in among).values(), default=0)
            case Measure.FEWEST_OF_AN_OPPONENT:
                counts = Counter(each.controller for each in among)
                others = {ME, *self._scene.opponents} - {holder.controller}
                return min((counts[each] for each in others), default=0)
            case Measure.OPPONENTS_LEAD:
                counts = Counter(each.controller for each in among)
                own = counts.pop(holder.controller, 0)
                return max(counts.values(), default=0) - own
            case measure if measure in self.of_the_spell:
                return self.of_the_spell[measure]
            case Measure.MANA_VALUE | Measure.CAST_MANA_VALUE | Measure.SPELL_MANA_VALUE:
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
        return asked(self._scene, amount, holder, affected or holder)

    def _most_of_a_type(self, creatures: list[Permanent]) -> int:
        types = self._board.types
        seen = {each for creature in creatures for each in types.subtypes(creature)} | {EVERY_CREATURE_TYPE}
        kinds = (each for each in seen if family(each) is CardType.CREATURE)
        return max(sum(1 for each in creatures if types.has_subtype(each, kind)) for kind in kinds)

    def _devotion(self, colours: str, holder: Permanent) -> int:
        self._board.require(Aspect.DEVOTION, holder)
        mine = self.members(Group(Whose.YOURS), holder)
        costs = (self._scene.printed(each, lambda card: card.mana_cost) for each in mine)
        return sum(not set(colours).isdisjoint(symbol) for cost in costs for symbol in mana_symbols(cost))


def _counters(permanent: Permanent, kind: str) -> int:
    return permanent.counters.get(kind, 0) if kind else sum(permanent.counters.values())
