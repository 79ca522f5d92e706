"""Trapeze Artist and Orcish Paratroopers: whether the card lies face up (P1)."""

from dataclasses import replace

import cv2
import numpy as np

from vision.games.flip.measuring import MeasuredFlip
from vision.names.face import straightened
from vision.pictures import Picture

CARD_PX = np.array([32, 44])
INSIDE, WAIST, ART, TEXT = np.s_[5:-5, 5:-5], np.s_[16:-14, 5:-5], np.s_[7:17, 6:-6], np.s_[-17:-7, 6:-6]
DARK_LEVELS = 30
ONE_COLOUR_LEVELS = 1.6
# These are logarithms of ratios of brightness.
PLAIN, PRINTED, BUSY, FRAMED, INKED = 0.014, 0.03, 0.055, 0.05, 0.35
FAINT_LINE, CLEAR_LINE = 0.04, 0.2
ALIKE_HALVES = 0.18
BROWN_REDS, BROWN_SHARE = (0.08, 0.9), 0.65


def with_face(flip: MeasuredFlip) -> MeasuredFlip:
    if flip.orb is None or flip.orb.is_covered:
        return flip
    return replace(
        flip, face_up=is_face_up(straightened(flip.change.still.pyramid, flip.orb.corners_px, CARD_PX))
    )


def is_face_up(card: Picture) -> bool | None:
    """A face has a line across it between its art and its text. A back is plain, or is Magic's brown one.

    None for anything else, such as a sleeve with a picture, or a face under glare.
    """
    tones = np.log(card.astype(np.float32) + DARK_LEVELS)
    grey, (blue, green, red) = tones.mean(axis=2), cv2.split(tones[INSIDE])
    marks, line = np.abs(grey - cv2.blur(grey, (5, 5)))[INSIDE], _line_across(grey)
    detail, is_sleeve = (
        marks.mean(),
        _is_one_colour(card[INSIDE]) and marks.max() < INKED and not _is_framed(grey),
    )
    if (detail < PLAIN or is_sleeve) and line < CLEAR_LINE / 2:
        return False
    if ((red - green > BROWN_REDS[0]) & (red - green < BROWN_REDS[1]) & (green > blue)).mean() > BROWN_SHARE:
        halves = np.abs(np.median(tones[ART], axis=(0, 1)) - np.median(tones[TEXT], axis=(0, 1))).max()
        if halves < ALIKE_HALVES:
            return False if line < CLEAR_LINE / 2 and detail < BUSY else None
        return True if line > CLEAR_LINE else None
    is_printed = line > (FAINT_LINE if detail > PRINTED else CLEAR_LINE) and detail > PLAIN
    return True if is_printed and not is_sleeve else None


def _is_one_colour(picture: Picture) -> bool:
    """With any amount of glare, which takes it straight towards the lamp's colour."""
    variances = np.linalg.eigvalsh(np.cov(picture.reshape(-1, 3).T))
    return bool(variances[1] < ONE_COLOUR_LEVELS**2)


def _is_framed(grey: Picture) -> bool:
    steps = (np.median((side[1] - side[4])[6:-6]) for side in (np.rot90(grey, turns) for turns in range(4)))
    return bool(sorted(map(abs, steps))[1] > FRAMED)


def _line_across(grey: Picture) -> float:
    """The greatest step, up or down, that runs most of the way across its waist."""
    least, most = np.quantile((grey - np.roll(grey, 2, axis=0))[WAIST], (0.3, 0.7), axis=1)
    return float(max(least.max(), -most.min()))
