"""Whether a falling card turned over. A turn can fall between frames, so each answer needs proof."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

import cv2
import numpy as np

from calibration.plane import inverse, transform
from vision.detect.cards.card import area, overlap
from vision.detect.cards.patches import SQUARE, card_to_picture
from vision.games.flip.arrival import Arrival
from vision.games.flip.look import LOOK_PX, look_at
from vision.games.flip.release import Release
from vision.games.flip.sides import changed_sides_twice
from vision.motion.masks import grown
from vision.motion.reference import RegisteredFrame, fresh
from vision.motion.registration import resizing
from vision.pictures import Picture, Pixels
from vision.table.change import Change
from vision.table.flat import CARD_SIZE_MM

LONGEST_STEP_S = 0.045  # a card can turn over in a longer gap
REACH_PX = 14  # of the look's own pixels, each way
TURN_STEP, STRETCH_STEP = 0.14, 0.09
MOST_STEPS = 3  # of either, from one frame to the next
SMEARS = (0.0, 0.4, 0.8)  # of the way from one frame to the next
SHADING_SHARE = 0.85  # of a change in brightness alone, that a tilt explains
SHADOW_SHARE, MISS_WEIGHT = 0.6, 2.0
UNEXPLAINED_SHARE = 0.4  # of what differs from the table there
LEVEL_SHARE = 0.55  # of its length or its width, that a tilt may leave
NOISE_TONES, PRINT_SHARE = 7.0, 0.6
HELD_STEP, HELD_FRAMES, LEAST_FRAMES = 0.06, 2, 4  # the step is a share of its size


def turned_over(change: Change, arrival: Arrival, release: Release | None) -> bool | None:
    """None: not seen (H10), or seen both ways, as when the card's shadow passes for its other side."""
    turned = changed_sides_twice(change, arrival, release)
    return None if turned == _fell_flat(change, arrival, release) else turned


@dataclass(frozen=True, eq=False)
class _Pose:
    corners_px: Pixels  # in the reference frame's small pixels
    shows: bool
    gain: float  # how much of the frame the card's look explains there, and the table does not
    smear: float


_RANK = attrgetter("shows", "gain")


def _fell_flat(change: Change, arrival: Arrival, release: Release | None) -> bool:
    """Whether the side that lies uppermost shows in every frame, all the way back into the hand."""
    now, table_map = change.still.frame, change.table_map
    corners_px = table_map.to_px(arrival.rest_mm)
    look = look_at(now.tones, corners_px)
    printed = look.std(axis=(0, 1)).mean() > NOISE_TONES  # a plain back may be the colour of the hand
    start_mm = arrival.fall.start_mm
    if release is None and not (printed and table_map.shows(table_map.to_px(start_mm[:2], start_mm[2] / 2))):
        return False  # the hand does not show, so neither does the whole fall
    covered = grown(table_map.mask_of(arrival.rest_mm), 9)
    table = np.where(covered[..., None], arrival.before.tones, now.tones)
    held_px = None if release is None else release.small_px
    frames, slowness = [blobs.frame for blobs in arrival.falls.seen], arrival.falls.slowness
    if slowness == 1:  # a stall leaves a gap, in which it may have turned
        frames = fresh(change.footage.between(arrival.before.time_s, arrival.landed.time_s))
    step_px, moving, still = np.zeros(2), 0, 0
    for later, frame in pairwise(reversed(frames)):
        if (step_s := (later.time_s - frame.time_s) / slowness) > LONGEST_STEP_S:
            return False
        pose = _followed(frame, table, look, corners_px, step_px)
        if not pose.shows or not _is_level(change, pose.corners_px):
            return False
        step = np.abs(pose.corners_px - corners_px).mean() / np.ptp(corners_px, axis=0).mean()
        step_px, corners_px = (pose.corners_px - corners_px).mean(axis=0), pose.corners_px
        slow = step < HELD_STEP * step_s * 30
        moving, still = moving + (not slow), still + 1 if slow else 0
        in_hand = held_px is not None and overlap(corners_px, held_px) > 0.6
        aloft = printed and still >= HELD_FRAMES and frame.time_s < arrival.fall.launch_s + 0.1 * slowness
        if moving >= LEAST_FRAMES and (in_hand or aloft):
            return True
    return False


def _is_level(change: Change, corners_px: Pixels) -> bool:
    """At any height, a level card shows on the table as a larger one of the same shape."""
    thumbnail = change.footage.reference
    whole_px = transform(corners_px, resizing(thumbnail.small.shape[1::-1], thumbnail.frame.size_px))
    sides_mm = np.diff(change.model.plane.to_mm(whole_px)[[0, 1, 2]], axis=0)
    most, least = np.linalg.svd(sides_mm / CARD_SIZE_MM[:, None], compute_uv=False)
    return bool(least > LEVEL_SHARE * max(most, 1))


def _followed(
    frame: RegisteredFrame, table: Picture, look: Picture, corners_px: Pixels, step_px: Pixels
) -> _Pose:
    """The best pose near the last one: as far as a card that stays level can move, turn and tilt."""
    best = _matched(frame, table, look, corners_px + step_px, corners_px)
    cos, sin = np.cos(TURN_STEP), np.sin(TURN_STEP)
    changes = [np.array([(cos, sin), (-sin, cos)]), (1 + STRETCH_STEP) * np.eye(2)]
    changes += [np.eye(2) + STRETCH_STEP * np.array(way) for way in ([(1, 0), (0, 0)], [(0, 0), (0, 1)])]
    changes += [np.eye(2) + STRETCH_STEP / 2 * (1 - np.eye(2))]
    ways = [way for each in changes for way in (each, np.linalg.inv(each))]
    for _ in range(MOST_STEPS):
        middle_px = best.corners_px.mean(axis=0)
        guesses_px = (middle_px + (best.corners_px - middle_px) @ way for way in ways)
        tried = (
            _matched(frame, table, look, guess_px, corners_px, 2, [best.smear]) for guess_px in guesses_px
        )
        better = max(tried, key=_RANK)
        if _RANK(better) <= _RANK(best):
            break
        best = better
    return best


def _matched(
    frame: RegisteredFrame,
    table: Picture,
    look: Picture,
    guess_px: Pixels,
    last_px: Pixels,
    reach_px: int = REACH_PX,
    smears: Sequence[float] = SMEARS,
) -> _Pose:
    """The guess, shifted to where the card's look fits best."""
    seen, behind = (look_at(tones, guess_px, reach_px) for tones in (frame.tones, table))
    to_picture = card_to_picture(guess_px)
    step_px = (0.5 - transform(last_px.mean(axis=0), inverse(to_picture))) * LOOK_PX
    new = seen - behind
    means, new_means, new_squares = (
        cv2.matchTemplate(each, np.ones_like(look), cv2.TM_CCORR) / look.size for each in (seen, new, new**2)
    )
    novelty = new_squares - SHADOW_SHARE * new_means**2
    area_px, poses = area(guess_px), []
    for share in smears:
        blurred = _smeared(look, share * step_px)
        misses = cv2.matchTemplate(seen, blurred, cv2.TM_SQDIFF) / look.size
        misses -= SHADING_SHARE * (means - blurred.mean()) ** 2
        shows = misses < np.minimum(UNEXPLAINED_SHARE * novelty, PRINT_SHARE * blurred.var() + NOISE_TONES**2)
        # Or a shadow, or a hand, would draw it away by being the greater change.
        gains = np.minimum(novelty, blurred.var() / UNEXPLAINED_SHARE + novelty / 4) - MISS_WEIGHT * misses
        _, gain, _, (x, y) = cv2.minMaxLoc(gains, shows.astype(np.uint8) if shows.any() else None)
        corners_px = transform(SQUARE + (np.array([x, y]) - reach_px) / LOOK_PX, to_picture)
        poses.append(
            _Pose(corners_px, bool(shows[y, x]), gain * (area_px if gain > 0 else 1 / area_px), share)
        )
    return max(poses, key=_RANK)


def _smeared(look: Picture, by_px: Pixels) -> Picture:
    x, y = np.round(by_px.clip(-10, 10) / 2).astype(int).tolist()
    streak = cv2.line(np.zeros((11, 11), np.float32), (5 - x, 5 - y), (5 + x, 5 + y), 1)
    return cv2.filter2D(look, -1, streak / streak.sum(), borderType=cv2.BORDER_REPLICATE)
