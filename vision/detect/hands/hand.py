"""A hand, and the square of a picture in which to look for one."""

import math
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from vision.pictures import Picture, Pixels

WRIST = 0
MIDDLE_KNUCKLES = [5, 9, 9, 13]  # index, middle (counted twice) and ring
PALM_AND_LOWER_FINGERS = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]

# The framing that the landmark model was trained on, as MediaPipe's own tracker makes it.
WINDOW_PER_PALM = 2.0
SHIFT_TO_FINGERS = 0.1

WINDOW_PX, MAX_OVERSAMPLING = 224, 4


@dataclass(frozen=True, slots=True)
class Window:
    """A square in a picture, turned clockwise by `turn_rad` so that its top is where the fingers point."""

    centre_px: tuple[float, float]
    side_px: float
    turn_rad: float = 0.0
    mirrored: bool = False

    @classmethod
    def facing(cls, centre_px: Pixels, target_px: Pixels, side_px: float) -> "Window":
        """For a hand whose fingers point at the target."""
        right, down = target_px - centre_px
        return cls((float(centre_px[0]), float(centre_px[1])), side_px, math.atan2(right, -down))

    def search(self, picture: Picture, hands: "WindowSearch") -> "Hand | None":
        """The hand in it, in the picture's pixels."""
        if (hand := hands.find_in_window(self.cut(picture, WINDOW_PX))) is None:
            return None
        to_picture = self.to_picture(WINDOW_PX)
        return Hand(hand.landmarks_px @ to_picture[:, :2].T + to_picture[:, 2], hand.score)

    def to_picture(self, samples: int) -> Pixels:
        """The 2 × 3 map from a crop of `samples` × `samples` pixels to the picture."""
        axes = _axes(self.turn_rad) * (-1 if self.mirrored else 1, 1) * self.side_px / samples
        return np.column_stack([axes, self.centre_px - axes @ np.full(2, (samples - 1) / 2)])

    def cut(self, picture: Picture, side_px: int) -> Picture:
        """The window's contents, black where the picture ends."""
        samples = side_px * min(MAX_OVERSAMPLING, max(1, round(self.side_px / side_px)))  # against aliasing
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        crop = cv2.warpAffine(picture, self.to_picture(samples), (samples, samples), flags=flags)
        return cv2.resize(crop, (side_px, side_px), interpolation=cv2.INTER_AREA)


@dataclass(frozen=True, slots=True)
class Hand:
    landmarks_px: Pixels
    """(21, 2), in MediaPipe's order: the wrist, then four points on each digit from the thumb on."""
    score: float
    """The landmark model's belief that this is a hand, from 0 to 1."""

    @property
    def box(self) -> tuple[float, float, float, float]:
        """(x0, y0, x1, y1) round the landmarks."""
        (x0, y0), (x1, y1) = self.landmarks_px.min(axis=0), self.landmarks_px.max(axis=0)
        return float(x0), float(y0), float(x1), float(y1)

    @property
    def palm_px(self) -> float:
        """From the wrist to the knuckles."""
        return math.dist(self.landmarks_px[MIDDLE_KNUCKLES].mean(axis=0), self.landmarks_px[WRIST])

    @property
    def window(self) -> Window:
        """The window in which the landmark model sees this hand best."""
        dx, dy = self.landmarks_px[MIDDLE_KNUCKLES].mean(axis=0) - self.landmarks_px[WRIST]
        turn_rad = math.atan2(dx, -dy)
        upright = self.landmarks_px[PALM_AND_LOWER_FINGERS] @ _axes(turn_rad)
        width, height = np.ptp(upright, axis=0)
        middle = (upright.min(axis=0) + upright.max(axis=0)) / 2 - (0, SHIFT_TO_FINGERS * height)
        x, y = _axes(turn_rad) @ middle
        return Window((float(x), float(y)), max(1.0, WINDOW_PER_PALM * float(max(width, height))), turn_rad)


class WindowSearch(Protocol):
    def find_in_window(self, window: Picture) -> Hand | None: ...


def _axes(turn_rad: float) -> Pixels:
    """Columns: a window's rightward and downward directions in the picture."""
    cos, sin = math.cos(turn_rad), math.sin(turn_rad)
    return np.array([[cos, -sin], [sin, cos]])
