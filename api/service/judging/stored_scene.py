"""The stored form of a resting scene, kept beside each verdict so that it can be measured again."""

import base64
import json
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from calibration.plane import Plane
from referee.facts import Attempt, Doubt, Flick
from referee.refusal import Refusal
from vision.detect.cards.card import Card
from vision.drawing import pen
from vision.games.jump.resting import Resting
from vision.table.lane import Lane

FORMAT_VERSION = 1
PICTURE_QUALITY = 94


@dataclass(frozen=True, eq=False)
class StoredScene:
    attempt: Attempt
    resting: Resting
    trusting: bool


def pack_scene(attempt: Attempt, resting: Resting, *, trusting: bool) -> bytes:
    lane = resting.lane
    stored = {
        "version": FORMAT_VERSION,
        "flick": attempt.flick,
        "airborne": attempt.airborne,
        "doubt": attempt.doubt,
        "launch_s": attempt.launch_s,
        "rest_s": attempt.rest_s,
        "trusting": trusting,
        "plane": lane.plane.to_json(),
        "origin_mm": lane.origin_mm.tolist(),
        "forward": lane.forward.tolist(),
        "direction_sigma_rad": lane.direction_sigma_rad,
        "row": [_card_json(card) for card in resting.row],
        "devil": resting.devil and _card_json(resting.devil),
        "others": [_card_json(card) for card in resting.others],
        "picture": base64.b64encode(pen.jpeg(resting.picture, PICTURE_QUALITY)).decode(),
    }
    return json.dumps(stored).encode()


def unpack_scene(packed: bytes) -> StoredScene:
    try:
        stored = json.loads(packed)
        if stored["version"] != FORMAT_VERSION:
            raise Refusal("that verdict was stored by a newer Table Referee: upgrade to measure it again")
        return _scene(stored)
    except Refusal:
        raise
    except (KeyError, TypeError, ValueError, cv2.error) as error:
        raise Refusal("that verdict's stored scene is damaged, so it cannot be measured again") from error


def _scene(stored: dict[str, Any]) -> StoredScene:
    picture = cv2.imdecode(np.frombuffer(base64.b64decode(stored["picture"]), np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise ValueError("the picture does not decode")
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
    return StoredScene(attempt, resting, stored["trusting"])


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
