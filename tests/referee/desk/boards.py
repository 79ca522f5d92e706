"""Battlefields written in one line, and random ones for property tests."""

import re

from hypothesis import settings
from hypothesis import strategies as st

from api.service.rules.catalogue import EXAMPLES, load_catalogue
from api.service.rules.forms import checked
from api.service.rules.questions import answer
from api.service.rules.questions.battlefield import BattlefieldQuestion
from referee.desk.battlefield import ME, OPPONENT, Permanent
from referee.desk.cards.effects import Replacement, Trigger

CATALOGUE = load_catalogue()
CARDS = [CATALOGUE.find(name) for name in EXAMPLES]
SHORT_FOR = {"on": "attached_to", "as": "copy_of", "of": "controller"}
SEEDED = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def permanents(text):
    """From "Forest; Utopia Sprawl (on a, chosen U); Island (theirs, tapped, new, 2 charge)".

    The ids are a, b, c and so on. Other notes are "of Ann", "as Sol Ring", "2/2" and "not animated". In a
    note, _ stands for a comma.
    """
    found = []
    for index, entry in enumerate(filter(None, text.split("; "))):
        name, notes = re.fullmatch(r"(.*?)(?: \((?!Token)(.*)\))?", entry).groups("")
        fields = {"id": chr(ord("a") + index), "card": name}
        for note in filter(None, notes.split(", ")):
            word, _, rest = note.partition(" ")
            if word.isdigit():
                fields.setdefault("counters", {})[rest] = int(word)
            elif word == "theirs":
                fields["controller"] = "opponent"
            elif word == "not":
                fields[SHORT_FOR.get(rest, rest)] = False
            elif size := re.fullmatch(r"(\d+)/(\d+)", note):
                fields["animated"] = {"power": int(size[1]), "toughness": int(size[2])}
            else:
                fields[SHORT_FOR.get(word, word)] = rest.replace("_", ",") or True
        found.append(fields)
    return found


def board(text):
    return checked(BattlefieldQuestion, {"battlefield": permanents(text)}).laid_out(CATALOGUE)


def ask(question, battlefield="", catalogue=CATALOGUE, **fields):
    """The answer as JSON. The source is the first permanent."""
    source = {"source": "a"} if question in ("activate", "could-produce") else {}
    asked = {"battlefield": permanents(battlefield), **source, **fields}
    return answer(question, asked, catalogue).model_dump(mode="json")


def has(card, kind):
    return any(card.changes(kind))


@st.composite
def permanent_lists(draw):
    """Up to nine permanents. The first has the id p0 and an activated ability."""
    cards = [
        draw(st.sampled_from([card for card in CARDS if card.abilities_alone])),
        *draw(st.lists(st.sampled_from(CARDS), max_size=5)),
        *draw(st.lists(st.sampled_from([card for card in CARDS if has(card, Replacement)]), max_size=3)),
    ]
    rarely = st.sampled_from([False, False, False, True])
    return [
        Permanent(
            id=f"p{index}",
            versions=(card,),
            controller=draw(st.sampled_from([ME, OPPONENT])),
            tapped=draw(rarely),
            new=draw(rarely),
            attached_to="p0" if has(card, Trigger) and index else None,
        )
        for index, card in enumerate(cards)
    ]
