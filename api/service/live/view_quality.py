"""How good a camera's view of the table is, and how to improve it."""

from dataclasses import dataclass

import numpy as np

from api.service.judging.coaching import ADVICE
from calibration.saved import Calibration
from referee.dexterity.margin import SIGMAS_IN_BOUND
from vision.games.jump.setup import Flaw, find_setup, flaws_in, is_dark
from vision.pictures import Picture
from vision.table.outline import PIXEL_SIGMA
from vision.table.scene import read_scene

CLOSE_CALL_MM = 10.0  # the error is given for a margin of this size
GOOD_MM, FAIR_MM = 1.5, 3.0
ABOUT_THE_CARDS = (Flaw.TOUCHING, Flaw.ROW_UNCLEAR)
ENOUGH_CARDS = 3


@dataclass(frozen=True, eq=False)
class ViewQuality:
    advice: list[str]
    calibration: Calibration | None = None
    cards: int = 0
    tilt_deg: float = 0.0
    px_per_mm: float = 0.0
    error_mm: float = 0.0

    @property
    def quality(self) -> str:
        return "good" if self.error_mm <= GOOD_MM else "fair" if self.error_mm <= FAIR_MM else "poor"


def assess_view(picture: Picture) -> ViewQuality:
    scene = read_scene(picture)
    flaws = [Flaw.TOO_DARK] * is_dark(picture) + (
        flaws_in(scene, find_setup(scene)) if scene else [Flaw.NO_CARDS]
    )
    advice = [f"{ADVICE[flaw]}." for flaw in flaws if flaw not in ABOUT_THE_CARDS]
    if scene is None:
        return ViewQuality(advice)
    if len(scene.cards) < ENOUGH_CARDS:
        advice.append("A few more cards, spread over the table, would measure it better.")
    plane = scene.plane
    middle_mm = np.mean([scene.corners_mm(card) for card in scene.cards], axis=(0, 1))
    px_per_mm = plane.px_per_mm(middle_mm)[0]
    edge_mm = np.hypot(np.median([card.side_sigmas_mm for card in scene.cards]), PIXEL_SIGMA / px_per_mm)
    scale_mm = CLOSE_CALL_MM * plane.scale_sigma(
        plane.to_px(middle_mm + np.array([(0, 0), (0, CLOSE_CALL_MM)]))
    )
    error_mm = SIGMAS_IN_BOUND * float(np.linalg.norm([edge_mm, edge_mm, scale_mm]))
    return ViewQuality(
        advice, Calibration.of(plane, picture), len(scene.cards), plane.tilt_deg, px_per_mm, error_mm
    )
