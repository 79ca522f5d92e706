"""The ruling on Devil K. Nevil's jump."""

from dataclasses import dataclass, replace
from enum import StrEnum

from referee.dexterity.facts import Doubt, Flick
from referee.dexterity.margin import Margin
from referee.dexterity.outcome import Outcome


class Reason(StrEnum):
    PAST = "past"
    SHORT = "short"
    EMPTY_ROW = "empty_row"
    NOT_MOVED = "not_moved"
    ROW_TOO_LONG = "row_too_long"
    TOOL = "tool"
    NO_CONTACT = "no_contact"
    SLIDE = "slide"
    MODIFIED = "modified"
    TOO_CLOSE = "too_close"
    HAND_UNSEEN = "hand_unseen"
    FLIGHT_UNSEEN = "flight_unseen"
    OUT_OF_VIEW = "out_of_view"
    REST_HIDDEN = "rest_hidden"
    REST_UNCLEAR = "rest_unclear"
    REST_UNSEEN = "rest_unseen"
    ROW_UNCLEAR = "row_unclear"
    BAD_SETUP = "bad_setup"
    CAMERA_MOVED = "camera_moved"


CITED: dict[Reason, tuple[str, ...]] = {
    Reason.PAST: ("J9", "J4", "J10", "H2"),
    Reason.SHORT: ("J11", "J9", "J4"),
    Reason.EMPTY_ROW: ("J3",),
    Reason.NOT_MOVED: ("J6", "H5"),
    Reason.ROW_TOO_LONG: ("J2",),
    Reason.TOOL: ("J7", "H4"),
    Reason.NO_CONTACT: ("J7", "J6", "H4"),
    Reason.SLIDE: ("J8", "H4"),
    Reason.MODIFIED: ("J12",),
    Reason.TOO_CLOSE: ("J9", "J4"),
    Reason.HAND_UNSEEN: ("J7", "H7"),
    Reason.FLIGHT_UNSEEN: ("J8", "H7"),
    Reason.OUT_OF_VIEW: ("H3",),
    Reason.REST_HIDDEN: ("H3",),
    Reason.REST_UNCLEAR: ("J9", "H3"),
    Reason.REST_UNSEEN: ("J9", "H3"),
    Reason.ROW_UNCLEAR: ("H6",),
    Reason.BAD_SETUP: ("J1", "H6"),
    Reason.CAMERA_MOVED: ("H3",),
}

MARGIN_STILL_HOLDS = (None, Doubt.BAD_SETUP)  # a row that may be miscounted has no sure line (H6)


@dataclass(frozen=True, slots=True)
class Jump:
    """The facts that a ruling rests on. None stands for "not known"."""

    creatures: int
    margin: Margin | None
    flick: Flick = Flick.HAND
    airborne: bool | None = True
    moved: bool = True
    modified: bool = False
    available: int | None = None
    doubt: Doubt | None = None


@dataclass(frozen=True, slots=True)
class Call:
    outcome: Outcome
    reason: Reason
    counters: int = 0
    leaning: Outcome | None = None
    attempt_used: bool | None = False

    @property
    def rulings(self) -> tuple[str, ...]:
        return CITED[self.reason]


def rule(jump: Jump) -> Call:
    """The first line that fits gives the outcome."""
    if jump.creatures == 0:  # J3
        return Call(Outcome.NO_ATTEMPT, Reason.EMPTY_ROW)
    if not jump.moved:  # J6
        return Call(Outcome.NO_ATTEMPT, Reason.NOT_MOVED)
    # J6, H4: only a hand's touch uses the attempt up.
    used = None if jump.flick is Flick.UNKNOWN else jump.flick in (Flick.HAND, Flick.GLOVE)
    if breach := _breach(jump):
        return Call(Outcome.ILLEGAL, breach, attempt_used=used)
    if jump.doubt in MARGIN_STILL_HOLDS and jump.margin is not None and jump.margin.surely_short:  # J11
        return Call(Outcome.FAILED, Reason.SHORT, attempt_used=used)
    if unknown := _unknown(jump):
        return Call(Outcome.UNDECIDED, unknown, leaning=_leaning(jump.margin), attempt_used=used)
    return Call(Outcome.CLEARED, Reason.PAST, counters=jump.creatures, attempt_used=used)  # J9


def trusted(jump: Jump) -> Jump:
    """The jump with the hand and the flight taken on trust. A foul that was seen stays one."""
    flick = Flick.HAND if jump.flick is Flick.UNKNOWN else jump.flick
    return replace(jump, flick=flick, airborne=jump.airborne is not False)


def _breach(jump: Jump) -> Reason | None:
    """H7: only what was seen is a foul."""
    if jump.available is not None and jump.creatures > jump.available:  # J2
        return Reason.ROW_TOO_LONG
    if jump.flick is Flick.TOOL:  # J7
        return Reason.TOOL
    if jump.flick is Flick.NONE:  # J7
        return Reason.NO_CONTACT
    if jump.airborne is False:  # J8
        return Reason.SLIDE
    return Reason.MODIFIED if jump.modified else None  # J12


def _unknown(jump: Jump) -> Reason | None:
    if jump.doubt is not None:  # H3, H6
        return Reason(jump.doubt)
    if jump.margin is None:  # H3
        return Reason.OUT_OF_VIEW
    if not jump.margin.surely_past:
        return Reason.TOO_CLOSE
    if jump.flick is Flick.UNKNOWN:  # H7
        return Reason.HAND_UNSEEN
    return Reason.FLIGHT_UNSEEN if jump.airborne is None else None


def _leaning(margin: Margin | None) -> Outcome | None:
    if margin is None:
        return None
    return Outcome.CLEARED if margin.mm > 0 else Outcome.FAILED
