"""The cards that players can name."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel

from api.http.routes.shared import TheServices, api_router
from api.service.rules.card_finder import find_cards
from api.service.rules.forms import LONGEST_NAME
from api.service.rules.name_search import Named
from api.service.rules.profile import CardProfile, profile

router = api_router("cards", "/cards")

Typed = Annotated[str, Query(max_length=LONGEST_NAME)]


class CardList(BaseModel):
    items: list[Named]


@router.get("")
def cards(services: TheServices, q: Typed = "") -> CardList:
    """The best matches for what has been typed so far, typos forgiven."""
    return CardList(items=find_cards(q, services.catalogue))


@router.get("/profile")
def card_profile(services: TheServices, name: Typed) -> CardProfile:
    """What is known of one card, and which questions it can be asked."""
    return profile(name, services.catalogue)
