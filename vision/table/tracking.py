"""Finds a known card again by its print, after it has slid or turned, and even if another lies on it."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.detect.cards.card import scaled
from vision.detect.cards.patches import Pyramid, card_to_picture, side_lengths
from vision.pictures import Millimetres, Picture
from vision.table.lane import Lane, box, sampled

HALF_CARD_MM = 60  # half the side of a square that holds a card at any angle
LIGHT_MM = 13  # anything broader may be glare or a shadow
COARSE_MM, TURN_STEP_DEG = 2, 4
FIT_STEPS, SETTLED_MM = 12, 0.02
SURE_LIKENESS, MIN_LIKENESS = 0.85, 0.6
MIN_SEEN_SHARE = 0.2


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
    return middle_mm + slide.of(corners_mm - middle_mm) if likeness >= MIN_LIKENESS else None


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
    """Gauss-Newton on the place and the turn, with the contrast as one more term."""
    places = np.argwhere(inside)[::2]
    points_mm, wanted = np.asarray(places[:, ::-1] - HALF_CARD_MM, float), card[places[:, 0], places[:, 1]]
    layers = cv2.merge([table, *(cv2.Sobel(table, -1, x, 1 - x, ksize=1, scale=0.5) for x in (1, 0)), seen])
    for _ in range(FIT_STEPS):
        moved_mm = slide.of(points_mm)
        found, slope_x, slope_y, shows = sampled(layers, moved_mm[None] + len(table) // 2)[0].T
        x_mm, y_mm = (moved_mm - slide.shift_mm).T
        terms = (
            np.c_[slope_x, slope_y, (slope_y * x_mm - slope_x * y_mm) / HALF_CARD_MM, wanted] * shows[:, None]
        )
        step = np.linalg.solve(terms.T @ terms + 1e-4 * np.eye(4), -terms.T @ found)[:3]
        slide = _Slide(slide.turn_rad + step[2] / HALF_CARD_MM, tuple(slide.shift_mm + step[:2]))
        if np.abs(step).max() < SETTLED_MM:
            break
    found, wanted = found * shows, wanted * shows
    likeness = found @ wanted / (np.linalg.norm(found) * np.linalg.norm(wanted) + 1e-6)
    return float(likeness) if shows.mean() >= MIN_SEEN_SHARE else 0.0, slide
