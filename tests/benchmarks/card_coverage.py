"""How much of each kind of card the reader understands: python -m tests.benchmarks.card_coverage BULK_FILE

Kinds are told from the text by plain patterns of their own, not by the reader. With `--draw bearing` or
`--draw idle` and a `--seed`, it prints 100 cards at random beside their facts, to be checked by reading.
"""

import argparse
import random
import re
from pathlib import Path

from api.service.rules.bulk import read_bulk
from api.service.rules.profile import not_understood
from referee.desk.cards.effects import (
    Aspect,
    Ban,
    CounterChange,
    Devour,
    EntersWith,
    Grant,
    Keyword,
    Replacement,
    Retype,
    Trigger,
)
from referee.desk.cards.parts import parts
from referee.desk.cards.terms import Amount, Measure
from referee.desk.cards.words import ability_words, effect_words, yield_words
from referee.desk.reading.scryfall import checked_cards, read_faces

DRAWN = 100
STATIC = r"^(?!(.* — )?(When|At )|[^\"\n]*: |[IVX, ]+ —|•)"


def all_read(facts):
    return not any(isinstance(part, Amount) and part.measure is Measure.UNREAD for part in parts(facts))


def mana_is_read(card):
    making = [ability for ability in card.abilities_alone if ability.yields]
    return making and all_read(making) and Aspect.COPYING not in not_understood(card)


def has(*kinds, and_nothing_unread_on):
    def is_read(card):
        found = [change for kind in kinds for change in card.changes(kind)]
        return (
            found
            and all_read(found)
            and not {and_nothing_unread_on, Aspect.COPYING} & {*not_understood(card)}
        )

    return is_read


KINDS = {
    "a mana ability": (
        r'^[^"\n]*: [^"\n]*\b[Aa]dds? [^"\n]*(\{|mana)|^TYPES.*Land.*(Plains|Island|Swamp|Mountain|Forest)',
        mana_is_read,
    ),
    "devour": (r"(^|, )[Dd]evour (\w+ )?[\dX]", has(Devour, and_nothing_unread_on=Aspect.DEVOUR)),
    "X in its cost, and enters with X counters": (
        r"^COST.*\{X\}(?s:.*)(\benters? (the battlefield )?with (twice )?X |^Ravenous)",
        has(EntersWith, and_nothing_unread_on=Aspect.COUNTERS),
    ),
    "a trigger or replacement on tapping for mana": (
        r"^(Whenever|If) [^,\n]*\btap(s|ped)?\b[^.\n]* for (two or more )?(mana|\{)",
        has(Trigger, Replacement, and_nothing_unread_on=Aspect.TAPPING),
    ),
    "grants a mana ability": (
        STATIC + r'[^"\n]*\b(has|have)\b[^"\n]*"[^"\n]*: Add ',
        has(Grant, and_nothing_unread_on=Aspect.GAINED_ABILITIES),
    ),
    "changes land types": (
        STATIC + r"[^\n]*(?<!there) (is|are) (an? |colorless )*"
        r"(every (basic )?land type|Plains|Island|Swamp|Mountain|Forest)",
        has(Retype, and_nothing_unread_on=Aspect.LAND_TYPES),
    ),
    "has or gives haste": (
        r"^([A-Za-z ]+, )*[Hh]aste(,|$)|" + STATIC + r'[^"\n]*\b(has|have) ([a-z ]+, )*([a-z ]*and )?haste',
        has(Keyword, and_nothing_unread_on=Aspect.HASTE),
    ),
    "changes counters": (
        r"^If [^,\n]*(counters would be put|would put one or more)",
        has(CounterChange, and_nothing_unread_on=Aspect.COUNTERS),
    ),
    "forbids activating": (
        STATIC + r"[^\n]*(can't be activated|can't (cast spells or )?activate)",
        has(Ban, and_nothing_unread_on=Aspect.ACTIVATING),
    ),
}


def without_reminders(text):
    return re.sub(r" ?\([^()]*\)", "", text)


def has_bearing(card):
    return bool(card.abilities_alone or card.effects or card.triggered_yields or card.x_symbols)


def report(faces):
    texts = [
        f"COST {face.card.mana_cost}\nTYPES {face.card.type_line}\n{without_reminders(face.oracle_text)}"
        for face in faces
    ]
    for kind, (pattern, is_read) in KINDS.items():
        cards = [
            face.card
            for face, text in zip(faces, texts, strict=True)
            if re.search(pattern, text, re.MULTILINE)
        ]
        missed = [card.name for card in cards if not is_read(card)]
        read = len(cards) - len(missed)
        print(f"{kind}: {read} of {len(cards)}, {read / len(cards):.1%}", *missed, sep="\n    not ")
    idle = sum(not has_bearing(face.card) for face in faces)
    unread = sum(any(not_understood(face.card)) for face in faces)
    print(f"{len(faces):,} permanents: {idle:,} with no bearing, {unread:,} with something not understood")


def draw(faces, seed, *, bearing):
    pool = [face for face in faces if has_bearing(face.card) == bearing and face.oracle_text]
    for name, _, card, text in random.Random(seed).sample(pool, DRAWN):
        facts = [*map(ability_words, card.abilities_alone), *map(effect_words, card.effects)]
        facts += [f"A trigger adds {yield_words(each)}" for each in card.triggered_yields]
        print(
            f"{name}: {' / '.join(without_reminders(text).splitlines())}",
            *(f"  => {fact}" for fact in facts),
            sep="\n",
        )


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("bulk_file", type=Path)
    parser.add_argument("--draw", choices=("bearing", "idle"))
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    faces = read_faces(checked_cards(read_bulk(given.bulk_file)))
    permanents = [face for face in faces if face.card.is_permanent and " // " not in face.name]
    if given.draw:
        draw(permanents, given.seed, bearing=given.draw == "bearing")
    else:
        report(permanents)


if __name__ == "__main__":
    main()
