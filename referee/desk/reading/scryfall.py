"""Scryfall's card objects as named cards: which faces there are, and which name means which."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from enum import IntEnum
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from referee.desk.cards.card import Card, mana_value
from referee.desk.cards.effects import Aspect, Effect, Unread
from referee.desk.cards.mana import ManaType, in_order
from referee.desk.cards.terms import ITSELF
from referee.desk.reading.reader import Reader
from referee.refusal import Refusal

NO_CARDS = ("art_series", "emblem", "reversible_card", "front_card")  # layouts
TOKENS = ("token", "double_faced_token")
FRONT_GIVES_THE_COST = ("transform", "flip")  # CR 202.3b, 710.1c


class Face(BaseModel):
    name: str
    type_line: str = ""
    mana_cost: str = ""
    oracle_text: str | None = None
    colors: list[ManaType] | None = None
    power: str | None = None
    toughness: str | None = None
    text_missing: bool = False


class ScryfallCard(Face):
    layout: str = "normal"
    card_faces: list[Face] = []


class Claim(IntEnum):
    """Of the things that share a name, it means those with the first claim."""

    CARD = 0
    LATER_FACE = 1
    TOKEN = 2
    UNKNOWN_FACE = 3


class Named(NamedTuple):
    name: str
    claim: Claim
    card: Card
    oracle_text: str


def checked_cards(objects: Iterable[Mapping[str, Any]]) -> list[ScryfallCard]:
    cards = []
    for index, given in enumerate(objects, start=1):
        try:
            card = ScryfallCard.model_validate(given)
        except ValidationError as error:
            field = ".".join(map(str, error.errors()[0]["loc"])) or "shape"
            raise Refusal(
                f"item {index} is not a card as Scryfall writes one: look at its {field}"
            ) from error
        if card.layout not in NO_CARDS and card.name.strip() and (card.type_line or card.card_faces):
            cards.append(card)
    if not cards:
        raise Refusal("it holds no cards")
    return cards


def read_faces(cards: list[ScryfallCard], more_type_lines: Iterable[str] = ()) -> Iterator[Named]:
    reader = Reader(
        [*more_type_lines, *(face.type_line for card in cards for face in card.card_faces or [card])]
    )
    for card in cards:
        faces = card.card_faces or [card]
        read = [_read(face, card, reader) for face in faces]
        for index, (face, facts) in enumerate(zip(faces, read, strict=True)):
            claim = Claim.TOKEN if card.layout in TOKENS else Claim.LATER_FACE if index else Claim.CARD
            yield Named(
                facts.name, claim if facts.type_line else Claim.UNKNOWN_FACE, facts, face.oracle_text or ""
            )
        if card.card_faces:
            whole = read[0]
            if card.layout == "split":  # a Room, with either door unlocked or both
                whole = replace(whole, name=card.name, effects=(_unread(Aspect.EVERYTHING),))
            yield Named(
                " ".join(card.name.split()), Claim.TOKEN if card.layout in TOKENS else Claim.CARD, whole, ""
            )


def by_name(faces: Iterable[Named]) -> dict[str, tuple[Card, ...]]:
    """Each name with its versions, of which those with the same facts are one."""
    claims: dict[str, dict[Claim, dict[Card, None]]] = {}
    for name, claim, card, _ in faces:
        claims.setdefault(name, {}).setdefault(claim, {})[card] = None
    return {name: tuple(sorted(cards[min(cards)], key=_plainest)) for name, cards in claims.items()}


def _plainest(card: Card) -> tuple[int, str]:
    return len(card.abilities) + len(card.effects), repr(card)


def _unread(aspect: Aspect) -> Effect:
    return Effect((Unread((aspect,)),), ITSELF)


def _read(face: Face, whole: ScryfallCard, reader: Reader) -> Card:
    name = " ".join(face.name.split())
    if face.text_missing or face.oracle_text is None:
        return Card(name)
    costed = whole.card_faces[0] if whole.card_faces and whole.layout in FRONT_GIVES_THE_COST else face
    colours = whole.colors if face.colors is None and whole.layout != "transform" else face.colors
    card = Card(
        name,
        " ".join(face.type_line.split()),
        face.mana_cost,
        mana_value(costed.mana_cost),
        in_order(colours or ()),
        face.power,
        face.toughness,
        effects=() if colours is not None else (_unread(Aspect.COLOURS),),
    )
    return reader.read(card, face.oracle_text) if card.is_permanent else replace(card, effects=())
