"""Masks for a table that is being watched. Whoever asks must keep the tracker from being fed meanwhile."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.plane import Plane, inverse
from vision.motion.reference import RegisteredFootage
from vision.pictures import Picture, Pixels
from vision.privacy.mask import Mask, blurred
from vision.table.scene import Scene
from vision.table.tracker import TableTracker
from vision.video.frame import Frame

STILL_FOR_S = 0.5  # no hand holds cards still for so long
SURVEY_EVERY_S = 1.0


def filmed_mask(
    scene: Scene,
    footage: RegisteredFootage,
    time_s: float,
    kept_px: Sequence[Pixels] = (),
    own_px: Sequence[Pixels] = (),
) -> Mask:
    """`scene` is the footage's frame of that time."""
    to_scene = inverse(footage.roughly_to_reference(time_s))
    earlier = [
        (frame, scene.plane.seen_from(to_scene @ footage.roughly_to_reference(frame.time_s)))
        for back_s in (STILL_FOR_S, STILL_FOR_S / 2)
        for frame in footage.footage.between(end_s=time_s - back_s)[-1:]
    ]
    return Mask(scene, earlier if len(earlier) == 2 else None, kept_px, own_px)


@dataclass(frozen=True, eq=False)
class ViewMask:
    """For the frames of about now. Without a mask, all is blurred."""

    mask: Mask | None = None
    plane: Plane | None = None

    def applied(self, frame: Frame, long_side_px: int | None = None) -> Picture:
        return blurred(frame.colour(long_side_px), self._sharp_in(frame))

    def shows(self, frame: Frame, at: tuple[float, float]) -> bool:
        """Whether that place, in fractions of the frame's width and height, is sharp."""
        if (sharp := self._sharp_in(frame)) is None:
            return False
        column, row = np.multiply(at, np.array(sharp.shape[::-1]) - 1).round().astype(int)
        return bool(sharp[row, column])

    def _sharp_in(self, frame: Frame) -> Picture | None:
        return self.mask.sharp_in(frame, self.plane) if self.mask and self.plane else None


class LiveMasks:
    """Surveys the table only when a picture of it is asked for, and then only now and again."""

    def __init__(self, tracker: TableTracker) -> None:
        self._tracker = tracker
        self._mask: Mask | None = None
        self._surveyed_s = 0.0

    def now(self) -> ViewMask:
        if self._tracker.lost or (now := self._tracker.now()) is None:
            return ViewMask()
        every_s = SURVEY_EVERY_S if self._mask and self._mask.table.any() else STILL_FOR_S / 2
        if self._mask is None or not 0 <= now.time_s - self._surveyed_s < every_s:
            scene = now.scene_in(now.still.frame, [card for card in now.model.cards if now.shows(card)])
            self._mask, self._surveyed_s = filmed_mask(scene, now.footage, now.time_s), now.time_s
        return ViewMask(self._mask, self._tracker.plane_now)
