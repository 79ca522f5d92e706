"""A call's videos: those that were stored, and those that are made from them when they are asked for."""

import threading
from collections.abc import Callable
from pathlib import Path

from api.service.calls.calls import Calls
from api.service.calls.saved_case import saved_case_zip
from api.service.calls.views import availability, summary_of
from api.service.errors import NotFoundError, NotReadyError
from api.store.evidence import Part
from api.store.records import CallRecord, Source
from api.store.store import Store
from referee.refusal import Refusal
from vision.video.errors import SourceError

NOT_KEPT = "the video was not kept: old ones make way for new ones, and for a full disk"
DAMAGED = "this call's video is damaged in the data folder"


class Replays:
    def __init__(self, store: Store, calls: Calls) -> None:
        self._evidence = store.evidence
        self._calls = calls
        self._making = threading.Lock()  # one at a time, which leaves a core to the live table

    def replay(self, record: CallRecord) -> Path:
        """With the marks of the measurement that stands."""
        if not record.remeasured:
            return self._stored(record, Part.REPLAY)
        from api.service.judging.stored_videos import write_replay_again

        footage, scenes = self.footage(record), self._calls.scenes(record)
        try:
            return self._made(
                (record.id, scenes, record.remeasured),
                lambda path: write_replay_again(
                    path, footage, record.footage_start_s, scenes, record.filmed, record.measurement
                ),
            )
        except Refusal:
            return footage  # the first replay shows marks that no longer stand

    def times_in(self, video: Path) -> list[float]:
        """When each frame begins, in seconds."""
        from vision.video.writer import frame_times_s

        try:
            return frame_times_s(video)
        except SourceError as error:
            raise NotFoundError(DAMAGED) from error

    def footage(self, record: CallRecord) -> Path:
        return self._stored(record, Part.FOOTAGE)

    def saved_case(self, record: CallRecord) -> bytes:
        return saved_case_zip(record, self.footage(record))

    def clip(self, record: CallRecord) -> Path:
        """The replay, or failing that the picture, captioned with the call that stands."""
        from api.service.judging.stored_videos import caption_for, still_of, write_clip, write_still_clip

        caption = caption_for(record.measurement, record.outcome, record.player, summary_of(record))
        try:
            replay = self.replay(record)
        except NotFoundError:
            scenes, jpeg = self._calls.scenes(record), self._calls.picture_jpeg(record)
            return self._made(
                (record.id, jpeg, caption),
                lambda path: write_still_clip(path, still_of(record.measurement, scenes, jpeg), caption),
            )
        return self._made((replay.name, caption), lambda path: write_clip(path, replay, caption))

    def _stored(self, record: CallRecord, part: Part) -> Path:
        state = availability(self._evidence, record.id, part)
        if state == "ready":
            return self._evidence.path(record.id, part)
        if state == "pending":
            raise NotReadyError("the video is still being made")
        if record.source is Source.PHOTO:
            raise NotFoundError("a photo has no video")
        if record.filmed.launch_s is None:
            raise NotFoundError(f"there is no video of this {record.kind}: its throw was not seen")
        raise NotFoundError(NOT_KEPT)

    def _made(self, inputs: tuple[object, ...], encode: Callable[[Path], None]) -> Path:
        try:
            with self._making:
                return self._evidence.made_video(repr(inputs), encode)
        except SourceError as error:
            raise NotFoundError(DAMAGED) from error
