"""Videos made from what was stored: the replay after a new measurement, and a clip with a caption."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from api.service.judging.exhibit import decoded
from api.service.judging.measuring_again import StoredScene, readable, unpack_scene
from referee.dexterity.calls import Measurement
from referee.dexterity.flip import Flip
from referee.dexterity.outcome import Outcome
from referee.refusal import Refusal
from vision.drawing import pen
from vision.drawing.caption import Caption, captioned
from vision.drawing.replay import SAME_FRAME_S
from vision.pictures import Picture
from vision.table.lane import Lane
from vision.video.recording import Recording
from vision.video.writer import write_h264

GOOD, BAD = (171, 224, 134), (148, 162, 255)
TITLES: dict[Outcome, tuple[str, pen.Colour]] = {
    Outcome.CLEARED: ("Cleared!", GOOD),
    Outcome.FAILED: ("Failed", BAD),
    Outcome.HIT: ("Hit!", GOOD),
    Outcome.MISSED: ("Missed", BAD),
    Outcome.LANDED: ("Face up!", GOOD),
    Outcome.FLOPPED: ("Face down", BAD),
    Outcome.ILLEGAL: ("Illegal", (250, 180, 208)),
    Outcome.UNDECIDED: ("Undecided", (107, 202, 246)),
    Outcome.NO_ATTEMPT: ("No attempt", (171, 179, 167)),
}
STILL_CLIP_S = 4.0


def write_replay_again(
    path: Path,
    footage: Path,
    start_s: float,
    scenes: Sequence[bytes],
    filmed: Measurement,
    standing: Measurement,
) -> None:
    """`filmed` has the footage's times, which begin at `start_s`. Raises Refusal without a scene to draw."""
    if not scenes or filmed.launch_s is None:
        raise Refusal("there is no scene to draw the replay from")
    scene = unpack_scene(scenes[0])
    lane_at = _lanes(scene, readable(scenes[1:]))
    replay = scene.exhibit.replay(standing, filmed.launch_s, filmed.rest_s).delayed(-start_s)
    with Recording(footage) as frames:
        write_h264(path, replay.pictures((frame, lane_at(start_s + frame.time_s)) for frame in frames))


def write_clip(path: Path, replay: Path, caption: Caption) -> None:
    with Recording(replay) as frames:
        write_h264(path, captioned(((frame.time_s, frame.colour()) for frame in frames), caption))


def write_still_clip(path: Path, picture: Picture, caption: Caption) -> None:
    write_h264(path, captioned([(0.0, picture), (STILL_CLIP_S, picture)], caption))


def caption_for(measurement: Measurement, outcome: Outcome, player: str | None, summary: str) -> Caption:
    card = measurement.rules.title if isinstance(measurement, Flip) else "Devil K. Nevil's jump"
    return Caption(*TITLES[outcome], player or "", summary, f"{card} · Table Referee")


def still_of(measurement: Measurement, scenes: Sequence[bytes], picture_jpeg: bytes) -> Picture:
    """Drawn afresh where it can be, as the picture of an older release bears a call that may not stand."""
    stored = readable(scenes[:1])
    return stored[0].exhibit.evidence(measurement) if stored else decoded(picture_jpeg)


def _lanes(scene: StoredScene, earlier: Sequence[StoredScene]) -> Callable[[float], Lane | None]:
    """Its lane in the frame of each time. None if unknown: no line is better than a wrong one."""
    inherited = (each.camera for each in earlier if scene.exhibit.has_view_of(each.exhibit))
    camera, lane = scene.camera or next(inherited, ()), scene.exhibit.lane

    def lane_at(time_s: float) -> Lane | None:
        if not camera:
            return None
        since = [to_fitted for from_s, to_fitted in camera if from_s < time_s + SAME_FRAME_S]
        return replace(lane, plane=replace(lane.plane, to_fitted=since[-1] if since else camera[0][1]))

    return lane_at
