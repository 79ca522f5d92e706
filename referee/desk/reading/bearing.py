"""What a sentence may bear on, and whom, judged from its words alone.

This decides which sentences the grammar must understand, and what becomes of those that it does not. Each
pattern errs towards a bearing: too wide a one costs a refusal, and too narrow a one a wrong answer.
"""

import re

from referee.desk.cards.effects import Aspect
from referee.desk.cards.terms import ANYTHING, ITSELF, Group, Whose
from referee.desk.reading.grammar import Grammar
from referee.desk.reading.text import unquoted

ADDS_MANA = re.compile(r"\b[Aa]dds? (?:[^.]*?\bmana\b|[^.,]*?\{|that much)|\bDouble [^.]*\bmana you have")
TAPS_FOR_MANA = re.compile(
    r"\btap(?:s|ped)?\b[^.]* for (?:\w+ or more )?(?:mana(?! this turn)|\{)|causes? [^.]* to add\b"
)

_COLOUR = r"(?:white|blue|black|red|green|colorless|colors?)\b"
_LAND = r"(?:lands?|Plains|Islands?|Swamps?|Mountains?|Forests?|Deserts?|Gates?|Caves?|Towns?)\b"
_TYPE = r"(?:artifacts?|creatures?|enchantments?|planeswalkers?|battles?|legendary|snow|basic|card types?)\b"
_BODY = r"[\dX*]+/[\dX*]+"
_FILLER = r"an?|also|all|every|each|the|chosen|not|no longer|still|and|nonbasic|your choice of|[A-Z][\w'-]*"
_IS = r"(?:\b(?:is|are|isn't|aren't|becomes?|enters? as|counts? as)|(?:[Ii]t|[Hh]e|[Tt]hey)'(?:s|re)) "
_IS_A = rf"{_IS}(?:(?:{_FILLER}|{_BODY}|{_COLOUR}|{_TYPE}|{_LAND}),? )*"
_HAS = r"\b(?:has|have|gains?)\b[^.]*"
_LOSES = r"\b(?:loses?|can't (?:have|gain))\b[^.]*"
_BORROWS = rf"{_HAS}\b(?:(?:all|each|the) (?:[\w-]+ )*?abilit(?:y|ies) of|following abilities)"

_PATTERNS = {
    Aspect.EVERYTHING: (r"\btreat it as|^Double all your spells|chosen name, types|lose that keyword",),
    Aspect.COPYING: (
        r"\benters? (?:the battlefield )?(?:tapped )?as a copy",
        rf"(?<!that )(?<!that'){_IS}(?:a copy|copies) of",
        r"\b(?:has|have|exchange)\b[^.]*\b(?:full text|text box)",
    ),
    Aspect.CARD_TYPES: (_IS_A + _TYPE, rf"{_LOSES}card types"),
    Aspect.LAND_TYPES: (
        rf"{_IS_A}(?:{_LAND}|basic)",
        rf"{_LOSES}(?:land|card) types",
        rf"\blands?\b.*{_IS}the .*chosen type",
    ),
    Aspect.SUBTYPES: (
        rf"{_IS_A}(?:[A-Z][a-z]|types?\b)",
        rf"(?:{_LOSES}|{_HAS})creature types",
        r"\bchangeling",
    ),
    Aspect.COLOURS: (_IS_A + _COLOUR, "instances of color words"),
    Aspect.DEVOTION: (r"devotion .* is (?:increased|reduced)",),
    Aspect.SIZE: (
        r"\bgets? (?:an additional |twice )?[+-]",
        r"\bbase (?:power|toughness)",
        r"\b(?:has|have|with) (?:the )?power,? (?:and|toughness)",
        r"(?:power|toughness) (?:is|are|becomes?) (?:each )?(?:equal|the|\d)",
        _IS_A + _BODY,
        r"\bswitch",
    ),
    Aspect.LOST_ABILITIES: (rf'{_LOSES}(?:abilities|"")',),
    Aspect.GAINED_ABILITIES: (
        _BORROWS,
        rf"{_HAS}\b(?:equip|crew|outlast|saddle|station|reconfigure|level up)\b(?! abilities)",
    ),
    Aspect.HASTE: (r"\b(?:haste|riot|summoning sick)",),
    Aspect.DEFENDER: (r"(?<!didn't )\b(?:has|have|gains?|loses?|becomes?|enters? as|for)\b[^.]*\bdefender",),
    Aspect.ACTIVATING: (
        r"can't be activated",
        r"can't (?:[^.]* )?activate",
        r"\bactivate [^.]*\bonly (?:during|if|any)",
        r"can't (?:be|become) (?:un)?tapped",
        r"may activate abilities of",
    ),
    Aspect.TAPPING: (TAPS_FOR_MANA.pattern, r"(?<!could )\bproduces?\b", r"would add\b"),
    Aspect.TRIGGERING: (
        r"(?<!causes a )\b(?:triggered|an) ability of (?!.* to trigger).* triggers an additional time",
    ),
    Aspect.ENTERS_TRIGGERS: (r"\bentering\b[^.]* causes? (?:an? )?(?:triggered )?abilit[^.]* to trigger",),
    Aspect.X: (r"(?:[Dd]ouble|[Ii]ncrease|[Rr]educe|[Cc]hange)s? the value of X",),
    Aspect.MANA: (ADDS_MANA.pattern, r"\bfirebending", _BORROWS),
    Aspect.COUNTERS: (
        r"\b[Cc]ounters?\b[^.]*(?:would be|can't be) (?:put|placed)",
        r"(?<!triggered ability )would (?:put|have|enter)[^.]*\bcounters?\b",
        r"\benters?\b[^.]*\bwith\b[^.]*\bcounters?\b",
        r"can't have [^.]*counters",
        r"As ~ enters[^.]*\bput\b[^.]*\bcounters? on (?:it|him|her|~)\b",
        rf"{_HAS}\b(?:riot|unleash|bloodthirst|modular|graft|sunburst|amplify|ravenous)\b",
    ),
    Aspect.DEVOUR: (r"\b[Dd]evour\b", r"As ~ enters[^.]*sacrifice any number"),
    Aspect.SACRIFICE: (r"can't be sacrificed", r"\bcan't sacrifice"),
}
_OF_JOKE_CARDS = {
    Aspect.CARD_TYPES: ("both types",),
    Aspect.SUBTYPES: (r"\btreat those two types",),
    Aspect.SIZE: ("counters give", "affect other creatures"),
    Aspect.GAINED_ABILITIES: ("affect other creatures",),
    Aspect.HASTE: ("affect other creatures",),
    Aspect.ACTIVATING: ("has all card names",),
    Aspect.DEVOUR: ("interchangeably",),
}
_BEARINGS = {
    aspect: re.compile("|".join((*patterns, *_OF_JOKE_CARDS.get(aspect, ()))))
    for aspect, patterns in _PATTERNS.items()
}
# These look at a condition too, since a replacement effect says there what it replaces.
_IN_CONDITIONS = (Aspect.TAPPING, Aspect.TRIGGERING, Aspect.ENTERS_TRIGGERS, Aspect.COUNTERS, Aspect.DEVOUR)

_OF_NO_PERMANENT = re.compile(
    r"that mana becomes|(?:you may instead )?[Cc]reate (?!.*\benters?\b)|The copy isn't"
    r"|(?:Each )?(?:[\w-]+ )?[Cc]ards? in (?:your )?graveyards? (?:have|has|lose)"
    r"|(?:it|that \w+) enters with a finality counter|Face-down creatures you control enter"
    r"|[^,]* activate abilities of cards in"
)
_OPENING = re.compile(r"(?:(?:As long as|If|During|While|As|Until|For each)\b([^,]*)|Otherwise), ")
_SUBORDINATE = re.compile(
    r"\b(?:as long as|if|unless|while|where X is|for each"
    r"|as though it didn't|except by|by creatures)\b.*?"
    r"(?=,|$| and (?:it |has|have|gets?|is|are|loses?|can't)"
    r"| (?:gets?|ha(?:s|ve)|can't|enters?|loses?) (?=[+\"-]|haste|base|all|with|be ))"
)
_RELATIVE = re.compile(
    r"\bthat(?:'s| is| are| isn't| aren't)(?! still)\b.*?"
    r"(?=$|,| (?:is|are|gets?|has|have|gains?|can't|enters?|loses?|becomes?)\b)"
)
_VERB = re.compile(
    r"(?:^| )(?:gets?|has|have|gains?|is|are|isn't|aren't|becomes?|loses?|can't|can|enters?|doesn't"
    r"|attacks)\b|'s "
)
_SAME_SUBJECT = re.compile(r"(?:,|\b(?:and|or|but|it|they|he|she|abilities|can't|that|didn't))$")
_WATCHED = re.compile(r"If (?:a triggered ability of (.*) triggers, |([^,]*) is tapped for )")
_ABOUT_ITSELF = re.compile(
    r"~'s |[Yy]ou may have (?:~|it) (?:enter|become)|~ has all activated"
    r"|(?:you may )?sacrifice any number|(?:you \w+ )?put [^.]* counters on it\b"
)


def main_clause(sentence: str) -> str:
    clause = unquoted(sentence)
    if opening := _OPENING.match(clause):
        clause = clause[opening.end() :]
    return _RELATIVE.sub("", _SUBORDINATE.sub("", clause))


def bearings(sentence: str) -> tuple[Aspect, ...]:
    whole, clause = unquoted(sentence), main_clause(sentence)
    if _OF_NO_PERMANENT.match(clause):
        return ()
    return tuple(
        aspect
        for aspect, pattern in _BEARINGS.items()
        if pattern.search(whole if aspect in _IN_CONDITIONS else clause)
    )


def reach(sentence: str, grammar: Grammar, referent: Group) -> Group:
    """Permanents that take in all those that the sentence speaks of. `referent` is what "it" would be."""
    if watched := _WATCHED.match(sentence):
        return grammar.meaning("group", watched[watched.lastindex or 0]) or ANYTHING
    clause = main_clause(sentence)
    if clause.startswith("treat it as"):
        return Group(Whose.ATTACHED) if sentence.startswith("If enchanted") else referent
    verbs = list(_VERB.finditer(clause))
    if not verbs or any(
        not _SAME_SUBJECT.search(clause[: verb.start()].rstrip()) for verb in verbs[1:] if verb[0] != "'s "
    ):
        return ITSELF if _ABOUT_ITSELF.match(clause) else ANYTHING
    subject = clause[: verbs[0].start()].strip()
    if subject.lower() in ("it", "he", "she", "they", "its power"):
        opening = _OPENING.match(sentence)
        about = re.match(r" (~|enchanted|equipped)", opening[1] or "") if opening else None
        if about:
            return ITSELF if about[1] == "~" else Group(Whose.ATTACHED)
        return ITSELF if opening and opening[0].endswith(" on ~, ") else referent
    words = subject.split()
    for length in range(len(words), 0, -1):  # each word left off can only widen it
        group: Group | None = grammar.meaning("group", " ".join(words[:length]))
        if (
            group
            and group.whose is not Whose.AFFECTED
            and not re.search(r"\b(and|or)\b|,", " ".join(words[length:]))
        ):
            return group
    head = re.fullmatch(r"(?:(?!and |or )[\w-]+ ){1,3}(creature|land|artifact)s?(?: you control)?", subject)
    return Group.of_type(head[1]) if head else ANYTHING
