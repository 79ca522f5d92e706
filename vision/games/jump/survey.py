"""One careful look at a still picture: the set-up in it, or what keeps it from being one."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from calibration.plane import Plane
from referee.facts import Doubt
from vision.detect.cards.card import shared_area
from vision.games.jump.setup import Lack, Setup, find_setup
from vision.pictures import Picture
from vision.table.scene import Scene, read_scene

DARK_LEVEL = 60  # of the picture's brightest hundredth
LOW_CAMERA_DEG = 62.0
FAR_PX_PER_MM = 0.6
ROOM_TO_LAND_MM = 130.0  # a card's length and a little
TOUCHING_MM2 = 45.0  # less is within the outlines' own error


class Flaw(Enum):
    """What a player could improve, the most pressing first."""

    TOO_DARK = auto()
    NO_CARDS = auto()
    NO_DEVIL = auto()
    NO_ROW = auto()
    TOUCHING = auto()
    ROW_UNCLEAR = auto()
    NO_ROOM = auto()
    CAMERA_LOW = auto()
    CAMERA_FAR = auto()


LACKS = {Lack.CARDS: Flaw.NO_CARDS, Lack.DEVIL: Flaw.NO_DEVIL, Lack.ROW: Flaw.NO_ROW}


@dataclass(frozen=True, eq=False)
class Survey:
    scene: Scene | None
    setup: Setup | None
    flaws: list[Flaw]


def survey(picture: Picture, last_plane: Plane | None = None) -> Survey:
    scene = read_scene(picture, last_plane)
    found = find_setup(scene) if scene else Lack.CARDS
    flaws = [Flaw.TOO_DARK] if np.percentile(picture[::8, ::8].max(axis=2), 99) < DARK_LEVEL else []
    flaws += [LACKS[found]] if isinstance(found, Lack) else _setup_flaws(found)
    if scene and scene.plane.tilt_deg > LOW_CAMERA_DEG:
        flaws.append(Flaw.CAMERA_LOW)
    if scene and scene.plane.px_per_mm(np.zeros(2))[1] < FAR_PX_PER_MM:
        flaws.append(Flaw.CAMERA_FAR)
    return Survey(scene, None, flaws) if isinstance(found, Lack) else Survey(found.scene, found, flaws)


def _setup_flaws(setup: Setup) -> list[Flaw]:
    landing_mm = setup.row_mm[-1].mean(axis=0) + np.array([0, 32 + ROOM_TO_LAND_MM])
    checks = {
        Flaw.TOUCHING: shared_area(setup.devil_mm, setup.row_mm[0]) > TOUCHING_MM2,
        Flaw.ROW_UNCLEAR: setup.doubt is Doubt.ROW_UNCLEAR,
        Flaw.NO_ROOM: not setup.scene.shows(setup.lane.to_plane(landing_mm)),
    }
    return [flaw for flaw, applies in checks.items() if applies]
