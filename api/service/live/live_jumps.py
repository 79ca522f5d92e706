"""One verdict for each jump at the live table, whether the camera saw it, was asked, or was told."""

from __future__ import annotations

import threading
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from api.service.errors import ConflictError
from api.service.verdicts.archive import ReplayWriter, store_verdict
from api.store.records import Source, VerdictRecord

if TYPE_CHECKING:
    from api.service.judging.judged import Judged
    from api.service.judging.table_judge import TableJudge
    from api.service.verdicts.verdict_view import VerdictView
    from api.service.verdicts.verdicts import Verdicts
    from api.store.store import Store


@dataclass(frozen=True, slots=True)
class Watch:
    """One view's judge, and the verdict of each jump that it has named. Its keys are its own."""

    spec: str
    size_px: tuple[int, int]
    judge: TableJudge
    verdict_ids: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Entry:
    """A jump that the players enter. `jump_key` is the judge's name for it, if it can tell which is meant."""

    record: VerdictRecord
    picture_jpeg: bytes
    scene: bytes | None
    jump_key: str | None


class LiveJumps:
    def __init__(self, store: Store, verdicts: Verdicts) -> None:
        self.replays = ReplayWriter(store)
        self._store = store
        self._verdicts = verdicts
        self._lock = threading.Lock()  # the camera and any number of phones may bring the same jump at once

    def record(self, watch: Watch, judged: Judged, *, tapped: bool = False) -> VerdictView:
        with self._lock:
            if judged.jump_key in watch.verdict_ids:
                return self._revise(watch.verdict_ids[judged.jump_key], judged, tapped=tapped)
            verdict_id = store_verdict(self._store, judged, Source.LIVE).id
            if judged.jump_key is not None:
                watch.verdict_ids[judged.jump_key] = verdict_id
            view = self._verdicts.announce(verdict_id)
            if judged.has_footage:
                self.replays.submit(verdict_id, judged)
            return view

    def enter(self, watch: Watch | None, entry: Entry, after: str | None) -> VerdictView:
        """`after` is the newest verdict that the player knows of: empty for none, None for no check."""
        with self._lock:
            if after is not None:
                self._check_nothing_since(after)
            self._store.history.add(entry.record, entry.picture_jpeg, entry.scene)
            if watch and entry.jump_key is not None:
                watch.verdict_ids.setdefault(entry.jump_key, entry.record.id)
            return self._verdicts.announce(entry.record.id)

    def _revise(self, verdict_id: str, judged: Judged, *, tapped: bool) -> VerdictView:
        record = self._verdicts.record(verdict_id)
        first_margin = record.measured.margin_mm is None and judged.verdict.margin_mm is not None
        if (tapped or first_margin) and judged.verdict != record.measured:
            return self._verdicts.lay_over(verdict_id, judged)
        return self._verdicts.get(verdict_id)

    def _check_nothing_since(self, verdict_id: str) -> None:
        if newer := self._store.history.newest_after(verdict_id, Source.LIVE):
            raise ConflictError(
                "a jump was recorded in the meantime, and it may be this one: "
                f"if it is not, send this again with `after` as {newer.id}"
            )
