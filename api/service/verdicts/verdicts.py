"""Announcing verdicts, looking them up, and the players' corrections to them."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from pydantic import BaseModel

from api.service.errors import ConflictError, NotFoundError, StaleError
from api.service.events import Events
from api.service.game.game import Game
from api.service.judging.pipeline import Pipeline
from api.service.judging.tap import Tap
from api.service.verdicts.corrections import with_call, with_call_undone, with_measurement
from api.service.verdicts.late_storing import LateStoring
from api.service.verdicts.spreadsheet import history_csv
from api.service.verdicts.verdict_view import VerdictView, scene_path, view_of
from api.store.evidence import Part
from api.store.files import discard
from api.store.records import Override, Source, VerdictRecord
from api.store.store import Store
from referee.refusal import Refusal

if TYPE_CHECKING:
    from api.service.judging.judged import Judged

NO_SUCH_VERDICT = "there is no verdict with that id"
EXPORTED_AT_ONCE = 200  # the phones' own reads get their turn between these

Edit = Callable[[VerdictRecord], VerdictRecord]


class VerdictPage(BaseModel):
    items: list[VerdictView]
    next: str | None


class Verdicts:
    """A correction that is given `seen`, the revision that its player saw, is refused if there is a newer."""

    def __init__(self, store: Store, events: Events, game: Game, pipeline: Pipeline) -> None:
        self._store = store
        self._events = events
        self._game = game
        self._pipeline = pipeline
        self._remeasuring = threading.RLock()
        self._late_storing = LateStoring(store.history, game.tell_phones)

    def announce(self, verdict_id: str) -> VerdictView:
        """Takes an id and reads the rest back, so nothing can be announced that is not stored."""
        view = self.get(verdict_id)
        self._events.announce("verdict", view)
        self._game.tell_phones()
        self._late_storing.start_if_needed()
        return view

    def get(self, verdict_id: str) -> VerdictView:
        return view_of(self.record(verdict_id), self._store.evidence)

    def record(self, verdict_id: str) -> VerdictRecord:
        if record := self._store.history.get(verdict_id):
            return record
        raise NotFoundError(NO_SUCH_VERDICT)

    def page(
        self, limit: int, cursor: str | None = None, sources: Sequence[Source] = (), player: str | None = None
    ) -> VerdictPage:
        before = None if cursor is None else int(cursor)
        page = self._store.history.page(limit, before, sources, self._as_known(player))
        return VerdictPage(
            items=[view_of(record, self._store.evidence) for record in page.records],
            next=None if page.next_before is None else str(page.next_before),
        )

    def latest(self, sources: Sequence[Source] = ()) -> VerdictView:
        if items := self.page(1, sources=sources).items:
            return items[0]
        raise NotFoundError("there is no verdict yet")

    def export_csv(self, player: str | None) -> bytes:
        """Oldest first."""
        history, name = self._store.history, self._as_known(player)
        pages = [history.page(EXPORTED_AT_ONCE, player=name)]
        while before := pages[-1].next_before:
            pages.append(history.page(EXPORTED_AT_ONCE, before, player=name))
        return history_csv(record for page in reversed(pages) for record in reversed(page.records))

    def set_player(self, verdict_id: str, name: str | None, seen: int | None = None) -> VerdictView:
        name = name and self._game.players.spelt(name)
        return self._change(verdict_id, lambda record: replace(record, player=name), seen)

    def show_to_table(self, verdict_id: str) -> VerdictView:
        return self._change(verdict_id, lambda record: replace(record, shown_at=datetime.now(UTC)))

    def set_override(self, verdict_id: str, call: Override | None, seen: int | None = None) -> VerdictView:
        """None gives the call back to the camera."""
        return self._change(verdict_id, lambda record: with_call(record, call), seen)

    def undo_override(self, verdict_id: str, seen: int | None = None) -> VerdictView:
        """One step back: to the players' call before this one, or else to the camera's."""
        return self._change(verdict_id, with_call_undone, seen)

    def remeasure(
        self, verdict_id: str, devil_at: Tap | None, last_creature_at: Tap | None, seen: int | None = None
    ) -> VerdictView:
        """From the scene that the verdict now shows, so that one correction builds on another."""
        with self._remeasuring:
            scene = self._scene(self._as_seen(self.record(verdict_id), seen))
            trusting = self._store.trust.is_on()
            judged = self._pipeline.remeasure(scene, devil_at, last_creature_at, trusting=trusting)
            return self.lay_over(verdict_id, judged, seen)

    def lay_over(self, verdict_id: str, judged: Judged, seen: int | None = None) -> VerdictView:
        """A new measurement of the same jump. The first one stays beneath it, for the undo."""
        scene, picture_jpeg = judged.scene(), judged.evidence_jpeg()

        def measured_anew(record: VerdictRecord) -> VerdictRecord:
            # Here, so that a change which is refused leaves the picture as it was.
            self._store.evidence.write(verdict_id, Part.REMEASURED_SCENE, scene)
            self._store.evidence.write(verdict_id, Part.REMEASURED_PICTURE, picture_jpeg)
            return with_measurement(record, judged.verdict)

        with self._remeasuring:
            return self._change(verdict_id, measured_anew, seen)

    def undo_remeasure(self, verdict_id: str, seen: int | None = None) -> VerdictView:
        with self._remeasuring:
            view = self._change(verdict_id, lambda record: with_measurement(record, None), seen)
            for part in (Part.REMEASURED_PICTURE, Part.REMEASURED_SCENE):
                discard(self._store.evidence.path(verdict_id, part))
            return view

    def picture_jpeg(self, verdict_id: str) -> bytes:
        part = Part.REMEASURED_PICTURE if self.record(verdict_id).remeasured else Part.PICTURE
        try:
            return self._store.evidence.path(verdict_id, part).read_bytes()
        except FileNotFoundError:
            raise NotFoundError("this verdict's picture was deleted from the data folder") from None

    def _scene(self, record: VerdictRecord) -> bytes:
        if path := scene_path(record, self._store.evidence):
            return path.read_bytes()
        if record.entered:
            raise Refusal(
                "the camera saw no cards when this jump was entered, so there is nothing to measure"
            )
        raise ConflictError("this verdict's scene was deleted, so it cannot be measured")

    def _change(self, verdict_id: str, edit: Edit, seen: int | None = None) -> VerdictView:
        before = self.record(verdict_id)
        after = self._store.history.change(verdict_id, lambda record: edit(self._as_seen(record, seen)))
        # Repeating a request changes nothing, and must not make an old verdict look new.
        return self.get(verdict_id) if after == before else self.announce(verdict_id)

    def _as_seen(self, record: VerdictRecord, seen: int | None) -> VerdictRecord:
        if seen not in (None, record.revision):
            raise StaleError("this verdict has changed meanwhile", view_of(record, self._store.evidence))
        return record

    def _as_known(self, name: str | None) -> str | None:
        player = self._store.players.named(name) if name else None
        return player.name if player else name or None
