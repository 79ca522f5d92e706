"""A followed token as it lies, and the odds that it has one fold more than when it was last seen."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from calibration.fit import CARD_MM
from calibration.plane import Plane
from vision.detect.cards.card import area, scaled
from vision.detect.cards.patches import Pyramid
from vision.games.folds.face import Face
from vision.games.folds.impressions import NO_TOKEN, UNLIKELIEST, both_ways, impression_of, mask_to_mm
from vision.games.folds.views import VIEW_PX, Gaze
from vision.pictures import Millimetres, Picture, Pixels
from vision.table.lane import box

SEEN_AS_FOLDS = (1, 2, 3)  # the counts that the network knows best: any other is zoomed to their size
OUTLINED_AS_FOLDS = 2
RECENTRINGS = 2
FACE_MM = 128.0  # round a flat token
MIN_SIDE_PX = 16.0  # of a square that is as large as the token will be
MIN_MARK_PX = 30
# The likelihood of a die, a fingertip or a mat's art. The network is less sure of a token that is very small.
MAX_OTHER_THING, MAX_OTHER_THING_IF_TINY = 0.2, 0.45
LARGER_FOLDS, SMALLER_FOLDS = 1.6, 2.7  # an open token covers more than a leaf, and one on edge far less
LONGER_OCTAVES, RESIZED_OCTAVES = 0.3, 0.6  # a change of more is no surer to be a change
THICKEST_FOLDS = 5
STRIP_RATIO = 4.0

# For the terms of `evidence`, as python -m tests.training.fold_odds fits them.
WEIGHTS = np.array([0.48, 0.53, -0.31, 0.8, 0.4, -1.42, 4.21, 1.79, -4.95])


@dataclass(frozen=True, eq=False)
class Shape:
    """In one picture's pixels, measured as a token of `folds` folds or one more."""

    pyramid: Pyramid
    plane: Plane
    outline_px: Pixels
    folds: int

    @classmethod
    def at(cls, pyramid: Pyramid, plane: Plane, at_px: Pixels, folds: int) -> "Shape | None":
        for _ in range(RECENTRINGS):
            gaze = gaze_for(plane, at_px, folds)
            view = gaze.view(pyramid)
            plain, mirrored = both_ways(view, gaze.tilt_rad)
            if not (marks_px := outlines_px(gaze, (plain.subject + mirrored.subject[:, ::-1]) / 2)):
                return None
            outline_px = max(marks_px, key=area)
            at_px = middle(outline_px)
        return cls(pyramid, plane, outline_px, folds)

    @classmethod
    def near(cls, pyramid: Pyramid, plane: Plane, tap_px: Pixels, folds: int) -> "Shape | None":
        """The token under a tap, or the folded one that a thumb has just missed."""
        gaze = Gaze.at(plane, tap_px)
        impression = impression_of(gaze.view(pyramid), gaze.tilt_rad)
        middles_px = [middle(each) for each in outlines_px(gaze, impression.folded)] if folds else []
        middles_px.sort(key=lambda at_px: float(np.linalg.norm(at_px - tap_px)))
        shapes = (cls.at(pyramid, plane, at_px, folds) for at_px in (*middles_px, tap_px))
        return next((shape for shape in shapes if shape and shape.could_be_the_token), None)

    @cached_property
    def square_px(self) -> Pixels:
        side_mm = FACE_MM * 2 ** (-self.folds / 2)
        return self.plane.to_px(middle(self._outline_mm) + box(-1, -1, 1, 1) * side_mm / 2)

    @cached_property
    def face(self) -> Face:
        return Face.of(self.pyramid, self.square_px, self.outline_px)

    @property
    def could_be_the_token(self) -> bool:
        smaller_by_folds = np.log2(CARD_MM.prod() / area(self._outline_mm)) - self.folds
        # A die passes for a token when it is much enlarged, and a token for a die when it is shrunk.
        zooms = [0, *(each for each in SEEN_AS_FOLDS[1:] if each <= self.folds)]
        other_thing = self._classes[zooms, :, NO_TOKEN].mean()
        other_thing += self._classes[0, :, 0].mean() if self.folds else 0  # a whole card
        most = MAX_OTHER_THING_IF_TINY if self.folds > SEEN_AS_FOLDS[-1] else MAX_OTHER_THING
        return bool(-LARGER_FOLDS < smaller_by_folds < SMALLER_FOLDS and other_thing < most)

    @property
    def is_thin_strip(self) -> bool:
        """Then it may have been folded once more without looking smaller."""
        return self.folds > 1 and is_strip(self._outline_mm)

    @cached_property
    def next_fold_shows(self) -> bool:
        side_mm = np.sqrt(CARD_MM.prod() / 2 ** (self.folds + 1))
        return bool(side_mm * Gaze.at(self.plane, middle(self.outline_px)).px_per_mm >= MIN_SIDE_PX)

    @cached_property
    def smallness(self) -> float:
        """The log-odds of one fold more, by this picture alone."""
        return float(np.mean(self._odds[1:]) if self.folds else self._odds[0])

    def odds_of_a_fold(self, before: "Shape") -> float:
        """In logarithms. Nothing folded is as large as a flat card, so the first needs no weighing."""
        return float(WEIGHTS @ self.evidence(before)) if self.folds else self.smallness

    def evidence(self, before: "Shape") -> Pixels:
        octaves, seen_as = np.log2(self._sides_mm / before._sides_mm), min(self.folds, SEEN_AS_FOLDS[-1])
        return np.array(
            [
                self.smallness,
                self._odds[seen_as],  # zoomed least
                before.smallness,  # a token that looked small already is not folded for looking so now
                seen_as,  # thickness makes a small token look larger
                min(self.folds, THICKEST_FOLDS),
                before.face.likeness(self.face),
                min(abs(octaves[1]), LONGER_OCTAVES),
                min(np.hypot(*octaves), RESIZED_OCTAVES),
                1,
            ]
        )

    @cached_property
    def _outline_mm(self) -> Millimetres:
        return self.plane.to_mm(self.outline_px)

    @property
    def _sides_mm(self) -> Millimetres:
        return np.sort(cv2.minAreaRect(self._outline_mm.astype(np.float32))[1])

    @cached_property
    def _classes(self) -> Pixels:
        """(zoom, mirrored, class): at its true size, and then as each of SEEN_AS_FOLDS."""
        gaze = Gaze.at(self.plane, middle(self.outline_px))
        views = [_zoomed(gaze, self.folds - each).view(self.pyramid) for each in (self.folds, *SEEN_AS_FOLDS)]
        views = [each for view in views for each in (view, view[:, ::-1])]
        classes = [impression_of(each, gaze.tilt_rad).classes for each in views]
        return np.reshape(classes, (len(views) // 2, 2, -1))

    @cached_property
    def _odds(self) -> Pixels:
        """Of one fold more, for a token that is seen as having no fold, one, two and three."""
        logs = np.log(self._classes + UNLIKELIEST).mean(axis=1)
        return np.asarray(np.diagonal(logs, 1) - np.diagonal(logs))


def is_strip(outline_mm: Millimetres) -> bool:
    """So narrow that it is mostly thickness."""
    width_mm, length_mm = sorted(cv2.minAreaRect(outline_mm.astype(np.float32))[1])
    return length_mm > STRIP_RATIO * width_mm


def gaze_for(plane: Plane, at_px: Pixels, folds: int) -> Gaze:
    """Near enough to outline such a token."""
    return _zoomed(Gaze.at(plane, at_px), max(folds - OUTLINED_AS_FOLDS, 0))


def outlines_px(gaze: Gaze, likelihoods: Picture) -> list[Pixels]:
    """The convex outline of each thing in one of the network's masks."""
    mask = (cv2.resize(likelihoods, (VIEW_PX, VIEW_PX)) > 0.5).astype(np.uint8)
    contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    hulls = (cv2.convexHull(each)[:, 0] for each in contours if cv2.contourArea(each) >= MIN_MARK_PX)
    return [gaze.to_px(mask_to_mm(hull.astype(float), VIEW_PX)) for hull in hulls]


def middle(outline: Pixels) -> Pixels:
    return np.asarray((outline.min(axis=0) + outline.max(axis=0)) / 2)


def _zoomed(gaze: Gaze, folds: int) -> Gaze:
    """So that a token looks as if it had that many folds fewer."""
    return replace(gaze, corners_px=scaled(gaze.corners_px, 2 ** (-folds / 2)))
