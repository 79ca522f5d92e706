"""A verdict's videos: those that were stored, and those that are made from them when they are asked for."""

import threading
from collections.abc import Callable
from pathlib import Path

from api.service.errors import NotFoundError, NotReadyError
from api.service.flips.flip_view import FlipView
from api.service.verdicts.saved_case import saved_case_zip
from api.service.verdicts.verdict_view import availability, scene_path
from api.service.verdicts.verdicts import Verdicts
from api.store.evidence import Part
from api.store.records import Source, VerdictRecord
from api.store.store import Store
from referee.refusal import Refusal
from vision.video.errors import SourceError

NOT_KEPT = "the video was not kept: old ones make way for new ones, and for a full disk"
DAMAGED = "this verdict's video is damaged in the data folder"


class Replays:
    def __init__(self, store: Store, verdicts: Verdicts) -> None:
        self._evidence = store.evidence
        self._verdicts = verdicts
        self._making = threading.Lock()  # one at a time, which leaves a core to the live table

    def replay(self, verdict_id: str) -> Path:
        """With the line of the measurement that stands."""
        return self._replay(self._verdicts.record(verdict_id))

    def times_in(self, video: Path) -> list[float]:
        """When each frame begins, in seconds."""
        from vision.video.writer import frame_times_s

        try:
            return frame_times_s(video)
        except SourceError as error:
            raise NotFoundError(DAMAGED) from error

    def footage(self, verdict_id: str) -> Path:
        return self._stored(self._verdicts.record(verdict_id), Part.FOOTAGE)

    def saved_case(self, verdict_id: str) -> bytes:
        record = self._verdicts.record(verdict_id)
        return saved_case_zip(record, self._stored(record, Part.FOOTAGE))

    def clip(self, verdict_id: str) -> Path:
        """The replay, or failing that the picture, captioned with the call that stands."""
        from api.service.judging.stored_videos import caption_for, still_of, write_clip, write_still_clip

        record, view = self._verdicts.record(verdict_id), self._verdicts.get(verdict_id)
        caption = caption_for(view.outcome, view.player, view.summary)
        try:
            replay = self._replay(record)
        except NotFoundError:
            scene, jpeg = self._scene(record), self._verdicts.picture_jpeg(record.id)
            return self._made(
                (record.id, jpeg, caption),
                lambda path: write_still_clip(path, still_of(record, scene, jpeg), caption),
            )
        return self._made((replay.name, caption), lambda path: write_clip(path, replay, caption))

    def of_flip(self, flip: FlipView, part: Part = Part.REPLAY) -> Path:
        if path := self._if_kept(flip.id, part):
            return path
        raise NotFoundError(
            "there is no video of a flip that was entered by hand" if flip.entered else NOT_KEPT
        )

    def clip_of_flip(self, flip: FlipView, picture_jpeg: bytes) -> Path:
        from api.service.judging.stored_videos import decoded, flip_caption, write_clip, write_still_clip

        caption = flip_caption(flip.outcome, flip.card, flip.player, flip.summary)
        if replay := self._if_kept(flip.id, Part.REPLAY):
            return self._made((replay.name, caption), lambda path: write_clip(path, replay, caption))
        return self._made(
            (flip.id, caption), lambda path: write_still_clip(path, decoded(picture_jpeg), caption)
        )

    def _replay(self, record: VerdictRecord) -> Path:
        if not record.remeasured:
            return self._stored(record, Part.REPLAY)
        from api.service.judging.stored_videos import write_remeasured_replay

        footage, now = self._stored(record, Part.FOOTAGE), self._scene(record)
        try:
            first = self._evidence.path(record.id, Part.SCENE).read_bytes()
            return self._made(
                (record.id, now, record.remeasured),
                lambda path: write_remeasured_replay(path, record, footage, first, now or first),
            )
        except (FileNotFoundError, Refusal):
            return footage  # the first replay shows a line that no longer stands

    def _if_kept(self, verdict_id: str, part: Part) -> Path | None:
        if (state := availability(self._evidence, verdict_id, part)) == "pending":
            raise NotReadyError("the video is still being made")
        return self._evidence.path(verdict_id, part) if state == "ready" else None

    def _stored(self, record: VerdictRecord, part: Part) -> Path:
        if path := self._if_kept(record.id, part):
            return path
        if record.source is Source.PHOTO:
            raise NotFoundError("a photo has no video")
        if record.original.launch_s is None:
            raise NotFoundError("there is no video of this jump: its throw was not seen")
        raise NotFoundError(NOT_KEPT)

    def _scene(self, record: VerdictRecord) -> bytes | None:
        path = scene_path(record, self._evidence)
        try:
            return path.read_bytes() if path else None
        except FileNotFoundError:  # another phone has just undone the measurement
            return None

    def _made(self, inputs: tuple[object, ...], encode: Callable[[Path], None]) -> Path:
        try:
            with self._making:
                return self._evidence.made_video(repr(inputs), encode)
        except SourceError as error:
            raise NotFoundError(DAMAGED) from error
