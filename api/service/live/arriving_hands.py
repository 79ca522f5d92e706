"""The hand models for the live table, which does not wait for a download that may hang."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vision.detect.hands.finder import Hand, HandFinder
    from vision.pictures import Picture

USUAL_LOAD_S = 2.0  # from the disk they take a fraction of this


class ArrivingHands:
    """Until they are there no hand is seen, and so the players are asked about the flick."""

    def __init__(self, finder: HandFinder, on_change: Callable[[str | None], None]) -> None:
        """`on_change` hears what the players should be warned of, and then None if that has passed."""
        self._finder = finder
        self._on_change = on_change
        self._loaded = threading.Event()
        self._telling = threading.Lock()
        threading.Thread(target=self._load, name="hand models", daemon=True).start()

    def wait(self, *, to_the_end: bool) -> None:
        self._loaded.wait(USUAL_LOAD_S)
        with self._telling:
            if not self._loaded.is_set():
                self._on_change("Flicks cannot be checked yet: the hand models are on their way.")
        if to_the_end:
            self._loaded.wait()

    def find_in_window(self, window: Picture) -> Hand | None:
        return self._finder.find_in_window(window) if self._loaded.is_set() else None

    def _load(self) -> None:
        try:
            self._finder.load()
        finally:
            with self._telling:
                self._loaded.set()
                reason = self._finder.unavailable_reason
                self._on_change(reason and f"Flicks cannot be checked: {reason}")
