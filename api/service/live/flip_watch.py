"""The flip that the players have said is coming (H9), or each flip of a series in turn."""

from __future__ import annotations

import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from referee.dexterity.calls import Kind
from referee.dexterity.thrown_cards import Flipped

if TYPE_CHECKING:
    from api.service.events import Events
    from api.service.game.series import Series
    from api.service.judging.said import Said
    from api.service.judging.table_judge import Moment
    from api.service.live.watch import Watch
    from api.store.players import PlayerStore
    from api.store.records import CallRecord

WAIT_S = 120.0  # long enough to take aim, and over before a dealt card could be taken for it
SERIES_WAIT_S = 600.0


class Coming(BaseModel):
    card: Flipped
    aimed: bool = Field(description="Only the cards that were tapped count.")
    player: str | None
    player_id: str | None


class FlipWatch(BaseModel):
    coming: Coming | None = Field(description="The flip that the referee is waiting for.")
    ran_out: bool = Field(
        description="The last wait ended without a flip: its time was up, or the view changed."
    )


@dataclass(frozen=True, slots=True)
class Wait:
    watch: Watch
    said: Said
    moment: Moment | None = None  # that its taps are on
    player_id: str | None = None
    begun_at: datetime = field(default_factory=lambda: datetime.now(UTC))


class AwaitedFlip:
    def __init__(self, players: PlayerStore, events: Events, series: Series) -> None:
        self.series = series
        self._players = players
        self._events = events
        self._lock = threading.RLock()
        self._wait: Wait | None = None
        self._held_over: Wait | None = None  # from a flip-off that was won, in case that is taken back
        self._ran_out = False
        self._timer: threading.Timer | None = None
        self.tell_phones()

    @property
    def player(self) -> str | None:
        wait = self._wait
        return self._players.name_of(wait.player_id) if wait else None

    def view(self) -> FlipWatch:
        with self._lock:
            if (wait := self._wait) is None:
                return FlipWatch(coming=None, ran_out=self._ran_out)
            assert wait.said.card
            player = self.player
            coming = Coming(
                card=wait.said.card,
                aimed=wait.said.has_taps,
                player=player,
                player_id=player and wait.player_id,
            )
            return FlipWatch(coming=coming, ran_out=False)

    def begin(self, wait: Wait) -> FlipWatch:
        with self._lock:
            wait.watch.judge.expect(wait.said, wait.moment)
            self._wait, self._held_over = wait, None
            self.wind_up()
            return self.tell_phones()

    def wind_up(self) -> None:
        """The time runs out even if the camera gives no more frames."""
        with self._lock:
            if self._timer:
                self._timer.cancel()
            if wait := self._wait:
                wait_s = SERIES_WAIT_S if self.series.is_open else WAIT_S
                self._timer = threading.Timer(wait_s, lambda: self._wait is wait and self.end(ran_out=True))
                self._timer.daemon = True
                self._timer.start()

    def end(self, *, ran_out: bool = False) -> FlipWatch:
        with self._lock:
            if self._wait:
                self._wait.watch.judge.stop_expecting()
            self._wait, self._held_over, self._ran_out = None, None, ran_out
            self.wind_up()
            return self.tell_phones()

    def came(self, record: CallRecord) -> None:
        """A flip ends the wait that it was made in, and never one that a player has begun since."""
        with self._lock:
            is_for_a_later = self._wait is not None and self._wait.begun_at > record.created_at
            if record.series:
                self.wind_up()
            elif record.kind is Kind.FLIP and record.upload_id is None and not is_for_a_later:
                self.end()

    def follow_series(self) -> None:
        """After any change to the calls or the players."""
        with self._lock:
            was_open = self.series.is_open
            self.series.tell_phones()
            if was_open and not self.series.is_open:
                wait, _ = self._wait, self.end()
                self._held_over = wait
            elif self.series.is_open and self._held_over:
                self.begin(self._held_over)

    def view_is_now(self, watch: Watch) -> None:
        """The card that was aimed at, and the judge that was told, belong to one view."""
        with self._lock:
            if (wait := self._wait or self._held_over) and wait.watch is not watch:
                self.end(ran_out=wait is self._wait)

    def tell_phones(self) -> FlipWatch:
        with self._lock:
            self._events.set_state("flip_watch", view := self.view())
            return view
