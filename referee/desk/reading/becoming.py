"""Reading what a permanent can turn itself into: a copy of another card, or a creature."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from referee.desk.cards.effects import Animation, Change, Copy, Effect, Grant, Kept, Keyword, Retype
from referee.desk.cards.terms import ANYTHING, ITSELF, Amount, Check, Group, Measure, Quality, Trait, Whose
from referee.desk.cards.types import EVERY_CREATURE_TYPE, CardType
from referee.desk.reading.grammar import Grammar
from referee.desk.reading.text import unquoted

CREWED = Effect((Animation((Retype((CardType.ARTIFACT, CardType.CREATURE)),)),), ITSELF)
# A creature that can come back as an enchantment is taken not to have, unless a question says so.
NO_LONGER_A_CREATURE = Effect(
    (Retype(removes=(CardType.CREATURE,)),), ITSELF, (Check(Amount(Measure.ANIMATED), 0, 0),)
)
RETURNS_AS_NO_CREATURE = re.compile(
    r"When ~ dies, [^.]*return it to the battlefield[^.]*\. It's an enchantment\."
)

_COPIES = re.compile(
    r"(?:~|\bit) (?P<how>enters?|becomes?)(?: the battlefield)?(?: tapped)?(?: as)? a copy of (?P<of>.*?)"
    r"(?:, except (?P<exceptions>.*))?$"
)
_NEXT_EXCEPTION = re.compile(
    r"(?:,? and,?|,) (?=(?:it|its|it's|he's|she's|his|her|is|has|if)\b)(?<!, if it's a creature, )"
    r'(?=(?:[^"]*"[^"]*")*[^"]*$)'
)
_KEEPS = {
    Kept.NAME: re.compile(r"\w+ name is .*"),
    Kept.COLOURS: re.compile(r"it doesn't copy that \w+'s color"),
    Kept.ABILITIES: re.compile(r"it has (?:~'s|its) other abilities"),
}
_THIS_ABILITY = re.compile(r" (?:and )?this ability(?: and)?")
_NEW = Check(Amount(Measure.COUNT, Group(Whose.ITSELF, ((Quality(Trait.NEW),),))))
_ANIMATES = re.compile(
    r"(?:~|(?<=, )it|(?<=have )it|(?<=, )s?he) becomes? (?:an? )?(?:legendary )?(?P<body>[\dX*]+/[\dX*]+ )?"
    r"(?P<kinds>(?:(?!copy|target|blocked|tapped|the )[\w-]+,? )*?creature)\b(?P<rest>.*)"
)

ReadStatic = Callable[[str], Iterable[Effect]]


def copying(
    sentence: str, grammar: Grammar, read: ReadStatic, this_ability: Grant | None, *, later: bool
) -> Effect | None:
    """`read` gives the effects of a sentence about the card itself. `this_ability` is the one that copies."""
    found = _COPIES.search(sentence)
    if not found or not _COPIES.search(unquoted(sentence)) or "~" not in sentence[: found.start("of")]:
        return None
    exceptions: list[Effect] = []
    keeps: list[Kept] = []
    for clause in _clauses(found["exceptions"] or ""):
        clause = f"it {clause}" if re.match(r"(?:is|has)\b", clause) else clause
        if kept := [each for each, pattern in _KEEPS.items() if pattern.fullmatch(clause)]:
            keeps += kept
            continue
        if _THIS_ABILITY.search(unquoted(clause)):
            exceptions += [Effect((this_ability,), ITSELF)] if this_ability else []
            clause = _THIS_ABILITY.sub("", clause)
        exceptions += read(_about_itself(clause))
    copy = Copy(_copiable(found["of"], grammar), tuple(exceptions), tuple(keeps), later=later)
    return Effect((copy,), ITSELF, (_NEW,) if not later and "until end of turn" in found["of"] else ())


def _clauses(exceptions: str) -> list[str]:
    """An opening condition governs them all, so they stay together."""
    return (
        [exceptions] if exceptions.startswith("if ") else [*filter(None, _NEXT_EXCEPTION.split(exceptions))]
    )


def _about_itself(clause: str) -> str:
    clause = re.sub(r"\b(?:it|he|she)'s\b", "~ is", clause)
    clause = re.sub(r"(^|, )(?:it|he|she)\b", r"\1~", clause)
    clause = re.sub(r"~ is (?=\d+/\d+$)", "~ has base power and toughness ", clause)
    return clause[0].upper() + clause[1:]


def _copiable(words: str, grammar: Grammar) -> Group:
    """Only its card types: this is for offering likely cards, and any other may be named."""
    for length in range(len(words.split()), 0, -1):
        if group := grammar.meaning("group", " ".join(words.split()[:length])):
            return Group(kinds=group.kinds)
    return ANYTHING


def animation(sentence: str, grammar: Grammar) -> Effect | None:
    found = _ANIMATES.search(sentence)
    if not found or not _ANIMATES.search(unquoted(sentence)) or "~" not in sentence[: found.end("kinds")]:
        return None
    rest = found["rest"]
    size = re.search(r"\b\d+/\d+", found["body"] or "") or re.search(
        r"(?<=toughness )\d+/\d+", unquoted(rest)
    )
    body = f"{size[0]} " if size else ""
    effects = grammar.meaning("static", f"~ is also a {body}{found['kinds']}")
    does: list[Change] = list(effects[0].does) if effects else [Retype((CardType.CREATURE,))]
    if re.search(r"\bhaste\b", unquoted(rest)):
        does.append(Keyword("haste"))
    if "all creature types" in rest:
        does.append(Retype(subtypes=(EVERY_CREATURE_TYPE,)))
    for quote in re.findall(r'"[^"]*:[^"]*"', rest):
        does += [
            change for effect in grammar.meaning("static", f"~ has {quote}") or () for change in effect.does
        ]
    return Effect((Animation(tuple(does)),), ITSELF)


def enchanted(line: str, grammar: Grammar) -> Group | None:
    """What an "Enchant" line allows, by types and controller alone. It is nothing for a player."""
    words = line.removeprefix("Enchant ").rstrip(".")
    if words in ("player", "opponent"):
        return Group(kinds=())
    group: Group = grammar.meaning("group", words) or _copiable(words, grammar)
    kinds = (
        tuple(each for each in kind if each.trait in (Trait.TYPE, Trait.SUBTYPE)) for kind in group.kinds
    )
    return replace(group, kinds=tuple(kinds))
