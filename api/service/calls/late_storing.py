"""Storing the calls that found the history locked, as soon as it is free."""

import logging
import threading
import time
from collections.abc import Callable

from api.store.errors import HistoryLockedError, StoreError
from api.store.history import History

TRY_EVERY_S = 0.5

log = logging.getLogger(__name__)


class LateStoring:
    """Its thread runs only while a call waits."""

    def __init__(self, history: History, on_stored: Callable[[], None]) -> None:
        self._history = history
        self._on_stored = on_stored
        self._lock = threading.Lock()
        self._trying = False

    def start_if_needed(self) -> None:
        with self._lock:
            if not self._trying and self._history.has_waiting():
                self._trying = True
                threading.Thread(target=self._run, name="late storing", daemon=True).start()

    def _run(self) -> None:
        warned = False
        while self._still_waiting():
            time.sleep(TRY_EVERY_S)
            try:
                self._history.store_waiting()
                self._on_stored()
            except HistoryLockedError:
                if not warned:
                    log.warning("Another program has locked the history. Calls wait until it lets go.")
                warned = True
            except StoreError:  # a full disk, or the server has stopped: the next call or start tries again
                with self._lock:
                    self._trying = False
                return

    def _still_waiting(self) -> bool:
        with self._lock:
            self._trying = self._history.has_waiting()
            return self._trying
