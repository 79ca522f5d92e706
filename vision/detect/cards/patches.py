"""Cuts out the straightened views of a card that the networks read, and maps their answers back."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from calibration.plane import inverse, transform
from vision.pictures import Picture, Pixels

SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float64)
"""A card's own coordinates: its corners, clockwise in the picture."""

PATCH_PX = 64
PATCH_BORDER = 0.22  # of the card, on each side
PLAIN_SHARE = 0.06  # of its brightness, by which a plain face varies
STANDING_OUT = 0.1  # the logarithm of a ratio of colours
FOREIGN_TONE = 0.2
LUMA = np.array([0.114, 0.587, 0.299])

STRIP_SHAPE = (48, 32)  # rows across a side, columns along it
STRIP_MM_PER_ROW = 0.4
STRIP_OUTSIDE_MM = 8.2  # more of the strip lies inside, to take in the printed frame
STRIP_OVERHANG = 0.04  # past each corner, whose rounding tells a bare card from a sleeve
STRIP_ROWS_MM = np.arange(STRIP_SHAPE[0]) * STRIP_MM_PER_ROW - STRIP_OUTSIDE_MM
"""How far inside the supposed side each row lies."""
STRIP_PROBES = (0.2, 0.8)  # where along a side its edge is reported
STRIP_OVERSAMPLING = 3


@dataclass
class Pyramid:
    """A picture and its halvings, so that a large card is sampled without aliasing."""

    picture: Picture
    _levels: list[Picture] = field(default_factory=list)

    @property
    def size_px(self) -> tuple[int, int]:
        return self.picture.shape[1], self.picture.shape[0]

    def sample(self, to_picture: Pixels, size_px: tuple[int, int], px_per_sample: float) -> Picture:
        level = int(np.clip(np.log2(max(px_per_sample, 1e-3)) + 0.4, 0, 5))
        self._levels = self._levels or [self.picture]
        while len(self._levels) <= level and min(self._levels[-1].shape[:2]) >= 8:
            height, width = (side // 2 for side in self._levels[-1].shape[:2])
            even = self._levels[-1][: 2 * height, : 2 * width]
            self._levels.append(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
        level = min(level, len(self._levels) - 1)
        shrink = 0.5**level
        to_level = np.array([[shrink, 0, (shrink - 1) / 2], [0, shrink, (shrink - 1) / 2], [0, 0, 1]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        # Black beyond the picture would pass for the edge of a card that nearly fills it.
        return cv2.warpPerspective(
            self._levels[level], to_level @ to_picture, size_px, flags=flags, borderMode=cv2.BORDER_REPLICATE
        )


def card_to_picture(corners_px: Pixels) -> Pixels:
    return np.asarray(cv2.getPerspectiveTransform(SQUARE.astype(np.float32), corners_px.astype(np.float32)))


def side_lengths(corners: Pixels) -> Pixels:
    """Side i runs from corner i to corner i + 1."""
    return np.asarray(np.linalg.norm(corners[..., [1, 2, 3, 0], :] - corners, axis=-1))


def whole_patch(pyramid: Pyramid, corners_px: Pixels) -> Picture:
    """The card stretched to a square, with some of the table round it."""
    step = (1 + 2 * PATCH_BORDER) / PATCH_PX
    start = step / 2 - PATCH_BORDER
    to_card = np.array([[step, 0, start], [0, step, start], [0, 0, 1]])
    px_per_sample = float(side_lengths(corners_px).mean()) * step
    return pyramid.sample(card_to_picture(corners_px) @ to_card, (PATCH_PX, PATCH_PX), px_per_sample)


def side_strip(pyramid: Pyramid, corners_px: Pixels, depth_mm: float) -> Picture:
    """The side from corner 0 to corner 1, with the card below it. The card is `depth_mm` deep that way."""
    rows, columns = STRIP_SHAPE
    along = (1 + 2 * STRIP_OVERHANG) / (columns * STRIP_OVERSAMPLING)
    across = STRIP_MM_PER_ROW / depth_mm
    to_card = np.array(
        [[along, 0, along / 2 - STRIP_OVERHANG], [0, across, STRIP_ROWS_MM[0] / depth_mm], [0, 0, 1]]
    )
    px_per_sample = float(side_lengths(corners_px)[1::2].mean()) * across
    size_px = (columns * STRIP_OVERSAMPLING, rows)
    strip = pyramid.sample(card_to_picture(corners_px) @ to_card, size_px, px_per_sample)
    return cv2.resize(strip, (columns, rows), interpolation=cv2.INTER_AREA)


def patch_mask(corners_px: Pixels, others_px: list[Pixels]) -> Picture:
    """Where a card's patch is clear of the other outlines."""
    mask, to_card = np.ones((PATCH_PX, PATCH_PX), np.uint8), inverse(card_to_picture(corners_px))
    for other_px in others_px:
        outline = ((transform(other_px, to_card) + PATCH_BORDER) * PATCH_PX / (1 + 2 * PATCH_BORDER)).astype(
            np.int32
        )
        cv2.fillConvexPoly(mask, outline, 0)
    return cv2.erode(mask, np.ones((5, 5), np.uint8))


def is_plain(patch: Picture, mask: Picture | None = None) -> bool:
    """Without a print, it may be a sleeve's back, or just a deck box or a zone that is marked on the mat."""
    mean, spread = cv2.meanStdDev(patch[16:-16, 16:-16], mask=None if mask is None else mask[16:-16, 16:-16])
    return bool(spread.mean() < PLAIN_SHARE * (mean.mean() + 30))


def is_plain_at(pyramid: Pyramid, corners_px: Pixels) -> bool:
    return is_plain(whole_patch(pyramid, corners_px))


def is_plain_back(patch: Picture) -> bool:
    """Plain, and unlike the table beyond three sides at least, as a zone or a gap in a row is not."""
    return is_plain(patch) and bool((np.abs(_steps(patch)).max(axis=1) > STANDING_OUT).sum() >= 3)


def tinted_sides(patch: Picture) -> Picture:
    """Which sides of a plain back show more by their tint than by their brightness."""
    steps = _steps(patch)
    return np.asarray(is_plain(patch) & (2 * np.abs(steps @ LUMA) < np.ptp(steps, axis=1)))


def _steps(patch: Picture) -> Picture:
    """(side, colour): the logarithm of the card's level over the table's."""
    turned = (np.rot90(patch, turns)[:, 14:-14] for turns in range(4))
    return np.log(
        [(side[12:18].mean(axis=(0, 1)) + 15) / (side[2:8].mean(axis=(0, 1)) + 15) for side in turned]
    )


def opacity(patch: Picture) -> float:
    """Near 0 where the table goes on inside the outline, as in a printed zone or round some lettering.

    It is how much the colours inside differ from those outside, and less if a pattern runs through its sides.
    """
    tones = np.log(patch.astype(np.float32) + 15)
    sides = np.concatenate([np.rot90(tones, turns)[:, 14:-14] for turns in range(4)], axis=1)
    inside, outside = sides[13:17], sides[5:8].mean(axis=0)
    # Each place against the one across the line, and then against places elsewhere round the outline.
    pairings = np.array([np.roll(outside, shift, axis=0) for shift in (0, 18, 54, 90, 126)])
    steps = np.abs(inside - pairings[:, None]).max(axis=-1).mean(axis=1).reshape(len(pairings), 4, -1)
    by_side = np.sort(steps)[..., steps.shape[-1] * 3 // 10]
    # A neighbour may lie along one side. But a print can match its neighbours' along three.
    across, *by_chance = np.sort(by_side)[:, : 3 if is_plain(patch) else 4].mean(axis=1)
    # A white frame on a white table goes on across the sides too, but its art is nowhere round about.
    middle = tones[16:-16:3, 16:-16:3].reshape(-1, 1, 3)
    foreign = np.abs(middle - outside[::3]).max(axis=-1).min(axis=1) > FOREIGN_TONE
    return float(max(across, foreign.mean() / 2) * min(1, across / (np.mean(by_chance) + 1e-6)))
