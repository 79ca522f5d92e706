"""The meaning of the grammar's rules for static abilities, counters and devour."""

from collections.abc import Callable
from dataclasses import replace

from lark import v_args

from referee.desk.cards.abilities import Ability, Cost, Outlay
from referee.desk.cards.effects import (
    Ban,
    Change,
    Control,
    CounterChange,
    Devour,
    Effect,
    EntersWith,
    Grant,
    Keyword,
    Recolour,
    Resize,
    Retype,
    Silence,
    Unsacrificeable,
)
from referee.desk.cards.terms import (
    AFFECTED,
    CHOSEN,
    ITSELF,
    ONE,
    UNREAD_CHECK,
    Amount,
    Check,
    Checks,
    Group,
    Measure,
    Trait,
    Whose,
)
from referee.desk.cards.types import (
    BASIC_LAND_TYPES,
    EVERY_CREATURE_TYPE,
    NONBASIC_LAND_TYPES,
    PERMANENT_TYPES,
)
from referee.desk.cards.words import HASTY_ABILITIES
from referee.desk.reading.mana import ManaRules
from referee.desk.reading.terms import Kinds, Word, X, fixed, joined, scaled, with_x
from referee.desk.reading.vocabulary import NUMBERS, NotUnderstoodError, Subtypes

# What a predicate does to its subject, with any effect on others that a quoted ability brings.
Doings = list[Change | Effect]

_PLAYERS = {"players": Whose.ANYONES, "your opponents": Whose.OPPONENTS}
_EVERY = {
    "creature": (EVERY_CREATURE_TYPE,),
    "basic land": (*BASIC_LAND_TYPES,),
    "nonbasic land": NONBASIC_LAND_TYPES,
    "land": (*BASIC_LAND_TYPES, *NONBASIC_LAND_TYPES),
}


def keyword_ability(keyword: str) -> Ability:
    return Ability(Cost.TAP if keyword == "outlast" else Cost.OTHER, keyword=keyword)


@v_args(inline=True)
class Rules(ManaRules):
    def __init__(self, subtypes: Subtypes, read_quoted: Callable[[str], Doings]) -> None:
        super().__init__(subtypes)
        self._read_quoted = read_quoted

    def static(self, lead: Checks | None, effects: list[Effect], tail: Checks | None) -> list[Effect]:
        """A subject that is "it" becomes what the opening condition spoke of, if that was one permanent."""
        measured = (check.amount for check in lead or ())
        spoken_of = [
            each.among.whose for each in measured if each.measure in (Measure.COUNT, Measure.COUNTERS)
        ]
        referent = Group(spoken_of[0]) if spoken_of[:1] in ([Whose.ITSELF], [Whose.ATTACHED]) else AFFECTED
        when = (*(lead or ()), *(tail or ()))
        return [
            Effect(each.does, referent if each.on == AFFECTED else each.on, each.when + when)
            for each in effects
        ]

    def predicated(self, subject: Group, *predicates: Doings) -> list[Effect]:
        doings = self.features(*predicates)
        changes = tuple(each for each in doings if not isinstance(each, Effect))
        return [Effect(changes, subject)] * bool(changes) + [
            each for each in doings if isinstance(each, Effect)
        ]

    def banned(self, subject: Group, ban: Doings) -> list[Effect]:
        return self.predicated(subject, ban)

    def its_abilities_banned(self, ban: Doings) -> list[Effect]:
        return self.predicated(AFFECTED, ban)

    def players_banned(self, who: str, kinds: Kinds) -> list[Effect]:
        return [Effect((Ban(),), Group(_PLAYERS[who], kinds))]

    def loyalty_banned(self, who: str) -> list[Effect]:
        return [Effect((Ban(outlay=Outlay.LOYALTY),), Group.of_type("planeswalker", _PLAYERS[who]))]

    def only_in_own_turn(self, who: str) -> list[Effect]:
        not_their_turn = Check(Amount(Measure.YOUR_TURN, AFFECTED), 0, 0)
        return [Effect((Ban(),), Group(_PLAYERS[who]), (not_their_turn,))]

    def outlays_banned(self, who: str, kinds: Kinds) -> list[Effect]:
        whose = _PLAYERS[who]
        return [
            Effect((Ban(outlay=Outlay.LIFE),), Group(whose)),
            Effect((Ban(outlay=Outlay.SACRIFICE_ITSELF),), Group(whose, kinds)),
            Effect((Ban(outlay=Outlay.SACRIFICE),), Group(whose), (UNREAD_CHECK,)),  # of what is not recorded
        ]

    def hasty_abilities(self, subject: Group) -> list[Effect]:
        return [Effect((Keyword(HASTY_ABILITIES),), subject)]

    def no_counters_on(self, subject: Group) -> list[Effect]:
        return self.predicated(subject, self.no_counters(""))

    def controlled(self, subject: Group) -> list[Effect]:
        return [Effect((Control(),), subject)]

    def size_equals(self, amount: Amount) -> list[Effect]:
        return [Effect((Resize(amount, amount, sets=True),), ITSELF)]

    def one_size_equals(self, which: str, amount: Amount) -> list[Effect]:
        size = Resize(power=amount, sets=True) if which == "power" else Resize(toughness=amount, sets=True)
        return [Effect((size,), ITSELF)]

    # Predicates

    def idle(self) -> Doings:
        return []

    def gets(self, power: str, toughness: str, count: Amount | None, x: Amount | None) -> Doings:
        def bonus(signed: str) -> Amount | None:
            if not signed.endswith("X"):
                return scaled(count or ONE, int(signed)) if int(signed) else None
            if x is None or count:
                raise NotUnderstoodError
            return scaled(x, -1 if signed == "-X" else 1)

        sizes = bonus(power), bonus(toughness)
        return [Resize(*sizes)] if any(sizes) else []

    def loses_abilities(self) -> Doings:
        return [Silence()]

    def keeps_mana_abilities(self) -> Doings:
        return [Silence(spares_mana_abilities=True)]

    def loses_land_types(self) -> Doings:
        return [Retype(clears_land_types=True), Silence()]

    def becomes(
        self,
        also: str | None,
        _article: str | None,
        body: str | None,
        kinds: Kinds,
        features: Doings | None,
        keeping: str | None,
    ) -> Doings:
        qualities = list(dict.fromkeys(quality for kind in kinds for quality in kind))
        values = {trait: tuple(each.value for each in qualities if each.trait is trait) for trait in Trait}
        types, subtypes, colours = values[Trait.TYPE], values[Trait.SUBTYPE], values[Trait.COLOUR]
        colourless = [each for each in qualities if each.trait is Trait.COLOURS and each.negated]
        if sum(not each.negated for each in qualities) != len(types + subtypes + colours) or any(
            each.negated and each not in colourless for each in qualities
        ):
            raise NotUnderstoodError
        doings: Doings = [*(features or ()), *(self.base_size(body) if body else ())]
        if types or subtypes:
            only_supertypes = not subtypes and PERMANENT_TYPES.isdisjoint(types)
            doings.append(Retype(types, subtypes, adds=bool(also or keeping or only_supertypes)))
        if colours or colourless:
            doings.append(Recolour(colours, adds="colors" in (keeping or "")))
        return doings

    def is_every(self, words: str, _keeping: str | None) -> Doings:
        if words == "all colors":
            return [Recolour(tuple("WUBRG"))]
        return [Retype(subtypes=_EVERY[words.split(" ", 1)[1].rsplit(" ", 1)[0]])]

    def is_chosen(self, words: str, keeping: str | None) -> Doings:
        if words.endswith("color"):
            return [Recolour((CHOSEN,), adds=bool(keeping))]
        return [Retype(subtypes=(CHOSEN,), adds=bool(keeping))]

    def is_not(self, _article: str | None, words: list[Word]) -> Doings:
        match joined(words):
            case [[quality]] if quality.trait is Trait.TYPE and not quality.negated:
                return [Retype(removes=(quality.value,))]
        raise NotUnderstoodError

    def unsacrificeable(self) -> Doings:
        return [Unsacrificeable()]

    def cannot_untap(self) -> Doings:
        return [Ban(cost=Cost.UNTAP)]

    def no_counters(self, kind: str) -> Doings:
        return [CounterChange(kind, times=0)]

    def features(self, *features: Doings) -> Doings:
        return [each for feature in features for each in feature]

    def keyword(self, name: str) -> Doings:
        return [Keyword(str(name))]

    def changeling(self) -> Doings:
        return [Retype(subtypes=(EVERY_CREATURE_TYPE,))]

    def quoted(self, quote: str) -> Doings:
        return self._read_quoted(quote.strip('"'))

    def base_size(self, body: str) -> Doings:
        power, toughness = (Amount(times=int(each)) for each in body.split("/"))
        return [Resize(power, toughness, sets=True)]

    def size_is_mana_value(self) -> Doings:
        size = Amount(Measure.MANA_VALUE, AFFECTED)
        return [Resize(size, size, sets=True)]

    def activated_keyword(self, words: str) -> Doings:
        return [Grant(keyword_ability(words.split()[0]))]

    def ban(self, with_tap: str | None, unless_mana: str | None) -> Doings:
        return [Ban(spares_mana_abilities=bool(unless_mana), cost=Cost.TAP if with_tap else None)]

    # Counters

    def so_many_counters(
        self, number: Amount | None, kind: str, count: Amount | None, x: Amount | None
    ) -> Doings:
        amount = scaled(count, fixed(number or ONE)) if count else with_x(number or ONE, x)
        return self.counters_equal_to(kind, amount)

    def counters_and_more(self, counters: Doings, features: Doings) -> Doings:
        return self.features(counters, features)

    def counters_equal_to(self, kind: str, amount: Amount) -> Doings:
        return [EntersWith(amount, str(kind))]

    def counter_kind(self, kind: str | None) -> str:
        return str(kind or "")

    def put_on(self, kind: str, subject: Group, change: CounterChange) -> list[Effect]:
        return [Effect((replace(change, kind=kind),), subject)]

    def putter_puts(self, who: str, kind: str, subject: Group, change: CounterChange) -> list[Effect]:
        """The counters that a permanent enters with are put there by its controller (CR 122.6a)."""
        whose = {"you": Whose.YOURS, "an opponent": Whose.OPPONENTS}.get(who, subject.whose)
        if subject.whose not in (whose, Whose.ANYONES):
            raise NotUnderstoodError
        return self.put_on(kind, replace(subject, whose=whose), change)

    def more_counters(self, number: Amount) -> CounterChange:
        return CounterChange(plus=fixed(number))

    def fewer_counters(self, _kind: str, number: Amount) -> CounterChange:
        return CounterChange(plus=-fixed(number))

    def multiplied_counters(self, factor: str) -> CounterChange:
        return CounterChange(times=NUMBERS[factor])

    def halved_counters(self) -> CounterChange:
        return CounterChange(halves=True)

    # Devour

    def devour(self, words: list[Word] | None, number: Amount, x: Amount | None) -> list[Effect]:
        eats = Group(kinds=joined(words)) if words else Group.of_type("creature")
        if number == X and x is None:
            raise NotUnderstoodError
        return [Effect((Devour(eats, with_x(number, x)),), ITSELF)]

    def spelled_devour(self, kinds: Kinds, _eater: Group, factor: str | None) -> list[Effect]:
        return [Effect((Devour(Group(kinds=kinds), Amount(times=NUMBERS[factor or "a"])),), ITSELF)]
