"""The permanents in play."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from referee.cards import Card, CardType, Condition, Whose
from referee.refusal import Refusal

MOST_PERMANENTS = 1000


class Player(StrEnum):
    ME = "me"
    OPPONENT = "opponent"

    @property
    def other(self) -> "Player":
        return Player.OPPONENT if self is Player.ME else Player.ME


@dataclass(frozen=True, slots=True)
class Permanent:
    """`new` if its controller's latest turn began without it."""

    id: str
    card: Card
    controller: Player = Player.ME
    tapped: bool = False
    new: bool = False
    attached_to: str | None = None

    def is_a(self, card_type: CardType | None) -> bool:
        return card_type is None or card_type in self.card.types

    def watches(self, source: "Permanent", when: Condition) -> bool:
        """Whether a "tapped for mana" clause of this permanent speaks of `source`."""
        if when.whose is Whose.YOURS and source.controller is not self.controller:
            return False
        if when.whose is Whose.ATTACHED and source.id != self.attached_to:
            return False
        return source.is_a(when.card_type)


class Battlefield:
    """Iterates in the order given, which is the order of every list of ids in an answer."""

    def __init__(self, permanents: Iterable[Permanent]) -> None:
        given = list(permanents)
        if len(given) > MOST_PERMANENTS:
            raise Refusal(f"the battlefield has {len(given)} permanents, and the limit is {MOST_PERMANENTS}")
        require_distinct(permanent.id for permanent in given)
        self._by_id = {permanent.id: permanent for permanent in given}
        for permanent in given:
            host = permanent.attached_to
            if host == permanent.id:
                raise Refusal(f"attached_to: {host!r} cannot be attached to itself")
            if host is not None:
                self.find(host, "attached_to")

    def __iter__(self) -> Iterator[Permanent]:
        return iter(self._by_id.values())

    def find(self, permanent_id: str, asked_as: str) -> Permanent:
        if permanent_id not in self._by_id:
            raise Refusal(f"{asked_as}: no permanent on the battlefield has the id {permanent_id!r}")
        return self._by_id[permanent_id]

    def of(self, player: Player, card_type: CardType | None = None) -> list[Permanent]:
        return [each for each in self if each.controller is player and each.is_a(card_type)]


def require_distinct(ids: Iterable[str]) -> None:
    for permanent_id, uses in Counter(ids).items():
        if uses > 1:
            raise Refusal(f"{uses} permanents have the id {permanent_id!r}; give each its own")
