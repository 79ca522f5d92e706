"""What a token shows to the camera, straightened to the table: it tells whether it still lies there."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.plane import inverse, transform
from vision.detect.cards.patches import Pyramid, card_to_picture, side_lengths
from vision.motion.difference import tones
from vision.motion.masks import grown
from vision.pictures import Picture, Pixels, sampled

SIDE_PX = 64
TURNS = 90
SHIFTS_PX = np.array([x + 1j * y for x in (-1.5, 0, 1.5) for y in (-1.5, 0, 1.5)])
SAME_EDGE = 0.6  # of an edge's strength, by which it may differ
STRONG_TONES = 60.0  # one bright edge must not outvote the rest

_TO_SQUARE = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, SIDE_PX]]) / SIDE_PX


@dataclass(frozen=True, eq=False)
class Face:
    """A square of the table, and the token's part of it."""

    tones: Picture
    mask: Picture

    @classmethod
    def of(cls, pyramid: Pyramid, square_px: Pixels, outline_px: Pixels) -> "Face":
        return cls(tones_in(pyramid, square_px), mask_in(square_px, outline_px))

    def share_in(self, other: Picture, without: Picture | None = None) -> float:
        """How much of its outline and print shows in other tones of the same square, in any light."""
        mine, theirs = _edges(self.tones), _edges(other)
        strength = np.linalg.norm(mine, axis=2)
        weights = strength.clip(max=STRONG_TONES) ** 2 * grown(self.mask, 3)
        found = np.linalg.norm(mine - theirs, axis=2) < SAME_EDGE * strength
        if without is not None:
            found &= grown(without, 3) == 0
        return float(weights[found].sum() / max(weights.sum(), 1))

    def likeness(self, other: "Face") -> float:
        """From -1 to 1, whichever way the other is turned."""
        mine, theirs = (np.argwhere(face.mask) @ (1j, 1) for face in (self, other))
        mine = mine[:: 1 + len(mine) // 400]
        turned = np.exp(2j * np.pi * np.arange(TURNS) / TURNS)[:, None] * (mine - mine.mean())
        places = (turned + theirs.mean() + SHIFTS_PX[:, None, None]).reshape(-1, len(mine))
        seen, wanted = _print_at(other.tones, places), _print_at(self.tones, mine[None])
        return float((seen @ wanted[0]).max())


def tones_in(pyramid: Pyramid, square_px: Pixels) -> Picture:
    px_per_sample = float(side_lengths(square_px).mean()) / SIDE_PX
    return tones(pyramid.sample(card_to_picture(square_px) @ _TO_SQUARE, (SIDE_PX, SIDE_PX), px_per_sample))


def mask_in(square_px: Pixels, outline_px: Pixels) -> Picture:
    corners = transform(outline_px, inverse(card_to_picture(square_px) @ _TO_SQUARE)).clip(-1e4, 1e4)
    return cv2.fillConvexPoly(np.zeros((SIDE_PX, SIDE_PX), np.uint8), corners.round().astype(np.int32), 1)


def _edges(tones: Picture) -> Picture:
    return np.dstack([cv2.Sobel(tones, cv2.CV_32F, *way) for way in ((1, 0), (0, 1))])


def _print_at(tones: Picture, places: Picture) -> Picture:
    """A unit vector for each row of places, which are complex."""
    seen = sampled(tones, np.stack([places.real, places.imag], axis=-1)).astype(np.float32)
    rows = (seen - seen.mean(axis=1, keepdims=True)).reshape(len(places), -1)
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1))
