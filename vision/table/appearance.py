"""Telling one card from another by what is printed on it."""

import cv2
import numpy as np

from vision.detect.cards.card import scaled
from vision.detect.cards.patches import Pyramid, card_to_picture, side_lengths
from vision.motion.reference import RegisteredFrame
from vision.pictures import Millimetres, Picture, Pixels
from vision.table.lane import Lane

APPEARANCE_PX = (20, 28)
INSIDE_SHARE = 0.94  # leaves out the table round the card
PLAIN_LEVELS = 4.0  # a print with less contrast than this is one colour, such as a sleeve's back
DETAIL_PX, PLAIN_DETAIL = 7, 1e-4
SAME_LOOK, SURELY_SAME_LOOK, SAME_DETAIL = 0.7, 0.93, 0.55
OTHER_LOOK, OTHER_TINT = 0.35, 0.2


def appearance_at(pyramid: Pyramid, corners_px: Pixels) -> Picture:
    width, height = APPEARANCE_PX
    to_card = np.array([[1 / width, 0, 0.5 / width], [0, 1 / height, 0.5 / height], [0, 0, 1]])
    to_picture = card_to_picture(scaled(corners_px, INSIDE_SHARE)) @ to_card
    view = pyramid.sample(to_picture, APPEARANCE_PX, float(side_lengths(corners_px).mean()) / 24)
    return cv2.GaussianBlur(view.astype(np.float32), (3, 3), 0)


def thumbnail_pyramid(frame: RegisteredFrame) -> Pyramid:
    """With the halving that the thumbnail has made already."""
    picture = frame.thumbnail.picture
    return Pyramid(picture, [picture, frame.thumbnail.small])


def appearance_in(frame: RegisteredFrame, lane: Lane, corners_mm: Millimetres) -> Picture:
    """`lane` is in the reference frame's pixels."""
    corners_px = lane.seen_from(frame.thumbnail_to_reference).to_px(corners_mm)
    return appearance_at(thumbnail_pyramid(frame), corners_px)


def likeness(first: Picture, second: Picture) -> float:
    """From -1 to 1. Two plain cards are alike if their colours are."""
    means = np.array([cv2.mean(first), cv2.mean(second)], np.float32)[:, :3]
    first, second = (first - means[0]).ravel(), (second - means[1]).ravel()
    alike_in_colour = np.abs(np.log((means[0] + 15) / (means[1] + 15))).max() < 0.15
    plain = PLAIN_LEVELS**2 * first.size
    shared = first @ second + alike_in_colour * plain
    return float(shared / np.sqrt((first @ first + plain) * (second @ second + plain)))


def is_same(first: Picture, second: Picture) -> bool:
    """The table's edge, a shadow or another card can match a print's light and dark, but not its detail."""
    alike = likeness(first, second)
    return alike > SURELY_SAME_LOOK or (alike > SAME_LOOK and detail_likeness(first, second) > SAME_DETAIL)


def has_tint_of(first: Picture, second: Picture) -> bool:
    """A shadow's edge across a plain back and across the bare table is one pattern, but in two colours."""
    ratios = np.log(np.add(cv2.mean(first), 15) / np.add(cv2.mean(second), 15))[:3]
    return bool(np.ptp(ratios) < OTHER_TINT)


def detail_likeness(first: Picture, second: Picture) -> float:
    """From -1 to 1, by fine detail alone, which a shadow or a glare across one of them leaves as it was."""
    logarithms = (cv2.log(each.astype(np.float32) + 15) for each in (first, second))
    first, second = (each - cv2.blur(each, (DETAIL_PX, DETAIL_PX)) for each in logarithms)
    return float(
        (first * second).mean() / np.sqrt((first.var() + PLAIN_DETAIL) * (second.var() + PLAIN_DETAIL))
    )


def turned_like(known: Picture, look: Picture) -> Picture:
    """Whichever way up is more like the known one."""
    return max(look, look[::-1, ::-1], key=lambda way: likeness(known, way))


def sameness(known: Picture, look: Picture) -> float:
    """From -1 to 1: how surely two prints are one, either way up."""
    turned = turned_like(known, look)
    return min(likeness(known, turned), detail_likeness(known, turned))


def are_unlike(first: Picture, second: Picture) -> bool:
    ways = second, second[::-1, ::-1]
    return all(alike(first, way) < OTHER_LOOK for alike in (likeness, detail_likeness) for way in ways)
