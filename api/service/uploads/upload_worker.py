"""The process that decodes and judges one upload.

Being a process, it can run at a low priority, share no interpreter lock with the live table, give its
memory back, and crash on a hostile file without taking the server along.
"""

from __future__ import annotations

import io
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from api.service.calls.archive import OneVideo, store_videos
from api.service.judging.pipeline import Pipeline
from api.service.workers import follow_parent
from api.store.errors import StoreError
from api.store.records import Source, UploadRecord, UploadStatus
from api.store.store import Store
from vision.video.errors import SourceError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

    from api.service.judging.judged import Judged

PHOTO_QUALITY = 95  # it is measured from this copy
PHOTO_HINT = "Tap Devil to measure a jump, or a Contortionist to count its folds."


@dataclass(frozen=True, slots=True)
class Job:
    upload: UploadRecord
    data_dir: Path
    video_budget_bytes: int
    max_duration_s: float
    pipeline: Pipeline


Message = float | str | UploadRecord
"""The fraction done, the id of a call or a question that has just been stored, or the final result."""


def work(job: Job, send: Callable[[Message], None]) -> UploadRecord:
    from vision.video.photo import is_photo

    upload = job.upload
    try:
        with Store(job.data_dir, job.video_budget_bytes) as store:
            if not upload.flipped and is_photo(store.uploads.file(upload.id)):
                return _keep_photo(upload, store)
            if upload.photo_only:
                raise SourceError("this is not a photo: send a still picture (JPEG, PNG, HEIC or WebP)")
            return _judge_video(job, store, send)
    except (SourceError, StoreError) as error:
        return upload.failed(str(error))


def _keep_photo(upload: UploadRecord, store: Store) -> UploadRecord:
    """Upright, in a format that every browser shows, and without the place where it was taken."""
    from PIL import Image

    from vision.video.photo import load_photo

    picture, jpeg = load_photo(store.uploads.file(upload.id)).picture, io.BytesIO()
    Image.fromarray(picture[..., ::-1]).save(jpeg, "JPEG", quality=PHOTO_QUALITY, subsampling=0)
    store.uploads.keep_photo(upload.id, jpeg.getvalue())
    return replace(upload, status=UploadStatus.DONE, kind="photo", hint=PHOTO_HINT)


def _judge_video(job: Job, store: Store, send: Callable[[Message], None]) -> UploadRecord:
    upload = job.upload
    video = OneVideo(Source.UPLOAD, upload.id, upload.player_id)

    def keep(judged: Judged) -> None:
        record, is_new = video.keep(store, judged)
        if is_new:
            send(record.id)
        store_videos(store, record.id, judged)

    report = job.pipeline.judge_recording(
        store.uploads.file(upload.id),
        upload.flipped,
        trusting=store.settings.is_trusting(),
        max_duration_s=job.max_duration_s,
        on_progress=lambda fraction: send(float(fraction)),
        on_judged=keep,
    )
    return replace(
        upload,
        status=UploadStatus.DONE,
        kind="video",
        hint=report.hint,
        warnings=(*report.warnings, *video.warnings),
        repeated=tuple(video.repeated),
    )


def main(job: Job, server: Connection) -> None:
    def send(message: Message) -> None:
        try:
            server.send(message)
        except OSError:
            os._exit(1)

    follow_parent()
    send(work(job, send))
