"""The live table: captured frames go to the judge, and its calls to the store and then the phones."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel, Field

from api.service import heap
from api.service.errors import ConflictError, NotFoundError
from api.service.events import Events
from api.service.judging.pipeline import Pipeline
from api.service.judging.said import Said
from api.service.live.arriving_hands import ArrivingHands
from api.service.live.backlog import Backlog, Shot
from api.service.live.camera_calibration import CameraCalibration
from api.service.live.cameras import Playlist
from api.service.live.capture import CameraStatus, Capture
from api.service.live.flip_watch import Wait
from api.service.live.hints import (
    CAMERA_HINTS,
    JUDGING_STATES,
    NOTICES,
    Hint,
    HintCode,
    NoticeCode,
    TableState,
)
from api.service.live.live_calls import LiveCalls
from api.service.live.live_view import HeldView, LiveView, Still
from api.service.live.phones import SILENCES, Phones
from api.service.live.watch import Watch
from api.store.store import Store
from referee.dexterity.thrown_cards import Flipped
from vision.video.crop import Crop
from vision.video.specs import is_phone

if TYPE_CHECKING:
    from api.service.judging.judged import Judged
    from api.service.judging.table_judge import TableJudge
    from vision.video.live_source import LiveSource

STOP_TIMEOUT_S = 3.0
NOTICE_S = 6.0

Taken = TypeVar("Taken")

log = logging.getLogger(__name__)


class TableView(BaseModel):
    state: TableState
    hint: str = Field(description="What the referee sees or waits for, in plain words.")
    hint_code: HintCode | None = Field(description="What the hint asks of the players, if anything.")
    warning: str | None = Field(description="A fault that the players should know of, such as a full disk.")
    has_view: bool = Field(description="Whether the live view has a picture to give.")
    camera: str | None = Field(description="The chosen camera's name.")


class LiveTable:
    """Without a playlist it has no camera, and only says so."""

    def __init__(
        self,
        store: Store,
        events: Events,
        calls: LiveCalls,
        pipeline: Pipeline,
        phones: Phones,
        crop: Crop | None,
    ) -> None:
        self.backlog = Backlog()
        self._store = store
        self._events = events
        self._calls = calls
        self._pipeline = pipeline
        self._phones = phones
        self._capture = Capture(self._open, self.backlog, self.tell_phones, crop=crop)
        self._view = LiveView()
        self._latest_watch: Watch | None = None
        self._judge_says: Hint | None = None
        self._notice: tuple[NoticeCode, float] | None = None
        self._hands_warning: str | None = None
        self._fault: str | None = None
        self._telling = threading.Lock()
        self._needed = threading.Event()  # until then, no vision library is loaded
        self._analysis = threading.Thread(target=self._run, name="analysis", daemon=True)

    @property
    def playlist(self) -> Playlist | None:
        return self._capture.playlist

    @property
    def paused(self) -> bool:
        return self._capture.paused

    @property
    def watch(self) -> Watch | None:
        """None until the chosen camera has given a picture."""
        watch, playlist = self._latest_watch, self.playlist
        return watch if watch and playlist and watch.spec in playlist.specs else None

    def start(self) -> None:
        heap.keep_compact()
        self._calls.replays.start()
        self._analysis.start()

    def stop(self) -> None:
        self.backlog.close()
        self._needed.set()
        self._capture.stop(STOP_TIMEOUT_S)
        self._analysis.join(STOP_TIMEOUT_S)
        self._calls.replays.stop(STOP_TIMEOUT_S)

    def warm_up(self) -> None:
        self._needed.set()

    def switch(self, playlist: Playlist | None, *, paused: bool) -> None:
        self._capture.switch(playlist, paused=paused)
        if playlist:
            self.warm_up()

    def set_paused(self, paused: bool) -> None:
        if not self.playlist:
            raise ConflictError("there is no camera to pause")
        self._capture.set_paused(paused)

    def notify(self, code: NoticeCode) -> None:
        """It stands in for the judge's hint for a few seconds."""
        self._notice = code, time.monotonic() + NOTICE_S

    def view(self) -> TableView:
        camera, playlist = self._capture.status, self.playlist
        hint = self._hint(camera)
        return TableView.model_validate(
            {
                "state": hint.state,
                "hint": hint.words,
                "hint_code": hint.code,
                "warning": self._calls.unstored or self._fault or camera.warning or self._hands_warning,
                "has_view": hint.state in (*JUDGING_STATES, "ended") and self.watch is not None,
                "camera": playlist and playlist.name,
            }
        )

    def view_jpeg(self) -> bytes:
        return self._from_view(self._view.jpeg)

    def hold_view(self) -> HeldView:
        """The live view, kept as it is now for a player to tap on."""
        return self._from_view(self._view.hold)

    def held(self, view_id: str) -> HeldView:
        watch, held = self.watch, self._view.held(view_id)
        if held is None or watch is None or held.judge is not watch.judge or self.paused:
            raise ConflictError("that picture is no longer kept: tap on the table as it is now", "view_gone")
        return held

    def still(self, view_id: str | None = None) -> Still:
        if view_id is not None:
            return self.held(view_id).still
        table = self.view()
        if table.has_view and (still := self._view.still()):
            return still
        raise ConflictError(f"there is no live view to read. {table.hint}")

    def tell_phones(self) -> None:
        with self._telling:
            self._events.set_state("table", self.view())

    def _from_view(self, take: Callable[[], Taken | None]) -> Taken:
        table = self.view()
        if table.has_view and (taken := take()):
            return taken
        raise NotFoundError(f"there is no live view. {table.hint}")

    def _open(self, spec: str) -> LiveSource:
        return self._phones.open(spec) if is_phone(spec) else self._pipeline.open_camera(spec)

    def _hint(self, camera: CameraStatus) -> Hint:
        if camera.state == "watching":
            return (self.watch and self._judge_says) or Hint("starting", CAMERA_HINTS["starting"])
        if camera.problem and camera.code:
            return Hint(camera.state, camera.problem, camera.code)
        if camera.problem:
            return Hint(camera.state, f"{CAMERA_HINTS[camera.state]}: {camera.problem}")
        if camera.state == "ended" and (playlist := self.playlist) and playlist.repeats:
            return Hint("ended", "The next clip starts in a moment")
        return Hint(camera.state, CAMERA_HINTS[camera.state])

    def _hint_of(self, judge: TableJudge) -> Hint:
        if judge.layout_changed:
            return Hint("looking", SILENCES["layout_changed"], "layout_changed")
        if judge.state == "in_flight":
            return Hint(judge.state, judge.hint)
        if (notice := self._notice) and time.monotonic() < notice[1]:
            return Hint(judge.state, NOTICES[notice[0]], notice[0])
        return Hint(judge.state, judge.hint, next((flaw.name.lower() for flaw in judge.advice), None))

    def _run(self) -> None:
        self._needed.wait()
        if self.backlog.closed:
            return
        with self._pipeline.hand_finder() as finder:
            hands = ArrivingHands(finder, self._warn_of_hands)
            self._pipeline.table_judge(hands, self._store.settings.is_trusting, None)  # loads the vision code
            hands.wait(to_the_end=bool(self.playlist and self.playlist.recorded))  # a recording can wait
            self._capture.start()
            while first := self.backlog.take():
                if isinstance(first, Shot):
                    self._watch_safely(first, hands)
                    heap.give_back()

    def _warn_of_hands(self, warning: str | None) -> None:
        self._hands_warning = warning
        self.tell_phones()

    def _watch_safely(self, first: Shot, hands: ArrivingHands) -> None:
        try:
            self._watch(first, hands)
        except Exception as error:  # a defect in one scene must not end the evening
            fault = f"The referee hit a fault ({type(error).__name__}) and is looking at the table afresh."
            if fault != self._fault:
                log.exception(fault)
            self._latest_watch, self._fault = None, fault
            self.tell_phones()

    def _watch(self, first: Shot, hands: ArrivingHands) -> None:
        """One unbroken run of frames. A source that comes back keeps its judge, and so its cards and blur."""
        calibration = CameraCalibration(self._store.calibrations, first.spec)
        watch = self._latest_watch
        if watch is None or (watch.spec, watch.size_px) != (first.spec, first.frame.size_px):
            if watch and watch.spec == first.spec:
                self.notify("view_changed")
            judge = self._pipeline.table_judge(hands, self._store.settings.is_trusting, calibration.saved)
            watch = Watch(first.spec, first.frame.size_px, judge)
            self._calls.awaited.view_is_now(watch)
            self._view.forget()
            if (playlist := self.playlist) and watch.spec in playlist.flips:
                self._calls.awaited.begin(Wait(watch, Said(Flipped.ORB)))
        self._step(watch, first)
        while isinstance(item := self.backlog.take(), Shot):
            self._step(watch, item)
            calibration.save_now_and_then(watch.judge.calibration)
        calibration.save(watch.judge.calibration)
        self._view.freeze()
        self._calls.replays.give_way(urgent=False)
        if item is not None:  # at shutdown, an attempt cut off halfway is not worth a verdict
            self._publish(watch, watch.judge.finish())

    def _step(self, watch: Watch, shot: Shot) -> None:
        judge = watch.judge
        self._publish(watch, judge.feed(shot.frame))
        self._calls.replays.give_way(urgent=judge.state == "in_flight" or self.backlog.is_behind)
        self._view.show(judge, shot.frame)
        if shot.after_loss:
            self.notify("falling_behind")
        if (says := self._hint_of(judge)) != self._judge_says or watch is not self._latest_watch:
            # Not before: phones may call only on a judge that has a picture.
            self._judge_says, self._latest_watch = says, watch
            self.tell_phones()

    def _publish(self, watch: Watch, throws: list[Judged]) -> None:
        for judged in throws:
            self._calls.seen(watch, judged)
            self._fault = None
            self.tell_phones()
