"""Going on from a call's stored scenes, of which the one that stands comes first."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import cv2

from api.service.judging.exhibit import SCENE_VERSION, CameraTrack, Exhibit, track_from
from api.service.judging.games.jump import judge_again
from api.service.judging.games.jump_exhibit import JumpExhibit
from api.service.judging.games.registry import game_of
from api.service.judging.judged import Judged
from api.service.judging.said import Said
from referee.dexterity.calls import Kind, Measurement, kind_of
from referee.refusal import Refusal


@dataclass(frozen=True, eq=False)
class StoredScene:
    exhibit: Exhibit
    camera: CameraTrack


def unpack_scene(packed: bytes) -> StoredScene:
    try:
        stored = json.loads(packed)
        if stored["version"] > SCENE_VERSION:
            raise Refusal("that call was stored by a newer Table Referee: upgrade to measure it again")
        exhibit = game_of(Kind(stored.get("kind", Kind.JUMP))).exhibit_from(stored)
        return StoredScene(exhibit, track_from(stored.get("camera", ())))
    except Refusal:
        raise
    except (KeyError, TypeError, ValueError, cv2.error) as error:
        raise Refusal("that call's stored scene is damaged, so it cannot be measured again") from error


def readable(scenes: Sequence[bytes]) -> list[StoredScene]:
    found = []
    for scene in scenes:
        with suppress(Refusal):
            found.append(unpack_scene(scene))
    return found


def remeasure(scenes: Sequence[bytes], said: Said, *, trusting: bool) -> Judged:
    """A jump, after taps on its evidence picture."""
    stored = [unpack_scene(scenes[0]), *readable(scenes[1:])]
    exhibits = [each.exhibit for each in stored if isinstance(each.exhibit, JumpExhibit)]
    return replace(judge_again(exhibits, said, trusting=trusting), camera=stored[0].camera)


def redraw(scene: bytes, measurement: Measurement) -> Judged:
    exhibit = unpack_scene(scene).exhibit
    return Judged(measurement, lambda: exhibit, packed=scene)


def build_on(
    judged: Judged, standing: Measurement, scenes: Sequence[bytes], said: Said, *, trusting: bool
) -> Judged | None:
    """A later look at the same throw, which drops nothing that was seen of it. None if it adds nothing."""
    earlier = [each.exhibit for each in readable(scenes)]
    return game_of(kind_of(standing)).build_on(judged, standing, earlier, said, trusting=trusting)
