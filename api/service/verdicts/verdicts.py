"""Announcing verdicts, looking them up, and the players' corrections to them."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from api.service.errors import ConflictError, NotFoundError, NotReadyError
from api.service.events import Events
from api.service.game.game import Game
from api.service.judging.pipeline import Pipeline
from api.service.judging.tap import Tap
from api.service.verdicts.saved_case import saved_case_zip
from api.service.verdicts.verdict_view import VerdictView, availability, scene_path, view_of
from api.store.evidence import Part
from api.store.files import discard
from api.store.records import Override, Source, VerdictRecord
from api.store.store import Store
from referee.jump import Outcome
from referee.refusal import Refusal

if TYPE_CHECKING:
    from api.service.judging.judged import Judged

NO_SUCH_VERDICT = "there is no verdict with that id"


class VerdictPage(BaseModel):
    items: list[VerdictView]
    next: str | None


class Verdicts:
    def __init__(self, store: Store, events: Events, game: Game, pipeline: Pipeline) -> None:
        self._store = store
        self._events = events
        self._game = game
        self._pipeline = pipeline
        self._remeasuring = threading.RLock()

    def announce(self, verdict_id: str) -> VerdictView:
        """Takes an id and reads the rest back, so nothing can be announced that is not stored."""
        view = self.get(verdict_id)
        self._events.announce("verdict", view)
        self._game.tell_phones()
        return view

    def get(self, verdict_id: str) -> VerdictView:
        return view_of(self.record(verdict_id), self._store.evidence)

    def record(self, verdict_id: str) -> VerdictRecord:
        if record := self._store.history.get(verdict_id):
            return record
        raise NotFoundError(NO_SUCH_VERDICT)

    def page(self, limit: int, cursor: str | None = None, sources: Sequence[Source] = ()) -> VerdictPage:
        page = self._store.history.page(limit, None if cursor is None else int(cursor), sources)
        return VerdictPage(
            items=[view_of(record, self._store.evidence) for record in page.records],
            next=None if page.next_before is None else str(page.next_before),
        )

    def latest(self, sources: Sequence[Source] = ()) -> VerdictView:
        if items := self.page(1, sources=sources).items:
            return items[0]
        raise NotFoundError("there is no verdict yet")

    def set_override(self, verdict_id: str, override: Override | None) -> VerdictView:
        """None gives the call back to the camera."""
        return self._change(verdict_id, lambda record: _checked(replace(record, override=override)))

    def remeasure(self, verdict_id: str, devil_at: Tap | None, last_creature_at: Tap | None) -> VerdictView:
        """From the scene that the verdict now shows, so that one correction builds on another."""
        with self._remeasuring:
            scene = self._scene(self.record(verdict_id))
            return self.lay_over(verdict_id, self._pipeline.remeasure(scene, devil_at, last_creature_at))

    def lay_over(self, verdict_id: str, judged: Judged) -> VerdictView:
        """A new measurement of the same jump. The first one stays beneath it, for the undo."""
        with self._remeasuring:
            self._store.evidence.write(verdict_id, Part.REMEASURED_SCENE, judged.scene())
            self._store.evidence.write(verdict_id, Part.REMEASURED_PICTURE, judged.evidence_jpeg())
            return self._change(verdict_id, lambda record: replace(record, remeasured=judged.verdict))

    def undo_remeasure(self, verdict_id: str) -> VerdictView:
        with self._remeasuring:
            view = self._change(verdict_id, lambda record: replace(record, remeasured=None))
            for part in (Part.REMEASURED_PICTURE, Part.REMEASURED_SCENE):
                discard(self._store.evidence.path(verdict_id, part))
            return view

    def picture_jpeg(self, verdict_id: str) -> bytes:
        part = Part.REMEASURED_PICTURE if self.record(verdict_id).remeasured else Part.PICTURE
        try:
            return self._store.evidence.path(verdict_id, part).read_bytes()
        except FileNotFoundError:
            raise NotFoundError("this verdict's picture was deleted from the data folder") from None

    def video(self, verdict_id: str, part: Part) -> Path:
        record = self.record(verdict_id)
        match availability(self._store.evidence, record.id, part):
            case "ready":
                return self._store.evidence.path(record.id, part)
            case "pending":
                raise NotReadyError("the video is still being made")
        if record.source is Source.PHOTO:
            raise NotFoundError("a photo has no video")
        if record.original.launch_s is None:
            raise NotFoundError("there is no video of this jump: its throw was not seen")
        raise NotFoundError("the video was not kept: old ones make way for new ones, and for a full disk")

    def saved_case(self, verdict_id: str) -> bytes:
        return saved_case_zip(self.record(verdict_id), self.video(verdict_id, Part.FOOTAGE))

    def _scene(self, record: VerdictRecord) -> bytes:
        if path := scene_path(record, self._store.evidence):
            return path.read_bytes()
        if record.entered:
            raise Refusal(
                "the camera saw no cards when this jump was entered, so there is nothing to measure"
            )
        raise ConflictError("this verdict's scene was deleted, so it cannot be measured")

    def _change(self, verdict_id: str, edit: Callable[[VerdictRecord], VerdictRecord]) -> VerdictView:
        before = self.record(verdict_id)
        after = self._store.history.change(verdict_id, edit)
        # Repeating a request changes nothing, and must not make an old verdict look new.
        return self.get(verdict_id) if after == before else self.announce(verdict_id)


def _checked(record: VerdictRecord) -> VerdictRecord:
    if record.outcome is Outcome.CLEARED and record.creatures == 0:
        raise Refusal("a jump over no creatures cannot be cleared (J3): say how many there were")
    return record
