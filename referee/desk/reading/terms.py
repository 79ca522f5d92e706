"""The meaning of the grammar's rules for permanents, numbers and conditions."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from lark import Token, Transformer, v_args

from referee.desk.cards.terms import (
    CHOSEN,
    ITSELF,
    NEVER,
    THAT_COLOUR,
    Amount,
    Check,
    Checks,
    Group,
    Kind,
    Measure,
    Quality,
    Trait,
    Whose,
)
from referee.desk.cards.types import PERMANENT_TYPES
from referee.desk.reading.vocabulary import COLOUR_LETTERS, NUMBERS, NotUnderstoodError, Subtypes, topic

AFFECTED = Group(Whose.AFFECTED)
X = Amount(Measure.X)

Kinds = tuple[Kind, ...]
Range = tuple[int, int | None]

_STATES = {
    "tapped": (Quality(Trait.TAPPED),),
    "untapped": (Quality(Trait.TAPPED, negated=True),),
    "colorless": (Quality(Trait.COLOURS, negated=True),),
    "multicolored": (Quality(Trait.COLOURS, at_least=2),),
    "monocolored": (Quality(Trait.COLOURS), Quality(Trait.COLOURS, at_least=2, negated=True)),
    "enchanted": (Quality(Trait.CARRYING, "Aura"),),
    "equipped": (Quality(Trait.CARRYING, "Equipment"),),
    "modified": (Quality(Trait.MODIFIED),),
    "attacking": (Quality(Trait.UNSEEN, "attacking"),),
    "blocking": (Quality(Trait.UNSEEN, "blocking"),),
    "commander": (Quality(Trait.UNSEEN, "a commander"),),
}
_OUTLAWS = tuple(
    (Quality(Trait.SUBTYPE, each),) for each in ("Assassin", "Mercenary", "Pirate", "Rogue", "Warlock")
)
_HISTORIC = (
    (Quality(Trait.TYPE, "artifact"),),
    (Quality(Trait.TYPE, "legendary"),),
    (Quality(Trait.SUBTYPE, "Saga"),),
)


class Word(NamedTuple):
    """One word of a noun phrase, as the kinds that it stands for."""

    kinds: Kinds
    is_noun: bool = False


class Counters(NamedTuple):
    kind: str
    range: Range


def both(ones: Kinds, others: Kinds) -> Kinds:
    return tuple(one + other for one in ones for other in others)


def joined(words: Iterable[Word]) -> Kinds:
    kinds: Kinds = ((),)
    for word in words:
        kinds = both(kinds, word.kinds)
    return kinds


def fixed(amount: Amount) -> int:
    if amount.measure is not Measure.ONE:
        raise NotUnderstoodError
    return amount.times + amount.plus


def scaled(amount: Amount, factor: int) -> Amount:
    return replace(amount, times=amount.times * factor, plus=amount.plus * factor)


def with_x(amount: Amount, x: Amount | None) -> Amount:
    """Puts in what "where X is" says."""
    return scaled(x, amount.times) if x and amount.measure is Measure.X else amount


def negated(checks: Checks) -> Checks:
    match checks:
        case [Check(at_most=None, otherwise=None) as check]:
            return (Check(check.amount, 0, check.at_least - 1),)
        case [Check(at_least=0, at_most=int(most), otherwise=None) as check]:
            return (Check(check.amount, most + 1),)
    raise NotUnderstoodError


def _range(count: int, bound: str | None) -> Range:
    return (0, count) if bound in ("or fewer", "or less") else (count, None)


def _having(trait: Trait, value: str, within: Range) -> Group:
    least, most = within
    quality = Quality(trait, value, least) if most is None else Quality(trait, value, most + 1, negated=True)
    return Group(kinds=((quality,),))


@v_args(inline=True)
class Terms(Transformer[Token, Any]):
    def __init__(self, subtypes: Subtypes) -> None:
        super().__init__()
        self._subtypes = subtypes

    # Which permanents

    def itself(self) -> Group:
        return ITSELF

    def pronoun(self) -> Group:
        return AFFECTED

    def attached(self, words: list[Word]) -> Group:
        return Group(Whose.ATTACHED, joined(words))

    def crowd(self, determiner: str | None, kinds: Kinds, *qualifiers: Group) -> Group:
        whose = Whose.ANYONES
        for qualifier in qualifiers:
            whose = whose if qualifier.whose is Whose.ANYONES else qualifier.whose
            kinds = both(kinds, qualifier.kinds)
        return Group(whose, kinds, other="other" in (determiner or ""))

    def kinds(self, first: list[Word], *rest: Any) -> Kinds:
        """Alternatives share words: "basic Swamp or Forest", "white or blue creature"."""
        links, articles, phrases = rest[0::3], rest[1::3], [first, *rest[2::3]]
        if links and links[-1] == ",":
            raise NotUnderstoodError
        nouns = [word for word in phrases[-1] if word.is_noun]
        adjectives = [word for word in first if not word.is_noun] if first[-1].is_noun else []
        shared: list[Kind] = []
        for phrase, article in zip(phrases, (None, *articles), strict=True):
            if not any(word.is_noun for word in phrase):
                phrase = phrase + nouns[-1:]
            elif not article and all(word.is_noun for word in phrase):
                phrase = adjectives + phrase + (nouns[1:] if len(phrase) == 1 and not any(articles) else [])
            shared += joined(phrase)
        return tuple(shared)

    def kind(self, *words: Word) -> list[Word]:
        return list(words)

    def card_type(self, word: str) -> Word:
        name = word.removesuffix("s")
        return Word(
            ((),) if name in ("permanent", "source") else ((Quality(Trait.TYPE, name),),), is_noun=True
        )

    def any_permanent(self) -> Word:
        return self.card_type("permanent")

    def supertype(self, word: str) -> Word:
        return Word(((Quality(Trait.TYPE, str(word)),),))

    def subtype(self, word: str) -> Word:
        return Word(((Quality(Trait.SUBTYPE, self._subtypes.singular(word)),),), is_noun=True)

    def colour(self, word: str) -> Word:
        return Word(((Quality(Trait.COLOUR, COLOUR_LETTERS[word]),),))

    def negation(self, word: str) -> Word:
        name = word.removeprefix("non").removeprefix("-")
        if name in COLOUR_LETTERS:
            quality = Quality(Trait.COLOUR, COLOUR_LETTERS[name], negated=True)
        elif name in (*PERMANENT_TYPES, "basic", "legendary", "snow", "token"):
            quality = Quality(Trait.TYPE, name, negated=True)
        else:
            quality = Quality(Trait.SUBTYPE, self._subtypes.singular(name), negated=True)
        return Word(((quality,),))

    def state(self, word: str) -> Word:
        return Word((_STATES[word.replace("commanders", "commander")],))

    def batch(self, word: str) -> Word:
        return Word(_HISTORIC) if word == "historic" else Word(_OUTLAWS, is_noun=True)

    def yours(self) -> Group:
        return Group(Whose.YOURS)

    def opponents(self) -> Group:
        return Group(Whose.OPPONENTS)

    def anyones(self) -> Group:
        return Group()

    def with_counters(self, counters: Counters) -> Group:
        return _having(Trait.COUNTERS, counters.kind, counters.range)

    def with_number(self, trait: str, number: Amount, bound: str) -> Group:
        return _having(Trait(trait), "", _range(fixed(number), bound))

    def with_keyword(self, keyword: str) -> Group:
        return _having(Trait.KEYWORD, str(keyword), (1, None))

    def of_chosen_type(self) -> Group:
        return _having(Trait.SUBTYPE, CHOSEN, (1, None))

    def of_chosen_colour(self) -> Group:
        return _having(Trait.COLOUR, CHOSEN, (1, None))

    def with_chosen_name(self) -> Group:
        return _having(Trait.NAME, CHOSEN, (1, None))

    def with_own_name(self) -> Group:
        return _having(Trait.NAME, "", (1, None))

    def newly_entered(self) -> Group:
        return _having(Trait.NEW, "", (1, None))

    def no_such_counters(self, kind: str | None) -> Counters:
        return Counters(str(kind or ""), self.none())

    def that_is(self, _article: str | None, kinds: Kinds) -> Group:
        return Group(kinds=kinds)

    def some_counters(self, number: Amount | None, bound: str | None, kind: str | None) -> Counters:
        return Counters(str(kind or ""), _range(fixed(number) if number else 1, bound))

    # Numbers

    def number(self, word: str) -> Amount:
        return X if word == "X" else Amount(times=NUMBERS.get(word) or int(word))

    def twice_x(self) -> Amount:
        return scaled(X, 2)

    def own_size(self, which: str) -> Amount:
        return self.greatest_size(which, ITSELF)

    def greatest_size(self, which: str, among: Group) -> Amount:
        return Amount(Measure.POWER if which == "power" else Measure.TOUGHNESS, among)

    def total_power(self, among: Group) -> Amount:
        return Amount(Measure.TOTAL_POWER, among)

    def amount_plus(self, number: Amount, amount: Amount) -> Amount:
        return replace(amount, plus=amount.plus + fixed(number))

    def x_plus_one(self) -> Amount:
        return replace(X, plus=1)

    def amount_twice(self, amount: Amount) -> Amount:
        return scaled(amount, 2)

    def unseen_number(self, words: str) -> Amount:
        return Amount(Measure.UNSEEN_NUMBER, detail=topic(words))

    def count_of(self, among: Group) -> Amount:
        return Amount(Measure.COUNT, among)

    def counters_on(self, kind: str | None, among: Group) -> Amount:
        return Amount(Measure.COUNTERS, among, str(kind or ""))

    def land_types_among(self, among: Group) -> Amount:
        return Amount(Measure.BASIC_LAND_TYPES, among)

    def colours_among(self, among: Group) -> Amount:
        return Amount(Measure.COLOURS, among)

    def devoured(self) -> Amount:
        return Amount(Measure.DEVOURED)

    def devotion(self, colour: str, _link: str | None, other: str | None) -> Amount:
        return Amount(Measure.DEVOTION, detail=COLOUR_LETTERS[colour] + COLOUR_LETTERS.get(other or "", ""))

    def devotion_to_that_colour(self) -> Amount:
        return Amount(Measure.DEVOTION, detail=THAT_COLOUR)

    # Conditions

    def condition(self, *parts: Checks) -> Checks:
        return tuple(check for part in parts for check in part)

    def either_or(self, one: Checks, other: Checks) -> Checks:
        if len(one) != 1 or len(other) != 1:
            raise NotUnderstoodError
        return (replace(one[0], otherwise=other[0]),)

    def controls(self, who: str, within: Range | None, *crowds: Group) -> Checks:
        whose = Whose.OPPONENTS if "opponent" in who else Whose.YOURS
        amounts = (Amount(Measure.COUNT, replace(crowd, whose=whose)) for crowd in crowds)
        checks = tuple(Check(amount, *within or (1, None)) for amount in amounts)
        return negated(checks) if who in ("you don't control", "no opponent controls") else checks

    def bounded(self, word: str, bound: str) -> Range:
        return _range(NUMBERS[word], bound)

    def none(self) -> Range:
        return 0, 0

    def has_counters(self, who: Group, counters: Counters) -> Checks:
        return (Check(Amount(Measure.COUNTERS, who, counters.kind), *counters.range),)

    def there_are_counters(self, counters: Counters, who: Group) -> Checks:
        return self.has_counters(who, counters)

    def is_a(self, who: Group, _article: str | None, kinds: Kinds) -> Checks:
        return (Check(Amount(Measure.COUNT, replace(who, kinds=both(who.kinds, kinds)))),)

    def is_not_a(self, who: Group, article: str | None, kinds: Kinds) -> Checks:
        return negated(self.is_a(who, article, kinds))

    def entered_this_turn(self) -> Checks:
        return self.is_a(ITSELF, None, self.newly_entered().kinds)

    def elsewhere(self) -> Checks:
        return (NEVER,)

    def always(self, *_words: str) -> Checks:
        return ()

    def total_power_is(self, number: Amount, bound: str) -> Checks:
        creatures = Group.of_type("creature", Whose.YOURS)
        return (Check(self.total_power(creatures), *_range(fixed(number), bound)),)

    def power_is(self, number: Amount, bound: str) -> Checks:
        return (Check(self.own_size("power"), *_range(fixed(number), bound)),)

    def less_than(self, amount: Amount, number: Amount) -> Checks:
        return (Check(amount, 0, fixed(number) - 1),)

    def x_is(self, number: Amount, bound: str) -> Checks:
        return (Check(X, *_range(fixed(number), bound)),)

    def your_turn(self) -> Checks:
        return (Check(Amount(Measure.YOUR_TURN)),)

    def not_your_turn(self) -> Checks:
        return negated(self.your_turn())

    def unseen_fact(self, words: str) -> Checks:
        return (Check(Amount(Measure.UNSEEN_FACT, detail=topic(words))),)

    def unless(self, checks: Checks) -> Checks:
        return negated(checks)

    def restriction(self, *limits: Checks) -> Checks:
        return self.condition(*limits)
