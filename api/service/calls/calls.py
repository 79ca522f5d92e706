"""Announcing calls, looking them up, and the players' corrections to them."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Generic, TypeVar

from pydantic import BaseModel

from api.service.calls.archive import files_of
from api.service.calls.corrections import check_outcome, with_call, with_call_undone, with_measurement
from api.service.calls.late_storing import LateStoring
from api.service.calls.views import CallView, view_of, views_of
from api.service.errors import ConflictError, NotFoundError, StaleError
from api.service.events import Events
from api.service.judging.pipeline import Pipeline
from api.service.judging.said import Said
from api.store.evidence import REMEASURED, Part
from api.store.files import discard
from api.store.history import Among
from api.store.records import CallRecord, Override
from api.store.store import Store
from referee.dexterity.aiming import aimed
from referee.dexterity.calls import Kind
from referee.dexterity.flip import Flip
from referee.dexterity.thrown_cards import Flipped
from referee.refusal import Refusal

if TYPE_CHECKING:
    from api.service.judging.judged import Judged

EVENTS = {Kind.JUMP: "verdict", Kind.FLIP: "flip"}

Edit = Callable[[CallRecord], CallRecord]
View = TypeVar("View")


class Page(BaseModel, Generic[View]):
    items: list[View]
    next: str | None


class Calls:
    """A correction that is given `seen`, the revision that its player saw, is refused if there is a newer."""

    def __init__(
        self, store: Store, events: Events, pipeline: Pipeline, on_change: Callable[[], None]
    ) -> None:
        self._store = store
        self._events = events
        self._pipeline = pipeline
        self._on_change = on_change
        self._remeasuring = threading.RLock()
        self._late_storing = LateStoring(store.history, on_change)

    def announce(self, call_id: str) -> CallView:
        """Takes an id and reads the rest back, so nothing can be announced that is not stored."""
        view = self.get(call_id)
        self._events.announce(EVENTS[view.kind], view)
        self._on_change()
        self._late_storing.start_if_needed()
        return view

    def get(self, call_id: str) -> CallView:
        return view_of(self.record(call_id), self._store)

    def record(self, call_id: str, kind: Kind | None = None) -> CallRecord:
        if (record := self._store.history.get(call_id)) and kind in (None, record.kind):
            return record
        raise NotFoundError(f"there is no {kind or 'call'} with that id")

    def page(self, among: Among, limit: int, cursor: str | None = None) -> Page[CallView]:
        page = self._store.history.page(limit, None if cursor is None else int(cursor), among)
        next_cursor = None if page.next_before is None else str(page.next_before)
        return Page(items=views_of(page.records, self._store), next=next_cursor)

    def oldest_first(self, among: Among) -> list[CallRecord]:
        return list(self._store.history.newest_first(among))[::-1]

    def latest_at_table(self, kind: Kind | None = None) -> CallView:
        if record := self._store.history.latest_at_table(kind):
            return view_of(record, self._store)
        raise NotFoundError(f"there has been no {kind or 'call'} at the table yet")

    def set_player(self, call_id: str, name: str | None, seen: int | None = None) -> CallView:
        return self.change(call_id, lambda record: replace(record, player=name), seen)

    def show_to_table(self, call_id: str) -> CallView:
        return self.change(call_id, lambda record: replace(record, shown_at=datetime.now(UTC)))

    def set_override(self, call_id: str, call: Override | None, seen: int | None = None) -> CallView:
        """None gives the call back to the camera."""
        return self.change(call_id, lambda record: with_call(record, call), seen)

    def undo_override(self, call_id: str, seen: int | None = None) -> CallView:
        """One step back: to the players' call before this one, or else to the camera's."""
        return self.change(call_id, with_call_undone, seen)

    def remeasure(self, call_id: str, said: Said, seen: int | None = None) -> CallView:
        """From the scene that the call now shows, so that one correction builds on another."""
        with self._remeasuring:
            record = self._as_seen(self.record(call_id), seen)
            if not (scenes := self.scenes(record)) and record.entered:
                raise Refusal("the camera saw no cards when it was entered, so there is nothing to measure")
            if not scenes:
                raise ConflictError("this call's scene was deleted, so it cannot be measured")
            judged = self._pipeline.remeasure(scenes, said, trusting=self._store.settings.is_trusting())
            return self.lay_over(call_id, judged, seen)

    def build_on(self, record: CallRecord, judged: Judged, said: Said) -> Judged | None:
        """A later look at that call's throw, with what was seen before. None if it changes nothing."""
        trusting = self._store.settings.is_trusting()
        again = self._pipeline.build_on(
            judged, record.measurement, self.scenes(record), said, trusting=trusting
        )
        return again if again and again.measurement != record.measurement else None

    def set_aim(
        self, call_id: str, card: Flipped, aim: int | list[int] | None, *, keep: bool, seen: int | None = None
    ) -> CallView:
        """The picture follows, where its scene is kept."""
        with self._remeasuring:
            record = self._as_seen(self.record(call_id), seen)
            assert isinstance(record.measurement, Flip)
            check_outcome(with_measurement(record, flip := aimed(record.measurement, card, aim, keep=keep)))
            if flip == record.measurement:
                return self.get(call_id)
            if scenes := self.scenes(record):
                return self.lay_over(call_id, self._pipeline.redraw(scenes[0], flip), seen)
            return self.change(call_id, lambda record: with_measurement(record, flip), seen)

    def lay_over(self, call_id: str, judged: Judged, seen: int | None = None) -> CallView:
        """A new measurement of the same throw. The first one stays beneath it, for the undo."""
        files = files_of(judged)

        def measured_anew(record: CallRecord) -> CallRecord:
            # Here, so that a change which is refused leaves the picture as it was.
            for part, content in files.items():
                self._store.evidence.write(call_id, REMEASURED[part], content)
            return with_measurement(record, judged.measurement)

        with self._remeasuring:
            return self.change(call_id, measured_anew, seen)

    def undo_remeasure(self, call_id: str, seen: int | None = None) -> CallView:
        with self._remeasuring:
            view = self.change(call_id, lambda record: with_measurement(record, None), seen)
            for part in REMEASURED.values():
                discard(self._store.evidence.path(call_id, part))
            return view

    def picture_jpeg(self, record: CallRecord) -> bytes:
        if pictures := self._store.evidence.read(record, Part.PICTURE):
            return pictures[0]
        raise NotFoundError("this call's picture was deleted from the data folder")

    def scenes(self, record: CallRecord) -> list[bytes]:
        """The one that stands comes first."""
        return self._store.evidence.read(record, Part.SCENE)

    def change(self, call_id: str, edit: Edit, seen: int | None = None) -> CallView:
        before = self.record(call_id)
        after = self._store.history.change(call_id, lambda record: edit(self._as_seen(record, seen)))
        # Repeating a request changes nothing, and must not make an old call look new.
        return self.get(call_id) if after == before else self.announce(call_id)

    def _as_seen(self, record: CallRecord, seen: int | None) -> CallRecord:
        if seen not in (None, record.revision):
            raise StaleError(f"this {record.kind} has changed meanwhile", view_of(record, self._store))
        return record
