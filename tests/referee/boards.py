"""Battlefields written in one line, and random ones for property tests."""

from hypothesis import settings
from hypothesis import strategies as st

from api.service.rules.catalogue import load_catalogue
from referee.battlefield import Battlefield, Permanent, Player

CATALOGUE = load_catalogue()
SEEDED = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def board(text):
    """From "Forest; Wild Growth (on a); Island (theirs, tapped, new)". The ids are a, b, c and so on."""
    permanents = []
    for index, entry in enumerate(filter(None, text.split("; "))):
        name, _, rest = entry.partition(" (")
        notes = rest.removesuffix(")").split(", ")
        permanents.append(
            Permanent(
                id=chr(ord("a") + index),
                card=CATALOGUE.find(name),
                controller=Player.OPPONENT if "theirs" in notes else Player.ME,
                tapped="tapped" in notes,
                new="new" in notes,
                attached_to=next((note[3:] for note in notes if note.startswith("on ")), None),
            )
        )
    return Battlefield(permanents)


@st.composite
def permanent_lists(draw, first=lambda card: card.abilities):
    """Up to nine permanents. The first has the id p0 and a card that satisfies `first`."""
    replacing = [card for card in CATALOGUE if card.replacement]
    cards = [
        draw(st.sampled_from([card for card in CATALOGUE if first(card)])),
        *draw(st.lists(st.sampled_from(list(CATALOGUE)), max_size=5)),
        *draw(st.lists(st.sampled_from(replacing), max_size=3)),
    ]
    rarely = st.sampled_from([False, False, False, True])
    return [
        Permanent(
            id=f"p{index}",
            card=card,
            controller=draw(st.sampled_from(Player)),
            tapped=draw(rarely),
            new=draw(rarely),
            attached_to="p0" if card.trigger and index else None,
        )
        for index, card in enumerate(cards)
    ]
