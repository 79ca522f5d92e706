"""A Contortionist's folds as a camera reads them, with the picture that shows how."""

from dataclasses import dataclass

import cv2
import numpy as np

from api.service.judging.tap import Tap
from api.service.judging.tapping import taps_px
from calibration.plane import inverse, transform
from calibration.saved import Calibration
from referee.wording import counted
from vision.detect.cards.card import scaled
from vision.drawing import pen
from vision.drawing.evidence import EVIDENCE_PX
from vision.drawing.screen import crop_to
from vision.games.folds.counter import Count, Obstacle, count_folds
from vision.pictures import Picture, Pixels
from vision.privacy.mask import blurred_outside
from vision.table.lane import box

LAY_IT_IN_VIEW = "lay the token beside a card, take your hand away, and tap it once it is sharp"
SHARP_SHARE = 0.9  # of a token, that the mask has left as it was
ADVICE = {
    Obstacle.NO_SCALE: "Cannot tell: lay a whole card face up beside the token, to give the scale.",
    Obstacle.POOR_SCALE: "Cannot tell: move the camera nearer, and lay a whole card right beside the token.",
    Obstacle.NO_TOKEN: "Cannot tell: no card lies there. Point at the middle of the token.",
    Obstacle.NONE_FOUND: "Cannot tell: no folded card was found. Point at the token.",
    Obstacle.SEVERAL: "Cannot tell: there are several folded cards. Point at the one that counts.",
    Obstacle.BETWEEN: "Cannot tell: its size is between two counts. Press it flat, and try again.",
}


@dataclass(frozen=True)
class FoldReading:
    folds: int | None
    advice: str  # what would help, if it cannot tell
    evidence_jpeg: bytes


def read_folds(
    picture: Picture, at: Tap | None, saved: Calibration | None = None, backdrop: Picture | None = None
) -> FoldReading:
    """`backdrop` is a live picture through its mask. What that hides is neither counted nor shown."""
    own_plane = saved.plane if saved and saved.still_fits(picture) else None
    [at_px] = taps_px(picture, at)
    count = count_folds(picture, at_px, own_plane)
    advice = ADVICE[count.obstacle] if count.obstacle else ""
    if backdrop is None:
        found_px = [count.outline_px, *(card.corners_px for card in count.scale_cards)]
        backdrop = blurred_outside(picture, [scaled(each, 1.5) for each in found_px if each is not None])
    elif count.outline_px is not None and not _is_sharp(backdrop, picture, count.outline_px):
        count, advice = Count(), f"Cannot tell: that place is blurred, so {LAY_IT_IN_VIEW}."
    return FoldReading(count.folds, advice, pen.jpeg(_drawn(backdrop, count)))


def _is_sharp(backdrop: Picture, picture: Picture, outline_px: Pixels) -> bool:
    inside = cv2.fillConvexPoly(np.zeros(picture.shape[:2], np.uint8), outline_px.round().astype(np.int32), 1)
    return bool((backdrop == picture).all(axis=2)[inside > 0].mean() > SHARP_SHARE)


def _drawn(picture: Picture, count: Count) -> Picture:
    cards_px = [card.corners_px for card in count.scale_cards]
    shown_px = box(0, 0, *picture.shape[1::-1])
    if count.outline_px is not None and cards_px:
        shown_px = scaled(np.concatenate([count.outline_px, *cards_px]), 1.5)
    drawn, to_picture = crop_to(picture, shown_px, EVIDENCE_PX)
    to_drawn = inverse(to_picture)
    for corners_px in cards_px:
        pen.stroke(drawn, transform(corners_px, to_drawn), pen.LYING)
        pen.label(drawn, "whole", transform(corners_px, to_drawn).mean(axis=0), pen.LYING, 0.75)
    if count.outline_px is not None:
        pen.stroke(drawn, transform(scaled(count.outline_px, 1.15), to_drawn), pen.THROWN)
    headline = "Cannot tell" if count.folds is None else counted(count.folds, "fold").capitalize()
    pen.label(drawn, headline, np.array([drawn.shape[1] / 2, 0]), size=1.1)
    return drawn
