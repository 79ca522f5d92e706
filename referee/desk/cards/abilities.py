"""Activated abilities, and the mana that an ability adds."""

from dataclasses import dataclass, field
from enum import StrEnum

from referee.desk.cards.mana import Mana
from referee.desk.cards.terms import ITSELF, ONE, Amount, Checks, Group, Measure


class Cost(StrEnum):
    """The symbol in an ability's cost. The rest of a cost is taken as paid."""

    TAP = "{T}"
    UNTAP = "{Q}"
    OTHER = "other"


class Outlay(StrEnum):
    """The other costs that an effect can forbid."""

    LOYALTY = "loyalty"
    LIFE = "life"
    SACRIFICE_ITSELF = "sacrifice itself"
    SACRIFICE = "sacrifice"


class Lookup(StrEnum):
    """Where an ability finds the types that its mana may have."""

    COLOURS = "colours"
    COLOURS_PRODUCIBLE = "colours producible"
    TYPES_PRODUCIBLE = "types producible"
    TYPES_MADE = "types made"
    CHOSEN = "chosen"
    COMMANDER = "commander"
    UNSPENT = "unspent"  # the types, and as much of each as its controller has
    UNSEEN = "unseen"


class Mix(StrEnum):
    ALIKE = "alike"
    ANY = "any"
    DIFFERENT = "different"
    ONE_OF_EACH = "one of each"


@dataclass(frozen=True, slots=True)
class Yield:
    """`amount` times one of `makes`, or of the types that `looks_up` finds `among` some permanents."""

    makes: tuple[Mana, ...] = ()
    looks_up: Lookup | None = None
    among: Group = ITSELF
    amount: Amount = ONE
    mix: Mix = Mix.ALIKE
    when: Checks = ()


UNREAD_YIELD = Yield(amount=Amount(Measure.UNREAD))


@dataclass(frozen=True, slots=True)
class Ability:
    """An activated ability. Of its `yields`, the last whose condition holds is made instead of the others.

    `price` is its whole cost, for showing. The rules go by `cost` and `outlays` alone.
    """

    cost: Cost
    yields: tuple[Yield, ...] = ()
    outlays: tuple[Outlay, ...] = ()
    keyword: str = ""
    targets: bool = False
    off_battlefield: bool = False
    only_if: Checks = ()
    present_if: Checks = ()
    price: str = field(default="", compare=False, repr=False)

    @property
    def is_mana_ability(self) -> bool:
        return bool(self.yields) and not self.targets and Outlay.LOYALTY not in self.outlays  # CR 605.1a

    @property
    def taps_for_mana(self) -> bool:
        return self.is_mana_ability and self.cost is Cost.TAP  # M3
