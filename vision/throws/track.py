"""A card's track, followed by its print from a place where it lay, and whether a hand went with it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np
from shapely import MultiPoint, Polygon

from vision.detect.cards.card import scaled, shared_area
from vision.detect.hands.hand import Window, WindowSearch
from vision.motion.difference import changed, substantial
from vision.motion.reference import RegisteredFrame
from vision.pictures import Millimetres, Picture
from vision.table.appearance import OTHER_LOOK, appearance_in, detail_likeness, thumbnail_pyramid
from vision.table.change import Change
from vision.table.tracking import TableView, shifted_to_fit
from vision.throws.features import Features
from vision.throws.landing import Landing
from vision.throws.movement import share_round

STEP_S, LONGEST_S = 0.06, 0.6
STEP_MM, UNMOVED_MM = 50, 4.0  # the first is from where its speed would have put it
EARLIER_S = (0.4, 0.8)  # two, so that the card leaves no ghost
HAND_MM, WINDOW_MM, PALM_MM = 85.0, 260.0, 95.0  # from a card to the middle of a hand that holds it; sizes
LEAST_HAND_CARDS = 0.1
SIDES_RAD = np.radians(np.arange(0, 360, 15))
HOLDING_HEIGHT_MM = 100.0  # of a hand that lays a card down, with the error of judging that by its size


@dataclass(frozen=True, eq=False)
class Step:
    change: Change
    frame: RegisteredFrame
    corners_mm: Millimetres  # on the plane, as if it lay there
    lay_mm: Millimetres  # the place that it is followed from
    moved_mm: float = 0.0  # since the last step, or 0 if that is too little to tell

    def others(self, mask_of: Callable[[Picture], Picture] = substantial) -> Picture:
        """A mask of all else that is on the move."""
        *since, until = map(mask_of, self._differences)
        own = (self.change.table_map.mask_of(scaled(each, 1.1)) for each in (self.corners_mm, self.lay_mm))
        return np.asarray((np.bitwise_and.reduce(since) | until) & ~np.bitwise_or(*own))

    @cached_property
    def _differences(self) -> list[Picture]:
        frame, change = self.frame, self.change
        earlier = change.footage.nearest(*(frame.time_s - ago_s for ago_s in EARLIER_S)) or [frame]
        return [frame.minus(each) for each in (*earlier, change.still.frame)]


def read_hand_at_rest(landing: Landing, hands: WindowSearch) -> Features:
    step = Step(landing.change, landing.seen, landing.corners_mm, landing.corners_mm)
    return Features(hand_gap_mm=_hand_gap_mm(step, hands))


def read_approach(landing: Landing, hands: WindowSearch, slowness: float = 1.0) -> Features:
    """Back from its rest."""
    change, landed_s, step_s = landing.change, landing.seen.time_s, STEP_S * slowness
    look = appearance_in(change.still.frame, change.table_map.lane, landing.corners_mm)
    frames = change.footage.backwards(landed_s - step_s, landed_s - LONGEST_S * slowness, step_s)
    track = list(_track(change, look, landing.corners_mm, landing.seen, frames))
    return _along(change, track, [step for step in track if step.moved_mm], hands, slowness)


def read_getaway(
    change: Change, start_mm: Millimetres, in_place: RegisteredFrame, hands: WindowSearch
) -> Features:
    """On from its start, where a hand is bound to be near."""
    look = appearance_in(in_place, change.table_map.lane, start_mm)
    frames = change.footage.between(in_place.time_s, min(in_place.time_s + LONGEST_S, change.time_s), 12)
    track = list(_track(change, look, start_mm, in_place, frames))
    away = [step for step in track if not shared_area(scaled(step.corners_mm, 0.8), scaled(start_mm, 0.8))]
    return _along(change, track, [step for step in away if step.moved_mm], hands, 1.0)


def _along(
    change: Change, track: list[Step], moving: list[Step], hands: WindowSearch, slowness: float
) -> Features:
    """`moving` are the steps that tell of a hand. One that keeps up at full speed is carrying it."""
    fastest = max(moving, key=lambda step: step.moved_mm, default=None)
    shares = [share_round(change.table_map, step.others(), step.corners_mm) for step in moving]
    return Features(
        flat_s=abs(track[-1].frame.time_s - track[0].frame.time_s) / slowness,
        escorted_share=float(np.quantile(shares, 0.25)) if shares else None,
        way_hand_gap_mm=_hand_gap_mm(fastest, hands) if fastest else None,
    )


def _track(
    change: Change,
    look: Picture,
    lay_mm: Millimetres,
    first: RegisteredFrame,
    frames: Iterable[RegisteredFrame],
) -> Iterator[Step]:
    """For as long as its print shows flat and at about its size, as that of a tumbling card does not."""
    table_map, lane, now = change.table_map, change.table_map.lane, change.still.frame

    def is_another_card(frame: RegisteredFrame, corners_mm: Millimetres) -> bool:
        """One that is there still, if only from under this one."""
        place = table_map.mask_of(corners_mm)
        moving = changed(frame.minus(now))[(place & ~table_map.mask_of(lay_mm)) > 0]
        return bool(moving.size > place.sum() / 3 and moving.sum() <= moving.size / 3)

    yield (last := Step(change, first, lay_mm, lay_mm))
    speed_mm = np.zeros(2)
    for frame in frames:
        if frame.repeats(last.frame):
            continue
        view = TableView(thumbnail_pyramid(frame), lane.seen_from(frame.thumbnail_to_reference))
        found_mm = shifted_to_fit(look, last.corners_mm + speed_mm, view, STEP_MM)
        if found_mm is None or is_another_card(frame, found_mm):
            return
        if detail_likeness(look, appearance_in(frame, lane, found_mm)) < OTHER_LOOK:
            return
        speed_mm = (found_mm - last.corners_mm).mean(axis=0)
        moved_mm = float(np.linalg.norm(speed_mm))
        yield (last := Step(change, frame, found_mm, lay_mm, moved_mm if moved_mm > UNMOVED_MM else 0.0))


def _hand_gap_mm(step: Step, hands: WindowSearch) -> float | None:
    """A hand that looks large is high up."""
    middle_mm = step.corners_mm.mean(axis=0)
    lane = step.change.table_map.lane.seen_from(step.frame.to_reference)
    px_per_mm = max(lane.plane.px_per_mm(middle_mm))
    for side_rad, _ in groupby(_busiest_sides_rad(step)):
        hand_mm = middle_mm + HAND_MM * np.array([np.cos(side_rad), np.sin(side_rad)])
        window = Window.facing(lane.to_px(hand_mm), lane.to_px(middle_mm), WINDOW_MM * px_per_mm)
        if hand := window.search(step.frame.colour(), hands):
            gap_mm = Polygon(step.corners_mm).distance(MultiPoint(lane.to_mm(hand.landmarks_px)))
            height_mm = lane.camera_mm[2] * (1 - PALM_MM * px_per_mm / max(hand.palm_px, 1))
            return float(np.hypot(gap_mm, max(height_mm - HOLDING_HEIGHT_MM, 0)))
    return None


def _busiest_sides_rad(step: Step) -> Iterator[float]:
    """Of the card: where most is moving, and then with shadows too, for which skin on wood can pass."""
    table_map, middle_mm = step.change.table_map, step.corners_mm.mean(axis=0)
    around = table_map.mask_of(scaled(step.corners_mm, 4))
    for near in (step.others(mask_of) & around for mask_of in (substantial, changed)):
        if table_map.cards_in(near) >= LEAST_HAND_CARDS:
            bearings_rad = np.angle((table_map.places_mm[near > 0] - middle_mm) @ (1, 1j))
            yield SIDES_RAD[np.exp(4 * np.cos(bearings_rad - SIDES_RAD[:, None])).sum(axis=1).argmax()]
