"""Whether a card that has come to rest was flipped there, and not laid, tossed or knocked."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from vision.detect.cards.card import scaled
from vision.motion.difference import solid
from vision.motion.masks import closed
from vision.motion.reference import RegisteredFrame
from vision.pictures import Millimetres
from vision.table.appearance import appearance_in, detail_likeness
from vision.table.change import Change
from vision.throws.fall import LONGEST_FALL_S, Blobs, Fall, fall_to, toss_from, toss_to
from vision.throws.landing import AROUND, FINGER_SHARE, HAND_CARDS
from vision.throws.movement import arms

LOOK_BACK_S, PASSING_S = 6.0, 0.4  # a hand may pass over a card that lies there already
WITH_RIM = 1.25  # a plain back's only pattern is its outline
THERE = 0.7  # a likeness of detail
MOST_FRAMES = 32
SURE_SUPPORT, HAND_SUPPORT, TOSS_SLACK = 1.8, 4.5, 2.0  # in frames
COMING_S = 0.3
HIT_WITHIN_MM = 110.0  # between middles
HOLES_PX = 7  # that a hand has where it lies over a print of its own colour
CALLED_SUPPORT = 1.5  # what the players' word adds (H9)


@dataclass(frozen=True, eq=False)
class Arrival:
    rest_mm: Millimetres  # the card's corners
    before: RegisteredFrame  # from before any such fall
    landed: RegisteredFrame  # the first to show it lying there
    seen: list[Blobs]  # between the two
    fall: Fall
    odds: float  # that it was flipped: in frames of support, beyond those that it takes


def find_arrival(change: Change, rest_mm: Millimetres, *, called: bool) -> Arrival | None:
    """None if it has lain there for as long as the footage tells."""
    if (landed := _first_showing(change, rest_mm)) is None:
        return None
    table_map, now, middle_mm = change.table_map, change.still.frame, rest_mm.mean(axis=0)
    frames = change.footage.between(landed.time_s - LONGEST_FALL_S, landed.time_s, MOST_FRAMES)
    before, fresh = frames[0], (pair for pair in pairwise(frames) if not pair[1].repeats(pair[0]))
    seen = [Blobs.of(frame, earlier, (before, now)) for earlier, frame in fresh]
    fall = fall_to(table_map, seen, middle_mm, landed.time_s)
    needed = SURE_SUPPORT - CALLED_SUPPORT * called
    if _came_with_hand(change, rest_mm, before, landed):  # or, seen from above, the hand that let it go
        needed = HAND_SUPPORT if fall.narrows else math.inf
    if not called and fall.support > needed:
        needed = max(needed, toss_to(table_map, seen, middle_mm, landed.time_s).support - TOSS_SLACK)
    if fall.support > needed and _rose_from_table(change, seen, middle_mm, landed, fall):
        needed = math.inf
    return Arrival(rest_mm, before, landed, seen, fall, fall.support - needed)


def _rose_from_table(
    change: Change, seen: list[Blobs], rest_mm: Millimetres, landed: RegisteredFrame, fall: Fall
) -> bool:
    """As Devil does: a card lay in plain view until it flew, and its place has been bare since."""
    for card in change.model.gone:
        if landed.time_s - LONGEST_FALL_S < card.until_s <= change.time_s and not change.shows(card):
            start_mm = np.array([[*card.corners_mm(change.table_map.lane).mean(axis=0), 0]])
            if math.dist(start_mm[0, :2], rest_mm) < HIT_WITHIN_MM:
                continue  # the flipped card has covered or pushed it
            toss = toss_from(change.table_map, seen, start_mm, rest_mm, landed.time_s)
            frames = change.footage.nearest(toss.launch_s - 0.05, toss.launch_s - 0.2)
            if toss.support > max(fall.support / 2, 1) and any(change.shows(card, each) for each in frames):
                return True
    return False


def _came_with_hand(
    change: Change, rest_mm: Millimetres, before: RegisteredFrame, landed: RegisteredFrame
) -> bool:
    """Something larger than a card is beside it as it lands, and has only just come or has gone since."""
    table_map, [coming] = change.table_map, change.footage.nearest(landed.time_s - COMING_S) or [before]
    new, come, gone = (  # both ways, so that no shadow counts
        solid(signed) & solid(-signed) for signed in map(landed.minus, (before, coming, change.still.frame))
    )
    beside = 1 - table_map.mask_of(scaled(rest_mm, 1.1))
    hand = arms(table_map, closed(new & (come | gone) & beside, HOLES_PX) & beside, HAND_CARDS)
    around = table_map.mask_of(scaled(rest_mm, AROUND)) & beside
    return bool((hand & around).sum() > FINGER_SHARE * around.sum())


def _first_showing(change: Change, rest_mm: Millimetres) -> RegisteredFrame | None:
    """By detail alone, as the shadow of the hand that let it go is often on it."""
    lane, now, around_mm = change.table_map.lane, change.still.frame, scaled(rest_mm, WITH_RIM)
    resting = appearance_in(now, lane, around_mm)
    earlier: list[tuple[RegisteredFrame, float]] = []
    first = now
    for frame in change.footage.backwards(now.time_s, now.time_s - LOOK_BACK_S, 0.03):
        earlier.append((frame, detail_likeness(appearance_in(frame, lane, around_mm), resting)))
        if earlier[-1][1] > THERE:
            first = frame
        elif first.time_s - frame.time_s > PASSING_S:
            break
    without = [alike for frame, alike in earlier if frame.time_s < first.time_s]
    return first if len(without) > 2 and np.median(without) < THERE else None
