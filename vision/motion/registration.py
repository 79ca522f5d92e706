"""Where a later picture lies on an earlier one, when the camera is hand-held or the table was bumped."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.plane import inverse, transform
from vision.motion.difference import changed, difference, tones
from vision.pictures import Picture, Pixels

MAX_MARKS, QUICK_MARKS = 120, 32
MIN_MARKS = 8
MARKS_FOR_PERSPECTIVE = 25  # with fewer, a homography follows their noise
AGREEMENT_PX = 1.0
UNMOVED_PX = 0.12  # the tracker's own noise on a camera that stands still
STANDING_SHARE = 0.4  # of the marks: the rest may be under hands, or on cards that have gone
SCATTERED_SHARE = 0.3  # of marks all over the picture: on a bare table, most lie on hands and cards
STANDING_GAIN = 0.8  # of the changed area, by which standing still must explain a picture better
PLAIN_MOVE_PX = 3.0  # a camera that has moved so far shows it, so standing still need only do as well
WINDOW_PX = (15, 15)
FLOW_STOP = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.02  # a mark that takes longer is lost


@dataclass(frozen=True, eq=False)
class Placement:
    to_anchor: Pixels  # a homography
    sigma_px: float = 0.0

    @cached_property
    def unmoved(self) -> bool:
        return bool((self.to_anchor == np.eye(3)).all())


UNMOVED = Placement(np.eye(3))


class Anchor:
    """A picture to which others are registered, by the marks in the part of it that `mask` picks."""

    def __init__(self, picture: Picture, mask: Picture) -> None:
        self._detail, self._tones = _detail(picture), tones(picture)
        spacing_px = max(4.0, np.sqrt(cv2.countNonZero(mask) / MAX_MARKS) / 3)
        # Marks are picked in the plain picture, where a card's corner outranks a bare table's noise.
        self._grey = cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), (3, 3), 0)
        self._marks_px = _marks_px(self._grey, spacing_px, mask)

    @property
    def has_few_marks(self) -> bool:
        return len(self._marks_px) < 2 * MARKS_FOR_PERSPECTIVE

    def place(self, picture: Picture, guess: Pixels) -> Placement | None:
        """None if the picture no longer shows enough of the anchor."""
        if len(self._marks_px) < MIN_MARKS:
            return UNMOVED
        detail = warped(_detail(picture), guess)
        quick_px = self._marks_px[:: 1 + len(self._marks_px) // QUICK_MARKS].copy()
        if (stood := (guess == np.eye(3)).all()) and self._plainly_stands(detail, quick_px):
            return UNMOVED
        found_px, tracked, _ = cv2.calcOpticalFlowPyrLK(
            self._detail,
            detail,
            self._marks_px,
            self._marks_px.copy(),
            winSize=WINDOW_PX,
            maxLevel=3,
            criteria=FLOW_STOP,
        )
        kept = tracked.ravel() > 0
        marks_px, seen_px = (
            self._marks_px[kept],
            transform(found_px[kept].astype(float), inverse(guess)),
        )
        if len(marks_px) < MIN_MARKS:
            return None
        standing = np.linalg.norm(seen_px - marks_px, axis=1) < UNMOVED_PX
        if standing.mean() > STANDING_SHARE:
            return UNMOVED
        fitted = _fitted(seen_px, marks_px.astype(float), max(MIN_MARKS, len(self._marks_px) // 5))
        may_stand = stood or standing.sum() >= MIN_MARKS
        return UNMOVED if fitted and may_stand and self._stands(picture, fitted) else fitted

    def stands_elsewhere(self, picture: Picture) -> bool:
        """From close by, every mark may lie on the two or three cards that have just been moved."""
        marks_px = self._scattered_px
        if len(marks_px) < MIN_MARKS:
            return False
        standing = self._standing(_detail(picture), marks_px)
        return bool(standing.sum() >= MIN_MARKS and standing.mean() > SCATTERED_SHARE)

    @cached_property
    def _scattered_px(self) -> Pixels:
        return _marks_px(self._grey, 0.75 * np.sqrt(self._grey.size / MAX_MARKS))

    def _plainly_stands(self, detail: Picture, marks_px: Pixels) -> bool:
        """Most cameras do, and a few marks show it without a search."""
        return bool(self._standing(detail, marks_px).mean() > STANDING_SHARE + 0.1)

    def _standing(self, detail: Picture, marks_px: Pixels) -> Picture:
        found_px, tracked, _ = cv2.calcOpticalFlowPyrLK(
            self._detail, detail, marks_px, marks_px.copy(), winSize=WINDOW_PX, maxLevel=0, criteria=FLOW_STOP
        )
        return np.asarray((np.linalg.norm(found_px - marks_px, axis=1) < UNMOVED_PX) & (tracked.ravel() > 0))

    def _stands(self, picture: Picture, fitted: Placement) -> bool:
        """On a bare table most marks may lie on a card that was moved, so the whole picture has its say."""
        now = tones(picture)
        as_it_is, placed = (
            changed(difference(each, self._tones, forgiving=True)).sum()
            for each in (now, warped(now, fitted.to_anchor, self._tones))
        )
        moves_px = np.abs(transform(self._marks_px, fitted.to_anchor) - self._marks_px)
        return bool(as_it_is < (STANDING_GAIN if moves_px.max() < PLAIN_MOVE_PX else 1) * placed)


def warped(picture: Picture, to_anchor: Pixels, behind: Picture | None = None) -> Picture:
    """The picture as the anchor's camera would have seen it. `behind` fills in what it does not show."""
    if (to_anchor == np.eye(3)).all():
        return picture
    size_px = (picture.shape[1], picture.shape[0])
    if behind is None:
        return cv2.warpPerspective(picture, to_anchor, size_px, borderMode=cv2.BORDER_REPLICATE)
    return cv2.warpPerspective(picture, to_anchor, size_px, behind.copy(), borderMode=cv2.BORDER_TRANSPARENT)


def resizing(from_size_px: tuple[int, ...], to_size_px: tuple[int, ...]) -> Pixels:
    """The homography between two sizes of one picture, each given as (width, height)."""
    x, y = np.array(to_size_px) / from_size_px
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def _marks_px(grey: Picture, spacing_px: float, mask: Picture | None = None) -> Pixels:
    marks = cv2.goodFeaturesToTrack(grey, MAX_MARKS, 0.004, spacing_px, mask=mask, blockSize=5)
    return np.asarray(np.zeros((0, 2), np.float32) if marks is None else marks.reshape(-1, 2))


def _fitted(seen_px: Pixels, marks_px: Pixels, needed: int) -> Placement | None:
    homography, agree = cv2.findHomography(seen_px, marks_px, cv2.USAC_FAST, AGREEMENT_PX, maxIters=200)
    if homography is None or agree.sum() < MARKS_FOR_PERSPECTIVE:
        similarity, agree = cv2.estimateAffinePartial2D(seen_px, marks_px, ransacReprojThreshold=AGREEMENT_PX)
        if similarity is None:
            return None
        homography = np.vstack([similarity, (0, 0, 1)])
    kept, to_anchor = agree.ravel() > 0, np.asarray(homography, float)
    if kept.sum() < needed or not 0.1 < np.linalg.det(to_anchor[:2, :2]) < 10:
        return None
    misses_px = transform(seen_px[kept], to_anchor) - marks_px[kept]
    return Placement(to_anchor, float(np.sqrt((misses_px**2).mean())))


def _detail(picture: Picture) -> Picture:
    """Grey, with the light divided out, because the tracker assumes that brightness never changes."""
    grey = cv2.add(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), np.array([10.0]))
    return cv2.divide(grey, cv2.blur(grey, (21, 21)), scale=110)
