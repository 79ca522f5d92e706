"""Whether a card came down from above by itself, and by what course."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np

from vision.motion.difference import changed, solid
from vision.motion.masks import closed
from vision.motion.reference import RegisteredFrame, fresh
from vision.pictures import Millimetres, Picture, Pixels
from vision.table.flat import CARD_SIZE_MM
from vision.table.table_map import TableMap
from vision.throws.course import filmed_s
from vision.throws.features import Features
from vision.throws.landing import Landing

GRAVITY_MM_S2 = 9810.0
LONGEST_FALL_S, LAUNCH_STEP_S = 0.95, 0.04  # from the release to the rest
LONGEST_SKID_S, SKID_WEIGHT = 0.35, 0.7
DRAGS = np.array([1.1, 1.35, 1.7])  # of the time that a stone would take
HEIGHTS_MM = np.array([110.0, 190, 280, 370, 470])
DRIFTS_MM = np.array([(x, y) for x in (-75.0, 0, 75) for y in (-75.0, 0, 75)])
TOSS_WAYS_RAD, TOSS_APEXES_MM = np.linspace(0, 2 * np.pi, 16, endpoint=False), (50.0, 130.0)
TOSS_WAYS = np.c_[np.cos(TOSS_WAYS_RAD), np.sin(TOSS_WAYS_RAD)]
TOSSED_FROM_MM = np.vstack([far * TOSS_WAYS for far in (250, 420)])
THROWN_FROM_MM, THROWN_HEIGHT_MM, THROWN_APEX_MM = 950 * TOSS_WAYS, 220.0, 60.0
MOST_FRAMES, BUSY_SHARE = 30, 0.45
STRAY_MM = 65.0  # a card has lift, and wanders from any such course
BLOB_SHARES = 0.1, 2.6  # of a card that faces the lens: from nearly edge on, to smeared and with its shadow
MISS_COST = 0.3
LEAST_BLOB_PX, MOVED_SHARE = 12, 0.35
USUAL_FALL_S, ODD_FALL_COST = 0.5, 2.0  # settles the launch of a card that fell into the picture
LEAST_SCALE_MM = 60.0  # from the lens's height


@dataclass(frozen=True, eq=False)
class Blobs:
    """What is on the move in one frame, shadows apart. Pixels are the reference frame's small ones."""

    frame: RegisteredFrame
    labels: Picture
    numbers: Picture  # each one's label
    middles_px: Pixels
    areas_px: Pixels

    @classmethod
    def of(cls, frame: RegisteredFrame, earlier: RegisteredFrame, ends: Sequence[RegisteredFrame]) -> "Blobs":
        """What differs from both `ends`, and from the frame just `earlier` as a held card does not."""
        passing = closed(np.bitwise_and(*(solid(frame.minus(end)) for end in ends)), 3)
        count, labels, stats, middles_px = cv2.connectedComponentsWithStats(passing)
        moved = labels[changed(cv2.absdiff(frame.tones, earlier.tones)) > 0]
        areas_px = np.asarray(stats[:, cv2.CC_STAT_AREA], float)
        loose = (areas_px >= LEAST_BLOB_PX) & (np.bincount(moved, minlength=count) > MOVED_SHARE * areas_px)
        numbers = 1 + np.flatnonzero(loose[1:])
        return cls(frame, labels, numbers, np.asarray(middles_px, float)[numbers], areas_px[numbers])


@dataclass(frozen=True, eq=False)
class Glimpse:
    """The card in the air."""

    frame: RegisteredFrame
    mask: Picture
    share: float  # of the area that it would have, lying flat at that height

    @property
    def middle_px(self) -> Pixels:
        return np.asarray(np.argwhere(self.mask).mean(axis=0)[::-1])


@dataclass(frozen=True, eq=False)
class Fall:
    launch_s: float
    start_mm: Millimetres  # (x, y, height), to within a hand's length
    support: float  # the frames in which it shows on its course, less a little for those in which it does not
    glimpses: list[Glimpse]

    @property
    def narrowest_share(self) -> float | None:
        """A card that tumbles narrows, and widens again."""
        shares = [glimpse.share for glimpse in self.glimpses]
        return min(
            (
                shares[index] / min(max(shares[:index]), max(shares[index + 1 :]), 1.2)
                for index in range(1, len(shares) - 1)
            ),
            default=None,
        )


@dataclass(frozen=True, eq=False)
class Falls:
    """The courses by which a card may have come down to its rest."""

    landing: Landing
    slowness: float = 1.0  # the footage's seconds in each true one

    @cached_property
    def earliest(self) -> RegisteredFrame:
        """From before any of them."""
        return next(self.landing.change.footage.forwards(*self._span_s), self.landing.seen)

    @cached_property
    def seen(self) -> list[Blobs]:
        """From then until it landed."""
        change = self.landing.change
        frames = fresh(change.footage.between(*self._span_s, MOST_FRAMES))
        ends = self.earliest, change.still.frame
        return [Blobs.of(frame, earlier, ends) for earlier, frame in pairwise(frames)]

    @property
    def _span_s(self) -> tuple[float, float]:
        return self.landing.down_s - self.slowness * LONGEST_FALL_S, self.landing.down_s

    @property
    def rest_mm(self) -> Millimetres:
        return np.asarray(self.landing.corners_mm.mean(axis=0))

    @property
    def filmed_share(self) -> float:
        """Of the time that a fall usually takes."""
        start_s = self.landing.down_s - self.slowness * USUAL_FALL_S
        times_s = [blobs.frame.time_s / self.slowness for blobs in self.seen if blobs.frame.time_s > start_s]
        return min(max(filmed_s(start_s / self.slowness, times_s), default=0) / USUAL_FALL_S, 1.0)

    @property
    def began_earlier(self) -> bool:
        """Something was on the move for much of the time, so the fall may have been slower."""
        return sum(len(blobs.numbers) > 0 for blobs in self.seen) > BUSY_SHARE * len(self.seen)

    @property
    def likeliest(self) -> Fall:
        return max(self.from_above, self.from_afar, key=lambda fall: fall.support)

    @property
    def aloft_s(self) -> float:
        """The footage's time for which the likeliest course is borne out."""
        # Between its own glimpses: the footage of the wait before them has been thinned out.
        steps_s = np.diff([each.frame.time_s for each in self.likeliest.glimpses])
        return self.likeliest.support * float(np.median(steps_s)) if len(steps_s) else 0.0

    def glimpsed(self) -> Features:
        """What showed of it on its likeliest course. A card that turns in place bears one out too."""
        table_map, glimpses = self.landing.table_map, self.likeliest.glimpses
        place = table_map.mask_of(self.landing.corners_mm)
        card_px = max(cv2.countNonZero(place), 1)
        aloft = [each for each in glimpses if each.frame.time_s < self.landing.seen.time_s]
        middles_px = [*(each.middle_px for each in aloft), table_map.to_px(self.rest_mm)]
        times_s = np.array([*(each.frame.time_s for each in aloft), self.landing.seen.time_s]) / self.slowness
        speeds_px_s = np.linalg.norm(np.diff(middles_px, axis=0), axis=1) / np.diff(times_s)
        return Features(
            glimpsed_mm_s=np.median(speeds_px_s) * np.sqrt(CARD_SIZE_MM.prod() / card_px) if aloft else None,
            off_rest_cards=max((int((each.mask > place).sum()) for each in glimpses), default=0) / card_px,
        )

    @cached_property
    def from_above(self) -> Fall:
        starts_mm = [
            (*(self.rest_mm + drift_mm), height_mm) for drift_mm in DRIFTS_MM for height_mm in HEIGHTS_MM
        ]
        return self.from_places(np.array(starts_mm))

    def from_table(self, places_mm: Millimetres | None = None) -> Fall:
        """The best arc, as of a card that is dealt or flicked: from those places, or from any side."""
        places_mm = self.rest_mm + TOSSED_FROM_MM if places_mm is None else places_mm
        starts_mm = np.c_[places_mm, np.zeros(len(places_mm))]
        tosses = (self.from_places(starts_mm, apex_mm=each) for each in TOSS_APEXES_MM)
        return max(tosses, key=lambda toss: toss.support)

    @cached_property
    def from_afar(self) -> Fall:
        """The best arc from three feet away, of which the picture shows only the end."""
        starts_mm = np.c_[self.rest_mm + THROWN_FROM_MM, np.full(len(THROWN_FROM_MM), THROWN_HEIGHT_MM)]
        return self.from_places(starts_mm, apex_mm=THROWN_APEX_MM)

    @cached_property
    def _skidding(self) -> list[float]:
        """How well each frame bears out that it is moving about its rest."""
        hits = (_hits(self.landing.table_map, each, self.rest_mm[None], np.zeros(1))[0] for each in self.seen)
        return [max(hit.item(), 0.0) for hit in hits]

    def from_places(
        self, starts_mm: Millimetres, *, apex_mm: float = 0.0, since_s: float = -math.inf
    ) -> Fall:
        """The best course from any of those (x, y, height), at any time that lets it be down as it lands."""
        table_map, rest_mm, landed_s = self.landing.table_map, self.rest_mm, self.landing.down_s
        # These times are true ones, and end at 0.
        launches_s = np.arange(max((since_s - landed_s) / self.slowness, -LONGEST_FALL_S), 0, LAUNCH_STEP_S)
        start, launch_s, drag = (
            each.ravel() for each in np.meshgrid(range(len(starts_mm)), launches_s, DRAGS)
        )
        flight_s = drag * np.sqrt(2 * (starts_mm[start, 2] + 4 * apex_mm) / GRAVITY_MM_S2)
        off_s = np.maximum(launch_s + flight_s - LAUNCH_STEP_S, -LONGEST_SKID_S - launch_s - flight_s)
        in_time = off_s <= max(0, off_s.min())
        start_mm, launch_s, flight_s = starts_mm[start[in_time]], launch_s[in_time], flight_s[in_time]
        supports, matches = np.zeros(len(launch_s)), []
        skids = np.zeros(len(launch_s))  # or a low course would take the skid for its flight, and win by it
        for blobs, skid in zip(self.seen, self._skidding, strict=True):
            flown = ((blobs.frame.time_s - landed_s) / self.slowness - launch_s) / flight_s
            flying = np.flatnonzero((flown > 0) & (flown < 1))
            share, from_mm = flown[flying, None], start_mm[flying]
            places_mm = from_mm[:, :2] + 0.8 * share * (rest_mm - from_mm[:, :2])  # the rest is a skid
            heights_mm = from_mm[:, 2:] * (1 - share**2) + 4 * apex_mm * share * (1 - share)
            hits, match = _hits(table_map, blobs, places_mm, heights_mm[:, 0])
            supports[flying] += hits
            skids += (flown >= 1) * skid
            matches.append(np.zeros((len(launch_s), 2)))
            matches[-1][flying] = match
        best = int(
            np.argmax(supports + SKID_WEIGHT * skids - ODD_FALL_COST * np.abs(launch_s + USUAL_FALL_S))
        )
        glimpses = [
            Glimpse(blobs.frame, np.asarray(blobs.labels == number, np.uint8), float(share))
            for blobs, (number, share) in zip(self.seen, (each[best] for each in matches), strict=True)
            if number
        ]
        return Fall(
            landed_s + self.slowness * launch_s[best], start_mm[best], float(supports[best]), glimpses
        )


def _hits(
    table_map: TableMap, blobs: Blobs, places_mm: Millimetres, heights_mm: Millimetres
) -> tuple[Pixels, Pixels]:
    """How well a blob bears each place out, and that blob's label (0 for none) and share of a card."""
    heights_mm = np.minimum(heights_mm, table_map.lane.camera_mm[2] - LEAST_SCALE_MM)
    here_px, *beside_px = table_map.to_px(places_mm + np.array([[(0, 0)], [(1, 0)], [(0, 1)]]), heights_mm)
    (a, b), (c, d) = ((each - here_px).T for each in beside_px)
    px_per_mm, shown = np.maximum(np.hypot(a, b), np.hypot(c, d)), table_map.shows(here_px)
    if not len(blobs.numbers):
        return -MISS_COST * shown, np.zeros((len(here_px), 2))
    strays = np.linalg.norm(blobs.middles_px - here_px[:, None], axis=2) / (STRAY_MM * px_per_mm[:, None])
    shares = blobs.areas_px / (CARD_SIZE_MM.prod() * px_per_mm[:, None] ** 2)
    plausible = (shares > BLOB_SHARES[0]) & (shares < BLOB_SHARES[1]) & shown[:, None]
    nearness = plausible * (1 - strays.clip(0, 1) ** 2)
    nearest, hits = nearness.argmax(axis=1), nearness.max(axis=1)
    flat_px = CARD_SIZE_MM.prod() * np.maximum(np.abs(a * d - b * c), 1e-6)
    match = np.c_[blobs.numbers[nearest] * (hits > 0), blobs.areas_px[nearest] / flat_px]
    return (1 + MISS_COST) * hits - MISS_COST * shown, match
