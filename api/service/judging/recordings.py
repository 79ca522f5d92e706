"""Judging every throw of one kind in a recording. To ask for flips is to say that one was made (H9)."""

import math
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from api.service import heap
from api.service.errors import DEBUG_VARIABLE, defect_in_words
from api.service.judging.considered import Considered
from api.service.judging.judged import Judged
from api.service.judging.naming import WatchedNames
from api.service.judging.said import Said
from api.service.judging.table_judge import TableJudge
from api.service.scans.library import Library
from api.store.errors import StoreError
from referee.dexterity.thrown_cards import Flipped
from vision.detect.hands.hand import WindowSearch
from vision.video.crop import Crop
from vision.video.cropped_frame import CroppedFrame
from vision.video.errors import SourceError
from vision.video.frame import Frame
from vision.video.recording import MAX_DURATION_S, Recording

PROGRESS_EVERY_S = 0.5
PASSED_OVER_S = 0.5  # after a fault, which the next frames would be likely to meet too
FAULTS_TOLD = 3
LAYOUT_CHANGED = (
    "The layout changes by {at_s:.1f} s, so nothing was judged from there{until}: give another --crop."
)


@dataclass(frozen=True)
class RecordingReport:
    warnings: list[str]
    hint: str | None  # why there was no throw


def judge_recording(
    path: Path,
    hands: WindowSearch,
    card: Flipped | None = None,
    *,
    on_judged: Callable[[Judged], None],
    on_progress: Callable[[float], None] = lambda _: None,
    on_considered: Callable[[Considered], None] | None = None,
    trusting: bool = False,
    max_duration_s: float = MAX_DURATION_S,
    library: Library | None = None,
    crop: Crop | None = None,
) -> RecordingReport:
    """Hands each throw over as it is judged, so that its footage can be let go. Without `card`, of Devil.

    Raises SourceError, but not once it has found a throw: whatever goes wrong after that is a warning.
    """

    def new_judge() -> TableJudge:
        names = WatchedNames(library) if library else None
        return TableJudge(
            hands, trusting=lambda: trusting, on_considered=on_considered, only=Said(card), names=names
        )

    heap.keep_compact()
    with Recording(path, max_duration_s) as recording:
        length_s, reported_s = recording.duration_s, 0.0
        run = _Run(new_judge, lambda judged: on_judged(replace(judged, recording_s=length_s or 0.0)))
        try:
            for frame in recording:
                run.feed(CroppedFrame(frame, crop) if crop else frame)
                if length_s and frame.time_s - reported_s >= PROGRESS_EVERY_S:
                    reported_s = frame.time_s
                    on_progress(min(frame.time_s / length_s, 1.0))
        except Exception as error:
            if not run.throws:
                raise
            run.note(error)
        run.finish()
        return RecordingReport(
            [*recording.warnings, *run.faults[:FAULTS_TOLD]], None if run.throws else run.hint
        )


class _Run:
    """A picture that turns is a new view, and so is the table after a fault."""

    def __init__(self, new_judge: Callable[[], TableJudge], on_judged: Callable[[Judged], None]) -> None:
        self.throws = 0
        self.faults: list[str] = []
        self.hint: str | None = None
        self._new_judge = new_judge
        self._on_judged = on_judged
        self._judge: TableJudge | None = None
        self._latest: Frame | None = None
        self._resume_s = -math.inf

    def feed(self, frame: Frame) -> None:
        if self._latest and self._latest.size_px != frame.size_px:
            self.finish()
            if frame.origin_px and self._resume_s < math.inf:
                self._resume_s = math.inf
                self.faults.append(LAYOUT_CHANGED.format(at_s=frame.time_s, until=""))
        self._latest = frame
        if frame.time_s < self._resume_s:
            return
        self._judge = self._judge or self._new_judge()
        was_changed = self._judge.layout_changed
        try:
            throws = self._judge.feed(frame)
            if self._judge.layout_changed and not was_changed:
                self.faults.append(LAYOUT_CHANGED.format(at_s=frame.time_s, until=" until it changes back"))
        except Exception as error:
            self.note(error)
            self._resume_s = frame.time_s + PASSED_OVER_S
            with suppress(Exception):  # a throw that it was holding back may yet be had
                self._hand_over(self._judge.finish())
            self.hint, self._judge = self._judge.why_none, None
        else:
            self._hand_over(throws)

    def finish(self) -> None:
        judge, self._judge = self._judge, None
        if judge:
            try:
                self._hand_over(judge.finish())
            except Exception as error:
                self.note(error)
            self.hint = judge.why_none

    def note(self, error: Exception) -> None:
        if isinstance(error, StoreError | ImportError) or os.environ.get(DEBUG_VARIABLE):
            raise error
        cause = str(error) if isinstance(error, SourceError) else defect_in_words(error)
        at_s = self._latest.time_s if self._latest else 0.0
        self.faults.append(f"A throw at about {at_s:.1f} s would have been missed: {cause}.")

    def _hand_over(self, throws: Iterable[Judged]) -> None:
        for judged in throws:
            self.throws += 1
            try:
                heap.give_back()  # or its evidence would be made on top of what the look back has freed
                self._on_judged(judged)
            except Exception as error:
                self.note(error)
