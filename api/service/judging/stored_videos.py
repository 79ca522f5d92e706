"""Videos made from what was stored: the replay after a new measurement, and a clip with a caption."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from api.service.judging.judged import Judged
from api.service.judging.stored_scene import StoredScene, unpack_scene
from api.store.records import VerdictRecord
from calibration.plane import inverse, transform
from referee.dexterity.flip import Flipped
from referee.dexterity.outcome import Outcome
from referee.refusal import Refusal
from vision.drawing import pen
from vision.drawing.caption import Caption, captioned
from vision.pictures import Picture
from vision.table.lane import Lane
from vision.video.recording import Recording
from vision.video.writer import write_h264

TITLES: dict[Outcome, tuple[str, pen.Colour]] = {
    Outcome.CLEARED: ("Cleared!", (171, 224, 134)),
    Outcome.FAILED: ("Failed", (148, 162, 255)),
    Outcome.ILLEGAL: ("Illegal", (250, 180, 208)),
    Outcome.UNDECIDED: ("Undecided", (107, 202, 246)),
    Outcome.NO_ATTEMPT: ("No attempt", (171, 179, 167)),
}
FLIP_TITLES = {
    Outcome.HIT: ("Hit!", TITLES[Outcome.CLEARED][1]),
    Outcome.MISSED: ("Missed", TITLES[Outcome.FAILED][1]),
}
CARD_NAMES = {Flipped.ORB: "Chaos Orb", Flipped.STAR: "Falling Star"}
CREDIT = "Devil K. Nevil's jump · Table Referee"
STILL_CLIP_S = 4.0
SAME_PLACE_MM = 3.0


def write_remeasured_replay(
    path: Path, record: VerdictRecord, footage: Path, first: bytes, now: bytes
) -> None:
    """`first` is the scene that was stored with the footage, and `now` the one that stands."""
    first_scene, scene, original = unpack_scene(first), unpack_scene(now), record.original
    assert original.launch_s is not None
    start_s, lane_at = record.footage_start_s, _lanes(first_scene, scene)
    replay = _judged(record, scene).replay(original.launch_s, original.rest_s).delayed(-start_s)
    with Recording(footage) as frames:
        write_h264(path, replay.pictures((frame, lane_at(start_s + frame.time_s)) for frame in frames))


def write_clip(path: Path, replay: Path, caption: Caption) -> None:
    with Recording(replay) as frames:
        write_h264(path, captioned(((frame.time_s, frame.colour()) for frame in frames), caption))


def write_still_clip(path: Path, picture: Picture, caption: Caption) -> None:
    write_h264(path, captioned([(0.0, picture), (STILL_CLIP_S, picture)], caption))


def caption_for(outcome: Outcome, player: str | None, summary: str) -> Caption:
    return Caption(*TITLES[outcome], player or "", summary, CREDIT)


def flip_caption(outcome: Outcome, card: Flipped, player: str | None, summary: str) -> Caption:
    title = FLIP_TITLES.get(outcome) or TITLES[Outcome(outcome)]
    return Caption(*title, player or "", summary, f"{CARD_NAMES[card]} · Table Referee")


def still_of(record: VerdictRecord, scene: bytes | None, picture_jpeg: bytes) -> Picture:
    """Drawn afresh where it can be, as the stored picture bears a call that may not stand."""
    try:
        stored = unpack_scene(scene) if scene else None
    except Refusal:
        stored = None
    if stored and stored.resting.row:
        return _judged(record, stored).evidence()
    return decoded(picture_jpeg)


def decoded(picture_jpeg: bytes) -> Picture:
    return np.asarray(cv2.imdecode(np.frombuffer(picture_jpeg, np.uint8), cv2.IMREAD_COLOR))


def _judged(record: VerdictRecord, scene: StoredScene) -> Judged:
    return Judged(record.measured, scene.attempt, scene.resting, scene.foul)


def _lanes(first: StoredScene, scene: StoredScene) -> Callable[[float], Lane | None]:
    """The new lane in the frame of each time. None if unknown: no line is better than a wrong one."""
    if not first.camera or not _same_view(first, scene):
        return lambda _: None
    lane = scene.resting.lane
    return lambda time_s: replace(lane, plane=replace(lane.plane, to_fitted=first.to_fitted_at(time_s)))


def _same_view(first: StoredScene, scene: StoredScene) -> bool:
    """A call that was made after the camera had moved was measured in other pixels than the footage has."""
    before, now = first.resting, scene.resting
    to_now = inverse(now.lane.plane.to_fitted) @ before.lane.plane.to_fitted
    places_mm = [now.lane.to_mm(transform(card.corners_px, to_now)).mean(axis=0) for card in before.row]
    lying_mm = [now.lane.to_mm(card.corners_px).mean(axis=0) for card in (*now.row, *now.others)]
    return any(np.linalg.norm(place - each) < SAME_PLACE_MM for place in places_mm for each in lying_mm)
