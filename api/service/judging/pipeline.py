"""The server's one door to the vision code, which loads only when something goes through it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from api.service.judging.tap import Tap
from api.service.scans.pictures import Pictures

if TYPE_CHECKING:
    from api.service.judging.fold_reading import FoldReading
    from api.service.judging.judged import Judged
    from api.service.judging.recordings import RecordingReport
    from api.service.judging.said import Said
    from api.service.judging.table_judge import TableJudge
    from api.service.scans.library import Library
    from calibration.saved import Calibration
    from referee.dexterity.calls import Measurement
    from referee.dexterity.thrown_cards import Flipped
    from vision.detect.hands.finder import HandFinder
    from vision.detect.hands.hand import WindowSearch
    from vision.pictures import Picture
    from vision.video.live_source import LiveSource


@dataclass(frozen=True)
class Pipeline:
    """Holds nothing but settings, so that it can be handed to the upload worker's process."""

    models_dir: Path | None = None
    pictures: Pictures = field(default_factory=Pictures)

    @property
    def library(self) -> Library:
        from api.service.scans.library import library_of

        return library_of(self.pictures)

    def read_scans(self) -> None:
        """A table that has never had a scan loads nothing for it."""
        if self.pictures.were_given:
            self.library.refresh()

    def hand_finder(self) -> HandFinder:
        from vision.detect.hands.finder import HandFinder

        return HandFinder(self.models_dir)

    def open_camera(self, spec: str) -> LiveSource:
        from vision.video.live import open_live

        return open_live(spec)

    def table_judge(
        self, hands: WindowSearch, trusting: Callable[[], bool], saved: Calibration | None
    ) -> TableJudge:
        from api.service.judging.naming import WatchedNames
        from api.service.judging.table_judge import TableJudge

        return TableJudge(hands, trusting=trusting, saved=saved, names=WatchedNames(self.library))

    def judge_recording(
        self,
        path: Path,
        card: Flipped | None,
        *,
        trusting: bool,
        max_duration_s: float,
        on_progress: Callable[[float], None],
        on_judged: Callable[[Judged], None],
    ) -> RecordingReport:
        from api.service.judging.recordings import judge_recording

        self.read_scans()
        with self.hand_finder() as hands:
            return judge_recording(
                path,
                hands,
                card,
                trusting=trusting,
                max_duration_s=max_duration_s,
                on_progress=on_progress,
                on_judged=on_judged,
                library=self.library,
            )

    def judge_photo(
        self, picture: Picture, devil_at: Tap, last_creature_at: Tap | None, *, trusting: bool
    ) -> Judged:
        from api.service.judging.games.jump import judge_photo

        return self._named(judge_photo(picture, devil_at, last_creature_at, trusting=trusting))

    def remeasure(self, scenes: Sequence[bytes], said: Said, *, trusting: bool) -> Judged:
        from api.service.judging.measuring_again import remeasure

        return self._named(remeasure(scenes, said, trusting=trusting))

    def redraw(self, scene: bytes, measurement: Measurement) -> Judged:
        from api.service.judging.measuring_again import redraw

        return redraw(scene, measurement)

    def build_on(
        self, judged: Judged, standing: Measurement, scenes: Sequence[bytes], said: Said, *, trusting: bool
    ) -> Judged | None:
        from api.service.judging.measuring_again import build_on

        built = build_on(judged, standing, scenes, said, trusting=trusting)
        return built and self._named(built)

    def read_folds(
        self, picture: Picture, at: Tap | None, saved: Calibration | None, backdrop: Picture | None = None
    ) -> FoldReading:
        from api.service.judging.fold_reading import read_folds

        return read_folds(picture, at, saved, backdrop)

    def _named(self, judged: Judged) -> Judged:
        from api.service.judging.naming import named_call

        return named_call(judged, self.library)
