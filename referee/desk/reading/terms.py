"""The meaning of the grammar's rules for permanents and numbers."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from lark import Token, Transformer, v_args

from referee.desk.cards.terms import (
    AFFECTED,
    CHOSEN,
    ITSELF,
    THAT_COLOUR,
    Amount,
    Group,
    Kind,
    Measure,
    Quality,
    Trait,
    Whose,
    unseen_number,
)
from referee.desk.cards.types import PERMANENT_TYPES
from referee.desk.reading.prompts import number_question, payment_question
from referee.desk.reading.vocabulary import COLOUR_LETTERS, NUMBERS, NotUnderstoodError, Subtypes, topic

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


def in_range(count: int, bound: str | None) -> Range:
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
        return _having(Trait(trait), "", in_range(fixed(number), bound))

    def with_keyword(self, keyword: str) -> Group:
        return _having(Trait.KEYWORD, str(keyword), (1, None))

    def with_untracked(self, words: str) -> Group:
        """The facts hold only the keywords that bear on a ruling, so the player is asked about any other."""
        having, keyword = words.split(" ", 1)
        return _having(Trait.UNSEEN, f"with {keyword}", (1, None) if having == "with" else self.none())

    def of_cursed_player(self) -> Group:
        return _having(Trait.UNSEEN, "controlled by the enchanted player", (1, None))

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
        return Counters(str(kind or ""), in_range(fixed(number) if number else 1, bound))

    def none(self) -> Range:
        return 0, 0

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
        if asks := payment_question(words):
            return Amount(Measure.PAID, detail=topic(words), asks=asks)
        return unseen_number(topic(words), number_question(words))

    def unparsed_number(self) -> Amount:
        return unseen_number("its own text", "what does the count in its text come to?")

    def total_toughness(self, among: Group) -> Amount:
        return Amount(Measure.TOTAL_TOUGHNESS, among)

    def different_powers(self, among: Group) -> Amount:
        return Amount(Measure.DIFFERENT_POWERS, among)

    def most_of_a_type(self) -> Amount:
        return Amount(Measure.MOST_OF_A_TYPE, Group.of_type("creature", Whose.YOURS))

    def its_mana_value(self, less: Amount | None) -> Amount:
        return Amount(Measure.MANA_VALUE, AFFECTED, plus=-fixed(less) if less else 0)

    def its_colours(self) -> Amount:
        return self.colours_among(AFFECTED)

    def opponents_had(self) -> Amount:
        return unseen_number("the players", "how many opponents do you have?")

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
