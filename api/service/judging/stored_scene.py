"""The stored form of a resting scene, kept beside each verdict so that it can be measured again."""

import base64
import json
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

import cv2
import numpy as np

from api.service.judging.foul import Foul
from calibration.plane import Plane
from referee.dexterity.facts import Attempt, Doubt, Flick
from referee.dexterity.jump import Reason
from referee.refusal import Refusal
from vision.detect.cards.card import Card
from vision.drawing import pen
from vision.drawing.replay import SAME_FRAME_S, Film
from vision.games.jump.resting import Resting
from vision.pictures import Picture, Pixels
from vision.table.lane import Lane

FORMAT_VERSION = 2  # version 1 has no `foul` and no `camera`
PICTURE_QUALITY = 94


@dataclass(frozen=True, eq=False)
class StoredScene:
    attempt: Attempt
    resting: Resting
    foul: Foul | None
    camera: list[tuple[float, Pixels]]  # from each time on, the footage's pixels to the plane's own

    def to_fitted_at(self, time_s: float) -> Pixels:
        since = [to_fitted for from_s, to_fitted in self.camera if from_s < time_s + SAME_FRAME_S]
        return since[-1] if since else self.camera[0][1]


def pack_scene(
    attempt: Attempt, resting: Resting, foul: Foul | None = None, film: Film | None = None
) -> bytes:
    lane = resting.lane
    stored = {
        "version": FORMAT_VERSION,
        "flick": attempt.flick,
        "airborne": attempt.airborne,
        "doubt": attempt.doubt,
        "launch_s": attempt.launch_s,
        "rest_s": attempt.rest_s,
        "plane": lane.plane.to_json(),
        "origin_mm": lane.origin_mm.tolist(),
        "forward": lane.forward.tolist(),
        "direction_sigma_rad": lane.direction_sigma_rad,
        "row": [_card_json(card) for card in resting.row],
        "devil": resting.devil and _card_json(resting.devil),
        "others": [_card_json(card) for card in resting.others],
        "picture": _picture_json(resting.picture),
        "foul": foul and _foul_json(foul),
        "camera": _camera_json(film) if film else [],
    }
    return json.dumps(stored).encode()


def unpack_scene(packed: bytes) -> StoredScene:
    try:
        stored = json.loads(packed)
        if stored["version"] > FORMAT_VERSION:
            raise Refusal("that verdict was stored by a newer Table Referee: upgrade to measure it again")
        return _scene(stored)
    except Refusal:
        raise
    except (KeyError, TypeError, ValueError, cv2.error) as error:
        raise Refusal("that verdict's stored scene is damaged, so it cannot be measured again") from error


def _scene(stored: dict[str, Any]) -> StoredScene:
    picture = _picture(stored["picture"])
    plane = Plane.from_json(stored["plane"])
    lane = Lane(
        plane, np.array(stored["origin_mm"]), np.array(stored["forward"]), stored["direction_sigma_rad"]
    )
    row, others = ([_card(card) for card in stored[kind]] for kind in ("row", "others"))
    resting = Resting(picture, lane, row, stored["devil"] and _card(stored["devil"]), others)
    doubt = stored["doubt"] and Doubt(stored["doubt"])
    attempt = Attempt(
        resting.layout,
        Flick(stored["flick"]),
        stored["airborne"],
        doubt,
        stored["launch_s"],
        stored["rest_s"],
    )
    foul = _foul(stored["foul"]) if stored.get("foul") else None
    camera = [
        (float(time_s), np.array(each, float).reshape(3, 3)) for time_s, each in stored.get("camera", ())
    ]
    return StoredScene(attempt, resting, foul, camera)


def _camera_json(film: Film) -> list[tuple[float, Any]]:
    """A camera that stands still has one entry."""
    places = ((frame.time_s, lane.plane.to_fitted.tolist()) for frame, lane in film.frames)
    return [next(same) for _, same in groupby(places, key=itemgetter(1))]


def _foul_json(foul: Foul) -> dict[str, Any]:
    return {
        "reason": foul.reason,
        "time_s": foul.time_s,
        "place_mm": foul.place_mm.tolist(),
        "track_mm": foul.track_mm.tolist(),
        "picture": _picture_json(foul.picture),
    }


def _foul(stored: dict[str, Any]) -> Foul:
    return Foul(
        Reason(stored["reason"]),
        stored["time_s"],
        np.array(stored["place_mm"]),
        np.array(stored["track_mm"]).reshape(-1, 2),
        _picture(stored["picture"]),
    )


def _picture_json(picture: Picture) -> str:
    return base64.b64encode(pen.jpeg(picture, PICTURE_QUALITY)).decode()


def _picture(stored: str) -> Picture:
    picture = cv2.imdecode(np.frombuffer(base64.b64decode(stored), np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise ValueError("the picture does not decode")
    return picture


def _card_json(card: Card) -> dict[str, Any]:
    return {
        "corners_px": card.corners_px.tolist(),
        "side_sigmas_mm": card.side_sigmas_mm.tolist(),
        "likelihood": card.likelihood,
        "sleeved": card.sleeved,
    }


def _card(stored: dict[str, Any]) -> Card:
    return Card(
        np.array(stored["corners_px"]),
        np.array(stored["side_sigmas_mm"]),
        stored["likelihood"],
        stored["sleeved"],
    )
