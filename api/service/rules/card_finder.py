"""Searching a catalogue's names, with the cards that a board is likeliest to hold first."""

import re
import threading
from weakref import WeakKeyDictionary

from api.service.rules.catalogue import rulings_with_cards
from api.service.rules.name_search import Named, NameSearch
from referee.desk.catalogue import Catalogue

MATCHES_OFFERED = 12
PERMANENT_TYPES = re.compile("Land|Creature|Artifact|Enchantment|Planeswalker|Battle")

_searches: WeakKeyDictionary[Catalogue, NameSearch] = WeakKeyDictionary()
_indexing = threading.Lock()


def find_cards(typed: str, catalogue: Catalogue) -> list[Named]:
    """The first call indexes the catalogue, so that a table that asks no question never pays for it."""
    with _indexing:
        if catalogue not in _searches:
            _searches[catalogue] = NameSearch(_likeliest_first(catalogue))
    return _searches[catalogue].best(typed, MATCHES_OFFERED)


def _likeliest_first(catalogue: Catalogue) -> list[Named]:
    familiar = {name for ruling in rulings_with_cards(catalogue) for name in ruling.cards}

    def unlikeliness(card: Named) -> tuple[bool, bool, int]:
        return card.name not in familiar, not PERMANENT_TYPES.search(card.type_line), len(card.name)

    return sorted((Named(*row) for row in catalogue.listing()), key=unlikeliness)
