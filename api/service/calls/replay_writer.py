"""Making a live call's videos when there is time."""

from __future__ import annotations

import logging
import queue
import threading
from typing import TYPE_CHECKING

from api.service import heap
from api.service.calls.archive import store_videos
from api.store.store import Store

if TYPE_CHECKING:
    from api.service.judging.judged import Judged

LONGEST_WAIT_S = 0.3  # for each picture, so that a laptop which is always behind still makes its replays

log = logging.getLogger(__name__)


class _AbandonedError(Exception):
    """The server is stopping, and has waited long enough."""


class ReplayWriter:
    """Encodes live videos on its own thread, so that the next throw is not kept waiting."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._calm = threading.Event()
        self._calm.set()
        self._abandoned = self._is_busy = False
        self._waiting: queue.SimpleQueue[tuple[str, Judged] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="replays", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def give_way(self, *, urgent: bool) -> None:
        """While the table has urgent work, encoding only creeps on."""
        (self._calm.clear if urgent else self._calm.set)()

    def stop(self, timeout_s: float) -> None:
        self._calm.set()
        self._waiting.put(None)
        self._thread.join(timeout_s)
        self._abandoned = True  # a thread that is still in the encoder would abort the process as it exits
        self._thread.join(timeout_s)

    def submit(self, call_id: str, judged: Judged) -> None:
        """It waits its turn, however many are ahead."""
        if self._is_busy:
            judged.pack_footage()  # raw, each throw that waits would hold some 100 MB
        self._waiting.put((call_id, judged))

    def _pause(self) -> None:
        if self._waiting.empty():  # a queue holds frames, so it is worked off at once
            self._calm.wait(LONGEST_WAIT_S)
        if self._abandoned:
            raise _AbandonedError

    def _run(self) -> None:
        while job := self._waiting.get():
            self._is_busy = True
            try:
                store_videos(self._store, *job, self._pause)
            except _AbandonedError:
                return
            except Exception:  # one bad replay must not cost the evening's others
                log.exception("A replay could not be made.")
            self._is_busy = False
            del job  # its frames would otherwise be held until the next throw
            heap.give_back()
