"""The meaning of the grammar's rules for conditions."""

import re
from dataclasses import replace

from lark import v_args

from referee.desk.cards.terms import (
    ITSELF,
    NEVER,
    WAS_CAST,
    Amount,
    Check,
    Checks,
    Group,
    Measure,
    Whose,
    unseen_fact,
)
from referee.desk.reading.prompts import fact_question
from referee.desk.reading.terms import Counters, Kinds, Range, Terms, X, both, fixed, in_range
from referee.desk.reading.vocabulary import NUMBERS, NotUnderstoodError, topic


def negated(checks: Checks) -> Checks:
    match checks:
        case [Check(at_most=None, otherwise=None) as check]:
            return (Check(check.amount, 0, check.at_least - 1),)
        case [Check(at_least=0, at_most=int(most), otherwise=None) as check]:
            return (Check(check.amount, most + 1),)
    raise NotUnderstoodError


@v_args(inline=True)
class Conditions(Terms):
    def condition(self, *parts: Checks) -> Checks:
        return tuple(check for part in parts for check in part)

    def either_or(self, one: Checks, other: Checks) -> Checks:
        if len(one) != 1 or len(other) != 1:
            raise NotUnderstoodError
        return (replace(one[0], otherwise=other[0]),)

    def controls(self, who: str, within: Range | None, *crowds: Group) -> Checks:
        whose = Whose.OPPONENTS if "opponent" in who else Whose.YOURS
        measure = Measure.COUNT
        if within and who in ("an opponent controls", "no opponent controls"):
            measure = Measure.MOST_OF_A_PLAYER if within[1] is None else Measure.FEWEST_OF_AN_OPPONENT
        amounts = (Amount(measure, replace(crowd, whose=whose)) for crowd in crowds)
        checks = tuple(Check(amount, *within or (1, None)) for amount in amounts)
        return negated(checks) if who in ("you don't control", "no opponent controls") else checks

    def controls_alike(self, who: str, within: Range | None, crowd: Group, alike: str) -> Checks:
        if who != "you control" or not within:
            raise NotUnderstoodError
        measure = Measure.MOST_OF_A_NAME if "name" in alike else Measure.DIFFERENT_POWERS
        return (Check(Amount(measure, replace(crowd, whose=Whose.YOURS)), *within),)

    def opponent_leads(self, words: str, kinds: Kinds) -> Checks:
        least = re.search(r"at least (\w+)", words)
        return (Check(Amount(Measure.OPPONENTS_LEAD, Group(kinds=kinds)), NUMBERS[least[1]] if least else 1),)

    def has_commander(self) -> Checks:
        return (unseen_fact("your commander", "is your commander in play on your side?"),)

    def bounded(self, word: str, bound: str) -> Range:
        return in_range(NUMBERS[word], bound)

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
        return (Check(self.total_power(creatures), *in_range(fixed(number), bound)),)

    def power_is(self, number: Amount, bound: str) -> Checks:
        return (Check(self.own_size("power"), *in_range(fixed(number), bound)),)

    def less_than(self, amount: Amount, number: Amount) -> Checks:
        return (Check(amount, 0, fixed(number) - 1),)

    def x_is(self, number: Amount, bound: str) -> Checks:
        return (Check(X, *in_range(fixed(number), bound)),)

    def your_turn(self) -> Checks:
        return (Check(Amount(Measure.YOUR_TURN)),)

    def not_your_turn(self) -> Checks:
        return negated(self.your_turn())

    def unseen_fact(self, words: str) -> Checks:
        if words in ("~ was kicked", "it was kicked"):
            return (Check(Amount(Measure.KICKED)),)
        if kicker := re.fullmatch(r"~ was kicked with its (\S+ kicker)", words):
            return (unseen_fact(kicker[1], f"was its {kicker[1]} paid?"),)
        if words in ("you cast it", "it was cast"):
            return (WAS_CAST,)
        return (unseen_fact(topic(words), fact_question(words)),)

    def unless(self, checks: Checks) -> Checks:
        return negated(checks)

    def restriction(self, *limits: Checks) -> Checks:
        return self.condition(*limits)
