"""What every kind of call has in common: a measurement, and the verdict on it."""

from enum import StrEnum

from referee.dexterity.flip import Flip
from referee.dexterity.flip_verdict import FlipVerdict, decide_flip
from referee.dexterity.verdict import Verdict


class Kind(StrEnum):
    JUMP = "jump"
    FLIP = "flip"


Measurement = Verdict | Flip
"""A flip is kept as its facts, so that its ruling can follow the players' word on the card and the aim."""


def kind_of(measurement: Measurement) -> Kind:
    return Kind.FLIP if isinstance(measurement, Flip) else Kind.JUMP


def verdict_on(measurement: Measurement) -> Verdict | FlipVerdict:
    return decide_flip(measurement) if isinstance(measurement, Flip) else measurement
