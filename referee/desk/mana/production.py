"""What abilities would make if they resolved now, and so what a permanent could produce (M1, M2)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from referee.desk.battlefield import Permanent
from referee.desk.board import unknowns
from referee.desk.board.board import Board
from referee.desk.board.unknowns import UnreadError
from referee.desk.cards.abilities import Ability, Lookup, Mix, Yield
from referee.desk.cards.effects import Aspect, Replacement
from referee.desk.cards.mana import COLOURS, Mana, ManaType, in_order
from referee.desk.cards.terms import ONE, THAT_COLOUR, Group, Measure, Whose
from referee.desk.mana.offers import Lot, Offer
from referee.desk.mana.replacements import effects_on, every_result, in_each_colour

Types = frozenset[ManaType]
Effects = tuple[tuple[str, Replacement], ...]
Asking = tuple[Group, str]  # whose lands are looked at, and who looks
# Under each set of replacements, one source for each yield that comes out the same for them all.
Alike = dict[Effects, dict[tuple[Yield, Permanent | None], Permanent]]
Tried = dict[Effects, set[Mana]]


class Production:
    """Answers for one board, keeping what several permanents would each work out again."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._members: dict[Asking, list[Permanent]] = {}
        self._producible: dict[Asking, Types] = {}
        self._settling = False
        self._alike = cache(lambda asking: self._grouped(self._members[asking]))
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
        if made.looks_up is Lookup.UNSPENT:
            unspent = Mana.of(self._board.scene.ask_list(unknowns.unspent(source)))
            return Offer((Lot(unspent, unspent),))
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
        return self._board.reckoner.count(amount, source)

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
                return map(ManaType, board.scene.commander_colours(source.controller))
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
                self._settle()
        return self._producible[asking]

    def _settle(self) -> None:
        self._settling = True
        before: dict[Asking, Types] = {}
        tried: dict[Asking, Tried] = defaultdict(lambda: defaultdict(set))
        while before != self._producible:
            before = dict(self._producible)
            for asking in before:
                self._producible[asking] |= self._types_of(self._alike(asking), tried[asking])
        self._settling = False

    def _grouped(self, sources: Iterable[Permanent]) -> Alike:
        alike: Alike = defaultdict(dict)
        for source in sources:
            for made, effects in self._yields(source):
                if made:
                    alike[effects].setdefault((made, self._stand_in(made, source)), source)
        return alike

    def _stand_in(self, made: Yield, source: Permanent) -> Permanent | None:
        """A permanent for which the yield comes out as for `source`, or None if it does for any."""
        if made.amount == ONE:
            return self._asker(made.among, source) if made.looks_up else None
        return source if made.looks_up else self._asker(made.amount.among, source)

    def _types_of(self, alike: Alike, tried: Tried) -> Types:
        found: set[ManaType] = set()
        for effects, sources in alike.items():
            offers = (self.offer(source, made) for (made, _), source in sources.items())
            options = {lot.mana for offer in offers for lot in offer.lots} - tried[effects]
            tried[effects] |= options
            for coloured in in_each_colour(dict(effects)).values():
                found.update(*(mana.by_type for mana in every_result(options, coloured, types_only=True)))
        return frozenset(found)

    def _yields(self, source: Permanent) -> Iterator[tuple[Yield | None, Effects]]:
        for ability, _ in self._board.abilities(source, Aspect.MANA):
            if ability.yields:
                yield self.yield_of(source, ability), tuple(self.effects(source, ability).items())
        triggered = self._board.scene.printed(source, lambda card: card.triggered_yields)
        if triggered and self._board.keeps_text(source):
            yield from ((each, ()) for each in triggered if self._board.reckoner.hold(each.when, source))

    def types(self, source: Permanent) -> Types:
        return self._types_of(self._grouped([source]), defaultdict(set))
