"""Reading activated and triggered abilities.

What such an ability does once, as it resolves, is no fact of the card: a question states the battlefield
as it is. So only its cost, its mana and its conditions are read, and whether it watches tapping for mana.
"""

import re
from dataclasses import replace

from referee.desk.cards.abilities import UNREAD_YIELD, Ability, Cost, Lookup, Outlay, Yield
from referee.desk.cards.effects import Aspect, Effect, Unread
from referee.desk.cards.terms import ANYTHING, Checks, Measure, unseen_fact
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
_AS_ITS_TEXT_SAYS = unseen_fact("its own text", "is the condition for activating it met?")
_ON_A_CONDITION = re.compile(
    r"If you control [^,]+, (?P<after>add .*)|(?P<before>.*) unless any player pays \S+"
)
_OF_SOME_COLOUR = re.compile(
    r"Add (?:to your mana pool )?one mana of (?:an?|any|the) (?:chosen )?color\b"
    r"(?:(?!unless|instead|for each|if ).)*"
)
_COUNT = re.compile(r"(, where X is| for each| equal to) (?:(?!\b(?:unless|instead|if|then|add)\b).)*$")


def read_activated(text: str, grammar: Grammar) -> Ability:
    cost, _, effect = unquoted(text).partition(":")
    parts = sentences(effect.strip())
    now = [each for each in parts if not _LATER.match(each)]
    only_if: Checks = ()
    for sentence in filter(_RESTRICTS.match, parts):
        checks = grammar.meaning("restriction", sentence.replace("Activate this ability ", "Activate "))
        only_if += (_AS_ITS_TEXT_SAYS,) if checks is None else checks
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
        price=_price(cost),
    )


def _price(cost: str) -> str:
    """A loyalty cost is named as one, and the card is "it"."""
    if _OUTLAYS[Outlay.LOYALTY].match(cost):
        return f"{cost.strip('[]')} loyalty"
    words = re.sub(r"(^|, )([A-Z])(?=[a-z])", lambda found: found[1] + found[2].lower(), cost.strip())
    return (
        words.replace("~'s", "its")
        .replace("this card", "it")
        .replace("~", "it")
        .replace(" you control", " of yours")
    )


def _adding(sentence: str, grammar: Grammar, *, counted_by_player: bool = False) -> Yield | None:
    """Where all is understood but a count, a condition or the colours, the player is asked for that."""
    made: Yield | None = None if counted_by_player else grammar.meaning("adding", sentence)
    made = made or grammar.meaning("adding", _COUNT.sub(r"\1 ?", sentence))
    if not made and (found := _ON_A_CONDITION.fullmatch(sentence)):
        made = grammar.meaning("adding", found["after"] or found["before"])
        asks = "is the condition for its mana met?" if found["after"] else "does every player decline to pay?"
        return replace(made, when=(unseen_fact("the condition for its mana", asks),)) if made else None
    return made or (Yield(looks_up=Lookup.UNSEEN) if _OF_SOME_COLOUR.fullmatch(sentence) else None)


def _yields(parts: list[str], grammar: Grammar) -> tuple[Yield, ...]:
    yields: list[Yield] = []
    for index, sentence in enumerate(parts):
        if not ADDS_MANA.search(sentence):
            if yields and re.search(r"\binstead\b", sentence) and not _LATER.match(sentence):
                return (UNREAD_YIELD,)
            continue
        changes_its_count = any(map(_CHANGES_ITS_OWN_COUNT.search, parts[:index]))
        made = _adding(sentence, grammar)
        if made and changes_its_count and _counts(made):
            made = _adding(sentence, grammar, counted_by_player=True)
        made = made and of_types(made, yields[0] if yields else Yield())
        if (
            not made
            or not (made.makes or made.looks_up)
            or made.looks_up is Lookup.TYPES_MADE
            or ("instead" in sentence) != bool(yields)
            or (changes_its_count and _counts(made))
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
        adds = _adding(found.rest, grammar)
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
        made = _adding(addition[1], grammar) if addition and not conditional else None
        yields.append(made if made and (made.makes or made.looks_up) else UNREAD_YIELD)
    return yields
