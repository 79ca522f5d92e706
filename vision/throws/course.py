"""How well the loose things in each frame follow the course of a card that was flicked."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.detect.cards.card import scaled
from vision.pictures import Millimetres, Pixels
from vision.table.table_map import TableMap
from vision.throws.movement import Moment

APEXES_MM = np.array([0.0, 40, 90, 150, 220, 300])
AIR_SHARES = np.array([0.6, 0.8, 1.0])  # of the time: the rest is a skid
PACES = np.array([0.6, 1.0, 1.6])  # under 1, a card rises first and travels later; over 1, the air slows it
STRAY_MM = 70.0  # a card has lift, and wanders from any such course
FAR_PX, LONE_WEIGHT = 1e4, 0.3
UNDER_WAY = 0.05, 0.85  # of the time: at either end it cannot be told from the card at rest
UNSEEN_FRAMES = 1.5  # are counted against every course, so that a frame or two prove little
GAP_S = 0.15  # between frames, in which a stream may have lost a flight
BARE_SHARE, TOUCH_SHARE = 0.6, 0.1


@dataclass(frozen=True)
class Course:
    launch_s: float
    support: float = 0.0  # the share of its frames in which something loose lies on it
    frames: float = 0.0  # how many those are


def flicked_course(
    table_map: TableMap,
    moments: Sequence[Moment],
    ends_mm: tuple[Millimetres, Millimetres],
    launches_s: Sequence[float],
    landed_s: float,
) -> Course:
    """The best arc between two places, from any of those times. It has no speed, as slow motion has none."""
    launch_s, apex_mm, air_share, pace = (
        each.reshape(-1, 1) for each in np.meshgrid(launches_s, APEXES_MM, AIR_SHARES, PACES)
    )
    share = _shares(moments, launch_s, landed_s)
    flown, done = (share / air_share).clip(0, 1), 1 - (1 - share.clip(0, 1)) ** pace
    places_mm = ends_mm[0] + done[..., None] * (ends_mm[1] - ends_mm[0])
    return _best(table_map, moments, launch_s, share, places_mm, 4 * apex_mm * flown * (1 - flown))


def filmed_s(start_s: float, times_s: Sequence[float]) -> list[float]:
    """The time from then to each frame, less what the footage lacks: a stream may drop, or stall."""
    steps_s = np.diff([start_s, *times_s])
    return list(np.cumsum(np.where(steps_s > GAP_S, GAP_S / 3, steps_s)))


def shows_bare(table_map: TableMap, moment: Moment, corners_mm: Millimetres) -> bool:
    """Whether a card's place is bare, with no arm round it."""
    place, around = (table_map.mask_of(scaled(corners_mm, scale)) for scale in (1.1, 1.8))
    front, around = place & table_map.ahead, around & table_map.ahead & ~place
    bare = (front & ~moment.changed_since).sum() > BARE_SHARE * front.sum()
    return bool(bare and (moment.arm & around).sum() < TOUCH_SHARE * around.sum())


def is_loose_near(table_map: TableMap, moment: Moment, place_mm: Millimetres) -> bool:
    reach_px = 4 * STRAY_MM * _px_per_mm(table_map, place_mm, 0.0)
    return bool((np.linalg.norm(moment.loose_px - table_map.to_px(place_mm), axis=1) < reach_px).any())


def _shares(moments: Sequence[Moment], launch_s: Pixels, landed_s: float) -> Pixels:
    """(courses, moments): how much of each course's time has gone."""
    times_s = np.array([each.frame.time_s for each in moments])
    return np.asarray((times_s - launch_s) / np.maximum(landed_s - launch_s, 1e-3))


def _best(
    table_map: TableMap,
    moments: Sequence[Moment],
    launch_s: Pixels,
    share: Pixels,
    places_mm: Millimetres,
    heights_mm: Millimetres,
) -> Course:
    places_px = table_map.to_px(places_mm, heights_mm)
    strays_px = np.full((*share.shape, 2), FAR_PX)
    for index, each in enumerate(moments):
        if len(each.loose_px):
            offsets_px = each.loose_px - places_px[:, index, None]
            strays_px[:, index] = offsets_px[
                np.arange(len(share)), np.linalg.norm(offsets_px, axis=2).argmin(axis=1)
            ]
    allowed_px = STRAY_MM * _px_per_mm(table_map, places_mm, heights_mm)
    near = 1 - (np.linalg.norm(strays_px, axis=2) / allowed_px).clip(0, 1) ** 4
    # A hand that the course only passes is near it too, but does not keep up with it.
    steps_px, slips_px = (np.linalg.norm(np.diff(each, axis=1), axis=2) for each in (places_px, strays_px))
    keeps_up = np.pad(slips_px < 0.7 * steps_px + 0.15 * allowed_px[:, 1:], ((0, 0), (1, 1)))
    hits = near * np.where(keeps_up[:, 1:] | keeps_up[:, :-1], 1, LONE_WEIGHT)
    counted = (share > UNDER_WAY[0]) & (share < UNDER_WAY[1]) & table_map.shows(places_px)
    frames, shown = (hits * counted).sum(axis=1), counted.sum(axis=1)
    supports = frames / (shown + UNSEEN_FRAMES)
    best = int(np.argmax(frames * supports))
    return Course(float(launch_s[best, 0]), float(supports[best]), float(frames[best]))


def _px_per_mm(table_map: TableMap, places_mm: Millimetres, heights_mm: float | Millimetres) -> Pixels:
    """Along whichever way the picture shows larger."""
    here_px = table_map.to_px(places_mm, heights_mm)
    steps_px = [table_map.to_px(places_mm + step_mm, heights_mm) - here_px for step_mm in np.eye(2)]
    return np.asarray(np.linalg.norm(steps_px, axis=-1).max(axis=0))
