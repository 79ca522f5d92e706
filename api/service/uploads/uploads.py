"""Uploads: their limits, their queue, and judging them one at a time."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from api.service.calls.calls import Calls
from api.service.calls.questions import Questions
from api.service.errors import BusyError, ConflictError, NotFoundError, StaleError
from api.service.judging.pipeline import Pipeline
from api.service.uploads.upload_process import UploadProcess
from api.service.uploads.upload_worker import Job
from api.store.errors import StoreError
from api.store.files import discard
from api.store.records import Override, UploadRecord, UploadStatus
from api.store.store import Store
from referee.dexterity.outcome import Outcome
from referee.dexterity.thrown_cards import Flipped

STOP_TIMEOUT_S = 3.0
CANCELLED = "the upload was cancelled"
DISMISSAL = Override(Outcome.NO_ATTEMPT, note="Its upload was cancelled.")

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class UploadLimits:
    size_bytes: int = 2 * 1000**3  # five minutes of 4K at 60 frames a second
    duration_s: float = 30 * 60.0
    queue_depth: int = 12  # two from each of six phones, counting those still arriving
    stalled_s: float = 30.0  # a phone that was locked or left the Wi-Fi sends nothing more
    judging_s: float = 60 * 60.0  # only a decoder that has hung takes this long


class UploadView(BaseModel):
    id: str
    status: UploadStatus
    progress: float = Field(ge=0, le=1)
    verdicts: list[str]
    flips: list[str]
    questions: list[str] = Field(description="Those of its questions that are still open.")
    flipped: Flipped | None = Field(description="The card whose flips were asked for, in place of jumps.")
    error: str | None
    kind: Literal["video", "photo"] | None = Field(description="Known once it is done.")
    hint: str | None = Field(description="Why a video gave no verdict, or what to do with a photo.")
    warnings: list[str]


class Uploads:
    def __init__(
        self, store: Store, calls: Calls, questions: Questions, pipeline: Pipeline, limits: UploadLimits
    ) -> None:
        self.limits = limits
        self._store = store
        self._calls = calls
        self._questions = questions
        self._pipeline = pipeline
        self._changed = threading.Condition()
        self._waiting = {record.id: record for record in store.uploads.queued()}  # the first is being judged
        self._arriving = 0
        self._cancelled: set[str] = set()
        self._progress: dict[str, float] = {}
        self._unsaved: dict[str, UploadRecord] = {}
        self._process: UploadProcess | None = None
        self._stopping = False
        self._thread = threading.Thread(target=self._run, name="uploads", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Whatever is unfinished stays queued for the next start."""
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
            if self._process:
                self._process.kill()
        self._thread.join(STOP_TIMEOUT_S)

    @contextmanager
    def arriving(self, size_bytes: int) -> Iterator[Path]:
        """Hold a place in the queue, and yield a file to fill. Unless it is enqueued, it is deleted."""
        if size_bytes > self._store.evidence.spare_bytes():
            raise StoreError("the laptop's disk has no room for this upload")
        with self._changed:
            if self._arriving + len(self._waiting) >= self.limits.queue_depth:
                raise BusyError(f"{self.limits.queue_depth} uploads are already waiting: try again shortly")
            self._arriving += 1
        path = self._store.scratch.new_path()
        try:
            yield path
        finally:
            discard(path)
            with self._changed:
                self._arriving -= 1

    def enqueue(
        self, received: Path, *, photo_only: bool, flipped: Flipped | None, player: str | None
    ) -> UploadView:
        player_id = player and self._store.players.enrol(player).id
        upload = UploadRecord(photo_only=photo_only, flipped=flipped, player_id=player_id)
        self._store.uploads.enqueue(received, upload)
        view = self.get(upload.id)
        with self._changed:
            self._waiting[upload.id] = upload
            self._changed.notify_all()
        return view

    def cancel(self, upload_id: str) -> UploadView:
        """The calls found so far are dismissed, which can be undone."""
        with self._changed:
            if upload_id in list(self._waiting)[1:]:
                self._finish(self._waiting[upload_id].failed(CANCELLED))
            elif upload_id in self._waiting:
                self._cancelled.add(upload_id)
                if self._process:
                    self._process.kill()
                self._changed.wait_for(lambda: upload_id not in self._waiting, STOP_TIMEOUT_S)
        self._dismiss_calls(upload_id)
        return self.get(upload_id)

    def get(self, upload_id: str) -> UploadView:
        progress = self._progress.get(upload_id)  # first, so that a finished upload never seems queued
        record = self._record(upload_id)
        running = record.status is UploadStatus.QUEUED and progress is not None
        history = self._store.history
        call_ids = [*filter(history.get, record.repeated), *history.ids_from_upload(upload_id)]
        return UploadView(
            id=record.id,
            status=UploadStatus.RUNNING if running else record.status,
            progress=1.0 if record.status is UploadStatus.DONE else progress or 0.0,
            verdicts=[] if record.flipped else call_ids,
            flips=call_ids if record.flipped else [],
            questions=[*filter(self._questions.is_open, record.repeated), *self._questions_of(upload_id)],
            flipped=record.flipped,
            error=record.error,
            kind=record.kind,
            hint=record.hint,
            warnings=list(record.warnings),
        )

    def photo(self, upload_id: str) -> Path:
        record = self._record(upload_id)
        if record.status is UploadStatus.QUEUED:
            raise ConflictError("that upload has not been read yet: wait until it is done")
        if record.kind != "photo":
            raise ConflictError("that upload is not a photo")
        if not (path := self._store.uploads.photo(record.id)).exists():
            raise NotFoundError("that photo is no longer kept: upload it again")
        return path

    def _record(self, upload_id: str) -> UploadRecord:
        """A result counts from before it is stored, which takes a moment, and may fail."""
        record = self._unsaved.get(upload_id) or self._store.uploads.get(upload_id)
        if record is None:
            raise NotFoundError("there is no upload with that id")
        return record

    def _run(self) -> None:
        while upload := self._next():
            self._progress[upload.id] = 0.0
            try:
                result = self._judge(upload)
            except (OSError, StoreError) as error:
                result = upload.failed(f"judging failed: {error}")
            if upload.id in self._cancelled:
                result = upload.failed(CANCELLED)
            if result:
                self._finish(result)

    def _next(self) -> UploadRecord | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._stopping)
            return None if self._stopping else next(iter(self._waiting.values()))

    def _judge(self, upload: UploadRecord) -> UploadRecord | None:
        """None if it was cancelled, or the server is stopping."""
        store = self._store
        job = Job(upload, store.folder, store.video_budget_bytes, self.limits.duration_s, self._pipeline)
        with self._changed:
            if self._stopping or upload.id in self._cancelled:
                return None
            process = self._process = UploadProcess(job, self.limits.judging_s)
        with process:
            for message in process:
                match message:
                    case float():
                        self._progress[upload.id] = min(max(message, 0.0), 1.0)
                    case str():
                        self._announce(message)
                    case UploadRecord():
                        return message
        if self._stopping:
            return None
        cause = "judging it took too long" if process.timed_out else "judging it crashed"
        return upload.failed(f"{cause}: try a shorter, plainer copy")

    def _announce(self, call_id: str) -> None:
        if self._store.history.get(call_id):
            self._calls.announce(call_id)
        else:
            self._questions.tell_phones()

    def _questions_of(self, upload_id: str) -> list[str]:
        return [record.id for record in self._store.questions.all() if record.upload_id == upload_id]

    def _dismiss_calls(self, upload_id: str) -> None:
        for call_id in self._store.history.ids_from_upload(upload_id):
            with suppress(StaleError, StoreError):  # one that a player has touched is theirs
                self._calls.set_override(call_id, DISMISSAL, seen=0)
        self._questions.withdraw(lambda record: record.upload_id == upload_id)

    def _finish(self, result: UploadRecord) -> None:
        for call_id in (*self._store.history.ids_from_upload(result.id), *self._questions_of(result.id)):
            self._store.evidence.stop_expecting_videos(call_id)  # a worker that died left its marks
        with self._changed:
            self._unsaved[result.id] = result
            del self._waiting[result.id]
            self._cancelled.discard(result.id)
            self._changed.notify_all()
        try:
            self._store.uploads.save(result)
        except StoreError as error:
            log.warning("An upload's result was not stored: %s.", error)
        else:
            del self._unsaved[result.id]
        discard(self._store.uploads.file(result.id))
        self._progress.pop(result.id, None)
