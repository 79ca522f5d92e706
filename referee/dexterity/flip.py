"""The ruling on the flip or the throw of any card but Devil."""

from dataclasses import dataclass
from enum import StrEnum

from referee.dexterity.facts import Doubt, Met, PointMm
from referee.dexterity.margin import Margin
from referee.dexterity.named import Named
from referee.dexterity.outcome import Outcome
from referee.dexterity.thrown_cards import CARDS, Aim, Flipped, GoesBy, ThrownCard

LEAST_HEIGHT_MM = 305  # O1

ShownAt = tuple[tuple[float, float], ...]
"""A card's corners, as fractions of the evidence picture."""


class FlipReason(StrEnum):
    TOUCHING = "touching"
    APART = "apart"
    FACE_UP = "face_up"
    FACE_DOWN = "face_down"
    LOW = "low"
    FLAT = "flat"
    TOO_CLOSE = "too_close"
    CARDS_UNCLEAR = "cards_unclear"
    FACE_UNCLEAR = "face_unclear"
    WAY_UNSEEN = "way_unseen"
    NOT_AIMED = "not_aimed"
    REST_UNCLEAR = "rest_unclear"
    REST_UNSEEN = "rest_unseen"
    OUT_OF_VIEW = "out_of_view"


FOULS = {FlipReason.LOW: "O1", FlipReason.FLAT: "O2"}


@dataclass(frozen=True, slots=True)
class Permanent(Named):
    """A card on the table, once the flipped card lies still. A negative gap is an overlap."""

    number: int  # from 1, as the evidence picture has it
    corners: tuple[PointMm, ...]  # in the pixels of the picture at rest
    gap_mm: float
    uncertainty_mm: float
    met: Met | None = None  # on the way, where that was measured

    @property
    def gap(self) -> Margin:
        return Margin(self.gap_mm, self.uncertainty_mm)


@dataclass(frozen=True, slots=True)
class Flip:
    """The facts that a ruling rests on. None stands for "not seen"."""

    permanents: tuple[Permanent, ...]
    card: Flipped = Flipped.ORB
    aimed_at: int | None = None  # a permanent's number. It lies dormant while the card is not aimed at one.
    height_mm: float | None = None
    height_uncertainty_mm: float | None = None
    turned_over: bool | None = None
    doubt: Doubt | None = None  # about the flipped card's own rest
    cards_unclear: bool = False  # it may touch a card that is not among the permanents
    launch_s: float | None = None
    rest_s: float | None = None
    outlines: tuple[ShownAt, ...] = ()  # of its permanents
    chosen: tuple[int, ...] = ()  # the same for a card that is aimed at several
    needs_aim: bool = (
        False  # the table is Old School's, or the card that was aimed at has been lost from sight
    )
    face_up: bool | None = None
    way_seen: bool = False
    cards_mm: tuple[tuple[PointMm, ...], ...] = ()  # its permanents' corners, from its own middle
    origin_px: tuple[int, int] = (0, 0)  # of the part of the picture that was looked at

    @property
    def rules(self) -> ThrownCard:
        return CARDS[self.card]

    @property
    def aim(self) -> tuple[int, ...]:
        """The numbers of the only permanents that count (O6, O7, P2). Without any, all do."""
        if self.rules.aim is Aim.SEVERAL:
            return self.chosen
        return (self.aimed_at,) if self.aimed_at and self.rules.aim is Aim.ONE else ()

    @property
    def lacks_aim(self) -> bool:
        """With one card on the table, there is no other that it could be."""
        is_plain = len(self.permanents) == 1 and not self.cards_unclear
        return self.needs_aim and self.rules.aim is not Aim.NONE and not (self.aim or is_plain)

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
        if self.rules.goes_by is GoesBy.FACE:
            return []
        return [each for each in self.permanents if not self.aim or each.number in self.aim]

    @property
    def touched(self) -> list[Permanent]:
        sure = (Met.SKIDDED, Met.MOVED)
        touching = [each for each in self.counted if each.gap.surely_short or self.met(each) in sure]
        return [] if self.doubt else touching

    @property
    def too_close(self) -> list[Permanent]:
        """H11 and H15. While the rest is in doubt, so is every contact."""
        near = (each for each in self.counted if not each.gap.surely_past or self.met(each))
        return [each for each in near if each not in self.touched]

    @property
    def may_touch_others(self) -> bool:
        return self.cards_unclear and not self.aim and self.rules.goes_by is not GoesBy.FACE

    @property
    def closest(self) -> Permanent | None:
        return min(self.counted, key=lambda each: abs(each.gap_mm), default=None)

    @property
    def unseen(self) -> list[str]:
        """What its ruling asks for, and the camera missed (H10)."""
        facts = (
            {"height": self.is_low, "turn": self.turned_over} if self.rules.must_turn else {"distance": None}
        )
        if self.rules.goes_by is GoesBy.WAY and not self.way_seen:
            facts["skid"] = None
        return [name for name, fact in facts.items() if fact is None]

    def met(self, permanent: Permanent) -> Met | None:
        return permanent.met if self.rules.goes_by is GoesBy.WAY else None


@dataclass(frozen=True, slots=True)
class FlipCall:
    outcome: Outcome
    reason: FlipReason
    leaning: Outcome | None = None


def rule(flip: Flip) -> FlipCall:
    """The first line that fits gives the outcome."""
    if flip.rules.must_turn and flip.is_low:  # O1
        return FlipCall(Outcome.ILLEGAL, FlipReason.LOW)
    if flip.rules.must_turn and flip.turned_over is False:  # O2
        return FlipCall(Outcome.ILLEGAL, FlipReason.FLAT)
    if flip.doubt:
        return FlipCall(Outcome.UNDECIDED, FlipReason(flip.doubt), _leaning(flip))
    return _by_face(flip) if flip.rules.goes_by is GoesBy.FACE else _by_contact(flip)


def cited(flip: Flip, call: FlipCall) -> tuple[str, ...]:
    if call.outcome is Outcome.ILLEGAL:
        return (FOULS[call.reason], "H10", *(flip.rules.cites if flip.rules.goes_by is GoesBy.FACE else ()))
    is_aimed = flip.aim or (flip.needs_aim and flip.rules.aim is not Aim.NONE)
    also = {
        "H11": call.reason in (FlipReason.TOUCHING, FlipReason.TOO_CLOSE, FlipReason.CARDS_UNCLEAR),
        "H10": flip.unseen,
    }
    own = flip.rules.cites_if_aimed if is_aimed else flip.rules.cites
    return (*own, *(ruling for ruling, holds in sorted(also.items()) if holds))


def _by_face(flip: Flip) -> FlipCall:
    """P1."""
    if flip.face_up is None:
        return FlipCall(Outcome.UNDECIDED, FlipReason.FACE_UNCLEAR)
    if flip.face_up:
        return FlipCall(Outcome.LANDED, FlipReason.FACE_UP)
    return FlipCall(Outcome.FLOPPED, FlipReason.FACE_DOWN)


def _by_contact(flip: Flip) -> FlipCall:
    if flip.lacks_aim and (flip.touched or flip.too_close):  # O6, O7
        return FlipCall(Outcome.UNDECIDED, FlipReason.NOT_AIMED)
    if flip.touched:  # O3
        return FlipCall(Outcome.HIT, FlipReason.TOUCHING)
    if flip.too_close:  # H11
        return FlipCall(Outcome.UNDECIDED, FlipReason.TOO_CLOSE, _leaning(flip))
    if flip.may_touch_others:
        return FlipCall(Outcome.UNDECIDED, FlipReason.CARDS_UNCLEAR)
    if "skid" in flip.unseen:  # H15
        return FlipCall(Outcome.UNDECIDED, FlipReason.WAY_UNSEEN, Outcome.MISSED)
    return FlipCall(Outcome.MISSED, FlipReason.APART)


def _leaning(flip: Flip) -> Outcome | None:
    if not flip.counted:
        return None
    return Outcome.HIT if any(each.gap_mm <= 0 for each in flip.counted) else Outcome.MISSED
