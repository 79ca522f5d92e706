"""Which parts of the picture have changed since they were last read, and have come to rest again."""

import math

import cv2
import numpy as np

from calibration.plane import inverse
from vision.motion.difference import changed, difference
from vision.motion.masks import closed, grown, opened, pieces
from vision.motion.reference import RegisteredFrame
from vision.motion.registration import warped
from vision.pictures import Picture

SETTLE_S = 0.125  # longer than a card rocks after landing, shorter than a reach to pick it up
BEATS_TO_SETTLE, LONGEST_SETTLE_S = 1.6, 0.7
STIR_PX = 6
STIRRING_SHARE = 0.25  # of a patch's rim: with more, it is a part of something that still moves
MIN_PATCH_PX = 12
SHADED_LIKENESS = 0.75
MAX_POSTPONEMENTS = 4
RESTING_PX = 2.0  # that the picture shifts between two looks, once a pan is over


class Settling:
    """Masks and tones are in the reference frame's small pixels."""

    def __init__(self, first: RegisteredFrame) -> None:
        self.settle_s = SETTLE_S
        self.is_waiting = False  # for some change to come to rest
        self.camera_rests = True
        self.unsettled: Picture = np.zeros(first.tones.shape, np.int16)  # signed, against what was last read
        self._frame, self._settled = first, first.tones
        self._moved_s = np.full(first.tones.shape[:2], -math.inf)
        self._unread = np.zeros(first.tones.shape[:2], np.uint8)  # what a pan has brought into view
        self.at_rest: Picture = np.zeros_like(self._unread)  # changed, and no longer moving
        self._postponements = np.zeros_like(self._unread)
        self._pending: Picture = np.zeros_like(self._unread)  # moving, or changed and not yet read
        self._stirred_s = -math.inf

    def restart(self) -> None:
        self._moved_s[:] = self._stirred_s = -math.inf

    def see(self, frame: RegisteredFrame) -> None:
        earlier, self._frame = self._frame, frame
        moving = opened(changed(frame.minus(earlier)), 2)
        if cv2.countNonZero(moving) > STIR_PX:
            # Slow motion may hold each frame for a while, and a held frame is no rest.
            beats_s = BEATS_TO_SETTLE * (frame.time_s - self._stirred_s)
            self.settle_s, self._stirred_s = float(np.clip(beats_s, SETTLE_S, LONGEST_SETTLE_S)), frame.time_s
            self._moved_s[grown(moving, 3) > 0] = frame.time_s
        shift_px = (frame.placement.to_anchor - earlier.placement.to_anchor)[:2, 2]
        self.camera_rests = bool(np.abs(shift_px).max() < RESTING_PX)
        self.unsettled = difference(frame.tones, self._settled, forgiving=not frame.placement.unmoved)

    def patches(self, watched: Picture, *, even_if_moving: bool = False) -> list[Picture]:
        """Masks of the changes within `watched` that have come to rest."""
        change = (opened(changed(self.unsettled), 2) | self._unread) & watched
        moving = np.asarray(self._moved_s > self._frame.time_s - self.settle_s, np.uint8) * (
            not even_if_moving
        )
        self.is_waiting = bool((change & moving).any())
        self.at_rest = closed(change, 5) & ~moving
        count, labels = pieces(self.at_rest)
        sizes, stirring, rim = (
            np.bincount(labels[(self.at_rest & part) > 0], minlength=count)
            for part in (1, grown(moving, 3), grown(1 - self.at_rest, 3))
        )
        self._pending = moving | (sizes >= MIN_PATCH_PX).take(labels)
        resting = (sizes >= MIN_PATCH_PX) & (stirring <= STIRRING_SHARE * rim)
        return [np.asarray(labels == label, np.uint8) for label in np.flatnonzero(resting)]

    def last_moved_s(self, mask: Picture) -> float:
        return float(self._moved_s[mask > 0].max(initial=-math.inf))

    def only_shaded(self, mask: Picture) -> bool:
        """Whether the same pattern shows there as before, in another light."""
        left, top, width, height = cv2.boundingRect(grown(mask, 11))
        near = np.s_[top : top + height, left : left + width]
        rimmed = grown(mask[near], 5) > 0  # a plain card's only pattern is its outline
        now, then = (
            (tones[near] - cv2.blur(tones[near], (7, 7)).astype(float))[rimmed]
            for tones in (self._frame.tones, self._settled)
        )
        return bool((now * then).sum() > SHADED_LIKENESS * np.sqrt((now**2).sum() * (then**2).sum()))

    def postpone(self, patch: Picture) -> bool:
        """Leave it to be read again, as if it had only just moved, unless that has gone on too long."""
        if self._postponements[patch > 0].max() >= MAX_POSTPONEMENTS:
            return False
        self._postponements += patch
        self._moved_s[patch > 0] = self._frame.time_s - self.settle_s / 2
        patch[:], self.is_waiting = 0, True
        return True

    def accept(self, patches: list[Picture]) -> None:
        """They have been read, and are now a part of the table. So is all that has hardly changed."""
        if not patches:
            return
        read = grown(np.bitwise_or.reduce(patches), 3)
        kept = grown(self._pending & ~read, 7) & ~read
        # What is kept is put in the present light, so that no seam shows round it.
        relit = (self._frame.tones - self._exact_difference()).clip(0, 255).astype(np.uint8)
        self._settled = np.where(kept[..., None], relit, self._frame.tones)
        self._unread &= kept
        self._postponements *= kept

    def reopen(self, mask: Picture, earlier: RegisteredFrame) -> None:
        """Have whatever has changed there since that frame read again, as one change."""
        relit = (self._frame.tones - difference(self._frame.tones, earlier.tones)).clip(0, 255)
        self._settled = np.where(mask[..., None], relit.astype(np.uint8), self._settled)
        self._postponements *= 1 - mask
        self.is_waiting = True

    def _exact_difference(self) -> Picture:
        return (
            self.unsettled if self._frame.placement.unmoved else difference(self._frame.tones, self._settled)
        )

    def rebase(self, old: RegisteredFrame, new: RegisteredFrame) -> None:
        """`old` and `new` are the latest frame, in the last reference frame and in the next."""
        to_new = inverse(old.placement.to_anchor)
        light = np.median((old.tones.astype(np.int16) - self._settled)[::8, ::8], axis=(0, 1))
        self._settled = warped((self._settled + light).clip(0, 255).astype(np.uint8), to_new, new.tones)
        self._unread = warped(self._unread, to_new, np.ones_like(self._unread))
        age_s = (old.time_s - self._moved_s).clip(0, LONGEST_SETTLE_S + 1).astype(np.float32)
        self._moved_s = old.time_s - warped(age_s, to_new, np.zeros_like(age_s)).astype(float)
        self._frame = new
        self.unsettled = difference(new.tones, self._settled, forgiving=True)
