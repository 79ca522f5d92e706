"""Searching a catalogue's names, with the cards that a board is likeliest to hold first."""

import re
import threading
from itertools import starmap
from typing import NamedTuple
from weakref import WeakKeyDictionary

from api.service.rules.catalogue import rulings_with_cards
from api.service.rules.name_search import Named, NameSearch
from referee.desk.catalogue import Catalogue

MATCHES_OFFERED = 12
PERMANENT_TYPES = re.compile("Land|Creature|Artifact|Enchantment|Planeswalker|Battle")

_SAYS_TOKEN = re.compile(r"^\s*tokens?\s+(?=\S)|(?<=\S)\s+\(?to(?:k|ke|ken|kens)\)?\s*$", re.IGNORECASE)


class _Searches(NamedTuple):
    everything: NameSearch
    tokens: NameSearch


_searches: WeakKeyDictionary[Catalogue, _Searches] = WeakKeyDictionary()
_indexing = threading.Lock()


def find_cards(typed: str, catalogue: Catalogue) -> list[Named]:
    """The first call indexes the catalogue, so that a table that asks no question never pays for it."""
    with _indexing:
        if catalogue not in _searches:
            cards = _likeliest_first(catalogue)
            tokens = (card for card in cards if card.type_line.startswith("Token"))
            _searches[catalogue] = _Searches(NameSearch(cards), NameSearch(tokens))
    searches, bare = _searches[catalogue], _SAYS_TOKEN.sub("", typed)
    found = searches.tokens.best(bare, MATCHES_OFFERED) if bare != typed else []
    found += [card for card in searches.everything.best(typed, MATCHES_OFFERED) if card not in found]
    return found[:MATCHES_OFFERED]


def _likeliest_first(catalogue: Catalogue) -> list[Named]:
    familiar = {name for ruling in rulings_with_cards(catalogue) for name in ruling.cards}
    listing = catalogue.listing()
    in_play = {each for each in {type_line for _, type_line in listing} if PERMANENT_TYPES.search(each)}
    listing.sort(key=lambda card: (card[0] not in familiar, card[1] not in in_play, len(card[0])))
    return list(starmap(Named, listing))
