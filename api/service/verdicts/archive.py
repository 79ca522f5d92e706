"""Putting a judged attempt into the store: the verdict at once, its videos when there is time."""

from __future__ import annotations

import logging
import queue
import threading
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from api.store.errors import StoreError
from api.store.evidence import Part
from api.store.records import Source, VerdictRecord
from api.store.store import Store

if TYPE_CHECKING:
    from api.service.judging.judged import Judged
    from api.service.judging.judged_flip import JudgedFlip
    from vision.video.writer import GiveWay

MAX_WAITING_REPLAYS = 2  # each holds seconds of raw video; encoding one is quicker than resetting the cards
LONGEST_WAIT_S = 0.3  # for each picture, so that a laptop which is always behind still makes its replays

log = logging.getLogger(__name__)


def store_judged(store: Store, judged: Judged, source: Source = Source.REPLAY) -> VerdictRecord:
    record = store_verdict(store, judged, source)
    store_videos(store, record.id, judged)
    return record


def store_verdict(
    store: Store, judged: Judged, source: Source, upload_id: str | None = None
) -> VerdictRecord:
    game = store.history.current_game()
    record = VerdictRecord(judged.verdict, source, game, upload_id, judged.footage_start_s)
    picture_jpeg, scene = judged.evidence_jpeg(), judged.scene()
    if judged.has_footage:
        store.evidence.expect_videos(record.id)
    try:
        store.history.add(record, picture_jpeg, scene)
    except StoreError:
        store.evidence.stop_expecting_videos(record.id)
        raise
    return record


def expect_missing_videos(store: Store, verdict_ids: Iterable[str]) -> None:
    """For verdicts whose recording is being judged again, because the server died before it was done."""
    for verdict_id in filter(store.evidence.missing_videos, verdict_ids):
        store.evidence.expect_videos(verdict_id)


def store_videos(
    store: Store, verdict_id: str, judged: Judged | JudgedFlip, give_way: GiveWay = None
) -> None:
    """Those that are not there yet. A full disk costs the videos and nothing else."""
    encoders = {Part.REPLAY: judged.write_replay, Part.FOOTAGE: judged.write_footage}
    try:
        for part in store.evidence.missing_videos(verdict_id) if judged.has_footage else ():
            store.evidence.write_video(verdict_id, part, partial(encoders[part], give_way=give_way))
    except StoreError as error:
        log.warning("A replay was not saved: %s.", error)
    finally:
        store.evidence.stop_expecting_videos(verdict_id)


class _AbandonedError(Exception):
    """The server is stopping, and has waited long enough."""


class ReplayWriter:
    """Encodes live videos on its own thread, so that the next jump is not kept waiting."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._calm = threading.Event()
        self._calm.set()
        self._abandoned = False
        self._waiting: queue.SimpleQueue[tuple[str, Judged | JudgedFlip] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="replays", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def give_way(self, *, urgent: bool) -> None:
        """While the table has urgent work, encoding only creeps on."""
        (self._calm.clear if urgent else self._calm.set)()

    def stop(self, timeout_s: float) -> None:
        self._calm.set()
        self._waiting.put(None)
        self._thread.join(timeout_s)
        self._abandoned = True  # a thread that is still in the encoder would abort the process as it exits
        self._thread.join(timeout_s)

    def submit(self, verdict_id: str, judged: Judged | JudgedFlip) -> None:
        if self._waiting.qsize() < MAX_WAITING_REPLAYS:
            self._waiting.put((verdict_id, judged))
        else:
            log.warning("A replay was not saved: jumps are coming faster than they can be encoded.")
            self._store.evidence.stop_expecting_videos(verdict_id)

    def _pause(self) -> None:
        if self._waiting.empty():  # or the next replay might find no room
            self._calm.wait(LONGEST_WAIT_S)
        if self._abandoned:
            raise _AbandonedError

    def _run(self) -> None:
        while job := self._waiting.get():
            try:
                store_videos(self._store, *job, self._pause)
            except _AbandonedError:
                return
            except Exception:  # one bad replay must not cost the evening's others
                log.exception("A replay could not be made.")
            del job  # its frames would otherwise be held until the next jump
