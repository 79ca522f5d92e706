"""What every live source offers."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Self

from vision.video.frame import NUDGE_S, Frame

OPEN_TIMEOUT_S = 10.0  # some webcams take five seconds to wake
READ_TIMEOUT_S = 3.0  # far longer than a dim room's slowest frame or a Wi-Fi hiccup


class LiveSource(ABC):
    """Frames as they happen, timed from the first.

    A camera or stream never ends by itself: if it vanishes or freezes, iterating raises SourceError.
    """

    name: str
    """For people: it holds no password."""
    warning: str | None = None
    """What spoils its picture just now, and what the players can do about it."""

    def __init__(self) -> None:
        self._stopping = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._release()

    def stop(self) -> None:
        """End the iteration soon. Any thread may call this."""
        self._stopping.set()

    @abstractmethod
    def __iter__(self) -> Iterator[Frame]: ...

    @abstractmethod
    def _release(self) -> None: ...


class ArrivalClock:
    """Times frames that carry no stamp of their own, from the first one."""

    def __init__(self) -> None:
        self._started_s: float | None = None
        self._last_s = -NUDGE_S

    def stamp_s(self) -> float:
        now_s = time.monotonic()
        if self._started_s is None:
            self._started_s = now_s
        self._last_s = max(now_s - self._started_s, self._last_s + NUDGE_S)
        return self._last_s
