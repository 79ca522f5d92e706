"""What the players have said of a throw, and how a judge names the throw that it has found."""

from dataclasses import dataclass
from datetime import datetime

from api.service.judging.tap import Tap
from referee.dexterity.calls import Kind
from referee.dexterity.thrown_cards import Flipped


@dataclass(frozen=True, slots=True)
class Said:
    card: Flipped | None = None  # None is Devil
    devil_at: Tap | None = None
    last_creature_at: Tap | None = None
    aimed_at: Tap | list[Tap] | None = None  # a list for a card that is aimed at several

    @property
    def kind(self) -> Kind:
        return Kind.FLIP if self.card else Kind.JUMP

    @property
    def has_taps(self) -> bool:
        return any((self.devil_at, self.last_creature_at, self.aimed_at))


@dataclass(frozen=True, slots=True)
class Identity:
    """Keys are one judge's own."""

    key: str  # the same for each call that is surely on the same throw
    resembles: str | None = None  # the key of an earlier throw that this may be
    came_at: datetime | None = None  # unknown if the card lay there from the first
