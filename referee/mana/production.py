"""What abilities would make if they resolved now, and so what a permanent could produce (M1, M2)."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from referee.battlefield import Permanent
from referee.board import unknowns
from referee.board.board import Board
from referee.board.unknowns import UnreadError
from referee.cards.abilities import Ability, Lookup, Mix, Yield
from referee.cards.effects import Aspect, Replacement
from referee.cards.terms import THAT_COLOUR, Group, Measure, Whose
from referee.mana.amounts import COLOURS, Mana, ManaType, in_order
from referee.mana.offers import Lot, Offer
from referee.mana.replacements import effects_on, every_result

Types = frozenset[ManaType]
Effects = tuple[tuple[str, Replacement], ...]
Asking = tuple[Group, str]  # whose lands are looked at, and who looks


class Production:
    """Answers for one board, keeping what several permanents would each work out again."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._members: dict[Asking, list[Permanent]] = {}
        self._producible: dict[Asking, Types] = {}
        self._settling = False
        self._types_after = cache(_types_after)
        self._sources = cache(lambda source: list(self._yields(source)))
        self._amounts = cache(board.reckoner.value)
        self._askers: dict[object, Permanent] = {}

    def effects(self, source: Permanent, ability: Ability) -> dict[str, Replacement]:
        """The replacements that may change what this ability makes (M3, M5)."""
        return effects_on(source, self._board) if ability.taps_for_mana else {}

    def yield_of(self, source: Permanent, ability: Ability) -> Yield | None:
        holding = (each for each in reversed(ability.yields) if self._board.reckoner.hold(each.when, source))
        return next(holding, None)

    def offer(self, source: Permanent, made: Yield | None, just_made: Iterable[ManaType] = ()) -> Offer:
        """What may be chosen, before replacements. It has no lots if no type is defined (M1)."""
        if made is None:
            return Offer()
        if made.amount.measure is Measure.UNREAD:
            raise UnreadError(source, Aspect.MANA)
        found = in_order(just_made if made.looks_up is Lookup.TYPES_MADE else self._looked_up(source, made))
        if made.mix is Mix.ONE_OF_EACH:
            return Offer((Lot(Mana.of(found), Mana.of(found)),) if found else ())
        units = list(dict.fromkeys((*made.makes, *map(Mana.of, found))))
        if made.mix is Mix.ALIKE:
            return Offer(tuple(Lot(unit, unit.times(self._amount(source, made, unit))) for unit in units))
        types, amount = [next(iter(unit.by_type)) for unit in units], self._amount(source, made, Mana())
        return Offer.mixed(types, amount) if made.mix is Mix.ANY else Offer.different(types, amount)

    def _amount(self, source: Permanent, made: Yield, unit: Mana) -> int:
        amount = made.amount
        if amount.detail == THAT_COLOUR:
            amount = replace(amount, detail=unit.symbols)
        asker = self._asker(amount.among, source) if amount.measure is Measure.COUNT else source
        return max(0, self._amounts(amount, asker))  # CR 107.1b

    def _asker(self, group: Group, source: Permanent) -> Permanent:
        """Copies of a card on one side see the same permanents, so the first looks for them all."""
        personal = group.other or group.whose not in (Whose.YOURS, Whose.OPPONENTS, Whose.ANYONES)
        if personal or source.versions[0].chooses:
            return source
        return self._askers.setdefault((source.name, source.controller), source)

    def _looked_up(self, source: Permanent, made: Yield) -> Iterable[ManaType]:
        board = self._board
        match made.looks_up:
            case Lookup.COLOURS:
                among = self._members[self._asking(made.among, source)]
                return {colour for each in among for colour in board.colours(each)}
            case Lookup.TYPES_PRODUCIBLE:
                return self._producible_by(made.among, source)
            case Lookup.COLOURS_PRODUCIBLE:
                return self._producible_by(made.among, source) & COLOURS
            case Lookup.CHOSEN:
                return [board.scene.chosen_colour(source)]
            case Lookup.COMMANDER:
                return map(ManaType, board.scene.ask_list(unknowns.commander_colours(source.controller)))
            case Lookup.UNSEEN:
                return map(ManaType, board.scene.ask_list(unknowns.colours(source)))
        return ()

    def _asking(self, group: Group, source: Permanent) -> Asking:
        asker = self._asker(group, source)
        if (group, asker.id) not in self._members:
            self._members[group, asker.id] = list(self._board.reckoner.members(group, asker))
        return group, asker.id

    def _producible_by(self, group: Group, source: Permanent) -> Types:
        """It starts from nothing and grows until it stops, so lands that only ask each other give nothing."""
        asking = self._asking(group, source)
        if asking not in self._producible:
            self._producible[asking] = frozenset()
            if not self._settling:
                self._settling = True
                before: dict[Asking, Types] = {}
                while before != self._producible:
                    before = dict(self._producible)
                    for each in before:
                        self._producible[each] = before[each].union(*map(self.types, self._members[each]))
                self._settling = False
        return self._producible[asking]

    def _yields(self, source: Permanent) -> Iterator[tuple[Yield | None, Effects]]:
        self._board.require(Aspect.MANA, source)
        for ability, _ in self._board.abilities(source):
            if ability.yields:
                yield self.yield_of(source, ability), tuple(self.effects(source, ability).items())
        triggered = self._board.scene.printed(source, lambda card: card.triggered_yields)
        if triggered and self._board.keeps_text(source):
            yield from ((each, ()) for each in triggered if self._board.reckoner.hold(each.when, source))

    def types(self, source: Permanent) -> Types:
        return frozenset[ManaType]().union(
            *(self._types_after(self.offer(source, made), effects) for made, effects in self._sources(source))
        )


def _types_after(offer: Offer, effects: Effects) -> Types:
    results = every_result((lot.mana for lot in offer.lots), dict(effects), types_only=True)
    return frozenset(mana_type for mana in results for mana_type in mana.by_type)
