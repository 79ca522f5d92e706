"""The ruling on a Chaos Orb's or a Falling Star's flip."""

from dataclasses import dataclass
from enum import StrEnum

from referee.dexterity.facts import Doubt, PointMm
from referee.dexterity.margin import Margin
from referee.dexterity.named import Named
from referee.dexterity.outcome import Outcome

LEAST_HEIGHT_MM = 305  # O1

ShownAt = tuple[tuple[float, float], ...]
"""A card's corners, as fractions of the evidence picture."""


class Flipped(StrEnum):
    ORB = "orb"
    STAR = "star"


class FlipReason(StrEnum):
    TOUCHING = "touching"
    APART = "apart"
    LOW = "low"
    FLAT = "flat"
    TOO_CLOSE = "too_close"
    CARDS_UNCLEAR = "cards_unclear"
    REST_UNCLEAR = "rest_unclear"
    REST_UNSEEN = "rest_unseen"
    OUT_OF_VIEW = "out_of_view"


CITED: dict[FlipReason, tuple[str, ...]] = {
    FlipReason.TOUCHING: ("O3",),
    FlipReason.APART: ("O3",),
    FlipReason.LOW: ("O1", "H10"),
    FlipReason.FLAT: ("O2", "H10"),
    FlipReason.TOO_CLOSE: ("O3", "H11"),
    FlipReason.CARDS_UNCLEAR: ("O3", "H11"),
    FlipReason.REST_UNCLEAR: ("O3",),
    FlipReason.REST_UNSEEN: ("O3",),
    FlipReason.OUT_OF_VIEW: ("O3",),
}
EFFECTS = {Flipped.ORB: "O4", Flipped.STAR: "O5"}


@dataclass(frozen=True, slots=True)
class Permanent(Named):
    """A card on the table, once the flipped card lies still. A negative gap is an overlap."""

    number: int  # from 1, as the evidence picture has it
    corners: tuple[PointMm, ...]  # in the pixels of the picture at rest
    gap_mm: float
    uncertainty_mm: float

    @property
    def gap(self) -> Margin:
        return Margin(self.gap_mm, self.uncertainty_mm)


@dataclass(frozen=True, slots=True)
class Flip:
    """The facts that a ruling rests on. None stands for "not seen"."""

    permanents: tuple[Permanent, ...]
    card: Flipped = Flipped.ORB
    aimed_at: int | None = None  # a permanent's number. It is kept for the Orb while the card is the Star.
    height_mm: float | None = None
    height_uncertainty_mm: float | None = None
    turned_over: bool | None = None
    doubt: Doubt | None = None  # about the flipped card's own rest
    cards_unclear: bool = False  # it may touch a card that is not among the permanents
    launch_s: float | None = None
    rest_s: float | None = None
    outlines: tuple[ShownAt, ...] = ()  # of its permanents

    @property
    def aim(self) -> int | None:
        """O6: the number of the one permanent that counts."""
        return self.aimed_at if self.card is Flipped.ORB else None

    @property
    def is_low(self) -> bool | None:
        """H10: a height that is within its uncertainty of a foot settles nothing."""
        if self.height_mm is None:
            return None
        uncertainty_mm = self.height_uncertainty_mm or 0
        if self.height_mm - uncertainty_mm >= LEAST_HEIGHT_MM:
            return False
        return True if self.height_mm + uncertainty_mm < LEAST_HEIGHT_MM else None

    @property
    def counted(self) -> list[Permanent]:
        return [each for each in self.permanents if self.aim in (None, each.number)]

    @property
    def touched(self) -> list[Permanent]:
        return [each for each in self.counted if each.gap.surely_short and not self.doubt]

    @property
    def too_close(self) -> list[Permanent]:
        """H11. While the rest is in doubt, so is every contact."""
        return [each for each in self.counted if not each.gap.surely_past and each not in self.touched]

    @property
    def closest(self) -> Permanent | None:
        return min(self.counted, key=lambda each: abs(each.gap_mm), default=None)


@dataclass(frozen=True, slots=True)
class FlipCall:
    outcome: Outcome
    reason: FlipReason
    leaning: Outcome | None = None


def rule(flip: Flip) -> FlipCall:
    """The first line that fits gives the outcome."""
    if flip.is_low:  # O1
        return FlipCall(Outcome.ILLEGAL, FlipReason.LOW)
    if flip.turned_over is False:  # O2
        return FlipCall(Outcome.ILLEGAL, FlipReason.FLAT)
    if flip.touched:  # O3
        return FlipCall(Outcome.HIT, FlipReason.TOUCHING)
    if flip.doubt:
        return FlipCall(Outcome.UNDECIDED, FlipReason(flip.doubt), _leaning(flip))
    if flip.too_close:  # H11
        return FlipCall(Outcome.UNDECIDED, FlipReason.TOO_CLOSE, _leaning(flip))
    if flip.cards_unclear and flip.aim is None:
        return FlipCall(Outcome.UNDECIDED, FlipReason.CARDS_UNCLEAR)
    return FlipCall(Outcome.MISSED, FlipReason.APART)


def cited(flip: Flip, call: FlipCall) -> tuple[str, ...]:
    if call.outcome is Outcome.ILLEGAL:
        return CITED[call.reason]
    also = {
        "O6": flip.aim is not None,
        "H10": flip.is_low is None or flip.turned_over is None,
        "H11": call.outcome is Outcome.HIT,
    }
    return (*CITED[call.reason], EFFECTS[flip.card], *(ruling for ruling, holds in also.items() if holds))


def _leaning(flip: Flip) -> Outcome | None:
    if not flip.counted:
        return None
    return Outcome.HIT if any(each.gap_mm <= 0 for each in flip.counted) else Outcome.MISSED
