"""Reading the static abilities that make triggers fire again, or not at all."""

import re
from dataclasses import replace

from referee.desk.cards.effects import Aspect, Effect, Hush, Repeat, Unread
from referee.desk.cards.terms import ANYTHING, Checks, Group, Whose
from referee.desk.reading.grammar import Grammar

_ENTERING = r"(?P<entering>.+?) entering(?: or (?:dying|leaving))?(?: the battlefield)?"
_AGAIN = r", (?:that ability|it) triggers an additional time"
_LEAD = r"(?:As long as (?P<lead>[^,]+), i|I)f "
_ANY_TRIGGER = re.compile(
    rf"{_LEAD}(?:a triggered|an) ability of (?P<holder>.+?) triggers(?: while (?P<tail>.+?))?{_AGAIN}"
)
_ENTERS_TRIGGER = re.compile(
    rf"If {_ENTERING} causes a triggered ability of (?P<holder>.+?) to trigger{_AGAIN}"
)
_NO_TRIGGER = re.compile(rf"{_ENTERING} don't cause abilities(?: of (?P<holder>.+?))? to trigger")


def trigger_effects(sentence: str, grammar: Grammar) -> list[Effect] | None:
    """None if the sentence is not one of these, or is not understood."""
    if found := _ANY_TRIGGER.fullmatch(sentence):
        conditions = [grammar.meaning("condition", each) for each in found.group("lead", "tail") if each]
        if None in conditions:
            return None
        when: Checks = tuple(check for each in conditions for check in each)
        return [_repeating(each, when, grammar) for each in _alternatives(found["holder"])]
    if found := _ENTERS_TRIGGER.fullmatch(sentence) or _NO_TRIGGER.fullmatch(sentence):
        entering: Group | None = grammar.meaning("group", found["entering"])
        holders: Group | None = grammar.meaning("group", found["holder"]) if found["holder"] else ANYTHING
        if entering and holders:
            return [Effect((Hush(entering) if found.re is _NO_TRIGGER else Repeat(entering),), holders)]
    return None


def _alternatives(words: str) -> list[str]:
    """Of "a Shaman or another Wizard you control", each with their owner. Spells are left out."""
    parts = [each for each in re.split(r" or (?=an?\b|another\b)", words) if " spell" not in each]
    owner = " you control" if words.endswith(" you control") else ""
    return [each if each == "~" else each.removesuffix(owner) + owner for each in parts]


def _repeating(holders: str, when: Checks, grammar: Grammar) -> Effect:
    if group := grammar.meaning("group", holders):
        return Effect((Repeat(),), group, when)
    wider: Group = grammar.meaning("group", " ".join(holders.split()[:2])) or ANYTHING
    return Effect((Unread((Aspect.TRIGGERING,)),), replace(wider, whose=Whose.ANYONES), when)
