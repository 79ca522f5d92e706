"""Scryfall's card objects as named cards: which faces there are, and which name means which."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from enum import IntEnum
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from referee.desk.cards.card import TOKEN_MARK, Card, mana_value
from referee.desk.cards.effects import Aspect, Effect, EntersWith, Unread
from referee.desk.cards.mana import ManaType, in_order
from referee.desk.cards.terms import ITSELF, Amount, Group, Measure, Whose, unseen_fact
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
    loyalty: str | None = None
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
    if all(face.oracle_text is None for card in cards for face in card.card_faces or [card]):
        raise Refusal("its cards have no Oracle text; give Scryfall's file of Oracle cards")
    return cards


def read_faces(cards: list[ScryfallCard], more_type_lines: Iterable[str] = ()) -> Iterator[Named]:
    reader = Reader(
        [*more_type_lines, *(face.type_line for card in cards for face in card.card_faces or [card])]
    )
    melded = _melded_mana_values([card for card in cards if card.layout == "meld"])
    for card in cards:
        faces = card.card_faces or [card]
        read = [_read(face, card, reader) for face in faces]
        if card.name in melded:
            read[0] = replace(read[0], mana_value=melded[card.name])
        for index, (face, facts) in enumerate(zip(faces, read, strict=True)):
            claim = Claim.TOKEN if card.layout in TOKENS else Claim.LATER_FACE if index else Claim.CARD
            yield Named(
                facts.name, claim if facts.type_line else Claim.UNKNOWN_FACE, facts, face.oracle_text or ""
            )
        if card.card_faces:
            name = " ".join(card.name.split())
            whole = _room(name, read) if card.layout == "split" and read[0].is_permanent else read[0]
            claim = Claim.TOKEN if card.layout in TOKENS else Claim.CARD
            yield Named(name, claim if whole.type_line else Claim.UNKNOWN_FACE, whole, "")


def _melded_mana_values(cards: list[ScryfallCard]) -> dict[str, int]:
    """Of each melded permanent, the sum of its two cards' (CR 712.8g). One of those names the other."""
    values = {}
    for card in cards:
        text = card.oracle_text or ""
        pair = [card, *(other for other in cards if re.search(rf"named {re.escape(other.name)}\b", text))]
        for result in (each.name for each in cards if f"meld them into {each.name}" in text):
            values[result] = sum(mana_value(each.mana_cost) for each in pair)
    return values


def _room(name: str, doors: list[Card]) -> Card:
    """Each door's text counts only while that door is unlocked."""
    room = replace(doors[0], name=name, abilities=(), effects=(), triggered_yields=())
    for door in doors:
        unlocked = unseen_fact(door.name, f"is {door.name} unlocked?")
        abilities = (replace(each, present_if=(unlocked, *each.present_if)) for each in door.abilities)
        effects = (replace(each, when=(unlocked, *each.when)) for each in door.effects)
        yields = (replace(each, when=(unlocked, *each.when)) for each in door.triggered_yields)
        room = replace(
            room,
            abilities=(*room.abilities, *abilities),
            effects=(*room.effects, *effects),
            triggered_yields=(*room.triggered_yields, *yields),
        )
    costs_and_colours = Effect((Unread((Aspect.DEVOTION,)),), Group(Whose.YOURS)), _unread(Aspect.COLOURS)
    return replace(room, effects=(*room.effects, *costs_and_colours))  # they are those of the unlocked doors


def by_name(faces: Iterable[Named]) -> dict[str, tuple[Card, ...]]:
    """Each name with its versions, of which those with the same facts are one.

    Tokens that share their name with a card are under that name with the token mark.
    """
    claims: dict[str, dict[Claim, dict[Card, None]]] = {}
    for name, claim, card, _ in faces:
        claims.setdefault(name, {}).setdefault(claim, {})[card] = None
    named = {name: cards[min(cards)] for name, cards in claims.items()}
    for name, cards in claims.items():
        if min(cards) < Claim.TOKEN and Claim.TOKEN in cards:
            marked = named.setdefault(name + TOKEN_MARK, {})
            marked |= dict.fromkeys(replace(each, name=name + TOKEN_MARK) for each in cards[Claim.TOKEN])
    return {name: tuple(sorted(cards, key=_plainest)) for name, cards in named.items()}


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
        costed.mana_cost if whole.layout == "flip" else face.mana_cost,
        mana_value(costed.mana_cost),
        in_order(colours or ()),
        face.power,
        face.toughness,
        effects=() if colours is not None else (_unread(Aspect.COLOURS),),
    )
    if not card.is_permanent:
        return replace(card, effects=())
    card = reader.read(card, face.oracle_text)
    if card.has_x and face.loyalty and re.fullmatch(r"X|\d+", face.loyalty):
        loyalty = Amount(Measure.X) if face.loyalty == "X" else Amount(times=int(face.loyalty))
        return replace(card, effects=(*card.effects, Effect((EntersWith(loyalty, "loyalty"),), ITSELF)))
    return card
