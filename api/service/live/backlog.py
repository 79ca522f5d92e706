"""The frames that have been captured and not yet looked at."""

from __future__ import annotations

import threading
from collections import deque
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vision.pictures import Picture
    from vision.video.frame import Frame

BUDGET_BYTES = 100 * 1000**2  # a second of 1080p30 that is all movement: longer than a flight
BEHIND_FROM_FRAMES = 4  # with fewer waiting, nothing will be dropped, so nothing is compared
THUMBNAIL_PX = 160  # a card is still ten pixels long, and sensor noise is averaged away
MOVEMENT_LEVELS = 14  # of 255: above noise and flicker at that size, below a card's edge on the move


@dataclass(frozen=True, slots=True)
class Cut:
    """The frames before and after this do not follow on from each other."""


@dataclass(frozen=True, slots=True)
class Shot:
    spec: str
    frame: Frame
    still: bool
    after_loss: bool = False  # frames in which something moved were dropped before it


class Backlog:
    """Putting never waits. Over budget, still frames are thinned out first, so a flight keeps its own."""

    def __init__(self, budget_bytes: int = BUDGET_BYTES) -> None:
        self.closed = False
        self.dropped_still = 0
        self.dropped_moving = 0
        self._budget_bytes = budget_bytes
        self._held_bytes = 0
        self._waiting: deque[Shot | Cut] = deque()
        self._changed = threading.Condition()
        self._size_px: tuple[int, int] | None = None
        self._lost_movement = False
        self._last_movement: Picture | None = None

    @property
    def is_behind(self) -> bool:
        return len(self._waiting) >= BEHIND_FROM_FRAMES

    def put(self, spec: str, frame: Frame) -> None:
        if self._size_px not in (None, frame.size_px):  # the picture has turned or grown
            self.cut()
        self._size_px, shot = frame.size_px, Shot(spec, frame, self._is_still(frame))
        with self._changed:
            self._waiting.append(shot)
            self._held_bytes += frame.nbytes
            while self._held_bytes > self._budget_bytes:
                self._drop_one()
            self._changed.notify()

    def cut(self) -> None:
        with self._changed:
            if not self._waiting or isinstance(self._waiting[-1], Shot):
                self._waiting.append(Cut())
                self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify_all()

    def take(self) -> Shot | Cut | None:
        """Waits for the oldest. None once closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self.closed)
            if self.closed:
                return None
            item = self._waiting.popleft()
            if isinstance(item, Shot):
                self._held_bytes -= item.frame.nbytes
                item, self._lost_movement = replace(item, after_loss=self._lost_movement), False
            return item

    def _is_still(self, frame: Frame) -> bool:
        if not self.is_behind:
            self._last_movement = None
            return False
        thumbnail, before = frame.colour(THUMBNAIL_PX), self._last_movement
        # Against the last frame that moved, not the last frame, so that a slow creep adds up.
        comparable = before is not None and before.shape == thumbnail.shape
        if comparable and abs(thumbnail.astype("int16") - before).max() < MOVEMENT_LEVELS:
            return True
        self._last_movement = thumbnail
        return False

    def _drop_one(self) -> None:
        shots = [item for item in self._waiting if isinstance(item, Shot)]
        times_s = [shot.frame.time_s for shot in shots]
        # The still frame whose loss leaves the smallest gap; failing that, the oldest frame.
        still = [index for index in range(1, len(shots) - 1) if shots[index].still]
        dropped = shots[min(still, key=lambda index: abs(times_s[index + 1] - times_s[index - 1]), default=0)]
        self._waiting.remove(dropped)
        self._held_bytes -= dropped.frame.nbytes
        self.dropped_still += dropped.still
        self.dropped_moving += not dropped.still
        self._lost_movement |= not dropped.still
