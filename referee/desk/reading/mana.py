"""The meaning of the grammar's rules for adding mana and for tapping for it."""

from dataclasses import replace
from typing import NamedTuple

from lark import v_args

from referee.desk.cards.abilities import Lookup, Mix, Yield
from referee.desk.cards.effects import Condition, Effect, OpenColour, Replacement, Trigger
from referee.desk.cards.mana import Mana, ManaType
from referee.desk.cards.terms import ITSELF, ONE, Amount, Checks, Group, Measure, Whose, unseen_number
from referee.desk.reading.conditions import Conditions
from referee.desk.reading.terms import Word, fixed, joined, scaled, with_x
from referee.desk.reading.vocabulary import NUMBERS, NotUnderstoodError

ANY_COLOUR = Yield(tuple(map(Mana.of, "WUBRG")))
THAT_TYPE = Yield()  # which type is said elsewhere in the ability


class Tapping(NamedTuple):
    """An "is tapped for mana" clause."""

    on: Group
    trigger: Trigger


class TapTrigger(NamedTuple):
    tapping: Tapping
    when: Checks
    rest: str


def of_types(made: Yield, types: Yield) -> Yield:
    """Fills in "that color" or "that type"."""
    if made.makes or made.looks_up:
        return made
    return replace(made, makes=types.makes, looks_up=types.looks_up, among=types.among)


@v_args(inline=True)
class ManaRules(Conditions):
    def adding(
        self,
        choice: Yield | None,
        opening: Checks | Amount | None,
        made: Yield,
        x: Amount | None,
        _instead: str,
    ) -> Yield:
        if choice and made.looks_up is Lookup.CHOSEN:  # chosen just now, and not as it entered
            made = replace(made, looks_up=None)
        made = replace(of_types(made, choice or THAT_TYPE), amount=with_x(made.amount, x))
        if not isinstance(opening, Amount):
            return replace(made, when=opening or ())
        if opening.measure is Measure.COLOURS and made == THAT_TYPE:
            return Yield(looks_up=Lookup.COLOURS, among=opening.among, mix=Mix.ONE_OF_EACH)
        return self.mana_for_each(made, opening)

    def symbols(self, *options: str) -> Yield:
        return Yield(tuple(map(Mana.of, options)))

    def mana_for_each(self, made: Yield, count: Amount) -> Yield:
        """Where the type is open, it is chosen anew for each."""
        if len(made.makes) > 1 and any(each.total > 1 for each in made.makes):
            raise NotUnderstoodError
        mix = Mix.ANY if len(made.makes) > 1 else made.mix
        return replace(made, amount=scaled(count, fixed(made.amount)), mix=mix)

    def so_many(self, number: Amount, made: Yield) -> Yield:
        return replace(made, amount=number)

    def so_many_of_either(self, number: Amount, one: Yield, other_number: Amount, other: Yield) -> Yield:
        if number != other_number:
            raise NotUnderstoodError
        return Yield(one.makes + other.makes, amount=number)

    def mana_of(self, number: Amount, made: Yield) -> Yield:
        return replace(made, amount=number, mix=Mix.ALIKE if number == ONE else made.mix)

    def mana_of_for_each(self, number: Amount, made: Yield, count: Amount) -> Yield:
        return self.mana_for_each(self.mana_of(number, made), count)

    def mana_equal_to(self, made: Yield, amount: Amount) -> Yield:
        return replace(made, amount=amount)

    def or_chosen_colour(self, made: Yield) -> Yield:
        return replace(made, looks_up=Lookup.CHOSEN)

    def one_and_more(self, one: Yield, more: Yield, count: Amount) -> Yield:
        if one != more:
            raise NotUnderstoodError
        return replace(one, amount=replace(count, plus=count.plus + 1))

    def that_much(self, made: Yield) -> Yield:
        return replace(made, amount=unseen_number("the game so far", "how much does it add this time?"))

    def any_colour(self) -> Yield:
        return ANY_COLOUR

    def any_combination(self) -> Yield:
        return self.combination_of(ANY_COLOUR)

    def combination_of(self, made: Yield) -> Yield:
        return replace(made, mix=Mix.ANY)

    def different_colours(self) -> Yield:
        return replace(ANY_COLOUR, mix=Mix.DIFFERENT)

    def chosen_colour(self) -> Yield:
        return Yield(looks_up=Lookup.CHOSEN)

    def that_colour(self) -> Yield:
        return THAT_TYPE

    def commander_colour(self) -> Yield:
        return Yield(looks_up=Lookup.COMMANDER)

    def colour_of(self, among: Group) -> Yield:
        return Yield(looks_up=Lookup.COLOURS, among=among)

    def own_colour(self) -> Yield:
        return self.colour_of(ITSELF)

    def unseen_colour(self, *_words: str) -> Yield:
        return Yield(looks_up=Lookup.UNSEEN)

    def colour_producible(self, among: Group) -> Yield:
        return Yield(looks_up=Lookup.COLOURS_PRODUCIBLE, among=among)

    def type_producible(self, among: Group) -> Yield:
        return Yield(looks_up=Lookup.TYPES_PRODUCIBLE, among=among)

    def type_made(self) -> Yield:
        return Yield(looks_up=Lookup.TYPES_MADE)

    # Tapping for mana. Only a permanent's controller taps it.

    def player_taps(self, who: str, on: Group, trigger: Trigger) -> Tapping:
        whose = {"you tap": Whose.YOURS, "an opponent taps": Whose.OPPONENTS}.get(who, Whose.ANYONES)
        return Tapping(replace(on, whose=whose) if on.whose is Whose.ANYONES else on, trigger)

    def is_tapped(self, on: Group, trigger: Trigger) -> Tapping:
        return Tapping(on, trigger)

    def ability_makes(self, on: Group, trigger: Trigger) -> Tapping:
        return self.player_taps("you tap", on, replace(trigger, needs_tap=False))

    def any_mana(self) -> Trigger:
        return Trigger(Condition())

    def mana_of_chosen_colour(self) -> Trigger:
        return Trigger(Condition(), needs_chosen_colour=True)

    def mana_of_type(self, symbol: str) -> Trigger:
        return Trigger(Condition(_one_type(symbol)))

    def so_much_mana(self, number: Amount, bound: str) -> Trigger:
        if bound != "or more":
            raise NotUnderstoodError
        return Trigger(Condition(at_least=fixed(number)))

    def tap_trigger(self, tapping: Tapping, when: Checks | None, rest: str) -> TapTrigger:
        return TapTrigger(tapping, when or (), rest.strip())

    def tap_replacement(self, tapping: Tapping, change: Replacement) -> list[Effect]:
        if tapping.trigger.needs_chosen_colour:
            raise NotUnderstoodError
        return [Effect((replace(change, when=tapping.trigger.when),), tapping.on)]

    def by_land_type(self, *effects: Effect) -> list[Effect]:
        return list(effects)

    def lands_produce(self, words: list[Word], symbol: str) -> Effect:
        return Effect((self.of_type(symbol),), Group(kinds=joined(words)))

    def multiplied(self, factor: str) -> Replacement:
        return Replacement(Condition(), times=NUMBERS[factor])

    def exactly(self, symbols: str) -> Replacement:
        return Replacement(Condition(), exactly=Mana.of(symbols))

    def of_type(self, symbol: str) -> Replacement:
        return Replacement(Condition(), of_type=_one_type(symbol))

    def in_any_colour(self) -> Replacement:
        return Replacement(Condition(), colour=OpenColour.ANY)

    def one_of_any_colour(self) -> Replacement:
        return replace(self.exactly("W"), colour=OpenColour.ANY)

    def in_chosen_colour(self, crowd: Group) -> list[Effect]:
        return [Effect((Replacement(Condition(), colour=OpenColour.CHOSEN, spares_colourless=True),), crowd)]

    def doubling(self) -> Yield:
        return Yield(looks_up=Lookup.UNSPENT)

    def colourless(self) -> Replacement:
        return self.of_type("{C}")


def _one_type(symbols: str) -> ManaType:
    if Mana.of(symbols).total != 1:
        raise NotUnderstoodError
    return ManaType(symbols[1])
