"""Flips at the live table. It does nothing, and loads nothing, until a player says that there is one (H9)."""

from __future__ import annotations

import math
import secrets
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from api.service.judging.tap import Tap
from referee.dexterity.flip import Flipped
from referee.refusal import Refusal
from vision.table.tapping import card_under

if TYPE_CHECKING:
    import threading

    from api.service.judging.judged_flip import JudgedFlip
    from vision.games.flip.measuring import MeasuredFlip
    from vision.games.flip.spotter import FlipSpotter
    from vision.games.jump.watcher import Watcher
    from vision.table.change import Change
    from vision.video.footage import Footage

NO_CARDS = "the camera sees no card: aim it at the cards, or enter the flip by hand"
NO_FALL = "no card was seen to fall in the last minute: enter the flip by hand"


@dataclass(frozen=True, slots=True)
class _Said:
    card: Flipped
    aimed_id: int | None  # in the table model


class FlipJudge:
    """It shares the jumps' table model, and the lock on that. One flip always comes with one key."""

    def __init__(self, watcher: Watcher, busy: threading.Lock) -> None:
        self._watcher = watcher
        self._busy = busy
        self._expected: tuple[FlipSpotter, _Said] | None = None
        self._found: MeasuredFlip | None = None
        self._last: tuple[Footage, float, str] | None = None

    def expect(self, card: Flipped, aimed_at: Tap | None) -> None:
        from vision.games.flip.spotter import FlipSpotter

        with self._busy:
            self._expected = FlipSpotter(called=True), self._said(card, aimed_at)
            self._found, self._watcher.claims = None, self._claim

    def stop_expecting(self) -> None:
        with self._busy:
            self._expected = self._found = self._watcher.claims = None

    def landed(self) -> tuple[JudgedFlip, str] | None:
        """The flip that was expected, once."""
        with self._busy:
            if self._expected is None:
                return None
            (spotter, said), frames = self._expected, self._watcher.tracker.footage.between()
            if (flip := self._found or spotter.overdue(frames[-1].time_s if frames else 0)) is None:
                self._work_ahead()
                return None
            self._expected = self._found = self._watcher.claims = None
            return self._judged(flip, said)

    def call_now(self, card: Flipped, aimed_at: Tap | None) -> tuple[JudgedFlip, str]:
        """The last minute's latest. Without a tap, it keeps the aim of one that was expected."""
        from vision.games.flip.spotter import latest_flip

        with self._busy:
            tracker, said = self._watcher.tracker, self._said(card, aimed_at)
            if aimed_at is None and self._expected and self._expected[1].card is card:
                said = self._expected[1]
            if (now := tracker.now()) is None:
                raise Refusal(NO_CARDS)
            if (flip := latest_flip(tracker, now)) is None:
                raise Refusal(NO_FALL)
            return self._judged(flip, said)

    def _work_ahead(self) -> None:
        """The look back needs every frame registered, and the tracker takes only every other one."""
        if not self._watcher.tracker.lost and (now := self._watcher.tracker.now()):
            now.footage.between(now.time_s, math.inf)

    def _claim(self, change: Change) -> bool:
        assert self._expected
        flip = None if self._found else self._expected[0].see(change)
        self._found = self._found or flip
        return flip is not None

    def _said(self, card: Flipped, aimed_at: Tap | None) -> _Said:
        if aimed_at is None:
            return _Said(card, None)
        if (now := self._watcher.tracker.now()) is None or self._watcher.tracker.lost:
            raise Refusal(NO_CARDS)
        scene = now.scene()
        if (aimed := card_under(scene.cards, np.multiply(aimed_at, scene.pyramid.size_px) - 0.5)) is None:
            raise Refusal("the camera sees no card there: tap one that is outlined, or aim at none")
        return _Said(card, now.model.cards[scene.cards.index(aimed)].id)

    def _judged(self, flip: MeasuredFlip, said: _Said) -> tuple[JudgedFlip, str]:
        from api.service.judging.judged_flip import judge_flip
        from vision.games.flip.spotter import SAME_FLIP_S

        model, footage, landed_s = (
            flip.change.model,
            self._watcher.tracker.footage,
            flip.arrival.landed.time_s,
        )
        if not (self._last and self._last[0] is footage and abs(self._last[1] - landed_s) < SAME_FLIP_S):
            self._last = footage, landed_s, secrets.token_hex(4)
        aimed = next((each for each in (*model.cards, *model.gone[::-1]) if each.id == said.aimed_id), None)
        aimed_mm = aimed.corners_mm(flip.change.table_map.lane).mean(axis=0) if aimed else None
        return judge_flip(flip, said.card, aimed_mm), self._last[2]
