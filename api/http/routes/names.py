"""The decks at the table, and the names of the cards that lie on it."""

from typing import Annotated

from pydantic import Field, StrictBool, StringConstraints

from api.http.routes.shared import Body, Id, Name, OnView, TapAt, TheServices, api_router
from api.service.names.decks import AddedDeck, DeckList, DeckView
from api.service.names.views import Pointed, SeenCard, TableReading
from api.service.rules.forms import LONGEST_NAME

LONGEST_LIST = 1_000_000

router = api_router("names")


class NewDeck(Body):
    decklist: Annotated[str, Field(max_length=LONGEST_LIST)]
    title: Name | None = None


class DeckSwitch(Body):
    on: StrictBool


class CardTap(OnView):
    at: TapAt
    call: Id | None = Field(None, description="The call or question whose evidence was tapped, not a view.")

    def pointed(self) -> Pointed:
        return Pointed(self.at, self.call, self.view)


class Lesson(CardTap):
    name: (
        Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_NAME)] | None
    ) = Field(description="Any name, a card's or not. Null takes a taught name off, and a call's.")


class TableAsked(OnView):
    other_way: StrictBool = Field(
        False, description="The players sit across the other way: swap what is tapped."
    )


@router.get("/decks")
def decks(services: TheServices) -> DeckList:
    return services.decks.refresh()


@router.post("/decks", status_code=202)
def add_deck(services: TheServices, deck: NewDeck) -> AddedDeck:
    """This sends the cards' names to Scryfall, and fetches their scans. The event `decks` tells how far."""
    return services.decks.add(deck.decklist, deck.title)


@router.post("/decks/{id}/fetch", status_code=202)
def resume_fetch(services: TheServices, id: str) -> DeckView:
    """Go on with a fetch that broke off."""
    return services.decks.fetch(id)


@router.patch("/decks/{id}")
def switch_deck(services: TheServices, id: str, switch: DeckSwitch) -> DeckView:
    return services.decks.switch(id, on=switch.on)


@router.delete("/decks/{id}", status_code=204)
def remove_deck(services: TheServices, id: str) -> None:
    """With the scans that no other deck uses."""
    services.decks.remove(id)


@router.post("/names/look")
def look_at_card(services: TheServices, tap: CardTap) -> SeenCard:
    return services.card_taps.look(tap.pointed())


@router.post("/names/teach")
def teach_card(services: TheServices, lesson: Lesson) -> SeenCard:
    """The card is known by that name from now on. On a call's evidence, the call takes the name too."""
    return services.card_taps.teach(lesson.pointed(), lesson.name)


@router.post("/names/table")
def read_table(services: TheServices, asked: TableAsked) -> TableReading:
    """Every card that lies face up, with its name if that is sure, its side, and whether it is tapped."""
    return services.card_taps.read_table(asked.view, other_way=asked.other_way)
