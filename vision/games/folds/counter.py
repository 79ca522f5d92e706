"""Counts the folds of the token under a tap, or of the one folded card in a picture."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import cv2
import numpy as np

from calibration.plane import Plane
from vision.detect.cards.card import Card, clockwise
from vision.detect.cards.fitting import fit_cards
from vision.detect.cards.patches import SQUARE, Pyramid
from vision.games.folds.impressions import (
    BETWEEN,
    NO_TOKEN,
    UNLIKELIEST,
    both_ways,
    impression_of,
    mask_to_mm,
)
from vision.games.folds.scale import agreed_plane, whole_cards
from vision.games.folds.shape import is_strip
from vision.games.folds.views import VIEW_MM, Gaze
from vision.pictures import Picture, Pixels
from vision.table.flat import flat_cards
from vision.table.lane import grid, shown
from vision.table.scene import plane_from
from vision.table.search import FITTING_LIKELIHOOD
from vision.table.tapping import card_under

SURE = 0.7
MAX_FEWER, MAX_MORE, MAX_NO_TOKEN = 0.007, 0.2, 0.1  # likelihoods, of other counts and of none
MAX_MORE_IN_STRIP = 0.05
# Zoom and degrees, with the one that shrinks it last. A count must not hang on whether others are sleeved.
LOOKS = (0.96, 0), (1, 12), (1, -12), (1.04, 0)
MAX_SCALE_SIGMA = 0.03  # as much as the network learnt to allow for; a false card seldom does so well
MIN_PX_PER_MM = 0.5
RECENTRINGS = 2
THUMB_MM = 10.0  # by which a tap may miss
SEARCH_STEP_MM, SEARCH_REACH_MM = 70.0, 490.0
SAME_TOKEN_MM = 45.0
MIN_MARK_PX = 12


class Obstacle(Enum):
    NO_SCALE = auto()
    POOR_SCALE = auto()
    NO_TOKEN = auto()
    NONE_FOUND = auto()
    SEVERAL = auto()
    BETWEEN = auto()


@dataclass(frozen=True, eq=False)
class Count:
    folds: int | None = None
    obstacle: Obstacle | None = None
    outline_px: Pixels | None = None
    scale_cards: tuple[Card, ...] = ()


def count_folds(picture: Picture, at_px: Pixels | None, own_plane: Plane | None = None) -> Count:
    """`own_plane` is this same camera's calibration, which serves where no whole card shows."""
    pyramid = Pyramid(picture)
    whole = whole_cards(pyramid)
    tapped = None if at_px is None else card_under(whole, at_px)
    others = [card for card in whole if card is not tapped]
    plane = agreed_plane(pyramid, others) or own_plane
    if plane is None:
        return Count(obstacle=Obstacle.NO_SCALE)
    if tapped and others:  # a second card steadies the plane, if it proves to be of the first one's size
        joint = plane_from(pyramid.size_px, whole)
        plane = joint if len(flat_cards(joint, whole)) == len(whole) else plane
    count = _search(pyramid, plane) if at_px is None else _count_at(pyramid, plane, at_px)
    if count.folds == 0 and not _lies_flat(pyramid, plane, count):
        count = replace(
            count, folds=None, obstacle=Obstacle.BETWEEN
        )  # once folded and wide open, it is as large
    return replace(count, scale_cards=tuple(others))


def _lies_flat(pyramid: Pyramid, plane: Plane, count: Count) -> bool:
    if count.outline_px is None:
        return False
    corners_mm = cv2.boxPoints(cv2.minAreaRect(plane.to_mm(count.outline_px).astype(np.float32)))
    guess_px = clockwise(plane.to_px(corners_mm.astype(float)))
    return bool(flat_cards(plane, fit_cards(pyramid, [guess_px], FITTING_LIKELIHOOD, plane.to_mm)))


def _count_at(pyramid: Pyramid, plane: Plane, at_px: Pixels) -> Count:
    gaze, outline_px = Gaze.at(plane, at_px), None
    spans_px = (gaze.corners_px[[0, 2]], gaze.corners_px[[1, 3]])
    if (
        gaze.px_per_mm < MIN_PX_PER_MM
        or np.mean([plane.scale_sigma(ends) for ends in spans_px]) > MAX_SCALE_SIGMA
    ):
        return Count(obstacle=Obstacle.POOR_SCALE)
    for _ in range(RECENTRINGS):
        marks = _marks(impression_of(gaze.view(pyramid), gaze.tilt_rad).subject)
        if not marks:
            break
        outline_px = gaze.to_px(mask_to_mm(max(marks, key=cv2.contourArea).reshape(-1, 2).astype(float)))
        gaze = Gaze.at(plane, (outline_px.min(axis=0) + outline_px.max(axis=0)) / 2)
    if outline_px is not None and not _is_near(outline_px, at_px, THUMB_MM * gaze.px_per_mm):
        return Count(obstacle=Obstacle.NO_TOKEN)
    if outline_px is not None and not shown(pyramid.picture, outline_px).all():
        return Count(obstacle=Obstacle.BETWEEN, outline_px=outline_px)
    looks = np.array([_classes(pyramid, gaze, zoom, turn_deg) for zoom, turn_deg in LOOKS])
    classes = looks.mean(axis=(0, 1))
    if classes.argmax() == NO_TOKEN:
        return Count(obstacle=Obstacle.NO_TOKEN)
    if (
        classes[0] >= SURE
    ):  # a whole card has no need to outdo its rivals, as its outline is measured afterwards
        return Count(0, outline_px=outline_px)
    countable = classes[BETWEEN] < 1 - SURE and classes[NO_TOKEN] < MAX_NO_TOKEN
    thin = outline_px is None or is_strip(plane.to_mm(outline_px))  # hardly smaller for one more fold
    folds = _sure_count(pyramid, gaze, looks, MAX_MORE_IN_STRIP if thin else MAX_MORE) if countable else None
    return Count(folds, None if folds else Obstacle.BETWEEN, outline_px)


def _sure_count(pyramid: Pyramid, gaze: Gaze, looks: Pixels, most_more: float) -> int | None:
    """A token on edge, or with a border like the table, looks too small, and hardly any looks too large.

    So one fold fewer must be very unlikely, also in a look that is enlarged by a fold and shows more.
    """
    if not (best := int(looks[..., :BETWEEN].mean(axis=(0, 1)).argmax())):
        return None
    enlarged = np.pad(_classes(pyramid, gaze, 1 / np.sqrt(2)), ((0, 0), (1, 0)))
    logs = np.log(np.concatenate([*looks[:-1], enlarged[:, :-1]]) + UNLIKELIEST).mean(axis=0)
    fewer, more = np.exp(logs[best - 1] - logs[best]), looks[..., best + 1 : BETWEEN].sum(axis=-1).mean()
    return best if fewer < MAX_FEWER and more < most_more else None


def _classes(pyramid: Pyramid, gaze: Gaze, zoom: float, turn_deg: float = 0) -> Pixels:
    """(plain or mirrored, class)"""
    turn = cv2.getRotationMatrix2D((0, 0), turn_deg, zoom)[:, :2]
    view = replace(gaze, corners_px=gaze.to_px((SQUARE - 0.5) * VIEW_MM @ turn)).view(pyramid)
    return np.array([each.classes for each in both_ways(view, gaze.tilt_rad)])


def _is_near(outline_px: Pixels, at_px: Pixels, reach_px: float) -> bool:
    return (
        cv2.pointPolygonTest(outline_px.astype(np.float32), (float(at_px[0]), float(at_px[1])), True)
        > -reach_px
    )


def _search(pyramid: Pyramid, plane: Plane) -> Count:
    steps_mm = np.arange(-SEARCH_REACH_MM, SEARCH_REACH_MM + 1, SEARCH_STEP_MM)
    places_px = plane.to_px(grid(steps_mm, steps_mm).reshape(-1, 2))
    gazes = [Gaze.at(plane, place_px) for place_px in places_px[shown(pyramid.picture, places_px)]]
    seen = [impression_of(gaze.view(pyramid), gaze.tilt_rad) for gaze in gazes]
    tokens: list[tuple[Pixels, Count]] = []
    for gaze, impression in zip(gazes, seen, strict=True):
        for mark in _marks(impression.folded):
            count = _count_at(pyramid, plane, gaze.to_px(mask_to_mm(mark.mean(axis=(0, 1)))))
            if count.folds and count.outline_px is not None:
                middle_mm = plane.to_mm(count.outline_px).mean(axis=0)
                if all(np.linalg.norm(middle_mm - other_mm) > SAME_TOKEN_MM for other_mm, _ in tokens):
                    tokens.append((middle_mm, count))
    if len(tokens) == 1:
        return tokens[0][1]
    return Count(obstacle=Obstacle.SEVERAL if tokens else Obstacle.NONE_FOUND)


def _marks(likelihoods: Picture) -> list[Picture]:
    contours = cv2.findContours(
        (likelihoods > 0.5).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
    )[0]
    return [cv2.convexHull(contour) for contour in contours if cv2.contourArea(contour) >= MIN_MARK_PX]
