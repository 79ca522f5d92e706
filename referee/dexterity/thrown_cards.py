"""The cards that are flipped or thrown at the table, other than Devil: each one's ruling, and its words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from referee.dexterity.named import Named, mantis_effect, orb_effect, star_effect
from referee.dexterity.outcome import Outcome


class Flipped(StrEnum):
    ORB = "orb"
    STAR = "star"
    TRAPEZE = "trapeze"
    PARATROOPERS = "paratroopers"
    DART = "dart"
    MANTIS = "mantis"


class GoesBy(Enum):
    REST = auto()  # the cards that it lies on
    WAY = auto()  # those, and the ones that it skidded over or moved
    FACE = auto()  # the side that lies uppermost


class Aim(Enum):
    NONE = auto()
    ONE = auto()
    SEVERAL = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class ThrownCard:
    title: str
    it: str  # in a sentence
    cites: tuple[str, ...]
    goes_by: GoesBy = GoesBy.REST
    must_turn: bool = True  # O1 and O2 hold. The others are thrown from three feet.
    aim: Aim = Aim.NONE
    cites_if_aimed: tuple[str, ...] = ()
    old_school: bool = False  # those tables must aim it
    in_records: bool = False  # it counts among a player's flips and hits
    effect: Callable[[Sequence[Named]], str] = lambda _: ""  # on the cards that it touched
    if_it_fails: str = ""

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        """Its success, its failure, and a foul."""
        pair = (
            (Outcome.LANDED, Outcome.FLOPPED)
            if self.goes_by is GoesBy.FACE
            else (Outcome.HIT, Outcome.MISSED)
        )
        return (*pair, Outcome.ILLEGAL)


CARDS = {
    Flipped.ORB: ThrownCard(
        title="Chaos Orb",
        it="the Orb",
        cites=("O3", "O4"),
        aim=Aim.ONE,
        cites_if_aimed=("O3", "O6"),
        old_school=True,
        in_records=True,
        effect=orb_effect,
    ),
    Flipped.STAR: ThrownCard(
        title="Falling Star",
        it="the Star",
        cites=("O3", "O5"),
        aim=Aim.SEVERAL,
        cites_if_aimed=("O3", "O5", "O7"),
        old_school=True,
        in_records=True,
        effect=star_effect,
    ),
    Flipped.TRAPEZE: ThrownCard(
        title="Trapeze Artist",
        it="the Artist",
        cites=("P1",),
        goes_by=GoesBy.FACE,
        if_it_fails="It goes back to its owner's hand.",
    ),
    Flipped.PARATROOPERS: ThrownCard(
        title="Orcish Paratroopers",
        it="the Paratroopers' card",
        cites=("P1",),
        goes_by=GoesBy.FACE,
        if_it_fails="They are sacrificed.",
    ),
    Flipped.DART: ThrownCard(
        title="Dart Throw",
        it="the dart",
        cites=("P2", "H14"),
        must_turn=False,
        aim=Aim.ONE,
        cites_if_aimed=("P2", "H14"),
        effect=lambda _: "On the Attraction, it wins the prize.",
    ),
    Flipped.MANTIS: ThrownCard(
        title="Slaying Mantis",
        it="the Mantis",
        cites=("P3", "H15"),
        goes_by=GoesBy.WAY,
        must_turn=False,
        effect=mantis_effect,
    ),
}
