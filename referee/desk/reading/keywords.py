"""The keywords that bear on the rulings, each as the facts that it stands for (CR 702)."""

import re
from dataclasses import replace

from referee.desk.cards.abilities import Ability, Cost, Yield
from referee.desk.cards.effects import PLUS_ONE, Aspect, Change, Effect, EntersWith, Keyword, Retype, Unread
from referee.desk.cards.mana import Mana
from referee.desk.cards.terms import (
    ITSELF,
    UNREAD_CHECK,
    Amount,
    Check,
    Group,
    Measure,
    Quality,
    Trait,
    Whose,
)
from referee.desk.cards.types import EVERY_CREATURE_TYPE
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
_ENTERS_WITH = {"modular": PLUS_ONE, "graft": PLUS_ONE, "fading": "fade", "vanishing": "time"}
_ATTACHED = Check(Amount(Measure.COUNT, Group(Whose.ITSELF, ((Quality(Trait.ATTACHED),),))))
_AS_CAST = Amount(Measure.UNSEEN_NUMBER, detail="how it was cast")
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
    "prototype": (_own(Unread((Aspect.COLOURS, Aspect.SIZE))),),
    **dict.fromkeys(("dash", "blitz", "suspend"), (_own(Unread((Aspect.HASTE,))),)),
    **dict.fromkeys(("amplify", "bloodthirst", "tribute", "unleash"), (_own(Unread((Aspect.COUNTERS,))),)),
}


def keyword_facts(words: str, *, of_a_creature: bool) -> tuple[Fact, ...] | None:
    """None if it is not a keyword listed here."""
    words = words.lower()
    name = re.split(r" ?[\d{—]| x\b", words)[0].strip()
    number = re.match(rf"{re.escape(name)} (\d+)", words)
    if name in _BY_NAME:
        return _BY_NAME[name]
    if found := _ACTIVATED.match(words):
        return (replace(keyword_ability(found[1]), only_if=(UNREAD_CHECK,) if "only if" in words else ()),)
    if found := _ACTIVATED_ELSEWHERE.match(name):
        return (Ability(Cost.OTHER, keyword=found[1] or found[2], off_battlefield=True),)
    if name in _ENTERS_WITH:
        return (_own(EntersWith(Amount(times=int(number[1])) if number else _AS_CAST, _ENTERS_WITH[name])),)
    if name == "sunburst":
        return (_own(EntersWith(_AS_CAST, PLUS_ONE if of_a_creature else "charge")),)
    if name == "firebending":
        return (
            Yield((Mana.of("R"),), amount=Amount(times=int(number[1])) if number else Amount(Measure.UNREAD)),
        )
    return None
