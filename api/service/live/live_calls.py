"""One record for each throw at the live table, whether the camera saw it, was asked, or was told."""

from __future__ import annotations

import logging
import threading
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from api.service.calls.archive import new_record, store_call, with_player_up
from api.service.calls.replay_writer import ReplayWriter
from api.service.errors import ConflictError
from api.service.judging.said import Said
from api.store.errors import StoreError
from api.store.records import CallRecord, Source
from referee.dexterity.calls import Kind, deciding_mm, kind_of, verdict_on
from referee.dexterity.outcome import Outcome

if TYPE_CHECKING:
    from collections.abc import Mapping

    from api.service.calls.calls import Calls
    from api.service.calls.questions import Questions
    from api.service.calls.views import CallView
    from api.service.judging.judged import Judged
    from api.service.judging.said import Identity
    from api.service.live.flip_watch import AwaitedFlip
    from api.service.live.watch import Watch
    from api.store.evidence import Part
    from api.store.store import Store

LONGEST_LYING = timedelta(hours=6)  # cards are not left where they fell for longer than an evening

log = logging.getLogger(__name__)


class LiveCalls:
    def __init__(self, store: Store, calls: Calls, questions: Questions, awaited: AwaitedFlip) -> None:
        self.replays = ReplayWriter(store)
        self.awaited = awaited
        self.unstored: str | None = None  # the latest call, in words, if the disk would not take it
        self._store = store
        self._calls = calls
        self._questions = questions
        self._lock = threading.Lock()  # the camera and any number of phones may bring the same throw at once

    def seen(self, watch: Watch, judged: Judged) -> None:
        """The camera has found a throw by itself."""
        assert judged.identity
        with self._lock:
            try:
                if (call_id := watch.call_ids.get(judged.identity.key)) is None:
                    self._add(watch, judged, None)
                elif self._store.history.get(call_id):
                    self._revise(call_id, judged, Said())
            except StoreError as error:
                log.warning("A call was not stored: %s.", error)
                self.unstored = f"This was not stored ({error}): {verdict_on(judged.measurement).summary}"

    def called(
        self, watch: Watch, judged: Judged, said: Said, player: str | None, same: bool | None
    ) -> CallView:
        """The players have asked for it. `same` is their answer to whether it has a record already."""
        assert judged.identity
        with self._lock:
            if (call_id := watch.call_ids.get(judged.identity.key)) and self._questions.is_open(call_id):
                self._questions.say_yes(call_id)
            if call_id and self._store.history.get(call_id):
                return self._revise(call_id, judged, said)
            earlier = None if same is False else self._may_be(watch, said.kind, judged.identity)
            if earlier is None:
                asked_id = watch.call_ids.get(judged.identity.resembles or "")
                self._questions.withdraw(lambda asked: asked.id == asked_id)  # a yes would count it twice
                return self._calls.get(self._add(watch, judged, player))
            if same is None:
                raise ConflictError(
                    f"this may be the {said.kind} that has a record already: "
                    "send it again with `same` as true if it is, or as false if it is another",
                    "same_throw",
                    self._calls.get(earlier.id),
                )
            watch.call_ids[judged.identity.key] = earlier.id
            return self._revise(earlier.id, judged, said)

    def enter(self, record: CallRecord, files: Mapping[Part, bytes], after: str | None) -> CallView:
        """`after` is the newest call that the player knows of: empty for none, None for no check."""
        with self._lock:
            if after is not None and (newer := self._store.history.live_after(record.kind, after)):
                raise ConflictError(
                    f"a {record.kind} was recorded in the meantime, and it may be this one: "
                    f"if it is not, send this again with `after` as {newer.id}",
                    "newer_call",
                    self._calls.get(newer.id),
                )
            self._store.history.add(
                record := self.awaited.series.taking(with_player_up(self._store, record)), files
            )
            # It is the players' answer to any open question, which a yes would now count twice.
            self._questions.withdraw(lambda asked: asked.kind is record.kind and asked.source is Source.LIVE)
            return self._stored(record)

    def _add(self, watch: Watch, judged: Judged, player: str | None) -> str:
        assert judged.identity
        if kind_of(judged.measurement) is Kind.FLIP:
            player = player or self.awaited.player
        record = self.awaited.series.taking(new_record(self._store, judged, Source.LIVE, player=player))
        store_call(self._store, judged, record)
        watch.call_ids[judged.identity.key] = record.id
        if judged.in_doubt:
            self._questions.tell_phones()
        else:
            self._stored(record)
        if judged.has_footage:
            self.replays.submit(record.id, judged)
        return record.id

    def _stored(self, record: CallRecord) -> CallView:
        self.unstored = None
        view = self._calls.announce(record.id)
        self.awaited.came(record)
        return view

    def _revise(self, call_id: str, judged: Judged, said: Said) -> CallView:
        """Only a tap, or a distance where there was none, changes a call. What was seen before is kept."""
        record = self._calls.record(call_id)
        first_distance = (
            deciding_mm(record.measurement) is None and deciding_mm(judged.measurement) is not None
        )
        again = (first_distance or said.has_taps) and self._calls.build_on(record, judged, said)
        if not again:
            return self._calls.get(call_id)
        if again.has_footage and record.filmed.launch_s is None:  # such as one that was entered
            self._store.evidence.expect_videos(call_id)
            self._store.history.change(call_id, lambda it: replace(it, footage_start_s=again.footage_start_s))
            self.replays.submit(call_id, again)
        return self._calls.lay_over(call_id, again)

    def _may_be(self, watch: Watch, kind: Kind, identity: Identity) -> CallRecord | None:
        """The judge knows its own throws. Of the others, any that was recorded since this one came."""
        came_at = identity.came_at or datetime.now(UTC) - LONGEST_LYING
        told_apart = set(watch.call_ids.values()) if identity.came_at else set()
        records = [
            each for each in self._store.history.live_since(kind, came_at) if each.id not in told_apart
        ]
        if (call_id := watch.call_ids.get(identity.resembles or "")) and (
            own := self._store.history.get(call_id)
        ):
            records.append(own)
        standing = (record for record in records if record.outcome is not Outcome.NO_ATTEMPT)
        return max(standing, key=lambda record: record.created_at, default=None)
