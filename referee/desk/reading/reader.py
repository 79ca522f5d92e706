"""One face's Oracle text as facts. Each sentence is understood, has no bearing, or is marked as unread."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from referee.desk.cards.abilities import Ability, Yield
from referee.desk.cards.card import Card, XUse
from referee.desk.cards.effects import Animation, Aspect, Ban, Copy, Effect, Grant, Retype, Unread
from referee.desk.cards.terms import (
    AFFECTED,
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
    unseen_fact,
)
from referee.desk.cards.types import BASIC_LAND_TYPES
from referee.desk.cards.words import effect_words
from referee.desk.reading import text
from referee.desk.reading.abilities import (
    read_activated,
    read_tap_trigger,
    triggered_yields,
    watches_tapping,
)
from referee.desk.reading.bearing import bearings, reach
from referee.desk.reading.becoming import (
    CREWED,
    NO_LONGER_A_CREATURE,
    RETURNS_AS_NO_CREATURE,
    animation,
    copying,
    enchanted,
)
from referee.desk.reading.casting import COUNTED_BY_PLAYER, spell_effects
from referee.desk.reading.grammar import Grammar
from referee.desk.reading.keywords import Fact, keyword_facts
from referee.desk.reading.sections import Passage, passages
from referee.desk.reading.statics import Doings
from referee.desk.reading.terms import both
from referee.desk.reading.triggers import trigger_effects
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
_PUTS_X_ON_ITSELF = re.compile(r"When ~ enters, put X \+1/\+1 counters on (?:it|him|her|~)(?!.*where X)")
_FOR_THE_TURN = re.compile(r"[Uu]ntil end of turn, ((?:if|whenever|lands tapped) .*)|^(If target .*)")
_GAINS_A_MANA_ABILITY = re.compile(r'(?:^|, )(?P<who>[\w~ ]+?) gains? (?P<ability>"[^"]*: Add [^"]*")')
_X_IN_EXTRA_COST = re.compile(
    r"(?:Kicker|Multikicker|Casualty|Squad|Offspring|As an additional cost to cast (?:this spell|~))"
    r"\b[^.]*\bX\b"
)
_ONE_CONDITION = re.compile(
    r'As long as [^,"]+, (?P<after>.*)'
    r'|(?P<before>[^"]*?) (?:as long as|unless) (?:(?!\b(?:and|or) (?:has|gets|is)\b)[^,"])+'
)
_ONLY_ADDS_COUNTERS = re.compile(
    r"(?!.*\b(?:instead|fewer|would)\b).*\benters?\b.* with .*\+1/\+1 counters?\b.*"
)
_ONE_PERMANENT = (Whose.ITSELF, Whose.ATTACHED)
_BOASTS = unseen_fact("combat", "has it attacked this turn?")
_IN_FORCE = unseen_fact("its ability", "is its ability in force right now?")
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
        if any(isinstance(fact, Ability) and fact.keyword == "crew" for fact in facts):
            facts.append(CREWED)
        enchant = next((line.text for line in lines if line.text.startswith("Enchant ")), None)
        card = replace(card, x_in_extra_cost=any(_X_IN_EXTRA_COST.match(line.text) for line in lines))
        return replace(
            card,
            abilities=tuple(fact for fact in facts if isinstance(fact, Ability)),
            effects=(*card.effects, *(fact for fact in facts if isinstance(fact, Effect))),
            triggered_yields=tuple(fact for fact in facts if isinstance(fact, Yield)),
            chooses=chooses,
            x_use=_x_use(sections) if card.has_x else None,
            enchants=enchanted(enchant, self._grammar) if enchant else None,
            foldable=any(re.search(r"\bfold ~ in half", text.unquoted(line.text)) for line in lines),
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
            ability = self._activated(passage)
            yield ability
            yield from self._lasting(words, Grant(ability))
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
        if watches_tapping(words) and not _FOR_THE_TURN.search(words):
            yield read_tap_trigger(words, self._grammar)
        else:
            yield from triggered_yields(words, self._grammar)
            yield from self._lasting(words)

    def _lasting(self, words: str, this_ability: Grant | None = None) -> Iterator[Effect]:
        """What an activated or triggered ability may have left in force, where a question can tell of it."""
        yield from spell_effects(words, self._grammar)
        if RETURNS_AS_NO_CREATURE.match(words):
            yield NO_LONGER_A_CREATURE
        elsewhere = this_ability and this_ability.ability.off_battlefield
        for sentence in text.sentences(words.partition(": ")[2] if this_ability else words):
            plain = text.unquoted(sentence)
            if effect := self._copying(sentence, this_ability, later=True) or animation(
                sentence, self._grammar
            ):
                yield effect
            elif found := _WHILE_IT_HAS_A_COUNTER.search(plain):
                marked = Group(kinds=((Quality(Trait.COUNTERS, found[1]),),))
                yield from self._of_marked(sentence.replace(found[0], "").strip(" ,"), marked)
            elif (found := _ON_ITS_HOST_FOR_GOOD.search(plain)) and "Until" not in plain:
                yield from self._unread(sentence[sentence.index(found[0]) :], Group(Whose.ATTACHED))
            elif (found := _GAINS_A_MANA_ABILITY.search(sentence)) and not elsewhere:
                yield from self._lent(found["who"], found["ability"])
            elif found := _FOR_THE_TURN.search(plain):
                yield from self._for_the_turn(found[1] or found[2], words)

    def _of_marked(self, sentence: str, marked: Group) -> Iterable[Effect]:
        effects = self._grammar.meaning("static", re.sub(r"^(?:If you do, )?[Tt]hat \w+", "it", sentence))
        if effects and all(each.on == AFFECTED for each in effects):
            return [replace(each, on=marked) for each in effects]
        return self._unread(sentence, marked)

    def _lent(self, who: str, ability: str) -> Iterator[Effect]:
        """A mana ability that is given for a while, to some permanents or to a target."""
        for effect in self._understood(f"{who.removeprefix('Target ')} has {ability}", ITSELF) or ():
            if who.startswith("Target "):
                lent_to = (Quality(Trait.UNSEEN, "the target that was given a mana ability"),)
                effect = replace(effect, on=replace(effect.on, kinds=both(effect.on.kinds, (lent_to,))))
            yield replace(effect, when=(_IN_FORCE,))

    def _for_the_turn(self, sentence: str, ability: str) -> Iterator[Effect]:
        """Unless it is renewed every turn, the player is asked whether it is in force."""
        sentence = sentence[0].upper() + sentence[1:]
        aspects = {Aspect.TAPPING, Aspect.COUNTERS}.intersection(bearings(sentence))
        if not aspects:
            return
        unread = [Effect((Unread(tuple(sorted(aspects))),), ANYTHING)]
        every_turn = ability.startswith("At the beginning of each player's upkeep")
        for effect in self._understood(sentence, ANYTHING) or unread:
            yield effect if every_turn else replace(effect, when=(*effect.when, _IN_FORCE))

    def _copying(self, sentence: str, this_ability: Grant | None, *, later: bool) -> Effect | None:
        def exception(clause: str) -> Iterable[Effect]:
            effects = self._understood(clause, ITSELF)
            return self._unread(clause, ITSELF) if effects is None else effects

        return copying(sentence, self._grammar, exception, this_ability, later=later)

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
        effects: list[Effect] = []
        for sentence in text.sentences(words):
            if _TRIGGER.match(sentence):
                yield from self._triggered(sentence)
            elif copy := self._copying(sentence, None, later=False):
                effects.append(copy)
                referent = ITSELF
            else:
                same = sentence.startswith("The same is true")
                about = referent if same else reach(sentence, self._grammar, referent)
                effects += self._static_sentence(sentence, about, words)
                referent = ITSELF if sentence.startswith(("As ~ enters", "You may cast this card")) else about
        counted = [each for each in effects if each.does == (COUNTED_BY_PLAYER,)]
        yield from (each for each in effects if each not in counted)
        yield from counted[:1]  # the player's one number is for the whole ability

    def _static_sentence(self, sentence: str, about: Group, ability: str) -> Iterable[Effect]:
        aspects = bearings(sentence)
        if not (aspects or sentence.startswith("You control enchanted") or '"' in sentence):
            return []
        if (effects := self._understood(sentence, about)) is not None:
            return effects
        if aspects == (Aspect.COUNTERS,):
            if sentence.startswith("If you") and (effects := list(spell_effects(ability, self._grammar))):
                return effects
            if _ONLY_ADDS_COUNTERS.fullmatch(text.unquoted(sentence)):
                return [Effect((COUNTED_BY_PLAYER,), about)]
        return self._but_for_its_condition(sentence, about) or self._unread(sentence, about)

    def _understood(self, sentence: str, about: Group) -> list[Effect] | None:
        if of_triggers := trigger_effects(sentence, self._grammar):
            return of_triggers
        for start in _STATIC_STARTS:
            effects: list[Effect] | None = self._grammar.meaning(start, sentence)
            if effects is not None:
                if about.whose in (Whose.ITSELF, Whose.ATTACHED):
                    effects = [replace(each, on=about) if each.on == AFFECTED else each for each in effects]
                return None if any(each.on == AFFECTED for each in effects) else effects
        return None

    def _but_for_its_condition(self, sentence: str, about: Group) -> list[Effect] | None:
        """Where all is understood but one condition for the whole effect, the player is asked for that."""
        found = _ONE_CONDITION.fullmatch(sentence)
        if not found or (
            about.whose not in _ONE_PERMANENT and re.search(r"\b(?:it|its|they|their)\b", sentence)
        ):
            return None
        effects = self._understood(found["after"] or found["before"], about)
        if not effects:
            return None
        words = effect_words(effects[0])
        asked = unseen_fact(f"“{words}”", f"going by its text, is this in force now? {words}.")
        return [replace(each, when=(*each.when, asked)) for each in effects]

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
            on = ITSELF if re.search("have (~|it) (enter|become)|As ~ enters", sentence) else about
            yield Effect((Copy() if "a copy of" in sentence else Unread((Aspect.COPYING,)),), on)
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
                elif not isinstance(fact.does[0], Copy | Animation):  # a question says so if it was used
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


def _x_use(sections: list[Passage]) -> XUse | None:
    triggers = [each.text for each in sections if re.match(r"When ~ enters\b(?s:.*)\bX\b(?!\})", each.text)]
    triggers = [each for each in triggers if "where X is" not in each]
    if "When ~ enters, draw X cards." in triggers:
        return XUse.DRAW
    if any(map(_PUTS_X_ON_ITSELF.match, triggers)):
        return XUse.COUNTERS
    if any(re.match(r"When ~ enters, if (?:it was kicked|you cast it),", each) for each in triggers):
        return XUse.IF_CAST
    return XUse.OTHER if triggers else None
