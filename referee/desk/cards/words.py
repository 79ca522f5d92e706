"""A card's facts in words. These are made from the facts alone, and are not the card's text."""

import re
from collections.abc import Sequence

from referee.desk.cards.abilities import Ability, Cost, Lookup, Mix, Outlay, Yield
from referee.desk.cards.card import Card
from referee.desk.cards.effects import (
    Animation,
    Ban,
    Change,
    Control,
    Copy,
    CounterChange,
    Devour,
    DoubleX,
    Effect,
    EntersWith,
    Grant,
    Hush,
    Keyword,
    OpenColour,
    Recolour,
    Repeat,
    Replacement,
    Resize,
    Retype,
    Silence,
    Trigger,
    Unread,
    Unsacrificeable,
)
from referee.desk.cards.mana import COLOURS, ManaType
from referee.desk.cards.terms import (
    CHOSEN,
    ITSELF,
    ONE,
    THAT_COLOUR,
    Amount,
    Check,
    Checks,
    Group,
    Kind,
    Measure,
    Quality,
    Trait,
    Whose,
)
from referee.desk.cards.types import PERMANENT_TYPES
from referee.wording import listed

HASTY_ABILITIES = "haste for abilities"  # a keyword of ours: it may pay {T} and {Q} as if it had haste

_ONE_PERMANENT = (Whose.ITSELF, Whose.AFFECTED, Whose.ATTACHED)
_OWNERS = {Whose.YOURS: " of yours", Whose.OPPONENTS: " of an opponent's"}
_OUTLAYS = {
    Outlay.LOYALTY: "loyalty",
    Outlay.LIFE: "life",
    Outlay.SACRIFICE_ITSELF: "its own sacrifice",
    Outlay.SACRIFICE: "a sacrifice",
}
_MIXES = {Mix.ANY: ", mixed at will", Mix.DIFFERENT: ", all different"}


def _colour(value: str) -> str:
    return ManaType(value).word if value in COLOURS else "the chosen colour"


def _quality(quality: Quality) -> tuple[int, str]:
    """The words, and where they stand: 0 and 1 make the noun, and 2 comes after it."""
    trait, value, least = quality.trait, quality.value, quality.at_least
    no, without = ("non-", "without") if quality.negated else ("", "with")
    if value == CHOSEN:
        return 2, f"{without} the chosen {trait}"
    match trait:
        case Trait.TYPE | Trait.SUBTYPE:
            is_noun = trait is Trait.SUBTYPE or value in PERMANENT_TYPES or value == "token"
            return int(is_noun and not no), no + value
        case Trait.COLOUR:
            return 0, no + _colour(value)
        case Trait.COLOURS:
            return 0, no + ("coloured" if least == 1 else "multicoloured")
        case Trait.NAME:
            return 2, f"{without} the same name"
        case Trait.KEYWORD | Trait.CARRYING:
            return 2, f"{without} {value}"
        case Trait.COUNTERS:
            return 2, f"{without} {least}+ {value} counters".replace("  ", " ")
        case Trait.POWER | Trait.TOUGHNESS | Trait.MANA_VALUE:
            return 2, f"with {trait} {'under' if no else 'at least'} {least}"
        case Trait.UNSEEN if value.startswith("with "):
            return 2, without + value.removeprefix("with")
        case Trait.UNSEEN:
            return 2, f"that is {'not ' if no else ''}{value}"
    return 0, no + trait


def _plural(noun: str) -> str:
    if noun.endswith(("s", "folk", "Equipment")):
        return noun
    return re.sub("f$", "ve", re.sub("(?<![aeiou])y$", "ie", noun)) + "s"


def kind_words(kind: Kind, *, plural: bool = False) -> str:
    before, nouns, after = ([word for at, word in map(_quality, kind) if at == place] for place in range(3))
    *others, noun = nouns or ["permanent"]
    return " ".join((*before, *others, _plural(noun) if plural else noun, *after))


def _crowd_words(group: Group, *, owned: bool = True) -> str:
    if group.whose in _ONE_PERMANENT:
        return group_words(group)
    owner = (
        {Whose.YOURS: "your ", Whose.OPPONENTS: "your opponents' "}.get(group.whose, "all ") if owned else ""
    )
    kinds = listed(kind_words(each, plural=True) for each in group.kinds)
    return f"{owner}{'other ' if group.other else ''}{kinds}"


def group_words(group: Group) -> str:
    kinds = listed(map(kind_words, group.kinds), "or")
    if group.whose in (Whose.ITSELF, Whose.AFFECTED):
        who = "itself" if group.whose is Whose.ITSELF else "that one"
        return who if group.kinds == ((),) else f"{who}, as {kinds}"
    if group.whose is Whose.ATTACHED:
        return f"the {kinds} that it is on"
    return f"each {'other ' if group.other else ''}{kinds}{_OWNERS.get(group.whose, '')}"


def amount_words(amount: Amount) -> str:
    if amount.measure is Measure.ONE:
        return str(amount.times + amount.plus)
    detail, among = amount.detail, _crowd_words(amount.among)
    devoted_to = "that colour" if detail == THAT_COLOUR else detail
    words = {
        Measure.COUNT: f"the count of {among}",
        Measure.COUNTERS: f"the {detail} counters on {among}".replace("  ", " "),
        Measure.DEVOTION: f"your devotion to {devoted_to}",
        Measure.X: "X",
        Measure.DEVOURED: "the number devoured",
        Measure.LEVEL: "its level",
        Measure.CHAPTER: "its chapter",
        Measure.CAST_MANA_VALUE: "the spell's mana value",
        Measure.SPELL_MANA_VALUE: "the spell's mana value",
        Measure.UNSEEN_NUMBER: f"a number that hangs on {detail}",
        Measure.PAID: "a number that hangs on what was paid for it",
        Measure.UNREAD: "an amount that is not understood",
    }.get(amount.measure, f"the {amount.measure} of {among}")
    if amount.among == ITSELF and words.endswith(among):
        words = re.sub("^the (?:greatest )?(.*) (?:of|on) itself$", r"its \1", words)
    times = f"{amount.times} × " if amount.times != 1 else ""
    return times + words + (f" {amount.plus:+}" if amount.plus else "")


def _check_words(check: Check) -> str:
    amount, most = check.amount, check.at_most
    among, no = amount.among, "not " if most == 0 else ""
    bounds = f"{check.at_least} or more" if most is None else f"{check.at_least} to {most}" if most else "no"
    who = "what it is on" if among.whose is Whose.ATTACHED else "it"
    there = {Whose.YOURS: "you have", Whose.OPPONENTS: "your opponents have"}.get(among.whose, "there are")
    counted = f"{there} {bounds} {_crowd_words(among, owned=False)}"
    if among.whose in _ONE_PERMANENT:
        counted = f"{who} is {no}{listed(map(kind_words, among.kinds), 'or')}".removesuffix(" permanent")
    words = {
        Measure.COUNT: counted,
        Measure.COUNTERS: f"{who} has {bounds} {amount.detail} counters".replace("  ", " "),
        Measure.YOUR_TURN: f"it is {no}{'your' if among == ITSELF else 'their'} turn",
        Measure.CAST: f"it was {no}cast",
        Measure.ANIMATED: f"it is said {no}to be a creature",
        Measure.KICKED: f"it was {no}kicked",
        Measure.MODE: f"{amount.detail} was chosen",
        Measure.UNSEEN_FACT: f"a condition about {amount.detail} is {no}met",
        Measure.UNREAD: "a condition that is not understood is met",
    }.get(amount.measure, f"{amount_words(amount)} is {'0' if no else bounds}")
    return f"{words} or {_check_words(check.otherwise)}" if check.otherwise else words


def _if(checks: Checks, lead: str = "if") -> str:
    return f" {lead} {' and '.join(map(_check_words, checks))}" if checks else ""


def yield_words(made: Yield) -> str:
    if made.amount.measure is Measure.UNREAD:
        return "mana in a way that is not understood"
    among = _crowd_words(made.among)
    found = {
        Lookup.COLOURS: f"{'each' if made.mix is Mix.ONE_OF_EACH else 'a'} colour of {among}",
        Lookup.COLOURS_PRODUCIBLE: f"a colour that {among} can make",
        Lookup.TYPES_PRODUCIBLE: f"a type that {among} can make",
        Lookup.TYPES_MADE: "a type just made",
        Lookup.CHOSEN: "the chosen colour",
        Lookup.COMMANDER: "a colour of your commander's",
        Lookup.UNSPENT: "as much as you have unspent, of each type",
        Lookup.UNSEEN: "a colour found off the battlefield",
    }
    options = [mana.symbols for mana in made.makes]
    options = ["any colour"] if options == list("WUBRG") else options
    words = listed(options + ([found[made.looks_up]] if made.looks_up else []), "or")
    times = "" if made.amount == ONE else f" × {amount_words(made.amount)}"
    return f"{words}{times}{_MIXES.get(made.mix, '')}{_if(made.when)}"


def ability_words(ability: Ability) -> str:
    costs = [] if ability.cost is Cost.OTHER else [str(ability.cost)]
    costs += [_OUTLAYS[each] for each in ability.outlays]
    cost = " ".join(filter(None, (ability.keyword, ability.price))) or ", ".join(costs) or "a cost"
    result = f"add {'; or instead '.join(map(yield_words, ability.yields))}" if ability.yields else "no mana"
    notes = [
        *(["targets"] if ability.targets and ability.yields else []),
        *(["not from the battlefield"] if ability.off_battlefield else []),
        *filter(
            None, [_if(ability.only_if, "only if").strip(), _if(ability.present_if, "has it if").strip()]
        ),
    ]
    return f"{cost[0].upper()}{cost[1:]}: {result}" + (f" ({'; '.join(notes)})" if notes else "")


def retype_words(change: Retype) -> str:
    if change.removes or change.clears_land_types:
        return f"loses {listed([f'the type {each}' for each in change.removes] or ['its land types'])}"
    subtypes = ["the chosen type" if each == CHOSEN else each for each in change.subtypes]
    words = " ".join((*subtypes, *change.types))
    if words[:1].isupper() or PERMANENT_TYPES.intersection(change.types):
        words = f"{'an' if words[0] in 'AEIOUaeiou' else 'a'} {words}"
    return f"is {words}{' as well' if change.adds else ''}"


def replacement_words(change: Replacement) -> str:
    if change.colour:
        colour = "any one colour" if change.colour is OpenColour.ANY else "the chosen colour"
        return f"replaces it with one mana of {colour}" if change.exactly else f"turns it {colour}"
    if change.exactly:
        return f"replaces it with {change.exactly.symbols}"
    if change.of_type:
        return f"turns it {change.of_type.word}"
    return {2: "doubles it", 3: "triples it"}.get(change.times, f"multiplies it by {change.times}")


def counter_change_words(change: CounterChange) -> str:
    if change.halves:
        return "halves them, rounding down"
    if change.plus:
        return f"adds {change.plus}" if change.plus > 0 else f"takes away {-change.plus}"
    return {0: "prevents them", 2: "doubles them"}.get(change.times, f"multiplies them by {change.times}")


def _change_words(change: Change) -> str:
    match change:
        case Unread():
            return f"is affected in a way that is not understood ({listed(change.bears_on)})"
        case Retype():
            return retype_words(change)
        case Recolour():
            colours = listed([*map(_colour, change.colours)] or ["colourless"])
            return f"is {colours}{' as well' if change.adds else ''}"
        case Silence():
            return f"loses its abilities{', but for mana abilities' if change.spares_mana_abilities else ''}"
        case Keyword():
            return f"has {change.name}"
        case Grant():
            return f"has “{ability_words(change.ability)}”"
        case Resize():
            sizes = (("power", change.power), ("toughness", change.toughness))
            parts = [f"{which} {amount_words(amount)}" for which, amount in sizes if amount]
            return f"{'has' if change.sets else 'gains'} {listed(parts)}"
        case Ban():
            price = change.cost or (change.outlay and _OUTLAYS[change.outlay])
            spared = ", but for mana abilities" if change.spares_mana_abilities else ""
            return f"may not use abilities{f' that cost {price}' if price else ''}{spared}"
        case Unsacrificeable():
            return "cannot be sacrificed"
        case Control():
            return "is yours"
        case Replacement() | Trigger():
            least, of_type = change.when.at_least, change.when.mana_type
            tapped = f"tapped for {f'{least} or more ' if least > 1 else ''}{of_type or 'mana'}"
            if isinstance(change, Replacement):
                return f"is {tapped}, this {replacement_words(change)}"
            tapped += " of the chosen colour" if change.needs_chosen_colour else ""
            return f"is {tapped}, this triggers, adding {yield_words(change.adds) if change.adds else 'none'}"
        case Devour():
            return f"may devour {group_words(change.eats)}, for {amount_words(change.counters_each)} apiece"
        case EntersWith():
            return f"enters with {change.kind} counters: {amount_words(change.amount)}"
        case CounterChange():
            return f"gets {change.kind or 'any'} counters, this {counter_change_words(change)}"
        case DoubleX():
            return "has its X doubled when it is cast"
        case Repeat():
            cause = f" on the entering of {_crowd_words(change.entering)}" if change.entering else ""
            return f"has its triggers fire once more{cause}"
        case Hush():
            return f"has no trigger fire on the entering of {_crowd_words(change.entering)}"
        case Animation():
            return f"can be animated, and then {'; '.join(map(_change_words, change.does))}"
        case Copy():
            exceptions = [f"keeps its {each}" for each in change.keeps]
            exceptions += [_doings_words(each) for each in change.exceptions]
            but = f", but {'; '.join(exceptions)}" if exceptions else ""
            return f"may {'become' if change.later else 'be'} a copy of another card{but}"


def _doings_words(effect: Effect) -> str:
    return "; ".join(map(_change_words, effect.does)) + _if(effect.when)


def effect_words(effect: Effect) -> str:
    subject = "it" if effect.on == ITSELF else group_words(effect.on)
    if isinstance(effect.does[0], Replacement | Trigger | CounterChange):
        subject = f"when {subject.replace('each ', 'any ', 1)}"
    words = f"{subject} {_doings_words(effect)}"
    return words[0].upper() + words[1:]


def version_labels(versions: Sequence[Card]) -> list[str]:
    """What tells apart the tokens, or the cards, that share a name."""
    labels = []
    for card in versions:
        size = f"{card.power}/{card.toughness} " if card.power else ""
        colours = listed([colour.word for colour in card.colours] or ["colourless"])
        abilities = [ability_words(each) for each in card.abilities]
        read = [each for each in card.effects if not isinstance(each.does[0], Unread)]
        extras = "; ".join(abilities + [effect_words(each) for each in read])
        types = card.type_line.removeprefix("Token ")
        labels.append(f"{size}{colours} {types}" + (f" ({extras})" if extras else ""))
    return labels
