"""Judging a run of frames. The live table, a replayed file and an upload all feed a TableJudge."""

import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from api.service.judging import coaching
from api.service.judging.considered import Considered
from api.service.judging.flip_judge import FlipJudge
from api.service.judging.judged import Judged, judge_filmed
from api.service.judging.jump_marks import setup_marks
from api.service.judging.photos import asking_for_taps, taps_px
from api.service.judging.stored_scene import pack_scene
from api.service.judging.tap import Tap
from api.service.judging.token_judge import TokenJudge
from calibration.saved import Calibration
from referee.dexterity.facts import Attempt
from referee.refusal import Refusal
from vision.drawing import pen
from vision.drawing.overlay import draw_marks, draw_outlines
from vision.games.jump.calling import call_jump
from vision.games.jump.measuring import MeasuredJump
from vision.games.jump.resting import Resting
from vision.games.jump.setup import Flaw
from vision.games.jump.watcher import State, Watcher
from vision.motion.registration import resizing
from vision.pictures import Picture
from vision.privacy.watched import LiveMasks, filmed_mask
from vision.table.lane import Lane
from vision.throws.contact import WindowSearch
from vision.video.frame import Frame
from vision.video.recording import MAX_DURATION_S, Recording

VIEW_PX = 800
VIEW_QUALITY = 72
PROGRESS_EVERY_S = 0.5


class TableJudge:
    """One thread feeds it. Others may ask it for pictures, and for a call."""

    def __init__(
        self,
        hands: WindowSearch,
        *,
        trusting: Callable[[], bool],
        saved: Calibration | None = None,
        on_considered: Callable[[Considered], None] | None = None,
    ) -> None:
        self._watcher = Watcher(
            hands, saved, on_considered and (lambda *seen: on_considered(Considered(*seen)))
        )
        self._trusting = trusting
        self._name = secrets.token_hex(4)
        self._busy = threading.Lock()
        self._masks = LiveMasks(self._watcher.tracker)
        self.tokens = TokenJudge(self._watcher.tracker, self._masks, self._busy)
        self.flips = FlipJudge(self._watcher, self._busy)
        self._keys: dict[int, str] = {}  # by the jump's number
        self._entry: tuple[float, str] | None = None  # when a jump that it could not call was entered
        self._was_ready = False
        self._frames = self._dark_frames = 0

    @property
    def state(self) -> str:
        return self._watcher.state.value

    @property
    def hint(self) -> str:
        watcher, model = self._watcher, self._watcher.tracker.model
        return coaching.hint(watcher.state, watcher.setup, watcher.advice, len(model.cards) if model else 0)

    @property
    def advice(self) -> list[Flaw]:
        return self._watcher.advice

    @property
    def why_no_attempt(self) -> str:
        return coaching.why_no_attempt(
            saw_cards=self._watcher.tracker.model is not None,
            was_ready=self._was_ready,
            mostly_dark=2 * self._dark_frames > self._frames,
        )

    @property
    def calibration(self) -> Calibration | None:
        return self._watcher.tracker.calibration

    def feed(self, frame: Frame) -> list[Judged]:
        with self._busy:
            jumps = self._watcher.feed(frame)
            if not jumps and self._watcher.state is not State.IN_FLIGHT:  # a verdict does not wait for a fold
                self.tokens.look(frame.time_s)
            self._was_ready |= self._watcher.state is State.READY
            self._frames += 1
            self._dark_frames += Flaw.TOO_DARK in self._watcher.advice
            return [self._judged(jump) for jump in jumps]

    def finish(self) -> list[Judged]:
        """It can be fed again afterwards, and keeps its cards if the camera has not moved."""
        with self._busy:
            return [self._judged(jump) for jump in self._watcher.finish()]

    def call_now(self, devil_at: Tap | None, last_creature_at: Tap | None) -> Judged:
        with self._busy, asking_for_taps():
            now = self._watcher.tracker.now()
            if now is None or self._watcher.tracker.lost:
                raise Refusal("the camera sees no card: aim it at the cards, or enter the jump by hand")
            devil_px, last_px = taps_px(now.still.pyramid.picture, devil_at, last_creature_at)
            jump = call_jump(self._watcher, now, devil_px, last_px)
            if self._entry and jump.devil and jump.devil.since_s <= self._entry[0]:  # it lay there already
                self._keys.setdefault(jump.number, self._entry[1])
                self._entry = None
            return self._judged(jump)

    def name_entry(self) -> str | None:
        """A key for the jump that the players are entering, which a later call of that jump will carry."""
        with suppress(Refusal):
            return self.call_now(None, None).jump_key
        with self._busy:
            if (now := self._watcher.tracker.now()) is None:
                return None
            self._entry = now.time_s, f"{self._name}-entered-{now.time_s}"
            return self._entry[1]

    def scene(self) -> bytes | None:
        """The cards as they lie, so that a jump which the players enter can be measured afterwards."""
        with self._busy:
            now = self._watcher.tracker.now()
            if now is None or self._watcher.tracker.lost:
                return None
            scene = now.scene()
            picture = filmed_mask(scene, now.footage, now.time_s).still()
            resting = Resting(picture, Lane.of(scene.plane), [], None, scene.cards)
        return pack_scene(Attempt(resting.layout), resting)

    def screened(self, frame: Frame, long_side_px: int | None = None) -> Picture:
        with self._busy:
            mask = self._masks.now()
        return mask.applied(frame, long_side_px)

    def view_jpeg(self, frame: Frame) -> bytes:
        picture, watcher = self.screened(frame, VIEW_PX), self._watcher
        lane, model, setup = self._plane_in(picture), watcher.tracker.model, watcher.setup
        if lane and model and not watcher.tracker.lost:
            if setup:
                seen = Lane(lane.plane, setup.lane.origin_mm, setup.lane.forward, 0.0)
                draw_marks(picture, seen, setup_marks(setup.row_mm, setup.devil_mm))
            else:
                outlines_mm = (model.plane.to_mm(card.outline.corners_px) for card in model.cards)
                picture = draw_outlines(picture, [lane.to_px(each) for each in outlines_mm])
            self.tokens.mark(picture, frame.size_px)
        return pen.jpeg(picture, VIEW_QUALITY)

    def _plane_in(self, picture: Picture) -> Lane | None:
        """In a recent frame at any size."""
        if (plane := self._watcher.tracker.plane_now) is None:
            return None
        return Lane.of(plane.seen_from(resizing(picture.shape[1::-1], plane.size_px)))

    def _judged(self, jump: MeasuredJump) -> Judged:
        key = self._keys.setdefault(jump.number, f"{self._name}-{jump.number}")
        return judge_filmed(jump, key, trusting=self._trusting())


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
    on_considered: Callable[[Considered], None] | None = None,
    trusting: bool = False,
    max_duration_s: float = MAX_DURATION_S,
) -> RecordingReport:
    """Hands each attempt over as it is judged, so that its footage can be let go. Raises SourceError."""
    attempts, reported_s, hint = 0, 0.0, None

    def hand_over(batch: list[Judged]) -> int:
        for judged in batch:
            on_judged(judged)
        return len(batch)

    with Recording(path, max_duration_s) as recording:
        for _, frames in groupby(recording, attrgetter("size_px")):  # a picture that turns is a new view
            table = TableJudge(hands, trusting=lambda: trusting, on_considered=on_considered)
            for frame in frames:
                attempts += hand_over(table.feed(frame))
                if recording.duration_s and frame.time_s - reported_s >= PROGRESS_EVERY_S:
                    reported_s = frame.time_s
                    on_progress(min(frame.time_s / recording.duration_s, 1.0))
            attempts += hand_over(table.finish())
            hint = table.why_no_attempt
        return RecordingReport(recording.warnings, None if attempts else hint)
