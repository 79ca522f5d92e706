"""A card's skid, followed back from its rest by its look, for as long as friction explains its steps."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from vision.motion.difference import tones
from vision.motion.reference import RegisteredFrame, fresh
from vision.pictures import Millimetres, Picture, sampled
from vision.table.lane import grid
from vision.throws.landing import Landing

MOST_BRAKING_MM_S2 = 7000.0  # a sleeve on a cloth mat
LONGEST_SKID_S, SHORTEST_STEP_S = 0.6, 0.028
CELL_MM, CARD_CELLS, SEARCH_CELLS = 2.0, 30, 22  # each way from the middle
TURNS_RAD = np.radians([0, -10, 10, -20, 20])
SMEAR_SHARE = 0.4  # of a step
NOISE_TONES, CLEAR_SHARE, VAGUE_SHARE = 6.0, 0.4, 0.8  # of what differs from the table, and is not its look
SHADING_SHARE = 0.7  # of a change in brightness alone, that a shadow explains
PLACE_ERROR_MM = 5.0


@dataclass(frozen=True, eq=False)
class Pose:
    time_s: float  # in true seconds, whatever the footage's speed
    shift_mm: Millimetres  # from its rest
    turn_rad: float = 0.0
    is_clear: bool = True  # or else it may be in the air, or something else

    @property
    def away_mm(self) -> float:
        return float(np.linalg.norm(self.shift_mm))

    def corners_mm(self, rest_mm: Millimetres) -> Millimetres:
        cos, sin, middle_mm = np.cos(self.turn_rad), np.sin(self.turn_rad), rest_mm.mean(axis=0)
        return np.asarray(middle_mm + self.shift_mm + (rest_mm - middle_mm) @ [(cos, sin), (-sin, cos)])


@dataclass(frozen=True, eq=False)
class Skid:
    poses: list[Pose]  # the latest first
    unseen_mm: float  # that it may have slid before the earliest


def find_skid(landing: Landing, before: RegisteredFrame, slowness: float) -> Skid:
    """`before` shows the table without the card."""
    matcher, poses = _Matcher(landing, before), [Pose(landing.still_s / slowness, np.zeros(2))]
    for frame in _earlier_frames(landing, slowness):
        last, later, time_s = poses[-1], poses[-2:][0], frame.time_s / slowness
        pace = 0.0 if later is last else (last.time_s - time_s) / (later.time_s - last.time_s)
        step_mm, turn_rad = pace * (last.shift_mm - later.shift_mm), pace * (last.turn_rad - later.turn_rad)
        pose = matcher.near(frame, Pose(time_s, last.shift_mm + step_mm, last.turn_rad + turn_rad), step_mm)
        if pose is None or not _slid(poses, pose):
            return Skid(poses, _longest_step_mm(poses, last.time_s - time_s))
        poses.append(pose)
    return Skid(poses, _longest_step_mm(poses, LONGEST_SKID_S))


def _earlier_frames(landing: Landing, slowness: float) -> Iterator[RegisteredFrame]:
    from_s = landing.still_s - LONGEST_SKID_S * slowness
    frames = landing.change.footage.backwards(landing.still_s, from_s, SHORTEST_STEP_S * slowness)
    return reversed(fresh(list(frames)[::-1])[:-1])


def _longest_step_mm(poses: list[Pose], step_s: float) -> float:
    """That a skid can have made in the time before the earliest of those poses."""
    speed_mm_s = np.sqrt(2 * MOST_BRAKING_MM_S2 * (poses[-1].away_mm + PLACE_ERROR_MM))
    if len(poses) > 1:
        last_s = poses[-2].time_s - poses[-1].time_s
        mean_mm_s = np.linalg.norm(poses[-1].shift_mm - poses[-2].shift_mm) / last_s
        speed_mm_s = min(speed_mm_s, mean_mm_s + MOST_BRAKING_MM_S2 * last_s / 2)
    return float(speed_mm_s * step_s + MOST_BRAKING_MM_S2 * step_s**2 / 2)


def _slid(poses: list[Pose], pose: Pose) -> bool:
    """A card in the air is faster than that, or shows to one side of its line."""
    last, step_mm = poses[-1], pose.shift_mm - poses[-1].shift_mm
    if np.linalg.norm(step_mm) > _longest_step_mm(poses, last.time_s - pose.time_s) + PLACE_ERROR_MM:
        return False
    if last.away_mm < 2 * PLACE_ERROR_MM:
        return True
    x, y = last.shift_mm / last.away_mm
    along_mm, across_mm = step_mm @ (x, y), step_mm @ (y, -x)
    return bool(along_mm > 0 and abs(across_mm) < PLACE_ERROR_MM * (1 + along_mm / last.away_mm))


@dataclass(frozen=True, eq=False)
class _Matcher:
    landing: Landing
    before: RegisteredFrame

    def near(self, frame: RegisteredFrame, guess: Pose, step_mm: Millimetres) -> Pose | None:
        """The pose at which its look explains most of what differs from the table."""
        seen, table = (self._seen(each, guess.shift_mm, SEARCH_CELLS) for each in (frame, self.before))
        new, light = ((seen - table) ** 2).mean(axis=2), seen.mean(axis=2)
        x, y = np.round(SMEAR_SHARE * step_mm / CELL_MM / 2).clip(-7, 7).astype(int).tolist()
        streak = cv2.line(np.zeros((15, 15), np.float32), (7 - x, 7 - y), (7 + x, 7 + y), 1)
        best_gain, best = 0.0, None
        for turn_rad in guess.turn_rad + TURNS_RAD:
            turn = cv2.getRotationMatrix2D((CARD_CELLS, CARD_CELLS), -np.degrees(turn_rad), 1)
            card = cv2.filter2D(
                cv2.warpAffine(self._look, turn, self._look.shape[:2]), -1, streak / streak.sum()
            )
            mask, look = (card[..., 3] > 0.9).astype(np.float32), np.ascontiguousarray(card[..., :3])
            novelty, lights = (cv2.matchTemplate(it, mask, cv2.TM_CCORR) / mask.sum() for it in (new, light))
            misses = cv2.matchTemplate(seen, look, cv2.TM_SQDIFF, mask=mask) / (3 * mask.sum())
            misses -= SHADING_SHARE * (lights - look[mask > 0].mean()) ** 2
            _, gain, _, (column, row) = cv2.minMaxLoc(novelty - misses)
            left_share = (misses[row, column] - NOISE_TONES**2) / max(novelty[row, column], 1)
            if gain > best_gain and left_share < VAGUE_SHARE:
                shift_mm = guess.shift_mm + (np.array([column, row]) - SEARCH_CELLS) * CELL_MM
                best_gain = gain
                best = replace(guess, shift_mm=shift_mm, turn_rad=turn_rad, is_clear=left_share < CLEAR_SHARE)
        return best

    @cached_property
    def _look(self) -> Picture:
        """With a fourth channel that is 1 on the card."""
        look, corners_mm = (
            self._seen(self.landing.change.still.frame, np.zeros(2), 0),
            self.landing.corners_mm,
        )
        corners = np.round((corners_mm - corners_mm.mean(axis=0)) / CELL_MM + CARD_CELLS).astype(np.int32)
        inside = cv2.fillConvexPoly(np.zeros(look.shape[:2], np.float32), corners, 1)
        return np.dstack([look * inside[..., None], inside])

    def _seen(self, frame: RegisteredFrame, shift_mm: Millimetres, spare_cells: int) -> Picture:
        """A square of the table from straight above, in tones."""
        cells, lane = CARD_CELLS + spare_cells, self.landing.table_map.lane
        steps_mm = np.linspace(-cells * CELL_MM, cells * CELL_MM, 2 * cells + 1, dtype=float)
        places_mm = self.landing.corners_mm.mean(axis=0) + shift_mm + grid(steps_mm, steps_mm)
        places_px = lane.seen_from(frame.thumbnail_to_reference).to_px(places_mm)
        return tones(sampled(frame.thumbnail.picture, places_px)).astype(np.float32)
