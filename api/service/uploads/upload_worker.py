"""The process that decodes and judges one upload.

Being a process, it can run at a low priority, share no interpreter lock with the live table, give its
memory back, and crash on a hostile file without taking the server along.
"""

from __future__ import annotations

import io
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from api.service.flips.archive import store_flip
from api.service.judging.pipeline import Pipeline
from api.service.verdicts.archive import expect_missing_videos, store_verdict, store_videos
from api.service.workers import follow_parent
from api.store.errors import StoreError
from api.store.records import Source, UploadRecord, UploadStatus
from api.store.store import Store
from vision.video.errors import SourceError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

    from api.service.judging.judged import Judged
    from api.service.judging.judged_flip import JudgedFlip
    from referee.dexterity.flip import Flipped

PHOTO_QUALITY = 95  # it is measured from this copy
PHOTO_HINT = "Tap Devil to measure a jump, or a Contortionist to count its folds."


@dataclass(frozen=True, slots=True)
class Job:
    upload_id: str
    data_dir: Path
    video_budget_bytes: int
    max_duration_s: float
    pipeline: Pipeline


@dataclass(frozen=True, slots=True)
class StoredFlip:
    id: str


Message = float | str | StoredFlip | UploadRecord
"""The fraction done, the id of a jump or a flip that has just been stored, or the final result."""


def work(job: Job, send: Callable[[Message], None]) -> UploadRecord:
    from vision.video.photo import is_photo

    try:
        with Store(job.data_dir, job.video_budget_bytes) as store:
            record = store.uploads.get(job.upload_id)
            if record and record.flipped:
                return _judge_flips(job, store, record.flipped, send)
            if is_photo(store.uploads.file(job.upload_id)):
                return _keep_photo(job, store)
            if record and record.photo_only:
                raise SourceError("this is not a photo: send a still picture (JPEG, PNG, HEIC or WebP)")
            return _judge_video(job, store, send)
    except (SourceError, StoreError) as error:
        return UploadRecord(UploadStatus.ERROR, error=str(error), id=job.upload_id)


def _keep_photo(job: Job, store: Store) -> UploadRecord:
    """Upright, in a format that every browser shows, and without the place where it was taken."""
    from PIL import Image

    from vision.video.photo import load_photo

    picture, jpeg = load_photo(store.uploads.file(job.upload_id)).picture, io.BytesIO()
    Image.fromarray(picture[..., ::-1]).save(jpeg, "JPEG", quality=PHOTO_QUALITY, subsampling=0)
    store.uploads.keep_photo(job.upload_id, jpeg.getvalue())
    return UploadRecord(UploadStatus.DONE, "photo", hint=PHOTO_HINT, id=job.upload_id)


def _judge_video(job: Job, store: Store, send: Callable[[Message], None]) -> UploadRecord:
    stored_before_restart = store.history.ids_from_upload(job.upload_id)
    expect_missing_videos(store, stored_before_restart)

    def keep(judged: Judged) -> None:
        if stored_before_restart:
            verdict_id = stored_before_restart.pop(0)
        else:
            verdict_id = store_verdict(store, judged, Source.UPLOAD, job.upload_id).id
            send(verdict_id)
        store_videos(store, verdict_id, judged)

    report = job.pipeline.judge_recording(
        store.uploads.file(job.upload_id),
        trusting=store.trust.is_on(),
        max_duration_s=job.max_duration_s,
        on_progress=lambda fraction: send(float(fraction)),
        on_judged=keep,
    )
    return UploadRecord(
        UploadStatus.DONE, "video", hint=report.hint, warnings=tuple(report.warnings), id=job.upload_id
    )


def _judge_flips(job: Job, store: Store, card: Flipped, send: Callable[[Message], None]) -> UploadRecord:
    stored_before_restart = store.flips.ids_from_upload(job.upload_id)
    expect_missing_videos(store, stored_before_restart)

    def keep(judged: JudgedFlip) -> None:
        if stored_before_restart:
            flip_id = stored_before_restart.pop(0)
        else:
            flip_id = store_flip(store, judged, Source.UPLOAD, job.upload_id).id
            send(StoredFlip(flip_id))
        store_videos(store, flip_id, judged)

    report = job.pipeline.judge_flips(
        store.uploads.file(job.upload_id),
        card,
        max_duration_s=job.max_duration_s,
        on_progress=lambda fraction: send(float(fraction)),
        on_judged=keep,
    )
    warnings = tuple(report.warnings)
    return UploadRecord(
        UploadStatus.DONE, "video", hint=report.hint, warnings=warnings, flipped=card, id=job.upload_id
    )


def main(job: Job, server: Connection) -> None:
    def send(message: Message) -> None:
        try:
            server.send(message)
        except OSError:
            os._exit(1)

    follow_parent()
    send(work(job, send))
