"""What differs between two views of one place, whatever the exposure or the lamp has done meanwhile."""

import cv2
import numpy as np

from vision.pictures import Picture, brightest

TONES_PER_E_FOLD = 80
DARK_OFFSET = 14  # grey levels: keeps noise in the shadows from looking like a large ratio
TONE_OF_LEVEL = np.round(TONES_PER_E_FOLD * np.log1p(np.arange(256) / DARK_OFFSET)).astype(np.uint8)
CHANGE_TONES = 11  # 15% brighter or darker, in some colour
MAX_BAND_TONES = 14  # of mains flicker under a rolling shutter
SHADOW_TONES, SHADOW_TINT_TONES = 55, 8  # a shadow halves the light at most, and hardly changes its colour
LIGHT_CELL_PX = 12
LIGHT_SPAN_CELLS = 11  # wider than a card or an arm, so that neither passes for a change of light
STIR_SHARE = 0.0004  # of the picture: a fingertip, or a card's edge that has moved
NEIGHBOURS = np.ones((3, 3), np.uint8)


def tones(picture: Picture) -> Picture:
    """Logarithms of brightness, in which a change of light is a plain offset."""
    return cv2.LUT(cv2.GaussianBlur(picture, (3, 3), 0), TONE_OF_LEVEL)


def difference(now: Picture, then: Picture, *, forgiving: bool = False) -> Picture:
    """Signed, by channel, between two `tones`. `forgiving` lets edges be a pixel out of register."""
    signed = cv2.subtract(now, then, dtype=cv2.CV_16S)
    signed -= _light(signed)
    bands = np.sort(signed[:, :: max(1, signed.shape[1] // 24), 1], axis=1)
    signed -= bands[:, bands.shape[1] // 2, None, None].clip(-MAX_BAND_TONES, MAX_BAND_TONES)
    if not forgiving:
        return signed
    above = cv2.subtract(cv2.dilate(then, NEIGHBOURS), then, dtype=cv2.CV_16S)
    below = cv2.subtract(cv2.erode(then, NEIGHBOURS), then, dtype=cv2.CV_16S)
    return cv2.subtract(signed, cv2.min(cv2.max(signed, below // 2), above // 2))


def changed(signed: Picture, threshold_tones: int = CHANGE_TONES) -> Picture:
    """A mask of 0 and 1."""
    return cv2.threshold(brightest(cv2.convertScaleAbs(signed)), threshold_tones, 1, cv2.THRESH_BINARY)[1]


def differ(first: Picture, second: Picture) -> bool:
    """Whether anything has moved between two `tones`."""
    if first.shape != second.shape:
        return True
    if cv2.norm(first, second, cv2.NORM_INF) <= CHANGE_TONES:
        return False
    return bool(changed(difference(first, second)).mean() > STIR_SHARE)


def solid(signed: Picture) -> Picture:
    """A mask of what changed and is more than a shadow."""
    lightest, darkest = _extremes(signed)
    return np.asarray(_is_change(lightest, darkest) & ~_is_shadow(lightest, darkest)).view(np.uint8)


def substantial(signed: Picture) -> Picture:
    """A mask of what changed, and is neither a shadow that has come nor one that has gone."""
    lightest, darkest = _extremes(signed)
    shading = _is_shadow(lightest, darkest) | _is_shadow(-darkest, -lightest)
    return np.asarray(_is_change(lightest, darkest) & ~shading).view(np.uint8)


def _extremes(signed: Picture) -> tuple[Picture, Picture]:
    blue, green, red = cv2.split(signed)
    return cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red)


def _is_change(lightest: Picture, darkest: Picture) -> Picture:
    return np.asarray((lightest > CHANGE_TONES) | (darkest < -CHANGE_TONES))


def _is_shadow(lightest: Picture, darkest: Picture) -> Picture:
    is_grey = lightest - darkest < SHADOW_TINT_TONES - darkest // 8
    return np.asarray((lightest < 0) & (darkest > -SHADOW_TONES) & is_grey)


def _light(signed: Picture) -> Picture:
    cells = (signed[::LIGHT_CELL_PX, ::LIGHT_CELL_PX] + 128).clip(0, 255).astype(np.uint8)
    rim = LIGHT_SPAN_CELLS // 2
    padded = cv2.copyMakeBorder(cells, rim, rim, rim, rim, cv2.BORDER_REFLECT_101)
    smooth = cv2.medianBlur(padded, LIGHT_SPAN_CELLS)[rim:-rim, rim:-rim]
    return cv2.resize(smooth.astype(np.int16) - 128, (signed.shape[1], signed.shape[0]))
