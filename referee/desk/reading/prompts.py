"""How to ask a player for a number or a fact that a card takes from off the battlefield.

A question follows "For CARD: ". Words that fit no pattern get none, and are asked for by their topic.
"""

import re

_SORT = r"(?P<sort>(?:(?!each |card|the )[\w/]+ ){0,3})"
_ZONE = r"(?P<zone>your (?:hand|graveyard|library)|all graveyards|your opponents' graveyards)"
_MANY = r"(?P<many>\w+) or more"

_PAYMENTS = {
    r"colors? of mana spent to cast \w+": "how many colours of mana were spent on the spell?",
    r"mana from (?P<source>an? [\w ]+) spent to cast \w+": (
        "how much of the mana spent on the spell came from {source}?"
    ),
    r"(?:the amount of )?mana spent to cast \w+": "how much mana was spent on the spell?",
    r"times? \w+ was kicked": "how many times was it kicked?",
}
_NUMBERS = {
    rf"{_SORT}cards? in {_ZONE}": "how many {sort}cards are in {zone}?",
    rf"card types among cards in {_ZONE}.*": "how many card types are there in {zone}?",
    r"your life total": "how much life do you have?",
    r"your speed": "what is your speed?",
    rf"{_SORT}counters? removed this way": "how many {sort}counters do you remove?",
    rf"{_SORT}counters? you have": "how many {sort}counters do you have?",
    rf"{_SORT}counters? your opponents have": "how many {sort}counters do your opponents have in all?",
    rf"{_SORT}cards? (?P<how>revealed|exiled) this way": "how many {sort}cards are {how}?",
    rf"{_SORT}sacrificed this way": "how many are sacrificed for it?",
    r"the (?P<which>sacrificed|exiled) (?P<thing>\w+)'s (?P<measure>mana value|power|toughness)": (
        "what is the {measure} of the {thing} that is {which}?"
    ),
    r"times? you've cast (?:your|a) commander .*": "how often has your commander been cast so far?",
    r"creatures? in your party": "how big is your party?",
    r"creatures? that died this turn": "how many creatures have died this turn?",
    r"cards? you've drawn this turn": "how many cards have you drawn this turn?",
    r"the amount of life you(?:'ve)? (?P<how>gained|lost) this turn": (
        "how much life have you {how} this turn?"
    ),
    r"the total of those results": "what do the dice add up to?",
    rf"unspent {_SORT}mana you have": "how much {sort}mana do you have left?",
    r"attacking creatures?": "how many creatures are attacking?",
}
_FACTS = {
    rf"there are {_MANY} {_SORT}cards in {_ZONE}": "are there at least {many} {sort}cards in {zone}?",
    rf"there are {_MANY} card types among cards in {_ZONE}": (
        "are there at least {many} card types in {zone}?"
    ),
    rf"you have {_MANY} life": "do you have at least {many} life?",
    rf"you have {_MANY} cards in (?:your )?hand": "do you hold at least {many} cards?",
    r"you have no cards in hand": "is your hand empty?",
    r"you have (?P<what>the city's blessing|the initiative)": "do you have {what}?",
    r"you're the monarch": "are you the monarch?",
    r"you cast it from your hand": "was it cast from your hand?",
    r"you attacked this turn": "have you attacked this turn?",
    r"you gained life this turn": "have you gained life this turn?",
    r"a creature died this turn": "has a creature died this turn?",
    r"an opponent lost life this turn": "has an opponent lost life this turn?",
    r"(?:~ is|it's) attacking": "is it attacking?",
}


def payment_question(words: str) -> str:
    """Empty unless the number is one about what was paid for the spell."""
    return _question(words, _PAYMENTS)


def number_question(words: str) -> str:
    return _question(words, _NUMBERS)


def fact_question(words: str) -> str:
    return _question(re.sub(" and only .*", "", words), _FACTS)


def _question(words: str, questions: dict[str, str]) -> str:
    for pattern, question in questions.items():
        if found := re.fullmatch(pattern, words.strip()):
            return question.format(**found.groupdict())
    return ""
