"""The live table: captured frames go to the judge, and its verdicts to the store and then the phones."""

from __future__ import annotations

import logging
import threading
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field

from api.service.errors import ConflictError, NotFoundError
from api.service.events import Events
from api.service.judging.pipeline import Pipeline
from api.service.live.backlog import Backlog, Shot
from api.service.live.camera_calibration import CameraCalibration
from api.service.live.cameras import Playlist
from api.service.live.capture import CameraStatus, Capture
from api.service.live.live_jumps import LiveJumps, Watch
from api.service.live.live_view import LiveView, Still
from api.store.errors import StoreError
from api.store.store import Store

if TYPE_CHECKING:
    from api.service.judging.judged import Judged
    from vision.detect.hands.finder import HandFinder

STOP_TIMEOUT_S = 3.0

HINTS = {
    "no_camera": "No camera is in use. Upload a video or a photo.",
    "starting": "Starting the camera",
    "paused": "The camera is paused",
    "camera_lost": "No picture, trying again",
    "ended": "The recording has ended",
}

log = logging.getLogger(__name__)


class TableView(BaseModel):
    state: Literal["looking", "ready", "in_flight", "starting", "paused", "camera_lost", "ended", "no_camera"]
    hint: str = Field(description="What the referee sees or waits for, in plain words.")
    warning: str | None = Field(description="A fault that the players should know of, such as a full disk.")
    has_view: bool = Field(description="Whether the live view has a picture to give.")


class LiveTable:
    """Without a playlist it has no camera, and only says so."""

    def __init__(
        self,
        playlist: Playlist | None,
        store: Store,
        events: Events,
        jumps: LiveJumps,
        pipeline: Pipeline,
    ) -> None:
        self.backlog = Backlog()
        self.watch: Watch | None = None
        self._playlist = playlist
        self._store = store
        self._events = events
        self._jumps = jumps
        self._pipeline = pipeline
        self._capture = playlist and Capture(playlist, pipeline.open_camera, self.backlog, self._tell_phones)
        self._view = LiveView()
        self._judge_says: tuple[str, str] | None = None
        self._hands_warning: str | None = None
        self._fault: str | None = None
        self._telling = threading.Lock()
        self._analysis = threading.Thread(target=self._run, name="analysis", daemon=True)
        self._tell_phones()

    def start(self) -> None:
        if self._capture:
            self._jumps.replays.start()
            self._analysis.start()

    def stop(self) -> None:
        if self._capture:
            self.backlog.close()
            self._capture.stop(STOP_TIMEOUT_S)
            self._analysis.join(STOP_TIMEOUT_S)
            self._jumps.replays.stop(STOP_TIMEOUT_S)

    def view(self) -> TableView:
        camera = self._capture.status if self._capture else None
        state, hint = self._state_and_hint(camera)
        has_view = state not in HINTS or (state == "ended" and self._judge_says is not None)
        warning = self._fault or self._hands_warning
        return TableView.model_validate(
            {"state": state, "hint": hint, "warning": warning, "has_view": has_view}
        )

    def set_paused(self, paused: bool) -> TableView:
        if not self._capture:
            raise ConflictError("there is no camera to pause")
        self._capture.set_paused(paused)
        return self.view()

    def view_jpeg(self) -> bytes:
        table = self.view()
        if table.has_view and (jpeg := self._view.jpeg()):
            return jpeg
        raise NotFoundError(f"there is no live view. {table.hint}")

    def still(self) -> Still:
        table = self.view()
        if table.has_view and (still := self._view.still()):
            return still
        raise ConflictError(f"there is no live view to read. {table.hint}")

    def _state_and_hint(self, camera: CameraStatus | None) -> tuple[str, str]:
        if camera is None:
            return "no_camera", HINTS["no_camera"]
        if camera.state == "watching":
            return self._judge_says or ("starting", HINTS["starting"])
        if camera.problem:
            return camera.state, f"{HINTS[camera.state]}: {camera.problem}"
        if camera.state == "ended" and self._playlist and self._playlist.repeats:
            return "ended", "The next clip starts in a moment"
        return camera.state, HINTS[camera.state]

    def _tell_phones(self) -> None:
        with self._telling:
            self._events.set_state("table", self.view())

    def _run(self) -> None:
        assert self._capture
        with self._pipeline.hand_finder() as hands:
            hands.load()  # before the camera opens, so that a recording is seen from its start
            if reason := hands.unavailable_reason:
                self._hands_warning = f"Flicks cannot be checked: {reason}"
            self._pipeline.table_judge(hands, self._store.trust.is_on, None)
            self._capture.start()
            while first := self.backlog.take():
                if isinstance(first, Shot):
                    self._watch_safely(first, hands)

    def _watch_safely(self, first: Shot, hands: HandFinder) -> None:
        try:
            self._watch(first, hands)
        except Exception as error:  # a defect in one scene must not end the evening
            fault = f"The referee hit a fault ({type(error).__name__}) and is looking at the table afresh."
            if fault != self._fault:
                log.exception(fault)
            self.watch, self._fault = None, fault
            self._tell_phones()

    def _watch(self, first: Shot, hands: HandFinder) -> None:
        """One unbroken run of frames. A source that comes back keeps its judge, and so its cards and blur."""
        calibration = CameraCalibration(self._store.calibrations, first.spec)
        if self.watch is None or self.watch.spec != first.spec:
            judge = self._pipeline.table_judge(hands, self._store.trust.is_on, calibration.saved)
            watch = Watch(first.spec, judge)
        else:
            watch = self.watch
        self._step(watch, first)
        while isinstance(item := self.backlog.take(), Shot):
            self._step(watch, item)
            calibration.save_now_and_then(watch.judge.calibration)
        calibration.save(watch.judge.calibration)
        self._view.freeze()
        if item is not None:  # at shutdown, an attempt cut off halfway is not worth a verdict
            self._publish(watch, watch.judge.finish())

    def _step(self, watch: Watch, shot: Shot) -> None:
        judge = watch.judge
        self._publish(watch, judge.feed(shot.frame))
        self._view.show(judge, shot.frame)
        self.watch = watch  # not before: phones may call only on a judge that has a picture
        if (says := (judge.state, judge.hint)) != self._judge_says:
            self._judge_says = says
            self._tell_phones()

    def _publish(self, watch: Watch, attempts: list[Judged]) -> None:
        for judged in attempts:
            try:
                self._jumps.record(watch, judged)
            except StoreError as error:
                log.warning("A verdict was not stored: %s.", error)
                self._fault = f"The disk is full or failing, so this was not stored: {judged.verdict.summary}"
            else:
                self._fault = None
            self._tell_phones()
