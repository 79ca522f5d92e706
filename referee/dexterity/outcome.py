"""How a thrown card's call can end."""

from enum import StrEnum


class Outcome(StrEnum):
    CLEARED = "cleared"
    FAILED = "failed"
    HIT = "hit"
    MISSED = "missed"
    LANDED = "landed"
    FLOPPED = "flopped"
    ILLEGAL = "illegal"
    UNDECIDED = "undecided"
    NO_ATTEMPT = "no_attempt"
