"""What every measured throw has, whatever the game, and telling whether two are the same one."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

import numpy as np

from vision.pictures import Millimetres
from vision.table.flat import CARD_SIZE_MM
from vision.table.model import TableCard
from vision.throws.causes import Belief
from vision.video.footage import KEEP_S

SAME_LAUNCH_S = 0.45
SETTLED_S = 3.0  # after a launch: a card that lay there by then may be the one that was thrown
REMEMBERED = 20


@dataclass(frozen=True, eq=False)
class Trace:
    """Enough of a throw to know it again."""

    launch_s: float | None
    seen_s: float  # when it was seen at rest, or given up
    card: tuple[int, float] | None  # its id in the model, and since when it has lain where it came to rest
    rest_mm: Millimetres | None  # its middle, on the plane

    @classmethod
    def of(
        cls, launch_s: float | None, seen_s: float, card: TableCard | None, corners_mm: Millimetres | None
    ) -> "Trace":
        middle_mm = None if corners_mm is None else corners_mm.mean(axis=0)
        return cls(launch_s, seen_s, (card.id, card.since_s) if card else None, middle_mm)

    @property
    def began_s(self) -> float:
        return self.seen_s if self.launch_s is None else self.launch_s

    @property
    def came_s(self) -> float:
        """Never, if the card lay there before the camera looked."""
        if self.launch_s is not None:
            return self.launch_s
        return self.card[1] if self.card else -math.inf


@dataclass(frozen=True, eq=False, kw_only=True)
class Thrown:
    in_doubt: bool = False  # whether there was a throw at all, or of this card (H13)
    features: Mapping[str, float | None] = field(default_factory=dict)  # on which it was believed
    number: int = 0  # the same each time that its ledger surely meets the same throw
    resembles: int | None = None  # the number of an earlier throw that it may be

    @property
    def trace(self) -> Trace:
        raise NotImplementedError

    def believed(self, belief: Belief) -> Self:
        return replace(self, in_doubt=not belief.is_sure, features=belief.features.to_json())


AnyThrown = TypeVar("AnyThrown", bound=Thrown)


class Ledger:
    """The throws of one game that have been given out, so that none is counted twice."""

    def __init__(self) -> None:
        self.traces: dict[int, Trace] = {}  # by number, the latest last
        self._count = 0

    @property
    def busy_until_s(self) -> float:
        """No throw is launched while another is under way."""
        ends_s = (
            each.launch_s + SAME_LAUNCH_S if each.rest_mm is None else each.seen_s
            for each in self.traces.values()
            if each.launch_s is not None
        )
        return max(ends_s, default=-math.inf)

    def has_launch_at(self, time_s: float) -> bool:
        return any(abs(each.began_s - time_s) < SAME_LAUNCH_S for each in self.traces.values())

    def entered(self, thrown: AnyThrown) -> AnyThrown:
        """With its number. One that only resembles another goes on doing so each time that it is met."""
        trace = thrown.trace
        number = next((number for number, each in self.traces.items() if _is_same(each, trace)), None)
        if number is None:
            number = self._count = self._count + 1
            self.traces = dict([*self.traces.items(), (number, trace)][-REMEMBERED:])
        earlier = (each for each in reversed(self.traces) if each < number)
        resembles = next((each for each in earlier if _may_be(self.traces[each], trace)), None)
        return replace(thrown, number=number, resembles=resembles)

    def restart(self) -> None:
        """The clock starts again, and the model takes its cards to have lain there from the first."""
        self.traces = {
            number: Trace(-math.inf, -math.inf, each.card and (each.card[0], -math.inf), each.rest_mm)
            for number, each in list(self.traces.items())[-1:]
        }

    def forget(self) -> None:
        """The model is a new one, with ids and a plane of its own. Only the last launch still holds."""
        self.traces = {
            number: replace(each, card=None, rest_mm=None)
            for number, each in list(self.traces.items())[-1:]
            if each.launch_s is not None and math.isfinite(each.launch_s)
        }


def _is_same(earlier: Trace, later: Trace) -> bool:
    if earlier.card or later.card:
        return earlier.card == later.card
    return _at_one_launch(earlier, later) or (_lies_as(earlier, later) and later.launch_s is None)


def _may_be(earlier: Trace, later: Trace) -> bool:
    if later.launch_s is not None:
        return _at_one_launch(earlier, later) or (
            earlier.launch_s is None and later.launch_s < earlier.seen_s
        )
    # A card that was never seen at rest may be found much later, as when a hand comes off it.
    found_by_s = earlier.began_s + (KEEP_S if earlier.rest_mm is None else SETTLED_S)
    return later.came_s < found_by_s or _lies_as(earlier, later, CARD_SIZE_MM[1])


def _at_one_launch(first: Trace, second: Trace) -> bool:
    if first.launch_s is None or second.launch_s is None:
        return False
    return abs(first.launch_s - second.launch_s) < SAME_LAUNCH_S


def _lies_as(first: Trace, second: Trace, within_mm: float = 2.0) -> bool:
    if first.rest_mm is None or second.rest_mm is None:
        return False
    return bool(np.linalg.norm(first.rest_mm - second.rest_mm) < within_mm)
