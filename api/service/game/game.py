"""The game in progress: its number, its players, its notable jumps, and the table's rules and trust."""

import threading

from pydantic import BaseModel, Field

from api.service.calls.views import CallView, VerdictView, view_of
from api.service.events import Events
from api.service.game.players import Players
from api.store.history import Among
from api.store.records import CallRecord
from api.store.store import Store
from referee.dexterity.calls import Kind
from referee.dexterity.flip import Flip
from referee.dexterity.thrown_cards import Flipped

UNSETTLED_CALLS_BEFORE_OFFER = 2  # once is bad luck; twice, this camera does not see these players' flicks


class GameView(BaseModel):
    number: int
    longest_jump: VerdictView | None = Field(description="In this game: most creatures, then most margin.")
    longest_ever: VerdictView | None
    latest_call: VerdictView | None = Field(description="The newest jump that is live or was shown.")
    last_flipped: Flipped = Field(description="The card of the newest flip.")
    history_locked: bool = Field(description="Calls are waiting for another program to let go of it.")


class LatestCall(BaseModel):
    call: CallView | None = Field(
        description="The newest of any kind that is live or was shown to the table."
    )


class TrustView(BaseModel):
    trusting: bool = Field(description="The hand and the flight count as legal unless a foul is seen.")
    offered: bool = Field(description="The page should now suggest turning it on.")


class TableRules(BaseModel):
    old_school: bool = Field(description="The Orb and the Star hit only what was chosen beforehand (O6, O7).")


class Game:
    def __init__(self, store: Store, events: Events) -> None:
        self._store = store
        self._events = events
        self._lock = threading.Lock()
        self.players = Players(store, events)
        self.tell_phones()

    def view(self) -> GameView:
        history = self._store.history
        number = history.current_game()
        flips = (each.measurement for each in history.page(1, among=Among(Kind.FLIP)).records)
        return GameView(
            last_flipped=next((flip.card for flip in flips if isinstance(flip, Flip)), Flipped.ORB),
            number=number,
            longest_jump=self._view(history.longest(number)),
            longest_ever=self._view(history.longest()),
            latest_call=self._view(history.latest_at_table(Kind.JUMP)),
            history_locked=history.has_waiting(),
        )

    def trust(self) -> TrustView:
        trusting = self._store.settings.is_trusting()
        missed = self._store.settings.calls_trust_would_have_settled() >= UNSETTLED_CALLS_BEFORE_OFFER
        return TrustView(trusting=trusting, offered=missed and not trusting)

    def set_trust(self, trusting: bool) -> TrustView:
        """Either answer also withdraws the offer."""
        self._store.settings.set_trusting(trusting)
        self.tell_phones()
        return self.trust()

    def rules(self) -> TableRules:
        return TableRules(old_school=self._store.settings.is_old_school())

    def set_rules(self, *, old_school: bool) -> TableRules:
        self._store.settings.set_old_school(old_school)
        self.tell_phones()
        return self.rules()

    def tell_phones(self) -> None:
        with self._lock:  # so that an older reading never overtakes a newer one
            latest = self._store.history.latest_at_table()
            call = view_of(latest, self._store) if latest else None
            self._events.set_state("latest_call", LatestCall(call=call))
            self._events.set_state("game", self.view())
            self._events.set_state("trust", self.trust())
            self._events.set_state("table_rules", self.rules())
        self.players.tell_phones()

    def _view(self, record: CallRecord | None) -> VerdictView | None:
        view = record and view_of(record, self._store)
        return view if isinstance(view, VerdictView) else None
