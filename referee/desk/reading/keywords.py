"""The keywords that bear on the rulings, each as the facts that it stands for (CR 702)."""

import re
from dataclasses import replace

from referee.desk.cards.abilities import Ability, Cost, Yield
from referee.desk.cards.effects import (
    PLUS_ONE,
    Change,
    Effect,
    EntersWith,
    Keyword,
    Recolour,
    Resize,
    Retype,
)
from referee.desk.cards.mana import Mana
from referee.desk.cards.terms import (
    HOW_CAST,
    ITSELF,
    ONE,
    UNREAD_CHECK,
    Amount,
    Check,
    Group,
    Measure,
    Quality,
    Trait,
    Whose,
    unseen_fact,
    unseen_number,
)
from referee.desk.cards.types import EVERY_CREATURE_TYPE
from referee.desk.reading.prompts import payment_question
from referee.desk.reading.statics import keyword_ability
from referee.desk.reading.terms import X

Fact = Ability | Effect | Yield

_ACTIVATED = re.compile(
    r"(?!.*\babilities (?:you|cost))(equip|crew|fortify|level up|outlast|reconfigure|saddle|station"
    r"|transfigure|craft|aura swap|specialize)\b"
)
_ACTIVATED_ELSEWHERE = re.compile(
    r"(?:[\w ]*(cycling|ninjutsu)|(transmute|unearth|scavenge|embalm|eternalize|encore|reinforce))\b"
)
_PROTOTYPE = re.compile(r"prototype (\S+) — (\d+)/(\d+)")
_ENTERS_WITH = {"modular": PLUS_ONE, "graft": PLUS_ONE, "fading": "fade", "vanishing": "time"}
_ATTACHED = Check(Amount(Measure.COUNT, Group(Whose.ITSELF, ((Quality(Trait.ATTACHED),),))))
_COLOURS_SPENT = Amount(
    Measure.PAID, detail=HOW_CAST, asks=payment_question("colors of mana spent to cast it")
)
_SO_MANY = unseen_number(HOW_CAST, "how many counters does that keyword give it?")
_BLOODIED = unseen_fact("combat", "has an opponent been dealt damage this turn?")
_NO_CREATURE = Retype(removes=("creature",))


def _own(*does: Change, when: Check | None = None) -> Effect:
    return Effect(does, ITSELF, (when,) if when else ())


_BY_NAME: dict[str, tuple[Fact, ...]] = {
    "haste": (_own(Keyword("haste")),),
    "defender": (_own(Keyword("defender")),),
    "riot": (_own(Keyword("riot")),),
    "changeling": (_own(Retype(subtypes=(EVERY_CREATURE_TYPE,))),),
    "ravenous": (_own(EntersWith(X)),),
    "devoid": (),  # the colours given have it already
    "bestow": (_own(_NO_CREATURE, Retype(subtypes=("Aura",)), when=_ATTACHED),),
    "reconfigure": (*[keyword_ability("reconfigure")] * 2, _own(_NO_CREATURE, when=_ATTACHED)),
    "impending": (_own(_NO_CREATURE, when=Check(Amount(Measure.COUNTERS, detail="time"))),),
    "living metal": (_own(Retype(("artifact", "creature")), when=Check(Amount(Measure.YOUR_TURN))),),
    "unleash": (_own(EntersWith(ONE), when=unseen_fact("unleash", "is it unleashed?")),),
    "amplify": (_own(EntersWith(_SO_MANY)),),
    **{
        name: (_own(Keyword("haste"), when=unseen_fact(HOW_CAST, f"was it cast with {name}?")),)
        for name in ("dash", "blitz", "suspend")
    },
}


def keyword_facts(words: str, *, of_a_creature: bool) -> tuple[Fact, ...] | None:
    """None if it is not a keyword listed here."""
    words = words.lower()
    name = re.split(r" ?[\d{—]| x\b", words)[0].strip()
    number = re.match(rf"{re.escape(name)} (\d+)", words)
    amount = Amount(times=int(number[1])) if number else _SO_MANY
    if name in _BY_NAME:
        return _BY_NAME[name]
    if found := _ACTIVATED.match(words):
        only_if = (UNREAD_CHECK,) if "only if" in words else ()
        return (replace(keyword_ability(found[1]), only_if=only_if, price=_price(words)),)
    if found := _ACTIVATED_ELSEWHERE.match(name):
        return (Ability(Cost.OTHER, keyword=found[1] or found[2], off_battlefield=True, price=_price(words)),)
    if name in _ENTERS_WITH:
        return (_own(EntersWith(amount, _ENTERS_WITH[name])),)
    if name == "bloodthirst":
        return (_own(EntersWith(amount), when=_BLOODIED),)
    if name == "tribute":
        return (_own(EntersWith(amount), when=unseen_fact("tribute", "is its tribute paid?")),)
    if found := _PROTOTYPE.match(words):
        colours = tuple(each for each in "WUBRG" if each in found[1].upper())
        size = Resize(Amount(times=int(found[2])), Amount(times=int(found[3])), sets=True)
        return (_own(Recolour(colours), size, when=unseen_fact(HOW_CAST, "was it cast as a prototype?")),)
    if name == "sunburst":
        return (_own(EntersWith(_COLOURS_SPENT, PLUS_ONE if of_a_creature else "charge")),)
    if name == "firebending":
        return (Yield((Mana.of("R"),), amount=amount if number else Amount(Measure.UNREAD)),)
    return None


def _price(words: str) -> str:
    found = re.search(r"(?:\{[^}]+\})+|(?<= )\d+\b", words)
    return found[0].upper() if found else ""
