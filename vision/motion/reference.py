"""Recent footage, held still: each frame as the camera of one reference frame would have seen it."""

import math
from bisect import bisect_left, insort
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from operator import itemgetter

import cv2
import numpy as np

from calibration.plane import inverse
from vision.motion.difference import changed, difference
from vision.motion.registration import UNMOVED, Anchor, Placement, resizing, warped
from vision.motion.thumbnail import Thumbnail
from vision.pictures import Picture, Pixels
from vision.video.footage import KEEP_S, Footage, KeptFrame
from vision.video.frame import Frame

REPEAT_TONES = 6  # an encoder's touch-ups to a frame that is shown again
STEADY_S = 0.25  # a camera that stood in its place this shortly before and after has not been away
ONE_CARD_SHARE = 0.06  # of the picture, with its shadow
CACHED_FRAMES = 12
GLANCE_S = 0.095  # between two looks, where nothing is about to be thrown

_TIME = itemgetter(0)


@dataclass(frozen=True, eq=False)
class RegisteredFrame:
    """`tones` is in the reference frame's small pixels."""

    thumbnail: Thumbnail
    placement: Placement  # between small pictures
    tones: Picture

    @property
    def time_s(self) -> float:
        return self.thumbnail.time_s

    @cached_property
    def to_reference(self) -> Pixels:
        """From the whole frame's pixels to the whole reference frame's."""
        return at_full_size(self.placement, self.thumbnail)

    @cached_property
    def thumbnail_to_reference(self) -> Pixels:
        return self.to_reference @ resizing(self.thumbnail.picture.shape[1::-1], self.thumbnail.frame.size_px)

    def colour(self) -> Picture:
        return self.thumbnail.frame.colour()

    def repeats(self, other: "RegisteredFrame", within_tones: int = REPEAT_TONES) -> bool:
        return cv2.norm(self.thumbnail.tones, other.thumbnail.tones, cv2.NORM_INF) < within_tones

    def minus(self, other: "RegisteredFrame") -> Picture:
        forgiving = not (self.placement.unmoved and other.placement.unmoved)
        return difference(self.tones, other.tones, forgiving=forgiving)


class RegisteredFootage:
    """Frames are registered when they are first asked for. Those that cannot be are passed over."""

    def __init__(self, footage: Footage, reference: Thumbnail, marks_mask: Picture) -> None:
        self.footage = footage
        self.reference = reference
        self._anchor = Anchor(reference.small, marks_mask)
        self._placements: list[tuple[float, Placement]] = [(reference.time_s, UNMOVED)]
        self._cache: OrderedDict[Frame, RegisteredFrame | None] = OrderedDict()

    def rebased(self, frame: RegisteredFrame, marks_mask: Picture) -> "RegisteredFootage":
        """The same footage, with that frame for its reference."""
        rebased = RegisteredFootage(self.footage, frame.thumbnail, marks_mask)
        to_new = inverse(frame.placement.to_anchor)
        rebased._placements = [
            (time_s, each if frame.placement.unmoved else Placement(to_new @ each.to_anchor, each.sigma_px))
            for time_s, each in self._placements
        ]
        return rebased

    def restart(self, footage: Footage) -> None:
        """Go on with other footage from the same camera, whose clock may have started again."""
        self.footage, self._placements = footage, [(-math.inf, self._placements[-1][1])]
        self._cache.clear()

    def register(self, thumbnail: Thumbnail) -> RegisteredFrame | None:
        frame = thumbnail.frame
        if frame.size_px != self.reference.frame.size_px:
            return None
        if frame not in self._cache:
            placement = self._placed(thumbnail)
            self._cache[frame] = (
                None
                if placement is None
                else RegisteredFrame(
                    thumbnail, placement, warped(thumbnail.tones, placement.to_anchor, self.reference.tones)
                )
            )
            if len(self._cache) > CACHED_FRAMES:
                self._cache.popitem(last=False)
        self._cache.move_to_end(frame)
        return self._cache[frame]

    def between(self, start_s: float, end_s: float, most: int | None = None) -> list[RegisteredFrame]:
        """With `most`, evenly chosen, the first and the last among them."""
        frames = self.footage.between(start_s, end_s)
        if most and len(frames) > most:
            frames = [frames[index] for index in np.linspace(0, len(frames) - 1, most).round().astype(int)]
        return [each for frame in frames if (each := self._opened(frame))]

    def forwards(self, from_s: float, to_s: float) -> Iterator[RegisteredFrame]:
        return filter(None, map(self._opened, self.footage.between(from_s, to_s)))

    def backwards(self, from_s: float, to_s: float, step_s: float = 0.0) -> Iterator[RegisteredFrame]:
        next_s = from_s
        for frame in reversed(self.footage.between(to_s, from_s)):
            if frame.time_s <= next_s and (registered := self._opened_backwards(frame)):
                next_s = frame.time_s - step_s
                yield registered

    def glances(self, from_s: float, to_s: float) -> Iterator[RegisteredFrame]:
        """Backwards, up to the frame that stands for `to_s`. It prefers those that are placed already."""
        next_s, placed_s = from_s, {time_s for time_s, _ in self._placements}
        earliest_s = max((frame.time_s for frame in self.footage.between(end_s=to_s)[-1:]), default=to_s)
        for frame in reversed(self.footage.between(earliest_s, from_s)):
            is_due = frame.time_s <= next_s + GLANCE_S * (frame.time_s in placed_s)
            if is_due and (registered := self._opened_backwards(frame)):
                next_s = frame.time_s - 1.5 * GLANCE_S
                yield registered

    def nearest(self, *times_s: float) -> list[RegisteredFrame]:
        """A frame for each time, in the order given and without repeats."""
        chosen = dict.fromkeys(map(self.footage.nearest, times_s))
        return [each for frame in chosen if (each := self._opened(frame))]

    def roughly_at(self, *times_s: float) -> list[RegisteredFrame]:
        """As `nearest`, for where any frame of about that time will do."""
        return list(filter(None, map(self._opened, dict.fromkeys(map(self.footage.roughly_at, times_s)))))

    def roughly_to_reference(self, time_s: float) -> Pixels:
        """By the nearest frame that has been registered already."""
        nearest = min(self._around(time_s), key=lambda pair: abs(pair[0] - time_s))
        return at_full_size(nearest[1], self.reference)

    def _opened(self, frame: Frame) -> RegisteredFrame | None:
        return self.register(Thumbnail(frame))

    def _opened_backwards(self, frame: KeptFrame) -> RegisteredFrame | None:
        if frame not in self._cache:
            self.footage.preview_up_to(frame)
        return self._opened(frame)

    def _around(self, time_s: float) -> list[tuple[float, Placement]]:
        index = bisect_left(self._placements, time_s, key=_TIME)
        return self._placements[max(index - 1, 0) : index + 1]

    def _placed(self, thumbnail: Thumbnail) -> Placement | None:
        time_s, around = thumbnail.time_s, self._around(thumbnail.time_s)
        nearest_s, nearest = min(around, key=lambda pair: abs(pair[0] - time_s))
        steady = [each.unmoved for when_s, each in around if abs(when_s - time_s) < STEADY_S]
        if nearest_s == time_s or steady == [True, True]:
            return nearest
        placement = self._anchor.place(thumbnail.small, nearest.to_anchor)
        if placement is None and self._anchor.stands_elsewhere(thumbnail.small):
            placement = UNMOVED
        # On a bare table, every mark may lie on the one card that has just been covered.
        if placement is None and self._anchor.has_few_marks:
            change = changed(difference(thumbnail.tones, self.reference.tones))
            placement = UNMOVED if change.mean() < ONE_CARD_SHARE else None
        if placement:
            insort(self._placements, (time_s, placement), key=_TIME)
            del self._placements[: bisect_left(self._placements, time_s - KEEP_S, key=_TIME)]
        return placement


def fresh(frames: Sequence[RegisteredFrame]) -> list[RegisteredFrame]:
    """A frame that is shown again, by a stalled camera or in slow motion, is no new frame."""
    return [*frames[:1], *(frame for earlier, frame in pairwise(frames) if not frame.repeats(earlier))]


def at_full_size(placement: Placement, thumbnail: Thumbnail) -> Pixels:
    if placement.unmoved:
        return np.eye(3)
    from_small = resizing(thumbnail.small.shape[1::-1], thumbnail.frame.size_px)
    return np.asarray(from_small @ placement.to_anchor @ inverse(from_small))
