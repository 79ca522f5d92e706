"""Whether a card came down from above by itself, and by what course."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.motion.difference import changed, solid
from vision.motion.masks import closed
from vision.motion.reference import RegisteredFrame
from vision.pictures import Millimetres, Picture, Pixels
from vision.table.flat import CARD_SIZE_MM
from vision.table.table_map import TableMap

GRAVITY_MM_S2 = 9810.0
LONGEST_FALL_S, LAUNCH_STEP_S = 0.95, 0.04  # from the release to the rest
LONGEST_SKID_S, SKID_WEIGHT = 0.35, 0.7
DRAGS = np.array([1.1, 1.35, 1.7])  # of the time that a stone would take
HEIGHTS_MM = np.array([110.0, 190, 280, 370, 470])
DRIFTS_MM = np.array([(x, y) for x in (-75.0, 0, 75) for y in (-75.0, 0, 75)])
TOSS_REACHES_MM, TOSS_APEXES_MM, TOSS_WAYS = (250, 420), (50.0, 130.0), 16
STRAY_MM = 65.0  # a card has lift, and wanders from any such course
BLOB_SHARES = 0.1, 2.6  # of a card that faces the lens: from nearly edge on, to smeared and with its shadow
NARROWER = 0.55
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


@dataclass(frozen=True, eq=False)
class Fall:
    launch_s: float
    start_mm: Millimetres  # (x, y, height), to within a hand's length
    support: float  # the frames in which it shows on its course, less a little for those in which it does not
    glimpses: list[Glimpse]

    @property
    def narrows(self) -> bool:
        """Whether it narrows and widens again, as a card that tumbles does."""
        shares = [glimpse.share for glimpse in self.glimpses]
        return any(
            shares[index] < NARROWER * min(max(shares[:index]), max(shares[index + 1 :]), 1.2)
            for index in range(1, len(shares) - 1)
        )


def fall_to(table_map: TableMap, seen: Sequence[Blobs], rest_mm: Millimetres, rest_s: float) -> Fall:
    """The best course from about straight above."""
    starts_mm = [(*(rest_mm + drift_mm), height_mm) for drift_mm in DRIFTS_MM for height_mm in HEIGHTS_MM]
    return fall_from(table_map, seen, np.array(starts_mm), rest_mm, rest_s)


def toss_to(table_map: TableMap, seen: Sequence[Blobs], rest_mm: Millimetres, rest_s: float) -> Fall:
    """The best arc from any side, as of a card that is dealt or flicked."""
    offsets_mm = np.outer(TOSS_REACHES_MM, np.exp(2j * np.pi * np.arange(TOSS_WAYS) / TOSS_WAYS)).ravel()
    starts_mm = np.c_[rest_mm + np.c_[offsets_mm.real, offsets_mm.imag], np.zeros(len(offsets_mm))]
    return toss_from(table_map, seen, starts_mm, rest_mm, rest_s)


def toss_from(
    table_map: TableMap, seen: Sequence[Blobs], starts_mm: Millimetres, rest_mm: Millimetres, rest_s: float
) -> Fall:
    tosses = (fall_from(table_map, seen, starts_mm, rest_mm, rest_s, apex_mm=each) for each in TOSS_APEXES_MM)
    return max(tosses, key=lambda toss: toss.support)


def fall_from(
    table_map: TableMap,
    seen: Sequence[Blobs],
    starts_mm: Millimetres,
    rest_mm: Millimetres,
    rest_s: float,
    *,
    apex_mm: float = 0.0,
    since_s: float = -math.inf,
) -> Fall:
    """The best course from any of those (x, y, height), at any time that lets it be down by `rest_s`."""
    launches_s = np.arange(max(since_s, rest_s - LONGEST_FALL_S), rest_s, LAUNCH_STEP_S)
    start, launch_s, drag = (each.ravel() for each in np.meshgrid(range(len(starts_mm)), launches_s, DRAGS))
    flight_s = drag * np.sqrt(2 * (starts_mm[start, 2] + 4 * apex_mm) / GRAVITY_MM_S2)
    off_s = np.maximum(
        launch_s + flight_s - LAUNCH_STEP_S - rest_s, rest_s - LONGEST_SKID_S - launch_s - flight_s
    )
    in_time = off_s <= max(0, off_s.min())
    start_mm, launch_s, flight_s = starts_mm[start[in_time]], launch_s[in_time], flight_s[in_time]
    supports, matches = np.zeros(len(launch_s)), []
    skids = np.zeros(len(launch_s))  # or a low course would take the skid for its flight, and win by it
    for blobs in seen:
        flown = (blobs.frame.time_s - launch_s) / flight_s
        flying = np.flatnonzero((flown > 0) & (flown < 1))
        share, from_mm = flown[flying, None], start_mm[flying]
        places_mm = from_mm[:, :2] + 0.8 * share * (rest_mm - from_mm[:, :2])  # the rest of the way is a skid
        heights_mm = from_mm[:, 2:] * (1 - share**2) + 4 * apex_mm * share * (1 - share)
        hits, match = _hits(table_map, blobs, places_mm, heights_mm[:, 0])
        supports[flying] += hits
        skids += (flown >= 1) * _hits(table_map, blobs, rest_mm[None], np.zeros(1))[0].clip(0)
        matches.append(np.zeros((len(launch_s), 2)))
        matches[-1][flying] = match
    best = int(
        np.argmax(supports + SKID_WEIGHT * skids - ODD_FALL_COST * np.abs(rest_s - launch_s - USUAL_FALL_S))
    )
    glimpses = [
        Glimpse(blobs.frame, np.asarray(blobs.labels == number, np.uint8), float(share))
        for blobs, (number, share) in zip(seen, (each[best] for each in matches), strict=True)
        if number
    ]
    return Fall(float(launch_s[best]), start_mm[best], float(supports[best]), glimpses)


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
