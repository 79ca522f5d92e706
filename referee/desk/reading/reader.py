"""One face's Oracle text as facts. Each sentence is understood, has no bearing, or is marked as unread."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from referee.desk.cards.abilities import Ability, Yield
from referee.desk.cards.card import Card, XUse
from referee.desk.cards.effects import Aspect, Ban, Effect, Grant, Retype, Unread
from referee.desk.cards.terms import (
    ANYTHING,
    CHOSEN,
    ITSELF,
    NEVER,
    UNREAD_CHECK,
    Amount,
    Check,
    Group,
    Measure,
    Quality,
    Trait,
    Whose,
)
from referee.desk.cards.types import BASIC_LAND_TYPES
from referee.desk.reading import text
from referee.desk.reading.abilities import (
    read_activated,
    read_tap_trigger,
    triggered_yields,
    watches_tapping,
)
from referee.desk.reading.bearing import bearings, reach
from referee.desk.reading.grammar import Grammar
from referee.desk.reading.keywords import Fact, keyword_facts
from referee.desk.reading.sections import Passage, passages
from referee.desk.reading.statics import Doings
from referee.desk.reading.terms import AFFECTED
from referee.desk.reading.vocabulary import COLOUR_LETTERS, Subtypes

_TRIGGER = re.compile(r"When\b|Whenever\b|At (?:the|end|each)\b")
_KEYWORD_WITH_A_COST = re.compile(
    r"[A-Z][\w' -]*—\S|[A-Z][a-z]+(?: \w+){0,2} (?:\d+|X|(?:\{[^}]+\})+)(?:\. |, where )"
)
_PROSE = re.compile(r'[."]$|:|\b(?:has|have|gets?|is|are|enters?)\b')
_CHOICE = re.compile(
    r"(?:As ~ enters|\bAs it enters|before the game)[^.]*\bchoose ([^.]*)|choose (a color) before"
)
_WHILE_IT_HAS_A_COUNTER = re.compile(r"[Ff]or as long as (?:it|that \w+) has an? (\w+) counter")
_ON_ITS_HOST_FOR_GOOD = re.compile(
    r"\b(?:enchanted|equipped) \w+ (?:becomes|loses|gains|perpetually)\b(?!.*until)"
)
_PUTS_X_ON_ITSELF = re.compile(
    r"When ~ enters, (?:put|distribute) X \+1/\+1 counters (?:on|among) (?:it|him|her|~)(?!.*where X)"
)
_NEW = Check(Amount(Measure.COUNT, Group(Whose.ITSELF, ((Quality(Trait.NEW),),))))
_BOASTS = Check(Amount(Measure.UNSEEN_FACT, detail="combat"))
_STATIC_STARTS = ("static", "tap_replacement", "counter_replacement", "devour")


class Reader:
    """`type_lines` are those of all the cards, which say what words are subtypes."""

    def __init__(self, type_lines: Iterable[str]) -> None:
        self._grammar = Grammar(Subtypes(type_lines), self._quoted)
        self._facts = cache(self._read_passage)

    def read(self, card: Card, oracle_text: str) -> Card:
        """`card` has what is printed outside the text box."""
        lines = list(text.lines(oracle_text, card.name, card.type_line))
        chooses = _choices(lines)
        sections = list(passages(lines, chooses))
        creature = "creature" in card.line.types
        facts = [fact for passage in sections for fact in self._facts(passage, creature)]
        if card.power and not creature and any(line.text == "Station" for line in lines):
            facts.append(Effect((Retype(("artifact", "creature")),), ITSELF, sections[-1].present_if))
        return replace(
            card,
            abilities=tuple(fact for fact in facts if isinstance(fact, Ability)),
            effects=(*card.effects, *(fact for fact in facts if isinstance(fact, Effect))),
            triggered_yields=tuple(fact for fact in facts if isinstance(fact, Yield)),
            chooses=chooses,
            x_use=_x_use(lines) if card.x_symbols else None,
        )

    def _read_passage(self, passage: Passage, of_a_creature: bool) -> list[Fact]:
        facts: list[Fact] = []
        for fact in self._read(passage, of_a_creature):
            if isinstance(fact, Ability):
                facts.append(replace(fact, present_if=passage.present_if))
            elif NEVER not in fact.when:
                facts.append(replace(fact, when=passage.present_if + fact.when))
        return facts

    def _read(self, passage: Passage, of_a_creature: bool) -> Iterator[Fact]:
        words, plain = passage.text, text.unquoted(passage.text)
        if passage.once or _TRIGGER.match(words):
            yield from self._triggered(words)
        elif _KEYWORD_WITH_A_COST.match(words) or not _PROSE.search(plain):
            yield from self._keywords(passage, of_a_creature)
        elif ":" in plain:
            yield self._activated(passage)
            yield from self._lasting(words)
        else:
            yield from self._static(words)

    def _activated(self, passage: Passage) -> Ability:
        ability = read_activated(passage.text, self._grammar)
        if passage.label.startswith("Level "):
            below = int(passage.label[-1]) - 1
            return replace(
                ability, keyword="next level", only_if=(Check(Amount(Measure.LEVEL), below, below),)
            )
        if passage.label == "Boast":
            return replace(ability, only_if=(*ability.only_if, _BOASTS))
        return replace(ability, off_battlefield=True) if passage.label == "Forecast" else ability

    def _triggered(self, words: str) -> Iterator[Fact]:
        if watches_tapping(words):
            yield read_tap_trigger(words, self._grammar)
        else:
            yield from triggered_yields(words, self._grammar)
            if _PUTS_X_ON_ITSELF.match(
                words
            ):  # not counters that it enters with, though easily taken for them
                yield Effect((Unread((Aspect.COUNTERS,)),), ITSELF)
            yield from self._lasting(words)

    def _lasting(self, words: str) -> Iterator[Effect]:
        """What an ability did earlier can be seen to last where a counter or an Aura marks the permanent."""
        for sentence in text.sentences(words):
            if found := _WHILE_IT_HAS_A_COUNTER.search(text.unquoted(sentence)):
                marked = Group(kinds=((Quality(Trait.COUNTERS, found[1]),),))
                yield from self._unread(sentence.replace(found[0], ""), marked)
            elif found := _ON_ITS_HOST_FOR_GOOD.search(text.unquoted(sentence)):
                yield from self._unread(sentence[sentence.index(found[0]) :], Group(Whose.ATTACHED))

    def _keywords(self, passage: Passage, of_a_creature: bool) -> Iterator[Fact]:
        """A keyword that is not listed is judged by its own words, and by its reminder."""
        whole = _KEYWORD_WITH_A_COST.match(passage.text) or re.match("Craft|Enchant", passage.text)
        parts = [passage.text] if whole else re.split(r"[,;] ", passage.text)
        for part in parts:
            facts = keyword_facts(part, of_a_creature=of_a_creature)
            if facts is not None:
                yield from facts
                continue
            yield from self._static(part)
            if part is parts[-1] and not re.search(r"\bdevour\b", part, re.IGNORECASE):
                yield from _reminded(passage.reminder)

    def _static(self, words: str) -> Iterator[Fact]:
        referent = ANYTHING
        for sentence in text.sentences(words):
            if _TRIGGER.match(sentence):
                yield from self._triggered(sentence)
                continue
            aspects, controls = bearings(sentence), sentence.startswith("You control enchanted")
            about = (
                referent
                if sentence.startswith("The same is true")
                else reach(sentence, self._grammar, referent)
            )
            if aspects or controls or '"' in sentence:
                effects = self._understood(sentence, about)
                yield from self._unread(sentence, about) if effects is None else effects
            referent = ITSELF if sentence.startswith("As ~ enters") else about

    def _understood(self, sentence: str, about: Group) -> list[Effect] | None:
        for start in _STATIC_STARTS:
            effects: list[Effect] | None = self._grammar.meaning(start, sentence)
            if effects is not None:
                if about.whose in (Whose.ITSELF, Whose.ATTACHED):
                    effects = [replace(each, on=about) if each.on == AFFECTED else each for each in effects]
                return None if any(each.on == AFFECTED for each in effects) else effects
        return None

    def _unread(self, sentence: str, about: Group) -> Iterator[Effect]:
        aspects = list(bearings(sentence))
        about = ITSELF if aspects == [Aspect.MANA] and "firebending" not in sentence else about
        if (
            re.search(r"\b(?:has|have|gains?|is|are|becomes?)\b[^\"]*\"", sentence)
            and "reate" not in sentence
        ):
            for doing in (each for quote in text.quotes(sentence) for each in self._quoted(quote)):
                if isinstance(doing, Effect):
                    yield doing
                elif isinstance(doing, Unread):
                    aspects += doing.bears_on
                elif isinstance(doing, Grant):
                    aspects += [Aspect.GAINED_ABILITIES] + [Aspect.MANA] * bool(doing.ability.yields)
        if Aspect.COPYING in aspects:
            for_a_turn = "until end of turn" in sentence and sentence.startswith("As ~ enters")
            on = ITSELF if re.search("have (~|it) (enter|become)|As ~ enters", sentence) else about
            yield Effect((Unread((Aspect.COPYING,)),), on, (_NEW,) if for_a_turn else ())
        elif aspects == [Aspect.ACTIVATING] and re.search("(aren't|they're|than) mana abilities", sentence):
            yield Effect((Ban(spares_mana_abilities=True),), about, (UNREAD_CHECK,))
        elif aspects:
            yield Effect((Unread(tuple(dict.fromkeys(aspects))),), about)

    def _quoted(self, words: str) -> Doings:
        """An activated ability is granted. Any other that has a bearing is marked as unread."""
        doings: Doings = []
        words = words if words.endswith(".") else f"{words}."
        for passage in passages([text.Line(words, "")], ()):
            for fact in self._facts(passage, True):
                if isinstance(fact, Ability):
                    doings.append(Grant(fact))
                elif isinstance(fact, Yield):
                    doings.append(Unread((Aspect.MANA,)))
                else:
                    unread = Unread(_aspects_of(fact) or bearings(words) or (Aspect.EVERYTHING,))
                    doings.append(unread if fact.on == ITSELF else Effect((unread,), ANYTHING))
        return doings


def _aspects_of(effect: Effect) -> tuple[Aspect, ...]:
    return tuple(aspect for each in effect.does if isinstance(each, Unread) for aspect in each.bears_on)


def _reminded(reminder: str) -> Iterator[Effect]:
    """Only what a keyword could do to its own permanent, in play or as it enters."""
    aspects = (
        [Aspect.LOST_ABILITIES] if re.match(r'[^".]*: ', reminder) else []
    )  # it would shift their numbers
    if re.search(r"(?:^|\. )(?:If [^,]*, )?(?:~|[Ii]t) enters with [^.]*\+1/\+1", reminder):
        aspects.append(Aspect.COUNTERS)
    yield from [Effect((Unread(tuple(aspects)),), ITSELF)] if aspects else []


def _choices(lines: list[text.Line]) -> tuple[str, ...]:
    """What may be chosen as it enters: colours, basic land types, modes, or CHOSEN for any word."""
    whole = " ".join(line.text for line in lines)
    found = _CHOICE.search(whole)
    choice = (found[1] or found[2]) if found else ""
    if re.match("a color(?! word)", choice):
        return tuple(letter for word, letter in COLOUR_LETTERS.items() if f"other than {word}" not in choice)
    if choice.startswith("a basic land type"):
        return tuple(BASIC_LAND_TYPES)
    if (modes := re.fullmatch(r"(\w+) or (\w+)", choice)) and "•" in whole:
        return modes[1], modes[2]
    return (CHOSEN,) if re.search("chosen (name|type|creature type)|same name as the exiled", whole) else ()


def _x_use(lines: list[text.Line]) -> XUse | None:
    entering = [line.text for line in lines if re.search(r"\benters?\b.*\bX\b(?!\})", line.text)]
    if any(re.fullmatch(r"When ~ enters, draw X cards\.", each) for each in entering):
        return XUse.DRAW
    return XUse.OTHER if entering else None
