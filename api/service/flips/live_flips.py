"""One verdict for each flip at the live table: said to be coming, said to be made, or entered by hand."""

from __future__ import annotations

import threading
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from api.service.errors import ConflictError, NotFoundError
from api.service.flips.archive import store_flip
from api.service.flips.flips import ONLY_THE_ORB_AIMS, Flips
from api.service.judging.entered import no_view_jpeg
from api.store.errors import StoreError
from api.store.flips import FlipOverride, FlipRecord
from api.store.records import Source
from referee.dexterity.facts import Doubt
from referee.dexterity.flip import Flip, Flipped
from referee.dexterity.outcome import Outcome
from referee.refusal import Refusal

if TYPE_CHECKING:
    from api.service.events import Events
    from api.service.flips.flip_view import FlipView
    from api.service.judging.judged_flip import JudgedFlip
    from api.service.judging.tap import Tap
    from api.service.live.live_jumps import Watch
    from api.service.live.live_table import LiveTable
    from api.service.verdicts.archive import ReplayWriter
    from api.store.store import Store

WAIT_S = 120.0  # long enough to take aim, and over before a dealt card could be taken for it


class Coming(BaseModel):
    card: Flipped
    aimed: bool = Field(description="One card is aimed at.")
    player: str | None


class FlipWatch(BaseModel):
    coming: Coming | None = Field(description="The flip that the referee is waiting for.")


@dataclass(frozen=True, slots=True)
class _Waiting:
    coming: Coming
    watch: Watch
    until_s: float


class LiveFlips:
    def __init__(
        self, store: Store, events: Events, flips: Flips, live: LiveTable, replays: ReplayWriter
    ) -> None:
        self._store = store
        self._events = events
        self._flips = flips
        self._live = live
        self._replays = replays
        self._lock = threading.RLock()  # the camera and any number of phones may bring the same flip at once
        self._waiting: _Waiting | None = None
        self._followed: Watch | None = None
        self._latest: tuple[str, str] | None = None  # the judge's key for it, and its id
        self._tell_phones()
        live.follow_flips = self._follow

    def view(self) -> FlipWatch:
        waiting = self._waiting
        return FlipWatch(coming=waiting.coming if waiting else None)

    def expect(self, card: Flipped, aimed_at: Tap | None, player: str | None) -> FlipWatch:
        return self._expect_in(self._watch(card, aimed_at), card, aimed_at, player)

    def stop_expecting(self) -> FlipWatch:
        with self._lock:
            if self._waiting:
                self._waiting.watch.judge.flips.stop_expecting()
            self._waiting = None
            return self._tell_phones()

    def call_now(self, card: Flipped, aimed_at: Tap | None, player: str | None) -> FlipView:
        """A flip that has its verdict already is not counted twice, and is not the one that is awaited."""
        with self._lock:
            judged, key = self._watch(card, aimed_at).judge.flips.call_now(card, aimed_at)
            if self._latest and self._latest[0] == key:
                return self._flips.get(self._latest[1])
            view = self._record(
                judged, key, player or (self._waiting.coming.player if self._waiting else None)
            )
            self.stop_expecting()
            return view

    def enter(self, card: Flipped, outcome: Outcome, player: str | None, after: str | None) -> FlipView:
        """`after` is the newest flip that the player knows of: empty for none, None for no check."""
        flip, game = Flip((), card, doubt=Doubt.OUT_OF_VIEW), self._store.history.current_game()
        record = FlipRecord(
            flip, (), Source.LIVE, game, override=FlipOverride(outcome), entered=True, player=player
        )
        try:
            picture_jpeg = self._live.view_jpeg()
        except NotFoundError:
            picture_jpeg = no_view_jpeg()
        with self._lock:
            newest = self._store.flips.latest_at_table()
            if newest and after not in (None, newest.id):
                raise ConflictError(
                    "a flip was recorded in the meantime, and it may be this one: "
                    f"if it is not, send this again with `after` as {newest.id}"
                )
            self._store.flips.add(record, picture_jpeg)
            self.stop_expecting()
            return self._flips.announce(record.id)

    def _follow(self, watch: Watch) -> None:
        """After each frame. Raises StoreError, with the verdict in its words, if a flip was not stored."""
        if watch is not self._followed:
            self._followed, playlist = watch, self._live.playlist
            if playlist and watch.spec in playlist.flips:
                self._expect_in(watch, Flipped.ORB)
        if self._waiting is None:
            return
        with self._lock:
            if (waiting := self._waiting) is None:
                return
            if waiting.watch is watch and (landed := watch.judge.flips.landed()):
                try:
                    self._record(*landed, waiting.coming.player)
                finally:
                    self.stop_expecting()
            elif waiting.watch is not watch or time.monotonic() > waiting.until_s:
                self.stop_expecting()

    def _expect_in(
        self, watch: Watch, card: Flipped, aimed_at: Tap | None = None, player: str | None = None
    ) -> FlipWatch:
        with self._lock:
            watch.judge.flips.expect(card, aimed_at)
            coming = Coming(card=card, aimed=aimed_at is not None, player=player)
            self._waiting = _Waiting(coming, watch, time.monotonic() + WAIT_S)
            return self._tell_phones()

    def _watch(self, card: Flipped, aimed_at: Tap | None) -> Watch:
        if aimed_at is not None and card is not Flipped.ORB:
            raise Refusal(ONLY_THE_ORB_AIMS)
        watch, table = self._live.watch, self._live.view()
        if watch is None or table.state == "paused":
            raise ConflictError(f"there is no picture to judge a flip from. {table.hint}")
        return watch

    def _record(self, judged: JudgedFlip, key: str, player: str | None) -> FlipView:
        try:
            flip_id = store_flip(self._store, judged, Source.LIVE, player=player).id
        except StoreError as error:
            raise StoreError(f"This was not stored ({error}): {judged.verdict.summary}") from error
        self._latest = key, flip_id
        view = self._flips.announce(flip_id)
        self._replays.submit(flip_id, judged)
        return view

    def _tell_phones(self) -> FlipWatch:
        self._events.set_state("flip_watch", view := self.view())
        return view
