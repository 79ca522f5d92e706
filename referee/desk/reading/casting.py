"""Reading the abilities that change what a spell becomes: its X, and the counters that it enters with.

Some apply to every such spell. Others apply only if the ability was used for it, which the player is asked.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from referee.desk.cards.effects import PLUS_ONE, Aspect, Change, DoubleX, Effect, EntersWith, Unread
from referee.desk.cards.terms import (
    AFFECTED,
    ITSELF,
    WAS_CAST,
    Amount,
    Check,
    Checks,
    Group,
    Measure,
    Whose,
    unseen_fact,
    unseen_number,
)
from referee.desk.reading.bearing import bearings
from referee.desk.reading.grammar import Grammar
from referee.desk.reading.keywords import keyword_facts
from referee.desk.reading.text import quotes, sentences, unquoted

_OUTCOME = re.compile(
    r"(?P<who>\b(?:[Tt]hat (?:creature|spell)|[Ii]t|each creature you control)|~) "
    r"(?:enters(?: the battlefield)?(?: tapped and)? with (?P<counters>.*\+1/\+1.*?)(?: and gains .*)?$"
    r"|gains (?P<keyword>sunburst|bloodthirst \d+|modular \d+|riot))"
)
_SPELL = re.compile(
    r"\b(?:cast|spent on) (?:(?:an?|your first) (?P<kinds>[\w ,/-]*?) ?spell|your (?P<commander>commander))"
    r"(?: with mana value (?P<least>\d+) or greater)?"
)
_DOUBLES_X = re.compile(
    r"Whenever you cast an? (?P<kinds>.*) spell with a mana cost that contains \{X\}, double the value of X"
)
_TOPIC = "its ability"
_TIMES_USED = unseen_number(_TOPIC, "how many times has its ability been used this turn?")
COUNTED_BY_PLAYER = EntersWith(
    unseen_number("its own text", f"how many {PLUS_ONE} counters does its text give?")
)


def spell_effects(words: str, grammar: Grammar) -> Iterator[Effect]:
    """`words` are one whole ability. What it quotes counts only as a boon, which is its controller's."""
    boons = quotes(words) if "ou get a one-time boon" in words else []
    for sentence in (*sentences(unquoted(words)), *(each.rstrip(".") for each in boons)):
        if found := _DOUBLES_X.fullmatch(sentence):
            yield Effect((DoubleX(),), _yours(found["kinds"], grammar), (WAS_CAST,))
        elif Aspect.X in bearings(sentence):
            yield Effect((Unread((Aspect.X,)),), Group(Whose.YOURS))
        elif outcome := _OUTCOME.search(sentence):
            yield from _entering(words, sentence[: outcome.start()], outcome, grammar)


def _entering(ability: str, lead: str, outcome: re.Match[str], grammar: Grammar) -> Iterator[Effect]:
    does = _changes(outcome, grammar)
    if outcome["who"] == "~":
        if ability.startswith("When you cast this spell"):
            yield Effect(does, ITSELF, (WAS_CAST,))
    elif outcome["who"].startswith("each"):
        yield Effect(tuple(map(_for_each_use, does)), Group.of_type("creature", Whose.YOURS))
    elif spell := _SPELL.search(lead) or (re.match("If you d", lead) and _SPELL.search(ability)):
        when: Checks = (WAS_CAST,)
        if spell["least"]:
            when += (Check(Amount(Measure.CAST_MANA_VALUE, AFFECTED), int(spell["least"])),)
        is_trigger = ability.startswith("Whenever you cast")
        if lead != f"Whenever you {spell[0]}, " or "your first" in lead:
            when += (unseen_fact(_TOPIC, _question(lead)),)
        does = tuple(_of_the_spell(each, by_trigger=is_trigger) for each in does)
        yield Effect(does, _yours(spell["kinds"] or spell["commander"] or "", grammar), when)


def _question(lead: str) -> str:
    if re.search(r"(?:this|that) mana", lead):
        return "was its mana spent on the spell?"
    return (
        "is this the first such spell this turn?"
        if "your first" in lead
        else "does its ability apply to this spell?"
    )


def _changes(outcome: re.Match[str], grammar: Grammar) -> tuple[Change, ...]:
    if outcome["keyword"]:
        effects = [
            each
            for each in keyword_facts(outcome["keyword"], of_a_creature=True) or ()
            if isinstance(each, Effect)
        ]
    else:
        effects = grammar.meaning("static", f"it enters with {outcome['counters']}") or []
    if len(effects) != 1 or effects[0].when:
        return (COUNTED_BY_PLAYER,)
    return effects[0].does


def _for_each_use(change: Change) -> Change:
    if isinstance(change, EntersWith) and change.amount.measure is Measure.ONE:
        return replace(change, amount=replace(_TIMES_USED, times=change.amount.times))
    return Unread((Aspect.COUNTERS,))


def _of_the_spell(change: Change, *, by_trigger: bool) -> Change:
    """In such an ability, "its mana value" is the spell's, which counts X."""
    if not isinstance(change, EntersWith):
        return change
    amount = change.amount
    if amount.measure is Measure.MANA_VALUE:
        amount = replace(amount, measure=Measure.SPELL_MANA_VALUE)
    return replace(change, amount=amount, by_trigger=by_trigger)


def _yours(kinds: str, grammar: Grammar) -> Group:
    group: Group = (kinds and grammar.meaning("group", kinds)) or Group()
    return replace(group, whose=Whose.YOURS)
