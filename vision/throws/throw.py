"""Whether a card went from one place to another by itself, as evidence for and against."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from vision.detect.cards.card import scaled
from vision.motion.difference import changed, solid
from vision.motion.reference import RegisteredFootage, RegisteredFrame
from vision.pictures import Millimetres, Picture
from vision.table.table_map import TableMap
from vision.throws.course import (
    GAP_S,
    TOUCH_SHARE,
    cleared_at_once,
    dropped_course,
    flicked_course,
    is_loose_near,
)
from vision.throws.landing import AROUND, Landing
from vision.throws.launch import Launch
from vision.throws.movement import Moment, arm_followed, arms, moment_of

Evidence = dict[str, float]
"""What was seen, and by how much each thing raises the logarithm of the odds."""

FIRST_FRAMES, LATER_FRAMES = 6, 16  # the first tell a flick from a carry, so none of them is skipped
HOP_S, USUAL_FLIGHT_S = 0.5, 1.15  # at true speed
TAKEN_SHARE, STEADIED_S = 0.4, 0.35
CHANCE = 0.33  # the support that stray hands and shadows lend to any course
AWAY_MM = np.array(
    [(way * across, along) for way in (0, -1, 1) for across, along in ((300, 250), (600, 700), (1100, 400))]
)
AWAY_S, AWAY_FRAMES = (0.4, 0.7), 3
HOP_MM = 130.0
ALONG_ROW_MM, ALONG_ROW_SLOPE = 100.0, 0.3  # to either side, for a card that flies in along a row (H12)
HIDDEN_FOR_S, EMPTY_SHARE = 3.0, 0.15
BARE_ROUND_SHARE = 0.2
SHORTEST_FLIGHT_S = 0.15
RESTING_HAND_CARDS = 3.0


@dataclass(frozen=True, eq=False)
class Throw:
    table_map: TableMap  # in the launch's lane
    launch: Launch
    landing: Landing | None  # None if it left, and was not seen to arrive
    evidence: Evidence
    plainness: float = 0.0  # in log-odds: how well the card was seen to fly all the way, with no hand near


def weigh_throw(
    footage: RegisteredFootage,
    table_map: TableMap,
    launch: Launch,
    landing: Landing | None,
    now: RegisteredFrame,
) -> Throw:
    """A launch that was not seen has its latest possible time, and gets the one that the flight gives."""
    end_s = landing.down_s if landing else min(now.time_s, launch.time_s + max(AWAY_S))
    start_s = launch.in_place.time_s if launch.seen else launch.before.time_s
    frames = footage.between(start_s + 0.001, min(end_s, start_s + 0.25), FIRST_FRAMES) if launch.seen else []
    frames += footage.between(frames[-1].time_s + 0.001 if frames else start_s, end_s, LATER_FRAMES)
    moments = [moment_of(table_map, frame, launch.before, now) for frame in frames]
    cleared = cleared_at_once(table_map, moments, launch.corners_mm, launch.time_s) if launch.sudden else []
    if landing is None:
        unfilmed = bool(cleared) and footage.footage.longest_dropout_s(start_s, end_s) > GAP_S
        evidence = _of_departure(table_map, launch, moments, cleared, now)
        return Throw(table_map, launch, None, evidence | {"the footage lacks its flight": 1.5 * unfilmed})
    rest_mm = table_map.lane.from_plane(landing.corners_mm)
    ends_mm = launch.corners_mm.mean(axis=0), rest_mm.mean(axis=0)
    # After a hop the flicking hand is bound to be near, so only what is over the table counts.
    short = bool(np.linalg.norm(ends_mm[1] - ends_mm[0]) < HOP_MM)
    watched = ~table_map.mask_of(scaled(launch.corners_mm, 1.2)) & (table_map.ahead if short else 1)
    near = watched if short and end_s - launch.time_s < HOP_S else 1
    grip_share = TOUCH_SHARE * (2 if short else 1)
    touched = (
        landing.is_touched(near) or _share_held(table_map, launch, landing, watched, moments) > grip_share
    )
    uncovered = landing.is_uncovered(near)
    shot = not launch.drawn_back and any(is_loose_near(table_map, each, ends_mm[0]) for each in cleared)
    shot = shot and any(_is_left_bare(table_map, launch, frame, rest_mm) for frame in (now, landing.seen))
    touched = touched or (
        launch.seen and not (short or cleared) and arm_followed(table_map, moments, ends_mm)
    )
    over_place = arms(table_map, changed(launch.before.minus(now)) & watched) & table_map.mask_of(rest_mm)
    evidence = {
        "arrived with a hand": (-1.5 if shot else -3.5) * touched,
        "came out from under a hand": -1.5 * uncovered,
        "a hand lay there already": -3.0 * (table_map.cards_in(over_place) > 0.6 and not shot),
    }
    launches_s = (
        [launch.time_s] if shot else _possible_launches_s(footage, table_map, launch, moments, landing)
    )
    if not launches_s or not moments:
        return Throw(table_map, launch, landing, {"no time to fly": -5.0})
    course = flicked_course(table_map, moments, ends_mm, launches_s, end_s)
    flight_s, on_its_way = (
        end_s - course.launch_s,
        course.support - CHANCE * _filmed_share(footage, start_s, end_s),
    )
    if not launch.seen:
        fall = dropped_course(table_map, moments, ends_mm[1], end_s)
        evidence["fell from above"] = -float(np.clip(fall.frames - course.frames + 2, 0, 3))
        across_mm, along_mm = np.abs(ends_mm[1] - ends_mm[0])
        wide_mm = across_mm - ALONG_ROW_MM - ALONG_ROW_SLOPE * along_mm
        evidence["came down far to one side"] = -float(np.clip(wide_mm / 40, 0, 4))
    # In slow motion every step of the way shows. Otherwise, a late arrival must have been hidden.
    elif flight_s > USUAL_FLIGHT_S and not (
        shot
        and (touched or uncovered)
        and flight_s < HIDDEN_FOR_S
        and not _lay_empty_when_due(table_map.mask_of(rest_mm), launch, moments, now)
    ):
        evidence["arrived long after"], shot = -1.5, False
    else:
        evidence["left at once"] = 0.5 * launch.sudden + 0.5 * bool(cleared) + 3.5 * shot
        evidence["left slowly"] = -2.0 * (not launch.sudden)
        evidence["hopped"] = 2.5 * (short and launch.sudden and not launch.drawn_back and flight_s < HOP_S)
    # A hand whose arm has the floor's colour is a loose thing too, and keeps to its card's course.
    explained = shot or short or (touched and (flight_s > HOP_S or (not cleared and launch.seen)))
    evidence["seen on its way"] = (3.0 if explained else 7.0) * on_its_way
    if course.launch_s != launch.time_s:
        launch = _timed(footage, launch, course.launch_s, moments)
    return Throw(
        table_map, launch, landing, evidence, 0.0 if touched or short else max(4.0 * on_its_way, 0.0)
    )


def _of_departure(
    table_map: TableMap,
    launch: Launch,
    moments: Sequence[Moment],
    cleared: Sequence[Moment],
    now: RegisteredFrame,
) -> Evidence:
    start_mm = launch.corners_mm.mean(axis=0)
    bare_in = [each.frame for each in cleared]
    # The player's own hands move behind the start, so only what is over the table counts.
    moments = [
        replace(each, loose_px=each.loose_px[table_map.ahead[(*each.loose_px.astype(int).T[::-1],)] > 0])
        for each in moments
    ]
    courses = (
        flicked_course(
            table_map, moments, (start_mm, start_mm + away_mm), [launch.time_s], launch.time_s + flight_s
        )
        for away_mm in AWAY_MM
        for flight_s in AWAY_S
    )
    # A fast card leaves the picture in a frame or two, which is too few for a course.
    frames = int(any(is_loose_near(table_map, each, start_mm) for each in moments if each.frame in bare_in))
    for course in courses if cleared else ():
        frames = max(frames, course.frames * (course.support > CHANCE))
        if frames >= AWAY_FRAMES:
            break
    return {
        "no landing": -3.2,
        "left at once": 1.0 * launch.sudden + 1.5 * bool(cleared),
        "flew off along the lane": 0.8 * min(frames, AWAY_FRAMES),
        "was drawn back off the table": -4.0 * launch.drawn_back,
        "a hand is on its place": -3.0 * (not _is_left_bare(table_map, launch, now)),
    }


def _filmed_share(footage: RegisteredFootage, start_s: float, end_s: float) -> float:
    """How much of that time the footage has: it may start late, or a stream may have dropped."""
    gaps_s = np.diff([start_s, *(frame.time_s for frame in footage.footage.between(start_s, end_s)), end_s])
    return 1 - float(gaps_s[gaps_s > GAP_S].sum()) / max(end_s - start_s, 1e-3)


def _is_left_bare(
    table_map: TableMap, launch: Launch, now: RegisteredFrame, rest_mm: Millimetres | None = None
) -> bool:
    """A hand that has come down on a card has changed the table on either side of it too."""
    place, around = (table_map.mask_of(scaled(launch.corners_mm, scale)) for scale in (1.2, 1.9))
    beside = around & ~place & table_map.ahead & (table_map.places_mm[..., 1] < launch.corners_mm[:, 1].max())
    if rest_mm is not None:
        beside &= ~table_map.mask_of(scaled(rest_mm, AROUND))
    return bool((solid(now.minus(launch.before)) & beside).sum() <= BARE_ROUND_SHARE * beside.sum())


def _lay_empty_when_due(
    place: Picture, launch: Launch, moments: Sequence[Moment], now: RegisteredFrame
) -> bool:
    """After any flight would have ended, the landing place still looked as it did before the launch."""
    card = place & changed(now.minus(launch.before))
    return any(
        (card & changed(each.frame.minus(launch.before))).sum() < EMPTY_SHARE * card.sum()
        for each in moments
        if each.frame.time_s > launch.time_s + USUAL_FLIGHT_S
    )


def _possible_launches_s(
    footage: RegisteredFootage,
    table_map: TableMap,
    launch: Launch,
    moments: Sequence[Moment],
    landing: Landing,
) -> list[float]:
    """Any time within reach, if it was not seen. A hand that steadies a card can hide it early, too."""
    if not launch.seen:
        earliest_s, landed_s = launch.before.time_s, landing.down_s
        if earliest_s <= footage.footage.between()[0].time_s:
            earliest_s = -np.inf
        latest_s = min(launch.time_s, landed_s - SHORTEST_FLIGHT_S)
        return list(np.arange(max(landed_s - USUAL_FLIGHT_S, earliest_s), latest_s + 0.02, 1 / 30))
    rest_mm = table_map.lane.from_plane(landing.corners_mm)
    front = table_map.mask_of(launch.corners_mm) & table_map.ahead & ~table_map.mask_of(rest_mm)
    covered = takewhile(
        lambda each: (
            (each.changed_since & front & changed(each.frame.minus(landing.seen))).sum()
            > TAKEN_SHARE * max(front.sum(), 10)
        ),
        moments,
    )
    times_s = [each.frame.time_s for each in covered if each.frame.time_s < launch.time_s + STEADIED_S]
    quick = bool(moments) and moments[-1].frame.time_s - launch.time_s < USUAL_FLIGHT_S + STEADIED_S
    return times_s[-4:] if quick and times_s and times_s[-1] - launch.time_s > 0.1 else [launch.time_s]


def _timed(footage: RegisteredFootage, launch: Launch, time_s: float, moments: Sequence[Moment]) -> Launch:
    time_s = max(time_s, footage.footage.between()[0].time_s)
    before, *later = footage.nearest(time_s - 0.12, time_s - 0.02) or [moments[0].frame]
    in_place = later[0] if later else before
    return replace(launch, before=launch.before if launch.seen else before, in_place=in_place, time_s=time_s)


def _share_held(
    table_map: TableMap, launch: Launch, landing: Landing, watched: Picture, moments: Sequence[Moment]
) -> float:
    """Of the ring round the landed card. A hand that brought it and has not gone is as still as it is."""
    rest_mm = table_map.lane.from_plane(landing.corners_mm)
    place = table_map.mask_of(rest_mm)
    around = table_map.mask_of(scaled(rest_mm, AROUND)) & ~place & watched
    new = changed(landing.seen.minus(launch.before)) & watched
    if moments and not launch.seen:  # the card may have been in the air already, and leave a ghost
        new &= changed(landing.seen.minus(moments[len(moments) // 2].frame))
    hand = arms(table_map, new, RESTING_HAND_CARDS)
    return float((hand & around).sum() / max(around.sum(), 1))
