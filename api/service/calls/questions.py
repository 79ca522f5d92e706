"""Was that a throw? A question is no call until a player says yes, and leaves no trace otherwise (H13)."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from pydantic import BaseModel, Field

from api.service.calls.calls import Calls
from api.service.calls.saved_case import truth_json
from api.service.calls.views import Availability, CallView, availability
from api.service.errors import NotFoundError
from api.service.events import Events
from api.store.errors import StoreError
from api.store.evidence import Part
from api.store.records import CallRecord, Override
from api.store.store import Store
from referee.dexterity.calls import Kind, question_about
from referee.dexterity.flip import Flip
from referee.dexterity.outcome import Outcome
from referee.dexterity.thrown_cards import Flipped

LIVE_PATIENCE = timedelta(minutes=2)
SENT_PATIENCE = timedelta(days=7)  # its sender may have put the phone away, but its videos take up room


class QuestionView(BaseModel):
    id: str = Field(description="A yes gives the call this id.")
    kind: Kind
    card: Flipped | None
    created_at: datetime
    upload_id: str | None = Field(description="The sent video, whose sender alone is asked.")
    launch_s: float | None
    summary: str
    if_so: dict[str, Any] = Field(description="The verdict or the flip that a yes would give.")
    replay: Availability


class QuestionList(BaseModel):
    items: list[QuestionView] = Field(description="Oldest first.")


class Questions:
    def __init__(
        self, store: Store, events: Events, calls: Calls, on_yes: Callable[[CallRecord], None]
    ) -> None:
        self._on_yes = on_yes
        self._store = store
        self._events = events
        self._calls = calls
        self._lock = threading.RLock()
        self._lapsing: threading.Timer | None = None
        self.tell_phones()

    def all(self) -> QuestionList:
        return QuestionList(items=[self._view(record) for record in self._store.questions.all()])

    def is_open(self, question_id: str) -> bool:
        return self._store.questions.get(question_id) is not None

    def record(self, question_id: str) -> CallRecord:
        if record := self._store.questions.get(question_id):
            return record
        raise NotFoundError("that question has been answered, or has lapsed")

    def say_yes(self, question_id: str) -> CallView:
        """A second yes gives the same call."""
        with self._lock:
            if self._store.history.get(question_id) is None:
                record = self.record(question_id)
                self._store.history.add(replace(record, created_at=datetime.now(UTC)), {})
                self._store.questions.drop(question_id)
                self.tell_phones()
                self._on_yes(record)
                return self._calls.announce(question_id)
            return self._calls.get(question_id)

    def say_no(self, question_id: str) -> None:
        """Only the numbers on which it was doubted are kept, for a refit."""
        with self._lock:
            dismissed = replace(self.record(question_id), override=Override(Outcome.NO_ATTEMPT))
            with suppress(StoreError):  # a full disk must not keep the question on the screens
                self._store.questions.keep_answer(question_id, truth_json(dismissed, None))
            self.withdraw(lambda record: record.id == question_id)

    def withdraw(self, is_meant: Callable[[CallRecord], bool]) -> None:
        with self._lock:
            for record in filter(is_meant, self._store.questions.all()):
                self._store.questions.forget(record.id)
            self.tell_phones()

    def follow_name(self, old: str, new: str | None) -> None:
        with self._lock:
            for record in self._store.questions.all():
                if record.player == old:
                    self._store.questions.keep(replace(record, player=new))

    def tell_phones(self) -> None:
        """Those that have lapsed go, and it is done again when the next one does."""
        with self._lock:
            self.stop()
            waits_s = []
            for record in self._store.questions.all():
                if self._store.history.get(record.id):  # the server died in the middle of a yes
                    self._store.questions.drop(record.id)
                elif (left_s := _time_left_s(record)) <= 0:
                    self._store.questions.forget(record.id)
                else:
                    waits_s.append(left_s)
            self._events.set_state("questions", self.all())
            if waits_s:
                self._lapsing = threading.Timer(min(waits_s), self.tell_phones)
                self._lapsing.daemon = True
                self._lapsing.start()

    def stop(self) -> None:
        if self._lapsing:
            self._lapsing.cancel()

    def _view(self, record: CallRecord) -> QuestionView:
        return QuestionView(
            id=record.id,
            kind=record.kind,
            card=record.original.card if isinstance(record.original, Flip) else None,
            created_at=record.created_at,
            upload_id=record.upload_id,
            replay=availability(self._store.evidence, record.id, Part.REPLAY),
            **question_about(record.original),
        )


def _time_left_s(record: CallRecord) -> float:
    patience = SENT_PATIENCE if record.upload_id else LIVE_PATIENCE
    return (record.created_at + patience - datetime.now(UTC)).total_seconds()
