"""The permanents in play, as a question states them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from referee.desk.cards.card import TOKEN_MARK, Card
from referee.refusal import Refusal

MOST_PERMANENTS = 1000

ME = "me"
OPPONENT = "opponent"


class Size(NamedTuple):
    power: int
    toughness: int


@dataclass(frozen=True, slots=True)
class NoneOf:
    """Supposed in place of what an Aura is on: anything but these. A question would write false."""

    ids: tuple[str, ...]


Value = bool | int | str | tuple[str, ...] | Size | NoneOf


class Slot(NamedTuple):
    """A place in a question: a field of a permanent or of the question itself, and a key within it."""

    permanent: str | None
    field: str
    key: str | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Permanent:
    """It is one of `versions`, which all have one name. `new` if its controller's turn began without it.

    A copy has the `versions` that it copies, and is `really` the card of that name.
    """

    id: str
    versions: tuple[Card, ...]
    controller: str = ME
    tapped: bool = False
    new: bool = False
    attached_to: str | None = None
    counters: Mapping[str, int] = field(default_factory=dict)
    haste: bool = False
    folds: int = 0
    really: str = ""

    @property
    def name(self) -> str:
        """What to call it in an answer."""
        name = self.versions[0].name
        return name if self.really in ("", name) else f"{self.really} (as {name})"

    @property
    def rules_name(self) -> str:
        return self.versions[0].name.removesuffix(TOKEN_MARK)

    def slot(self, field: str, key: str | None = None) -> Slot:
        return Slot(self.id or None, field, key)  # the card of an `x` question has no id


class Battlefield:
    """Iterates in the order given, which is the order of every list of ids in an answer."""

    def __init__(self, permanents: Iterable[Permanent], stated: Mapping[Slot, Value] | None = None) -> None:
        given = list(permanents)
        if len(given) > MOST_PERMANENTS:
            raise Refusal(f"the battlefield has {len(given)} permanents, and the limit is {MOST_PERMANENTS}")
        require_distinct(permanent.id for permanent in given)
        self.stated = stated or {}
        self._by_id = {permanent.id: permanent for permanent in given}
        for permanent in given:
            host = permanent.attached_to
            if host == permanent.id:
                raise Refusal(f"attached_to: {host!r} cannot be attached to itself")
            if host is not None:
                self.find(host, "attached_to")
            require_permanent(permanent.versions[0], leave_out=permanent.id)
            if permanent.folds and not permanent.versions[0].foldable:
                raise Refusal(f"folds: {permanent.name} is no Contortionist, so it has none")

    def __iter__(self) -> Iterator[Permanent]:
        return iter(self._by_id.values())

    def __len__(self) -> int:
        return len(self._by_id)

    def plus(self, permanent: Permanent) -> "Battlefield":
        return Battlefield([*self, permanent], self.stated)

    def find(self, permanent_id: str, asked_as: str) -> Permanent:
        if permanent_id not in self._by_id:
            raise Refusal(f"{asked_as}: no permanent on the battlefield has the id {permanent_id!r}")
        return self._by_id[permanent_id]


def require_distinct(ids: Iterable[str]) -> None:
    for permanent_id, uses in Counter(ids).items():
        if uses > 1:
            raise Refusal(f"{uses} permanents have the id {permanent_id!r}; give each its own")


def require_permanent(card: Card, leave_out: str | None = None) -> None:
    if not card.type_line:
        raise Refusal(
            f"the text of {card.name} is missing from the catalogue; "
            "leave it out, or fetch it with `table-referee catalogue update`",
            leave_out,
        )
    if not card.is_permanent:
        raise Refusal(f"{card.name} ({card.type_line}) is no permanent, so it cannot be in play", leave_out)
