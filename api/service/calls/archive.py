"""Putting a judged throw into the store: the call or the question at once, its videos when there is time."""

from __future__ import annotations

import logging
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from api.store.errors import StoreError
from api.store.evidence import Part
from api.store.records import CallRecord, Source
from api.store.store import Store
from referee.dexterity.calls import Kind, deciding_mm, is_same_throw
from referee.dexterity.flip import Flip
from referee.dexterity.outcome import Outcome

if TYPE_CHECKING:
    from api.service.judging.judged import Judged
    from vision.video.writer import GiveWay

log = logging.getLogger(__name__)


def new_record(
    store: Store, judged: Judged, source: Source, upload_id: str | None = None, player: str | None = None
) -> CallRecord:
    measurement = judged.measurement
    if isinstance(measurement, Flip) and measurement.rules.old_school and source is not Source.REPLAY:
        measurement = replace(measurement, needs_aim=measurement.needs_aim or store.settings.is_old_school())
    record = CallRecord(
        measurement,
        source,
        store.history.current_game(),
        upload_id,
        judged.footage_start_s,
        judged.recording_s,
        dict(judged.features),
        player=player,
    )
    return with_player_up(store, record)


def with_player_up(store: Store, record: CallRecord) -> CallRecord:
    """A jump without a name goes to the player who is up, unless it comes from the command line."""
    if record.player is None and record.kind is Kind.JUMP and record.source is not Source.REPLAY:
        return replace(record, player=store.history.up())
    return record


def files_of(judged: Judged) -> dict[Part, bytes]:
    return {Part.PICTURE: judged.evidence_jpeg(), Part.SCENE: judged.scene()}


def store_call(store: Store, judged: Judged, record: CallRecord) -> None:
    """A throw that is in doubt is only a question (H13)."""
    files = files_of(judged)
    if judged.has_footage:
        store.evidence.expect_videos(record.id)
    try:
        (store.questions if judged.in_doubt else store.history).add(record, files)
    except StoreError:
        store.evidence.stop_expecting_videos(record.id)
        raise


def store_videos(store: Store, call_id: str, judged: Judged, give_way: GiveWay = None) -> None:
    """Those that are not there yet. A full disk costs the videos and nothing else."""
    encoders = {Part.REPLAY: judged.write_replay, Part.FOOTAGE: judged.write_footage}
    try:
        for part in store.evidence.missing_videos(call_id) if judged.has_footage else ():
            store.evidence.write_video(call_id, part, partial(encoders[part], give_way=give_way))
        if not (store.questions.get(call_id) or store.history.get(call_id)):  # a question that got its no
            store.evidence.forget(call_id)
    except StoreError as error:
        log.warning("A replay was not saved: %s.", error)
    finally:
        store.evidence.stop_expecting_videos(call_id)


class OneVideo:
    """Stores the throws of one video, but for those that an earlier run through the same video gave."""

    def __init__(self, source: Source, upload_id: str | None = None, player_id: str | None = None) -> None:
        self.repeated: list[str] = []  # that came from another sending
        self._source = source
        self._upload_id = upload_id
        self._player_id = player_id
        self._met: set[str] = set()

    @property
    def warnings(self) -> list[str]:
        return ["This video was judged before, so its calls were not counted again."] if self.repeated else []

    def keep(self, store: Store, judged: Judged) -> tuple[CallRecord, bool]:
        """Its record, and whether that is new. The videos are left to `store_videos`."""
        if earlier := self._earlier(store, judged):
            self._met.add(earlier.id)
            if not self._is_own(earlier):
                self.repeated.append(earlier.id)
            if judged.has_footage and store.evidence.missing_videos(earlier.id):
                store.evidence.expect_videos(earlier.id)
            return earlier, False
        player = store.players.name_of(self._player_id)
        record = new_record(store, judged, self._source, self._upload_id, player)
        store_call(store, judged, record)
        self._met.add(record.id)
        return record, True

    def _earlier(self, store: Store, judged: Judged) -> CallRecord | None:
        """One that was dismissed, as a cancelled sending's are, is called afresh."""
        length_s, history = judged.recording_s or 0.0, store.history
        # A browser's recording gives no length, and then a time alone is too little to go by.
        can_tell = length_s > 0 or deciding_mm(judged.measurement) is not None
        asked = [
            each for each in store.questions.all() if self._upload_id and each.is_from_video_of(length_s)
        ]
        for record in (*history.from_videos_of(length_s), *asked):
            stands = self._is_own(record) or (can_tell and record.outcome is not Outcome.NO_ATTEMPT)
            if stands and record.id not in self._met and is_same_throw(record.original, judged.measurement):
                return record
        return None

    def _is_own(self, record: CallRecord) -> bool:
        """This sending gave it, before the server was restarted."""
        return self._upload_id is not None and record.upload_id == self._upload_id
