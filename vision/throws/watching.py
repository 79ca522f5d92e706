"""The frame loop. The tracker says what came and went, and each game's spotter what was thrown."""

import math
from collections.abc import Sequence
from typing import Protocol

from calibration.saved import Calibration
from vision.motion.reference import GLANCE_S
from vision.pictures import Millimetres
from vision.table.change import Change
from vision.table.tracker import TableTracker
from vision.throws.thrown import Thrown
from vision.video.frame import Frame

KEEN_GLANCE_S = 0.06  # the footage keeps the frames between, for a look back


class Spotter(Protocol):
    @property
    def is_keen(self) -> bool:
        """A throw is likely soon, or under way."""

    @property
    def first_mm(self) -> Millimetres | None:
        """A convex area of the plane that is to be read before any other."""

    def restart(self) -> None:
        """The next frame does not follow on from the last."""

    def see(self, change: Change | None, time_s: float, *, claimed: bool) -> Sequence[Thrown]:
        """After each look at the table. `claimed`: another game has taken what changed for its own throw."""

    def finish(self, change: Change | None, time_s: float, *, claimed: bool) -> Sequence[Thrown]:
        """After the last look, at which a card may still have been moving."""


class TableWatch:
    """Of its `spotters`, the first has the first look."""

    def __init__(self, saved: Calibration | None = None) -> None:
        self.tracker = TableTracker(saved)
        self.spotters: list[Spotter] = []
        self._watched_s = -math.inf
        self._latest: Frame | None = None

    def feed(self, frame: Frame) -> list[tuple[Spotter, Thrown]]:
        if self._latest is None:
            self._restart()
        if (kept := self.tracker.footage.add(frame)) is None:
            return []
        self._latest = kept
        keen = any(spotter.is_keen for spotter in self.spotters)
        if kept.time_s - self._watched_s < (KEEN_GLANCE_S if keen else GLANCE_S):
            return []
        self._watched_s = kept.time_s
        first_mm = next((area for each in self.spotters if (area := each.first_mm) is not None), None)
        return self._shown(self.tracker.watch(kept, first_mm), kept.time_s, last=False)

    def finish(self) -> list[tuple[Spotter, Thrown]]:
        """The frames have ended, or broken off. More may be fed afterwards, on any clock."""
        if (latest := self._latest) is None:
            return []
        self._latest = None
        return self._shown(self.tracker.watch(latest, last=True), latest.time_s, last=True)

    def _restart(self) -> None:
        self.tracker.restart()
        self._watched_s = -math.inf
        for spotter in self.spotters:
            spotter.restart()

    def _shown(self, change: Change | None, time_s: float, *, last: bool) -> list[tuple[Spotter, Thrown]]:
        found: list[tuple[Spotter, Thrown]] = []
        for spotter in self.spotters:
            look, claimed = spotter.finish if last else spotter.see, any(not it.in_doubt for _, it in found)
            found += [(spotter, thrown) for thrown in look(change, time_s, claimed=claimed)]
        return found
