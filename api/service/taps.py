"""What a player's tap on a picture asks for: a jump measured in a photo, or a token's folds counted."""

import threading

from pydantic import BaseModel, Field

from api.service.calls.archive import new_record, store_call
from api.service.calls.calls import Calls
from api.service.calls.views import CallView
from api.service.errors import NotFoundError
from api.service.game.contortionists import Contortionists, ContortionistView
from api.service.judging.pipeline import Pipeline
from api.service.judging.tap import Tap
from api.service.live.live_table import LiveTable
from api.service.live.live_view import Still
from api.service.uploads.uploads import Uploads
from api.store.records import Source, new_id
from api.store.store import Store
from referee.dexterity.contortionist import Contortionist, Material, cards_drawn, reckon
from referee.refusal import Refusal

READING_PICTURES_KEPT = 16  # each is looked at once, by the phone that asked


class FoldsView(BaseModel):
    """The figures are null when the camera cannot tell; `summary` then says what would help."""

    id: str
    folds: int | None
    power: str | None
    toughness: str | None
    size: str | None = Field(description="Power and toughness as a player writes them, such as ½/½.")
    draw: int | None = Field(description="The cards drawn for sacrificing Octo Opus.")
    summary: str
    rulings: list[str]
    contortionist: ContortionistView | None = Field(description="The recorded token, if one was named.")


class Taps:
    def __init__(
        self,
        store: Store,
        uploads: Uploads,
        table: LiveTable,
        calls: Calls,
        contortionists: Contortionists,
        pipeline: Pipeline,
    ) -> None:
        self._store = store
        self._uploads = uploads
        self._table = table
        self._calls = calls
        self._contortionists = contortionists
        self._pipeline = pipeline
        self._measuring = threading.Lock()  # one at a time, which leaves a core to the live table
        self._reading_pictures: dict[str, bytes] = {}

    def judge_photo(
        self,
        upload_id: str,
        devil_at: Tap,
        last_creature_at: Tap | None,
        verdict_id: str | None,
        seen: int | None,
    ) -> CallView:
        """With `verdict_id`, that verdict of this photo is measured afresh, and no other is made."""
        if verdict_id is not None and self._calls.record(verdict_id).upload_id != upload_id:
            raise Refusal("that verdict is not from this photo")
        with self._measuring:
            picture, trusting = self._uploaded(upload_id).picture, self._store.settings.is_trusting()
            judged = self._pipeline.judge_photo(picture, devil_at, last_creature_at, trusting=trusting)
            if verdict_id is not None:
                return self._calls.lay_over(verdict_id, judged, seen)
            record = new_record(self._store, judged, Source.PHOTO, upload_id)
            store_call(self._store, judged, record)
        return self._calls.announce(record.id)

    def read_folds(
        self, at: Tap | None, upload_id: str | None, view_id: str | None, token_id: str | None
    ) -> FoldsView:
        """From an uploaded photo, or else from the live view or a held one."""
        recorded = None if token_id is None else self._contortionists.get(token_id)
        if recorded and not recorded.can_fold:
            raise Refusal("this Contortionist is neither the printed token nor a card, so it has no folds")
        with self._measuring:
            still = self._table.still(view_id) if upload_id is None else self._uploaded(upload_id)
            reading = self._pipeline.read_folds(still.picture, at, still.calibration, still.backdrop)
            reading_id = self._keep(reading.evidence_jpeg)
        if reading.folds is None:
            return _cannot_tell(reading_id, reading.advice, recorded)
        recorded = recorded and self._contortionists.compare(recorded.id, reading.folds)
        return _counted(reading_id, reading.folds, recorded)

    def reading_picture(self, reading_id: str) -> bytes:
        if jpeg := self._reading_pictures.get(reading_id):
            return jpeg
        raise NotFoundError("that reading's picture is no longer kept: tap the token again")

    def _uploaded(self, upload_id: str) -> Still:
        path = self._uploads.photo(upload_id)
        from vision.video.photo import load_photo

        return Still(load_photo(path).picture, calibration=None)  # the table's camera never scales a phone's

    def _keep(self, jpeg: bytes) -> str:
        reading_id = new_id()
        self._reading_pictures[reading_id] = jpeg
        if len(self._reading_pictures) > READING_PICTURES_KEPT:
            del self._reading_pictures[next(iter(self._reading_pictures))]
        return reading_id


def _counted(reading_id: str, folds: int, recorded: ContortionistView | None) -> FoldsView:
    token = Contortionist(folds, Material.PRINTED, recorded.counters if recorded else 0)
    reckoning = reckon([token])
    return FoldsView(
        id=reading_id,
        folds=folds,
        power=str(token.size),
        toughness=str(token.size),
        size=token.size_in_words,
        draw=cards_drawn(token),
        summary=reckoning.summary,
        rulings=list(reckoning.rulings),
        contortionist=recorded,
    )


def _cannot_tell(reading_id: str, advice: str, recorded: ContortionistView | None) -> FoldsView:
    return FoldsView(
        id=reading_id,
        folds=None,
        power=None,
        toughness=None,
        size=None,
        draw=None,
        summary=advice,
        rulings=[],
        contortionist=recorded,
    )
