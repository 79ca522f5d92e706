"""A place that has come to rest, at full size."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.plane import Plane
from vision.detect.cards.fitting import fit_edges
from vision.detect.cards.patches import Pyramid
from vision.motion.reference import RegisteredFrame
from vision.pictures import Millimetres
from vision.table.appearance import SAME_LOOK, appearance_in, likeness
from vision.table.lane import Lane

CREEP_MM = 0.6  # between two fits of a card that lies still
HAND_HELD_SLACK = 2.5


@dataclass(frozen=True, eq=False)
class Still:
    frames: Sequence[RegisteredFrame]  # a few that span the last moments, the latest last

    @property
    def frame(self) -> RegisteredFrame:
        return self.frames[-1]

    @cached_property
    def pyramid(self) -> Pyramid:
        """Their average has less noise, where the camera stands still."""
        if not all(frame.placement.unmoved for frame in self.frames):
            return Pyramid(self.frame.colour())
        total = self.frames[0].colour()
        for count, frame in enumerate(self.frames[1:], 2):
            cv2.addWeighted(total, 1 - 1 / count, frame.colour(), 1 / count, 0, total)
        return Pyramid(total)

    def holds_still(self, plane: Plane, corners_mm: Millimetres) -> bool:
        """At full size, because slow motion can make a skid too slow for a thumbnail to show."""
        first, lane = self.frames[0], Lane.of(plane)
        # Where no card lay yet, the edge fit would only hand its guess back.
        looks = (appearance_in(frame, lane, corners_mm) for frame in (first, self.frame))
        if first is self.frame or likeness(*looks) < SAME_LOOK:
            return False
        middles_mm = []
        for frame in (first, self.frame):
            seen = plane.seen_from(frame.to_reference)
            card = fit_edges(Pyramid(frame.colour()), seen.to_px(corners_mm))
            middles_mm.append(seen.to_mm(card.corners_px).mean(axis=0))
        allowed_mm = CREEP_MM * (1 if first.placement.unmoved else HAND_HELD_SLACK)
        return bool(np.linalg.norm(middles_mm[1] - middles_mm[0]) < allowed_mm)
