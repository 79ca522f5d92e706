"""Reading activated and triggered abilities.

What such an ability does once, as it resolves, is no fact of the card: a question states the battlefield
as it is. So only its cost, its mana and its conditions are read, and whether it watches tapping for mana.
"""

import re
from dataclasses import replace

from referee.desk.cards.abilities import UNREAD_YIELD, Ability, Cost, Lookup, Outlay, Yield
from referee.desk.cards.effects import Aspect, Effect, Unread
from referee.desk.cards.terms import ANYTHING, UNREAD_CHECK, Checks, Measure
from referee.desk.reading.bearing import ADDS_MANA, TAPS_FOR_MANA
from referee.desk.reading.grammar import Grammar
from referee.desk.reading.mana import TapTrigger, of_types
from referee.desk.reading.text import sentences, unquoted

_OUTLAYS = {
    Outlay.LOYALTY: re.compile(r"^\[?[+-]?[\dX]+\]?$"),
    Outlay.LIFE: re.compile(r"\b[Pp]ay [^,]*life"),
    Outlay.SACRIFICE_ITSELF: re.compile(r"\b[Ss]acrifice ~"),
    Outlay.SACRIFICE: re.compile(r"\b[Ss]acrifice (?!~)"),
}
_ELSEWHERE = re.compile(
    r"(?:this card|~) from (?:your|a) (?:hand|graveyard)|this card from exile|Discard (?:~|this card)"
)
_ONLY_ELSEWHERE = re.compile(
    r"only if (?:~|this card) is (?:in your graveyard|suspended|on the stack|in exile)"
)
_RESTRICTS = re.compile(r"Activate\b|(?:Only|You can't|This ability can't) .*\bactivate")
_LATER = re.compile(r"When|At the beginning|You may choose new targets")
_CHANGES_ITS_OWN_COUNT = re.compile(r"\b(?:Put|Remove|Sacrifice|Create|Destroy|Return|Flip|Roll)\b")
_ADDITION = re.compile(
    r"(?:^|, |\band )(?:you may |you |that player |each player |target \w+ |they )?([Aa]dds? .*)"
)


def read_activated(text: str, grammar: Grammar) -> Ability:
    cost, _, effect = unquoted(text).partition(":")
    parts = sentences(effect.strip())
    now = [each for each in parts if not _LATER.match(each)]
    only_if: Checks = ()
    for sentence in filter(_RESTRICTS.match, parts):
        checks = grammar.meaning("restriction", sentence.replace("Activate this ability ", "Activate "))
        only_if += (UNREAD_CHECK,) if checks is None else checks
    yields = _yields(parts, grammar)
    # If the cost uses the permanent up, an effect that fetches it back says nothing of where it starts.
    elsewhere = _ELSEWHERE.search(cost) or (_ELSEWHERE.search(parts[0]) and "~" not in cost)
    return Ability(
        cost=Cost.TAP if "{T}" in cost else Cost.UNTAP if "{Q}" in cost else Cost.OTHER,
        yields=yields,
        outlays=tuple(outlay for outlay, pattern in _OUTLAYS.items() if pattern.search(cost)),
        targets=bool(yields) and any(re.search(r"\b[Tt]arget\b", each) for each in now),
        off_battlefield=bool(elsewhere or _ONLY_ELSEWHERE.search(effect)),
        only_if=only_if,
    )


def _yields(parts: list[str], grammar: Grammar) -> tuple[Yield, ...]:
    yields: list[Yield] = []
    for index, sentence in enumerate(parts):
        if not ADDS_MANA.search(sentence):
            if yields and re.search(r"\binstead\b", sentence) and not _LATER.match(sentence):
                return (UNREAD_YIELD,)
            continue
        made: Yield | None = grammar.meaning("adding", sentence)
        made = made and of_types(made, yields[0] if yields else Yield())
        if (
            not made
            or not (made.makes or made.looks_up)
            or made.looks_up is Lookup.TYPES_MADE
            or ("instead" in sentence) != bool(yields)
            or (_counts(made) and any(map(_CHANGES_ITS_OWN_COUNT.search, parts[:index])))
        ):
            return (UNREAD_YIELD,)
        yields.append(made)
    return tuple(yields)


def _counts(made: Yield) -> bool:
    return bool(made.when) or made.amount.measure not in (Measure.ONE, Measure.UNSEEN_NUMBER)


def watches_tapping(text: str) -> bool:
    return bool(TAPS_FOR_MANA.search(unquoted(text)))


def read_tap_trigger(text: str, grammar: Grammar) -> Effect:
    first, *rest = sentences(text)
    found: TapTrigger | None = grammar.meaning("tap_trigger", first)
    if found is None:
        return Effect((Unread((Aspect.TAPPING,)),), ANYTHING)
    (on, trigger), adds = found.tapping, None
    if ADDS_MANA.search(found.rest):
        adds = grammar.meaning("adding", found.rest)
        adds = adds and of_types(adds, Yield(looks_up=Lookup.CHOSEN if trigger.needs_chosen_colour else None))
        adds = adds if adds and (adds.makes or adds.looks_up) else UNREAD_YIELD
    if any(ADDS_MANA.search(each) or "triggers only" in each for each in rest) or found.rest.startswith(
        "if "
    ):
        return Effect((Unread((Aspect.TAPPING,)),), on)
    return Effect((replace(trigger, adds=adds),), on, found.when)


def triggered_yields(text: str, grammar: Grammar) -> list[Yield]:
    """The mana that a trigger would add if it resolved now (M2)."""
    yields = []
    for sentence in filter(ADDS_MANA.search, sentences(unquoted(text))):
        addition = _ADDITION.search(sentence)
        conditional = addition and re.search(
            r"\b([Ii]f|[Ff]or each|Otherwise)\b", sentence[: addition.start()]
        )
        made = grammar.meaning("adding", addition[1]) if addition and not conditional else None
        yields.append(made if made and (made.makes or made.looks_up) else UNREAD_YIELD)
    return yields
