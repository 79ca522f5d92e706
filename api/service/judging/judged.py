"""Where vision meets the referee: an observed attempt becomes a verdict with its evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from api.service.judging.stored_scene import pack_scene
from referee.facts import Attempt
from referee.margin import Margin, line_to_beat, nearest_point
from referee.verdict import Verdict, decide, distance_in_words
from vision.drawing import pen
from vision.drawing.evidence import Marks, draw_evidence
from vision.drawing.replay import Film
from vision.drawing.screen import crop_to, screened
from vision.games.jump.privacy import lane_areas_mm
from vision.games.jump.resting import Resting
from vision.pictures import Millimetres
from vision.video.writer import write_h264


@dataclass(frozen=True, eq=False)
class Judged:
    """Its pictures and videos are made only when they are asked for."""

    verdict: Verdict
    attempt: Attempt
    resting: Resting
    film: Film | None = None
    jump_key: str | None = None  # the same for every call on one jump at the live table

    @property
    def has_footage(self) -> bool:
        return self.film is not None

    @property
    def footage_start_s(self) -> float:
        return self.film.frames[0][0].time_s if self.film else 0.0

    def evidence_jpeg(self) -> bytes:
        verdict, devil = self.verdict, self.attempt.layout.devil
        marks = Marks(verdict.outcome.capitalize(), self._line_mm)
        if devil and verdict.margin_mm is not None:
            distance = distance_in_words(Margin(verdict.margin_mm, verdict.uncertainty_mm or 0.0))
            side = "past" if verdict.margin_mm > 0 else "short"
            marks = replace(
                marks, nearest_mm=np.array(nearest_point(devil).point_mm), margin_text=f"{distance} {side}"
            )
        return pen.jpeg(draw_evidence(self.resting, marks))

    def scene(self) -> bytes:
        """What it takes to measure this attempt again."""
        return pack_scene(self.attempt, self.resting, trusting=self.verdict.trusted)

    def write_replay(self, path: Path) -> None:
        assert self.film and self.attempt.launch_s is not None
        write_h264(path, self.film.slowed(self.attempt.launch_s, self.attempt.rest_s, self._line_mm))

    def write_footage(self, path: Path) -> None:
        assert self.film
        write_h264(path, self.film.at_own_speed())

    @property
    def _line_mm(self) -> float:
        return line_to_beat(self.attempt.layout.row).point_mm[1]


def judge(
    attempt: Attempt,
    resting: Resting,
    film: Film | None = None,
    jump_key: str | None = None,
    *,
    trusting: bool,
) -> Judged:
    """Live play, replays, uploads and photos all come through here."""
    return Judged(decide(attempt, trusting=trusting), attempt, resting, film, jump_key)


def fit_to_show(resting: Resting, sharp_mm: Sequence[Millimetres]) -> Resting:
    """Blurred outside those areas, and cropped to the jump. A Devil that was not found may be anywhere."""
    shown_mm = lane_areas_mm(resting.row_mm, resting.devil_mm) if resting.devil else sharp_mm
    picture, to_whole = crop_to(resting.picture, resting.lane.to_px(np.concatenate(shown_mm)))
    return resting.reframed(screened(picture, resting.lane.seen_from(to_whole), sharp_mm), to_whole)
