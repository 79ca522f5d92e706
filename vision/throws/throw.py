"""What the footage shows of a card's way from a start: to its rest, or off into the unknown."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from vision.detect.cards.card import scaled
from vision.motion.difference import changed, solid, substantial
from vision.motion.masks import closed, pieces
from vision.motion.reference import RegisteredFootage, RegisteredFrame, fresh
from vision.pictures import Millimetres
from vision.table.change import Change
from vision.table.table_map import TableMap
from vision.throws.course import GAP_S, filmed_s, flicked_course, is_loose_near, shows_bare
from vision.throws.features import Features
from vision.throws.landing import Landing
from vision.throws.launch import Launch
from vision.throws.movement import AROUND, Moment, arm_followed_share, moment_of

FIRST_S, FIRST_FRAMES, LATER_FRAMES = 0.25, 6, 16  # the first tell a flick from a carry, so none is skipped
SHORTEST_FLIGHT_S, USUAL_FLIGHT_S = 0.15, 1.15  # at true speed
TAKEN_SHARE, STEADIED_S = 0.4, 0.35
AWAY_MM = np.array(
    [(way * across, along) for way in (0, -1, 1) for across, along in ((300, 250), (600, 700), (1100, 400))]
)
AWAY_S = (0.4, 0.7)
HOP_MM = 130.0
ALONG_ROW_SLOPE = 0.3
EMPTY_SHARE = 0.15
ONE_CARD = 0.4, 2.5  # in cards, as a change


@dataclass(frozen=True, eq=False)
class Throw:
    table_map: TableMap  # in the launch's lane
    launch: Launch
    landing: Landing | None  # None if it left, and was not seen to arrive
    features: Features


def read_departure(change: Change, table_map: TableMap, launch: Launch) -> Throw:
    now, start_mm = change.still.frame, launch.corners_mm.mean(axis=0)
    end_s = min(now.time_s, launch.time_s + max(AWAY_S))
    # The player's own hands move behind the start, so only what is over the table counts.
    moments = [each.within(table_map.ahead) for each in _moments(change, table_map, launch, end_s)]
    courses = (
        flicked_course(
            table_map, moments, (start_mm, start_mm + away_mm), [launch.time_s], launch.time_s + flight_s
        )
        for away_mm in AWAY_MM
        for flight_s in AWAY_S
    )
    features = Features(
        course_frames=max(course.frames * course.support for course in courses) if moments else 0,
        filmed_share=_filmed_share(moments, launch.time_s, end_s),
        hand_left_share=_hand_left_share(table_map, launch, now),
    )
    return Throw(table_map, launch, None, _leaving(table_map, launch, moments) | features)


def read_throw(table_map: TableMap, launch: Launch, landing: Landing) -> Throw | None:
    """None if there was no time for one. A launch that was not seen gets the time that the flight gives."""
    change, end_s = landing.change, landing.down_s
    moments = _moments(change, table_map, launch, end_s)
    leaving = _leaving(table_map, launch, moments)
    launches_s = _possible_launches_s(table_map, launch, moments, landing, shot=bool(leaving.shot_frames))
    if not (moments and launches_s):
        return None
    rest_mm = table_map.lane.from_plane(landing.corners_mm)
    ends_mm = launch.corners_mm.mean(axis=0), rest_mm.mean(axis=0)
    course = flicked_course(table_map, moments, ends_mm, launches_s, end_s)
    across_mm, along_mm = np.abs(ends_mm[1] - ends_mm[0])
    # After a hop the flicking hand is bound to be near, so only what is over the table counts.
    hopped = np.hypot(across_mm, along_mm) < HOP_MM
    watched = ~table_map.mask_of(scaled(launch.corners_mm, 1.2)) & (table_map.ahead if hopped else 1)
    empty_for_s = _empty_until_s(landing, launch, moments) - course.launch_s
    features = landing.features(launch.before, watched) | Features(
        way_s=end_s - course.launch_s,
        missing_s=max(empty_for_s, 0) * (1 - course.support),
        filmed_share=_filmed_share(moments, course.launch_s, end_s),
        course_share=None if hopped else course.support,
        course_frames=None if hopped else course.frames * course.support,
        arm_followed_share=None if hopped else arm_followed_share(table_map, moments, ends_mm),
        other_landings=_other_landings(table_map, launch, landing),
    )
    if launch.seen:
        afterwards = change.still.frame, landing.seen
        left_share = min(_hand_left_share(table_map, launch, frame, rest_mm) for frame in afterwards)
        features |= leaving | Features(hand_left_share=left_share)
    else:
        features |= Features(aside_mm=across_mm - ALONG_ROW_SLOPE * along_mm)
    if course.launch_s != launch.time_s:
        launch = _timed(change.footage, launch, course.launch_s, moments)
    if not hopped and end_s - launch.time_s < SHORTEST_FLIGHT_S:  # noise has hidden a camera's stall
        launch = replace(launch, time_s=end_s - min(AWAY_S))
    return Throw(table_map, launch, landing, features)


def _moments(change: Change, table_map: TableMap, launch: Launch, end_s: float) -> list[Moment]:
    footage, first = change.footage, launch.in_place if launch.seen else launch.before
    first_s = min(end_s, first.time_s + FIRST_S) if launch.seen else first.time_s
    frames = footage.between(first.time_s + 0.001, first_s, FIRST_FRAMES)
    frames += footage.between(first_s + 0.001, end_s, LATER_FRAMES)
    now = change.still.frame
    return [moment_of(table_map, frame, launch.before, now) for frame in fresh([first, *frames])[1:]]


def _filmed_share(moments: Sequence[Moment], start_s: float, end_s: float) -> float:
    later_s = [each.frame.time_s for each in moments if each.frame.time_s > start_s]
    # Only so many frames are read of a long way, and the gaps between those are no fault of the footage.
    if len(later_s) >= LATER_FRAMES:
        return 1.0
    return min(max(filmed_s(start_s, later_s), default=0) / max(end_s - start_s, 1e-3), 1.0)


def _leaving(table_map: TableMap, launch: Launch, moments: Sequence[Moment]) -> Features:
    if not launch.seen:
        return Features()
    timed = zip(filmed_s(launch.time_s, [each.frame.time_s for each in moments]), moments, strict=True)
    bare = [(after_s, each) for after_s, each in timed if shows_bare(table_map, each, launch.corners_mm)]
    start_mm = launch.corners_mm.mean(axis=0)
    shot = [each for after_s, each in bare if after_s < FIRST_S and is_loose_near(table_map, each, start_mm)]
    return Features(
        lain_s=launch.lain_s,
        leaving_s=launch.leaving_s,
        drawn_back_mm=launch.drawn_back_mm,
        bare_after_s=min([USUAL_FLIGHT_S, *(after_s for after_s, _ in bare)]),
        shot_frames=len(shot),
    )


def _hand_left_share(
    table_map: TableMap, launch: Launch, now: RegisteredFrame, rest_mm: Millimetres | None = None
) -> float:
    """A hand that has come down on a card has changed the table on either side of it too."""
    place, around = (table_map.mask_of(scaled(launch.corners_mm, scale)) for scale in (1.2, 1.9))
    beside = around & ~place & table_map.ahead & (table_map.places_mm[..., 1] < launch.corners_mm[:, 1].max())
    if rest_mm is not None:
        beside &= ~table_map.mask_of(scaled(rest_mm, AROUND))
    return float((solid(now.minus(launch.before)) & beside).sum() / max(beside.sum(), 1))


def _empty_until_s(landing: Landing, launch: Launch, moments: Sequence[Moment]) -> float:
    """When the landing place last looked as it did before the launch."""
    card = landing.table_map.mask_of(landing.corners_mm)
    card &= changed(landing.change.still.frame.minus(launch.before))
    empty = (
        each.frame.time_s
        for each in reversed(moments)
        if (card & changed(each.frame.minus(launch.before))).sum() < EMPTY_SHARE * card.sum()
    )
    return next(empty, launch.before.time_s)


def _other_landings(table_map: TableMap, launch: Launch, landing: Landing) -> int:
    new = substantial(landing.change.still.frame.minus(launch.before)) & table_map.ahead
    count, labels = pieces(closed(new, 3))
    cards = table_map.cards_by_label(count, labels)
    ends = table_map.mask_of(launch.corners_mm) | landing.table_map.mask_of(landing.corners_mm)
    cards[labels[ends > 0]] = 0
    return int(((cards > ONE_CARD[0]) & (cards < ONE_CARD[1])).sum())


def _possible_launches_s(
    table_map: TableMap, launch: Launch, moments: Sequence[Moment], landing: Landing, *, shot: bool
) -> list[float]:
    """Any time within reach, if it was not seen. A hand that steadies a card can hide it early, too."""
    footage, latest_s = landing.change.footage, min(launch.time_s, landing.down_s - SHORTEST_FLIGHT_S)
    if not launch.seen:
        starts_late = launch.before.time_s <= footage.footage.between()[0].time_s
        earliest_s = max(landing.down_s - USUAL_FLIGHT_S, -np.inf if starts_late else launch.before.time_s)
        return list(np.arange(earliest_s, latest_s + 0.02, 1 / 30))
    if landing.down_s - launch.time_s < 2 * SHORTEST_FLIGHT_S:  # a stalled camera goes on showing it in place
        for stalled in fresh(footage.between(launch.time_s - max(AWAY_S), launch.time_s))[-1:]:
            if latest_s < launch.time_s or stalled.time_s < launch.time_s - GAP_S:
                return [max(stalled.time_s, launch.time_s - STEADIED_S)]
    rest_mm = table_map.lane.from_plane(landing.corners_mm)
    front = table_map.mask_of(launch.corners_mm) & table_map.ahead & ~table_map.mask_of(rest_mm)
    covered = takewhile(
        lambda each: (
            (each.changed_since & front & changed(each.frame.minus(landing.seen))).sum()
            > TAKEN_SHARE * max(front.sum(), 10)
        ),
        () if shot else moments,
    )
    times_s = [each.frame.time_s for each in covered if each.frame.time_s < launch.time_s + STEADIED_S]
    quick = landing.down_s - launch.time_s < USUAL_FLIGHT_S + STEADIED_S
    return times_s[-4:] if quick and times_s and times_s[-1] - launch.time_s > 0.1 else [launch.time_s]


def _timed(footage: RegisteredFootage, launch: Launch, time_s: float, moments: Sequence[Moment]) -> Launch:
    time_s = max(time_s, footage.footage.between()[0].time_s)
    before, *later = footage.nearest(time_s - 0.12, time_s - 0.02) or [moments[0].frame]
    in_place = later[0] if later else before
    return replace(launch, before=launch.before if launch.seen else before, in_place=in_place, time_s=time_s)
