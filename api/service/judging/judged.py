"""Where vision meets the referee: a throw of any kind, measured, with its evidence."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from api.service.judging.exhibit import CameraTrack, Exhibit, pack_scene, track_of
from api.service.judging.said import Identity
from referee.dexterity.calls import Measurement, verdict_on
from referee.dexterity.flip_verdict import FlipVerdict
from referee.dexterity.verdict import Verdict
from vision.drawing import pen
from vision.drawing.replay import Film
from vision.video.writer import TO_MEASURE, GiveWay, write_h264


@dataclass(frozen=True, eq=False)
class Judged:
    """Its pictures and videos are made only when they are asked for."""

    measurement: Measurement
    make_exhibit: Callable[[], Exhibit]
    film: Film | None = None
    camera: CameraTrack = ()  # of footage that is stored already
    packed: bytes | None = None  # its scene, if that is unchanged: packing it again would blur it
    identity: Identity | None = None  # given by the judge of a table
    in_doubt: bool = False  # it may have been no throw, so the players are asked (H13)
    features: Mapping[str, float | None] = field(default_factory=dict)
    recording_s: float | None = None  # the length of the video that it was found in

    @property
    def exhibit(self) -> Exhibit:
        return self.make_exhibit()

    @property
    def verdict(self) -> Verdict | FlipVerdict:
        return verdict_on(self.measurement)

    @property
    def has_footage(self) -> bool:
        return bool(self.film and self.film.frames)

    @property
    def footage_start_s(self) -> float:
        return self.film.frames[0][0].time_s if self.film and self.film.frames else 0.0

    def evidence_jpeg(self, *, with_outcome: bool = False) -> bytes:
        """A stored picture goes without, as the players may yet decide otherwise."""
        headline = self.verdict.outcome.capitalize() if with_outcome else ""
        return pen.jpeg(self.exhibit.evidence(self.measurement, headline))

    def scene(self) -> bytes:
        """What it takes to measure or draw it again, on its footage too."""
        return self.packed or pack_scene(self.exhibit, track_of(self.film) if self.film else self.camera)

    def pack_footage(self) -> None:
        for frame, _ in self.film.frames if self.film else ():
            frame.pack()

    def write_replay(self, path: Path, give_way: GiveWay = None) -> None:
        measured = self.measurement
        assert self.film and measured.launch_s is not None
        replay = self.exhibit.replay(measured, measured.launch_s, measured.rest_s)
        write_h264(path, replay.pictures(self.film.frames), give_way=give_way)

    def write_footage(self, path: Path, give_way: GiveWay = None) -> None:
        assert self.film
        write_h264(path, self.film.at_own_speed(), TO_MEASURE, give_way)
