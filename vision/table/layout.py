"""Whether a box in a video call still shows the table that it was set on."""

import math

import cv2
import numpy as np

from calibration.plane import transform
from vision.motion.difference import changed
from vision.motion.reference import RegisteredFrame
from vision.motion.thumbnail import Thumbnail
from vision.table.lane import box

JUMP_SHARE = 0.05  # of the picture's length, from one look to the next: no camera is bumped so far
CUT_SHARE, SAME_VIEW_SHARE = 0.45, 0.25  # of its area
TOLD_AFTER_CUT_S, TOLD_AFTER_S = 1.0, 8.0  # an arm before the lens comes gradually, and goes again


class Layout:
    """Tiles are rearranged at a stroke. Until the old view is back, the box shows nothing to judge."""

    def __init__(self) -> None:
        self.has_changed = False
        self._previous: Thumbnail | None = None
        self._lost_s = math.inf
        self._was_cut = False

    def checked(
        self, thumbnail: Thumbnail, registered: RegisteredFrame | None, latest: RegisteredFrame
    ) -> RegisteredFrame | None:
        """`latest` is the last frame that showed the table."""
        previous, self._previous = self._previous or latest.thumbnail, thumbnail
        was_followed = self._lost_s == math.inf
        jumped = (
            registered is not None and (was_followed or self._was_cut) and _has_jumped(registered, latest)
        )
        if registered and not jumped:
            self.has_changed, self._lost_s, self._was_cut = False, math.inf, False
            return registered
        if was_followed:
            self._lost_s, self._was_cut = (
                thumbnail.time_s,
                jumped or _differing(thumbnail, previous) > CUT_SHARE,
            )
        lost_for_s = abs(thumbnail.time_s - self._lost_s)
        self.has_changed = lost_for_s > (TOLD_AFTER_CUT_S if self._was_cut else TOLD_AFTER_S)
        return None

    def allows_new_model(self, thumbnail: Thumbnail, latest: RegisteredFrame) -> bool:
        """The same table may have lost all of its cards, and with them its marks."""
        return not self._was_cut and _differing(thumbnail, latest.thumbnail) < SAME_VIEW_SHARE


def _has_jumped(frame: RegisteredFrame, earlier: RegisteredFrame) -> bool:
    size_px = frame.thumbnail.frame.size_px
    now_px, then_px = (transform(box(0, 0, *size_px), each.to_reference) for each in (frame, earlier))
    return bool(np.abs(now_px - then_px).max() > JUMP_SHARE * max(size_px))


def _differing(first: Thumbnail, second: Thumbnail) -> float:
    """With no allowance for the light, in which two plain tables would be the same."""
    return float(changed(cv2.absdiff(first.tones, second.tones)).mean())
