"""How each frame shows the card's print, against a card that slides flat from its start to its rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.motion.reference import RegisteredFrame
from vision.pictures import Millimetres, Picture, Pixels, sampled
from vision.table.flat import long_axis
from vision.table.lane import Lane, grid, shown

STEP_MM = 1.5
ROOM_MM = 75.0  # round the straight line from start to rest, which a slide keeps to
TEMPLATE_MM = 60.0  # half the side of a square that holds the card at any angle
UNDER_WAY_MM = 12.0  # nearer than this to either end, a frame shows neither a flight nor a slide
ON_LINE_MM, OFF_COURSE_MM = 3.0, 12.0
BLUR_SHARES = (0.0, 0.3, 0.6, 1.0)  # of the time between frames, for which the shutter may be open
FIT_STEPS, WILD_STRETCH = 10, 0.35
ANY_SHAPE, OWN_LENGTH = (1, 1, 1, 1, 1, 1), (1, 1, 1, 1, 0, 1)  # which terms of the stretch are fitted
SQUASH_GAIN = 0.025  # of likeness
FOLLOWED, LOST = 0.87, 0.78  # likenesses
FLAT_SWELL, AIRBORNE_SWELL = 0.012, 0.024  # 7 and 14 mm up, under a lens 60 cm away
FLAT_SQUASH, AIRBORNE_SQUASH = 0.07, 0.1  # blur alone shrinks a fit by a few percent


@dataclass(frozen=True)
class Pose:
    """How a frame shows the card, against a card that lies flat there."""

    likeness: float
    place_mm: Millimetres
    swell: float = 0.0  # relative growth, square to its travel, where blur does not reach
    squash: float = 0.0  # the most that any direction has shrunk

    @property
    def is_flat(self) -> bool:
        return self.likeness >= FOLLOWED and self.swell < FLAT_SWELL and self.squash < FLAT_SQUASH

    @property
    def is_lifted(self) -> bool:
        """It looks nearer, or lies off a slide's line. A shadow's edge across its print only squashes it."""
        return self.swell > AIRBORNE_SWELL or bool(abs(self.place_mm[0]) > ON_LINE_MM)

    @property
    def is_in_air(self) -> bool:
        if not self.is_flat and abs(self.place_mm[0]) > OFF_COURSE_MM:  # nothing like it lies on the way
            return True
        slack = 1 if self.likeness >= FOLLOWED else 3  # a poor fit must be much further out
        return (
            self.likeness < LOST
            or self.swell > slack * AIRBORNE_SWELL
            or self.squash > slack * AIRBORNE_SQUASH
        )


class StraightWay:
    """The straight way from the card's start to its rest, in millimetres across it and along it."""

    def __init__(
        self,
        lane: Lane,
        start_mm: Millimetres,
        rest_mm: Millimetres,
        frames: Sequence[RegisteredFrame],
        after: RegisteredFrame,
    ) -> None:
        self._lane = lane
        self._start_s, self._duration_s = frames[0].time_s, frames[-1].time_s - frames[0].time_s
        self._frame_s = self._duration_s / max(len(frames) - 1, 1)
        self._origin_mm = start_mm.mean(axis=0)
        travel_mm = rest_mm.mean(axis=0) - self._origin_mm
        self.length_mm = float(np.linalg.norm(travel_mm))
        along = travel_mm / self.length_mm
        self._axes = np.array([(along[1], -along[0]), along])
        self._spin_deg = float(
            np.degrees(np.angle((long_axis(rest_mm) @ (1, 1j)) / (long_axis(start_mm) @ (1, 1j))))
        )
        square_mm = np.arange(-TEMPLATE_MM, TEMPLATE_MM + 0.1, STEP_MM)
        self._card = _grey(after, self._places_px(after, grid(square_mm, square_mm + self.length_mm)))
        corners_px = ((rest_mm - rest_mm.mean(axis=0)) @ self._axes.T + TEMPLATE_MM) / STEP_MM
        self._mask = cv2.fillConvexPoly(
            np.zeros(self._card.shape, np.uint8), corners_px.round().astype(np.int32), 1
        )
        room_mm = ROOM_MM + 20
        self._corner_mm = np.array([-room_mm, -room_mm])
        self._corridor_mm = grid(
            np.arange(-room_mm, room_mm, STEP_MM), np.arange(-room_mm, self.length_mm + room_mm, STEP_MM)
        )
        self._placed: tuple[RegisteredFrame, Pixels] | None = None
        self._background = self._corridor(frames[0]), self._corridor(frames[-1])

    def is_under_way(self, pose: Pose) -> bool:
        return bool(UNDER_WAY_MM < pose.place_mm[1] < self.length_mm - UNDER_WAY_MM)

    def pose(self, frame: RegisteredFrame) -> Pose | None:
        """None where the camera does not show the place at which a sliding card would be."""
        left = self._share_left(frame)
        expected_mm = np.array([0, self.length_mm * (1 - left**2)])  # friction slows it evenly
        if not shown(frame.thumbnail.picture, self._places_px(frame, expected_mm), 8):
            return None
        step_mm = self.step_mm(frame)
        corridor = self._corridor(frame)
        tries = (
            self._match(corridor, self._spin_deg * share, step_mm * BLUR_SHARES[2])
            for share in (left**2, left, min(1.0, left + 0.3))
        )
        _, turn_deg, place_px = max(tries, key=lambda attempt: attempt[0])
        layers = cv2.merge(
            [corridor, *(cv2.Sobel(corridor, -1, x, 1 - x, ksize=1, scale=0.5) for x in (1, 0))]
        )

        def best_fit(free: Sequence[int]) -> Pose:
            fits = (self._fit(layers, turn_deg, place_px, step_mm * share, free) for share in BLUR_SHARES)
            return max(fits, key=lambda pose: pose.likeness)

        pose = best_fit(ANY_SHAPE)
        if pose.likeness < FOLLOWED or pose.squash < FLAT_SQUASH:
            return pose
        # Blur leaves little to measure along the way, so a squash counts only if it is needed.
        unsquashed = best_fit(OWN_LENGTH)
        return unsquashed if unsquashed.likeness > pose.likeness - SQUASH_GAIN else pose

    def step_mm(self, frame: RegisteredFrame) -> float:
        """How far a slide would move from this frame to the next."""
        return 2 * self.length_mm * self._share_left(frame) / self._duration_s * self._frame_s

    def _share_left(self, frame: RegisteredFrame) -> float:
        return 1 - (frame.time_s - self._start_s) / self._duration_s

    def _places_px(self, frame: RegisteredFrame, points_mm: Millimetres) -> Pixels:
        return self._lane.seen_from(frame.thumbnail_to_reference).to_px(
            self._origin_mm + points_mm @ self._axes
        )

    def _corridor(self, frame: RegisteredFrame) -> Picture:
        if self._placed is None or self._placed[0].placement is not frame.placement:
            self._placed = frame, self._places_px(frame, self._corridor_mm)
        return _grey(frame, self._placed[1])

    def _template(self, turn_deg: float, blur_mm: float) -> tuple[Picture, Picture]:
        """The card as it would look on the move, and the part of that which is all card."""
        size_px = self._card.shape[::-1]
        turn = cv2.getRotationMatrix2D((TEMPLATE_MM / STEP_MM,) * 2, turn_deg, 1)
        smear = (1, 1 + 2 * round(min(blur_mm, 40) / STEP_MM / 2))
        card = cv2.blur(cv2.warpAffine(self._card, turn, size_px), smear)
        mask = cv2.erode(cv2.warpAffine(self._mask, turn, size_px), np.ones(smear[::-1], np.uint8))
        return card, mask

    def _match(self, corridor: Picture, turn_deg: float, blur_mm: float) -> tuple[float, float, Picture]:
        card, mask = (each[::2, ::2] for each in self._template(turn_deg, blur_mm))

        def likenesses(picture: Picture) -> Picture:
            scores = cv2.matchTemplate(picture[::2, ::2], card, cv2.TM_CCOEFF_NORMED, mask=mask)
            return np.nan_to_num(scores, nan=-1, posinf=-1, neginf=-1)

        scores = likenesses(corridor)
        # A creature may look much like the card, but it is there all along.
        for still in self._background:
            scores = np.where(np.abs(scores - likenesses(still)) < 0.03, scores - 0.3, scores)
        _, best, _, place_px = cv2.minMaxLoc(scores)
        return best, turn_deg, 2.0 * np.array(place_px)

    def _fit(
        self, layers: Picture, turn_deg: float, place_px: Picture, blur_mm: float, free: Sequence[int]
    ) -> Pose:
        """Stretch the print to match the frame: Gauss-Newton, with the light as two more terms.

        OpenCV's alignment cannot hold some terms of a stretch still while it fits the others.
        """
        card, mask = self._template(turn_deg, blur_mm)
        rows, columns = np.nonzero(mask)
        offsets = np.c_[columns, rows, np.ones(len(rows))] - (TEMPLATE_MM / STEP_MM, TEMPLATE_MM / STEP_MM, 0)
        wanted = card[rows, columns]
        to_corridor = np.c_[np.eye(2), place_px + TEMPLATE_MM / STEP_MM]
        for _ in range(FIT_STEPS):
            seen, *slopes = sampled(layers, (offsets @ to_corridor.T)[None])[0].T
            terms = np.c_[slopes[0][:, None] * offsets, slopes[1][:, None] * offsets, wanted, offsets[:, 2]]
            terms[:, :6] *= free
            step = np.linalg.solve(terms.T @ terms + np.eye(8), -terms.T @ seen)[:6].reshape(2, 3)
            to_corridor += step
            if (
                np.abs(step[:, :2]).max() < 0.001
                or np.abs(to_corridor[:, :2] - np.eye(2)).max() > WILD_STRETCH
            ):
                break
        alike = float(np.cov(seen, wanted)[0, 1] / (seen.std() * wanted.std() + 1))
        swell = np.linalg.norm(to_corridor[0, :2]) - 1
        squash = 1 - np.linalg.svd(to_corridor[:, :2])[1][-1]
        return Pose(alike, self._corner_mm + to_corridor[:, 2] * STEP_MM, float(swell), float(squash))


def _grey(frame: RegisteredFrame, places_px: Pixels) -> Picture:
    grey = cv2.cvtColor(sampled(frame.thumbnail.picture, places_px), cv2.COLOR_BGR2GRAY)
    return cv2.GaussianBlur(grey.astype(np.float32), (3, 3), 0)
