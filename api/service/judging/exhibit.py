"""What is shown for a call, apart from its footage. It is stored as the call's scene."""

import base64
import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any, ClassVar, Protocol

import cv2
import numpy as np

from calibration.plane import Plane
from referee.dexterity.calls import Kind, Measurement
from vision.detect.cards.card import Card
from vision.drawing import pen
from vision.drawing.replay import Film, Replay
from vision.pictures import Picture, Pixels
from vision.table.lane import Lane

SCENE_VERSION = 3  # version 1 has no `foul` and no `camera`; 1 and 2 hold only jumps, and have no `kind`
PICTURE_QUALITY = 94

Json = dict[str, Any]
CameraTrack = Sequence[tuple[float, Pixels]]
"""From each time on, the footage's pixels to the plane's own."""


@dataclass(frozen=True, eq=False)
class Lying:
    """The cards of an evidence picture, in the same picture without its marks."""

    picture: Picture
    to_fitted: Pixels  # from its pixels to the plane's own
    ruled: Sequence[Card]  # in the measurement's order: a jump's row, or a flip's permanents
    thrown: Card | None
    others: Sequence[Card] = ()

    @property
    def all(self) -> list[Card]:
        return [*self.ruled, *filter(None, [self.thrown]), *self.others]


class Exhibit(Protocol):
    kind: ClassVar[Kind]

    @property
    def lane(self) -> Lane:
        """That its marks are in."""

    def evidence(self, measurement: Measurement, headline: str = "") -> Picture: ...

    def replay(self, measurement: Measurement, launch_s: float, rest_s: float | None) -> Replay: ...

    def lying(self) -> Lying: ...

    def has_view_of(self, other: "Exhibit") -> bool:
        """Whether the other's camera track holds for this one's plane too."""

    def to_json(self) -> Json: ...


def pack_scene(exhibit: Exhibit, camera: CameraTrack = ()) -> bytes:
    track = [(time_s, to_fitted.tolist()) for time_s, to_fitted in camera]
    return json.dumps(
        {"version": SCENE_VERSION, "kind": exhibit.kind, "camera": track, **exhibit.to_json()}
    ).encode()


def track_of(film: Film) -> CameraTrack:
    """A camera that stands still has one entry."""
    places = ((frame.time_s, lane.plane.to_fitted.tolist()) for frame, lane in film.frames)
    return track_from([next(same) for _, same in groupby(places, key=itemgetter(1))])


def track_from(stored: Sequence[Any]) -> CameraTrack:
    return [(float(time_s), np.array(each, float).reshape(3, 3)) for time_s, each in stored]


def lane_json(lane: Lane) -> Json:
    return {
        "plane": lane.plane.to_json(),
        "origin_mm": lane.origin_mm.tolist(),
        "forward": lane.forward.tolist(),
        "direction_sigma_rad": lane.direction_sigma_rad,
    }


def lane_from(stored: Json) -> Lane:
    plane = Plane.from_json(stored["plane"])
    return Lane(
        plane, np.array(stored["origin_mm"]), np.array(stored["forward"]), stored["direction_sigma_rad"]
    )


def picture_json(picture: Picture) -> str:
    return base64.b64encode(pen.jpeg(picture, PICTURE_QUALITY)).decode()


def picture_from(stored: str) -> Picture:
    return decoded(base64.b64decode(stored))


def decoded(jpeg: bytes) -> Picture:
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise ValueError("the picture does not decode")
    return picture
