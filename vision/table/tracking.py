"""Finds a known card again by its print, after it has slid or turned, and even if another lies on it."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.plane import transform
from vision.detect.cards.card import scaled
from vision.detect.cards.patches import Pyramid, card_to_picture, side_lengths
from vision.pictures import Millimetres, Picture
from vision.table.appearance import INSIDE_SHARE
from vision.table.flat import CARD_SIZE_MM
from vision.table.lane import Lane, box

HALF_CARD_MM = 60  # half the side of a square that holds a card at any angle
LIGHT_MM = 13  # anything broader may be glare or a shadow
COARSE_MM, TURN_STEP_DEG = 2, 4
FIT_STOP = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 1e-4
SURE_LIKENESS, MIN_LIKENESS = 0.85, 0.6
MIN_SEEN_SHARE = 0.2
ROUGH_LIKENESS, ROUGH_TURN_DEG = 0.65, 12


@dataclass(frozen=True)
class TableView:
    """A picture, and the lane in its pixels."""

    pyramid: Pyramid
    lane: Lane

    def detail(self, middle_mm: Millimetres, reach_mm: int) -> Picture:
        """A square of the table at a pixel to the millimetre, with its light taken out."""
        corners_px = self.lane.to_px(middle_mm + box(-reach_mm, -reach_mm, reach_mm, reach_mm))
        to_picture = card_to_picture(corners_px) @ np.diag([0.5 / reach_mm, 0.5 / reach_mm, 1])
        px_per_mm = float(side_lengths(corners_px).mean()) / reach_mm / 2
        view = self.pyramid.sample(to_picture, (2 * reach_mm + 1,) * 2, px_per_mm)
        tones = cv2.log(cv2.cvtColor(view, cv2.COLOR_BGR2GRAY).astype(np.float32) + 25)
        return cv2.subtract(cv2.GaussianBlur(tones, (5, 5), 1), cv2.blur(tones, (LIGHT_MM, LIGHT_MM)))


@dataclass(frozen=True)
class _Slide:
    turn_rad: float = 0.0
    shift_mm: tuple[float, float] = (0.0, 0.0)

    def of(self, points_mm: Millimetres) -> Millimetres:
        cos, sin = np.cos(self.turn_rad), np.sin(self.turn_rad)
        return np.asarray(points_mm @ np.array([(cos, sin), (-sin, cos)]) + self.shift_mm)


def track(
    corners_mm: Millimetres,
    then: TableView,
    now: TableView,
    reach: tuple[int, int],
    cover_mm: Millimetres | None = None,
    least_likeness: float = MIN_LIKENESS,
) -> Millimetres | None:
    """Its corners now, or None. `reach` is in millimetres and degrees. `cover_mm` may hide a part of it."""
    middle_mm, half_mm = corners_mm.mean(axis=0), HALF_CARD_MM + reach[0]
    card, table = then.detail(middle_mm, HALF_CARD_MM), now.detail(middle_mm, half_mm)
    inside = _filled(card, corners_mm - middle_mm)
    seen = np.ones_like(table) if cover_mm is None else 1 - _filled(table, scaled(cover_mm, 1.12) - middle_mm)
    likeness, slide = _refined(card, inside, table, seen, _Slide())
    if likeness < SURE_LIKENESS:
        farther = _refined(card, inside, table, seen, _searched(card, inside, table, seen, reach[1]))
        likeness, slide = farther if farther[0] > likeness else (likeness, slide)
    return middle_mm + slide.of(corners_mm - middle_mm) if likeness >= least_likeness else None


def shifted_to_fit(
    look: Picture, corners_mm: Millimetres, now: TableView, reach_mm: int
) -> Millimetres | None:
    """A quick and rough `track`, by a card's small `look`, which a blur leaves much as it is."""
    size_px, middle_mm = np.array(look.shape[1::-1]), corners_mm.mean(axis=0)
    reach_px = round(reach_mm * size_px[1] / CARD_SIZE_MM[1])
    to_card = np.diag([*1 / size_px, 1]) @ [[1, 0, 0.5 - reach_px], [0, 1, 0.5 - reach_px], [0, 0, 1]]
    best, best_mm = ROUGH_LIKENESS, None
    for turn_deg in (0, -ROUGH_TURN_DEG, ROUGH_TURN_DEG):
        turned_mm = middle_mm + _Slide(np.radians(turn_deg)).of(corners_mm - middle_mm)
        corners_px = now.lane.to_px(scaled(turned_mm, INSIDE_SHARE))
        to_picture, (width, height) = card_to_picture(corners_px) @ to_card, size_px + 2 * reach_px
        view = now.pyramid.sample(
            to_picture, (width, height), side_lengths(corners_px).mean() / size_px.mean()
        )
        view = cv2.GaussianBlur(view.astype(np.float32), (3, 3), 0)
        _, alike, _, place = cv2.minMaxLoc(cv2.matchTemplate(view, look, cv2.TM_CCOEFF_NORMED))
        if alike > best:
            ends_mm = now.lane.to_mm(
                transform(np.array([(reach_px, reach_px), place]) + size_px / 2, to_picture)
            )
            best, best_mm = alike, turned_mm + ends_mm[1] - ends_mm[0]
    return best_mm


def _filled(square: Picture, polygon_mm: Millimetres) -> Picture:
    corners = np.round(polygon_mm + len(square) // 2).astype(np.int32)
    return cv2.fillConvexPoly(np.zeros_like(square), corners, 1)


def _searched(card: Picture, inside: Picture, table: Picture, seen: Picture, reach_deg: int) -> _Slide:
    """The best correlation over the part of the card that shows, at every place and turn."""
    card, inside, table, seen = (each[::COARSE_MM, ::COARSE_MM] for each in (card, inside, table, seen))
    table, middle = table * seen, (len(card) // 2,) * 2
    best = -np.inf, _Slide()
    for turn_deg in range(-reach_deg, reach_deg + 1, TURN_STEP_DEG):
        turn = cv2.getRotationMatrix2D(middle, -turn_deg, 1)
        turned, mask = (cv2.warpAffine(each, turn, card.shape) for each in (card * inside, inside))
        shared, there = (
            cv2.matchTemplate(*pair, cv2.TM_CCORR) for pair in ((table, turned), (table**2, mask))
        )
        own = cv2.matchTemplate(seen, turned**2, cv2.TM_CCORR)
        # The floor keeps a sliver of the card from matching anything.
        scores = shared / np.sqrt(np.maximum(own, (turned**2).sum() / 3) * np.maximum(there, own / 4) + 1e-6)
        _, score, _, place = cv2.minMaxLoc(scores)
        if score > best[0]:
            x_mm, y_mm = (np.array(place) - len(scores) // 2) * COARSE_MM
            best = score, _Slide(np.radians(turn_deg), (x_mm, y_mm))
    return best[1]


def _refined(
    card: Picture, inside: Picture, table: Picture, seen: Picture, slide: _Slide
) -> tuple[float, _Slide]:
    """The nearest place and turn at which the part of the card that shows correlates best."""
    turn = cv2.getRotationMatrix2D((0, 0), -np.degrees(slide.turn_rad), 1)[:, :2]
    warp = np.c_[turn, slide.of(np.full(2, -HALF_CARD_MM)) + len(table) // 2].astype(np.float32)
    masks = inside.astype(np.uint8), seen.astype(np.uint8)
    try:
        likeness, fitted = cv2.findTransformECCWithMask(
            card, table, *masks, warp, cv2.MOTION_EUCLIDEAN, FIT_STOP, 1
        )
    except cv2.error:  # its way of saying that the two are not alike
        return 0.0, slide
    shows = cv2.warpAffine(seen, fitted, card.shape, flags=cv2.WARP_INVERSE_MAP)[inside > 0]
    x_mm, y_mm = fitted @ (HALF_CARD_MM, HALF_CARD_MM, 1) - len(table) // 2
    slide = _Slide(float(np.arctan2(fitted[1, 0], fitted[0, 0])), (x_mm, y_mm))
    return likeness if shows.mean() >= MIN_SEEN_SHARE else 0.0, slide
