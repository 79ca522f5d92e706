"""The one fitted model: from a throw's features to the chance of each cause, and to call, ask or nothing.

It is a tree of logistic regressions, in which each feature adds a term that only rises or only falls with it.
`python -m tests.training.throws` fits it.
"""

import json
import math
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from vision.throws.features import MOSTLY_FILMED, Features

MODEL_PATH = Path(__file__).with_name("causes.json")


class Cause(StrEnum):
    """How a card came to lie where it lies, or to be gone. The last two are only finer names for a carry."""

    FLICKED = "flicked"  # from a jump's start: whether it flew or slid is for the referee
    DROPPED = "dropped"
    TOSSED = "tossed"
    CARRIED = "carried"
    UNCOVERED = "uncovered"
    NUDGED = "nudged"
    PICKED_UP = "picked_up"


class Fork(StrEnum):
    """The questions that the model answers."""

    START = "start"  # is the place laid out as a jump's start? It picks the places that are looked into.
    FLEW_OFF = "flew_off"  # was a card flicked that has left such a place, and was not seen to land?
    BY_ITSELF = "by_itself"  # did a card that landed beyond such a place travel with no hand on it?
    FLICKED = "flicked"  # if so, from that start?
    ITS_OWN = "its_own"  # or, if one surely flew off from there, is this that card, whatever hand is near?
    DROPPED = "dropped"  # did a card that has no such start fall from above?
    TOSSED = "tossed"  # if not, did it come through the air all the same?
    UNCOVERED = "uncovered"  # if it did not travel by itself, did it travel at all?


class Prior(IntEnum):
    """What is known beforehand, as the factor by which it raises the odds of a throw."""

    NONE = 1
    ANNOUNCED = 3  # the players say that one is coming
    CALLED = 30  # the players say that one has been made


@dataclass(frozen=True, eq=False)
class Model:
    stored: dict[str, Any]  # as causes.json has it

    def terms(self, fork: Fork, features: Features) -> dict[str, float]:
        """What each feature adds to the log-odds of a yes."""
        curves = self.stored["forks"][fork]["curves"]
        return {name: _term(curve, getattr(features, name)) for name, curve in curves.items()}

    def log_odds(self, fork: Fork, features: Features) -> float:
        return float(self.stored["forks"][fork]["prior"] + sum(self.terms(fork, features).values()))


def _term(curve: dict[str, Any], value: float | None) -> float:
    return float(curve["unseen"] if value is None else np.interp(value, curve["at"], curve["adds"]))


@cache
def shipped() -> Model:
    return Model(json.loads(MODEL_PATH.read_text(encoding="utf-8")))


@dataclass(frozen=True)
class Belief:
    """That a card had the `cause` which a game waits for."""

    cause: Cause
    features: Features
    prior: Prior = Prior.NONE
    model: Model = field(default_factory=shipped)
    contested: bool = False  # another look at the same card says otherwise, so it is a question at most

    @cached_property
    def chances(self) -> dict[Cause, float]:
        seen = self._by_sight()
        seen |= {cause: seen[cause] * self.prior for cause in self._counted}
        return {cause: each / sum(seen.values()) for cause, each in seen.items()}

    @property
    def chance(self) -> float:
        return sum(self.chances[cause] for cause in self._counted)

    @property
    def is_possible(self) -> bool:
        """Likely enough to ask the players about (H13). A stalled camera can show less, and needs less."""
        needed = self.model.stored["thresholds"][self.cause]["ask"]
        was_stalled = self.features.filmed_share is not None and self.features.filmed_share < MOSTLY_FILMED
        return bool(self.chance >= (needed / 2 if was_stalled else needed))

    @property
    def is_sure(self) -> bool:
        """Likely enough to call."""
        return not self.contested and self.chance >= self.model.stored["thresholds"][self.cause]["call"]

    @property
    def _counted(self) -> tuple[Cause, ...]:
        """A throw starts out of the picture, so a card that falls may have been thrown too."""
        return (Cause.TOSSED, Cause.DROPPED) if self.cause is Cause.TOSSED else (self.cause,)

    def _by_sight(self) -> dict[Cause, float]:
        def yes(fork: Fork) -> float:
            return 1 / (1 + math.exp(-self.model.log_odds(fork, self.features)))

        if not self.features.has_landing:
            return {Cause.FLICKED: yes(Fork.FLEW_OFF), Cause.PICKED_UP: 1 - yes(Fork.FLEW_OFF)}
        if self.features.has_start:
            flicked, dropped = yes(Fork.BY_ITSELF) * yes(Fork.FLICKED), 0.0
            tossed = yes(Fork.BY_ITSELF) - flicked
            flicked += (1 - flicked) * (self.features.flew_off_chance or 0) * yes(Fork.ITS_OWN)
            tossed = min(tossed, 1 - flicked)
        else:
            flicked, dropped = 0.0, yes(Fork.DROPPED)
            tossed = (1 - dropped) * yes(Fork.TOSSED)
        by_hand, uncovered = 1 - flicked - dropped - tossed, yes(Fork.UNCOVERED)
        return {
            Cause.FLICKED: flicked,
            Cause.DROPPED: dropped,
            Cause.TOSSED: tossed,
            Cause.CARRIED: by_hand * (1 - uncovered),
            Cause.UNCOVERED: by_hand * uncovered,
        }
