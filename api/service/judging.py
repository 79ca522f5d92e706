"""Judging a run of frames. The live table, a replayed file and an upload all feed a TableJudge."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from api.service import coaching
from api.service.judged import Judged, fit_to_show, judge
from calibration.saved import Calibration
from vision.drawing import pen
from vision.drawing.overlay import draw_lane, draw_line, draw_outlines
from vision.drawing.replay import Film
from vision.drawing.screen import clear_area_mm, screened
from vision.games.jump.states import State
from vision.games.jump.survey import Flaw
from vision.games.jump.watcher import Sighting, Watcher
from vision.motion.registration import resizing
from vision.pictures import Picture
from vision.throws.contact import WindowSearch
from vision.video.frame import Frame
from vision.video.recording import MAX_DURATION_S, Recording

VIEW_PX = 800
VIEW_QUALITY = 72
PROGRESS_EVERY_S = 0.5


class TableJudge:
    """One thread feeds it. Others may ask it for pictures."""

    def __init__(
        self, hands: WindowSearch, *, trusting: Callable[[], bool], saved: Calibration | None = None
    ) -> None:
        self._watcher = Watcher(hands, saved)
        self._trusting = trusting
        self._flaws_seen: set[Flaw] = set()
        self._was_ready = False

    @property
    def state(self) -> str:
        return self._watcher.state.value

    @property
    def hint(self) -> str:
        return coaching.hint(self._watcher.state, self._watcher.survey)

    @property
    def why_no_attempt(self) -> str:
        return coaching.why_no_attempt(self._flaws_seen, was_ready=self._was_ready)

    @property
    def calibration(self) -> Calibration | None:
        return self._watcher.calibration

    def feed(self, frame: Frame) -> list[Judged]:
        sighting = self._watcher.feed(frame)
        self._was_ready |= self._watcher.state is State.READY
        if self._watcher.survey:
            self._flaws_seen.update(self._watcher.survey.flaws)
        return self._judged(sighting)

    def finish(self) -> list[Judged]:
        return self._judged(self._watcher.finish())

    def screened(self, frame: Frame, long_side_px: int | None = None) -> Picture:
        picture, stage, lane = frame.colour(long_side_px), self._watcher.stage, self._watcher.lane
        if stage is None or lane is None:
            return picture
        lane = lane.seen_from(resizing(picture.shape[1::-1], frame.size_px))
        return screened(picture, lane, clear_area_mm(stage.setup.row_mm))

    def view_jpeg(self, frame: Frame) -> bytes:
        picture, watcher = self.screened(frame, VIEW_PX), self._watcher
        stage, lane, survey = watcher.stage, watcher.lane, watcher.survey
        to_frame = resizing(picture.shape[1::-1], frame.size_px)
        if stage and lane and watcher.state is not State.LOOKING:
            devil_mm = stage.setup.devil_mm if watcher.state is State.READY else None
            draw_lane(picture, lane.seen_from(to_frame), stage.setup.row_mm, devil_mm)
            draw_line(picture, lane.seen_from(to_frame), stage.row_end_mm)
        elif survey and survey.scene and not survey.setup:
            to_view = resizing(frame.size_px, picture.shape[1::-1])
            picture = draw_outlines(picture, [card.moved(to_view).corners_px for card in survey.scene.cards])
        return pen.jpeg(picture, VIEW_QUALITY)

    def _judged(self, sighting: Sighting | None) -> list[Judged]:
        if sighting is None:
            return []
        attempt, resting = sighting.observation.attempt, sighting.observation.resting
        film = Film(sighting.footage, clear_area_mm(resting.row_mm, resting.devil_mm))
        return [judge(attempt, fit_to_show(resting), film, trusting=self._trusting())]


@dataclass(frozen=True)
class RecordingReport:
    warnings: list[str]
    hint: str | None  # why there was no attempt


def judge_recording(
    path: Path,
    hands: WindowSearch,
    *,
    on_judged: Callable[[Judged], None],
    on_progress: Callable[[float], None] = lambda _: None,
    trusting: bool = False,
    max_duration_s: float = MAX_DURATION_S,
) -> RecordingReport:
    """Hands each attempt over as it is judged, so that its footage can be let go. Raises SourceError."""
    table, attempts, reported_s = TableJudge(hands, trusting=lambda: trusting), 0, 0.0

    def hand_over(batch: list[Judged]) -> int:
        for judged in batch:
            on_judged(judged)
        return len(batch)

    with Recording(path, max_duration_s) as recording:
        for frame in recording:
            attempts += hand_over(table.feed(frame))
            if recording.duration_s and frame.time_s - reported_s >= PROGRESS_EVERY_S:
                reported_s = frame.time_s
                on_progress(min(frame.time_s / recording.duration_s, 1.0))
        attempts += hand_over(table.finish())
        return RecordingReport(recording.warnings, None if attempts else table.why_no_attempt)
