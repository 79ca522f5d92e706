"""The flip that the players have said is coming (H9)."""

import threading
from dataclasses import dataclass

from pydantic import BaseModel, Field

from api.service.events import Events
from api.service.live.watch import Watch
from api.store.players import PlayerStore
from api.store.records import CallRecord
from referee.dexterity.calls import Kind
from referee.dexterity.flip import Flipped

WAIT_S = 120.0  # long enough to take aim, and over before a dealt card could be taken for it


class Coming(BaseModel):
    card: Flipped
    aimed: bool = Field(description="One card is aimed at.")
    player: str | None
    player_id: str | None


class FlipWatch(BaseModel):
    coming: Coming | None = Field(description="The flip that the referee is waiting for.")
    ran_out: bool = Field(
        description="The last wait ended without a flip: its time was up, or the view changed."
    )


@dataclass(frozen=True, slots=True)
class _Wait:
    watch: Watch
    card: Flipped
    aimed: bool
    player_id: str | None


class AwaitedFlip:
    def __init__(self, players: PlayerStore, events: Events) -> None:
        self._players = players
        self._events = events
        self._lock = threading.RLock()
        self._wait: _Wait | None = None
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
            player = self.player
            coming = Coming(
                card=wait.card, aimed=wait.aimed, player=player, player_id=player and wait.player_id
            )
            return FlipWatch(coming=coming, ran_out=False)

    def begin(self, watch: Watch, card: Flipped, *, aimed: bool, player_id: str | None) -> FlipWatch:
        """The judge has been told. The time runs out even if the camera gives no more frames."""
        with self._lock:
            self._wait = wait = _Wait(watch, card, aimed, player_id)
            timer = threading.Timer(WAIT_S, lambda: self._wait is wait and self.end(ran_out=True))
            timer.daemon = True
            self._set_timer(timer)
            return self.tell_phones()

    def end(self, *, ran_out: bool = False) -> FlipWatch:
        with self._lock:
            if self._wait:
                self._wait.watch.judge.stop_expecting()
            self._wait, self._ran_out = None, ran_out
            self._set_timer(None)
            return self.tell_phones()

    def came(self, record: CallRecord) -> None:
        if record.kind is Kind.FLIP and record.upload_id is None:
            self.end()

    def view_is_now(self, watch: Watch) -> None:
        """The card that was aimed at, and the judge that was told, belong to one view."""
        with self._lock:
            if self._wait and self._wait.watch is not watch:
                self.end(ran_out=True)

    def tell_phones(self) -> FlipWatch:
        with self._lock:
            self._events.set_state("flip_watch", view := self.view())
            return view

    def _set_timer(self, timer: threading.Timer | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = timer
        if timer:
            timer.start()
