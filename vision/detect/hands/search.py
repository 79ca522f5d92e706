"""Searching a picture for hands: take a hint, follow it to the hand's own crop, then look again.

The wider the search, the likelier that something (a heap of carrots) looks like a hand from one angle.
So a hint that comes from the wide search must hold up in more views than one from a single glance.
"""

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from statistics import fmean

import numpy as np

from vision.detect.hands.colourings import COLOURINGS, Colouring, as_filmed, relit
from vision.detect.hands.hand import Hand, Window
from vision.detect.hands.landmark_model import LandmarkModel
from vision.pictures import Picture

WORTH_FOLLOWING = 0.015  # even a faint score usually points towards the hand
LOCKED_ON = 0.9  # following further gains nothing
MAX_STEPS = 3

TELLING_GLANCE = 0.35  # whole photos without a hand score up to 0.22, as filmed
GLANCE_HELD = 0.35  # a telling glance needs only this from its own crop, as when a hand holds something
SEARCH_HELD = 0.92  # a plain hand scores 0.95 and more, and a heap of carrots up to 0.88

CLEAR_IN_WINDOW = 0.8  # enough by itself where movement has already pointed at the place
HELD_IN_WINDOW = 0.6  # empty floors and tables reach 0.2

STEP_BACK = 1.25  # leaves room for the rest of a hand that the picture's edge cuts off
TILE_SHARE = 0.6
TILE_CENTRES = ((0.5, 0.5), (0.3, 0.3), (0.7, 0.3), (0.3, 0.7), (0.7, 0.7))
MAX_HINTS = 4
SAME_HAND_OVERLAP = 0.3


def search_picture(model: LandmarkModel, picture: Picture, detected: Iterable[Hand]) -> list[Hand]:
    """Every hand that can be confirmed. `detected` is what the palm detector found, if there is one."""
    found: list[Hand] = []

    def consider(hint: Hand, *, telling: bool) -> None:
        if _is_among(hint, found):
            return
        hand = _confirmed(model, picture, hint, telling=telling)
        if hand and not _is_among(hand, found):
            found.append(hand)

    for hint in detected:
        consider(hint, telling=True)
    for hint in _best(model.look(picture, window) for window in _whole_picture(picture)):
        consider(hint, telling=hint.score >= TELLING_GLANCE and not found)
    unexplained = [tile for tile in _tiles(picture) if not any(_covers(tile, hand) for hand in found)]
    for hint in _best(model.look(picture, tile, relit) for tile in unexplained):
        consider(hint, telling=False)
    return found


def search_window(model: LandmarkModel, crop: Picture) -> Hand | None:
    """One pass of the model for a plain hand, two for an empty crop, and three at most."""
    height, width = crop.shape[:2]
    whole = Window(((width - 1) / 2, (height - 1) / 2), max(width, height))
    hand = model.look(crop, whole)
    if hand.score >= CLEAR_IN_WINDOW:
        return hand
    hand = model.look(crop, hand.window if hand.score >= WORTH_FOLLOWING else whole, relit)
    if WORTH_FOLLOWING <= hand.score < CLEAR_IN_WINDOW:
        hand = model.look(crop, hand.window, relit)
    return hand if hand.score >= HELD_IN_WINDOW else None


def _confirmed(model: LandmarkModel, picture: Picture, hint: Hand, *, telling: bool) -> Hand | None:
    hand = _followed(model, picture, hint, relit)
    if hand.score < LOCKED_ON:
        hand = max(hand, _followed(model, picture, hint, as_filmed), key=lambda each: each.score)
    if telling:
        return hand if hand.score >= GLANCE_HELD else None
    return hand if hand.score >= SEARCH_HELD and _holds_in_other_views(model, picture, hand) else None


def _holds_in_other_views(model: LandmarkModel, picture: Picture, hand: Hand) -> bool:
    """In two colourings of the three."""
    verdicts = (
        fmean(model.look(picture, view, colouring).score for view in _other_views(hand.window)) >= SEARCH_HELD
        for colouring in COLOURINGS
    )
    first, second = next(verdicts), next(verdicts)
    return first if first == second else next(verdicts)


def _followed(model: LandmarkModel, picture: Picture, hint: Hand, colouring: Colouring) -> Hand:
    """Frame the hand by its own landmarks, again and again, as a tracker does from frame to frame."""
    steps = [model.look(picture, hint.window, colouring)]
    while len(steps) < MAX_STEPS and WORTH_FOLLOWING <= steps[-1].score < LOCKED_ON:
        steps.append(model.look(picture, steps[-1].window, colouring))
    return max(steps, key=lambda step: step.score)


def _other_views(window: Window) -> Iterator[Window]:
    """A hand is still a hand when mirrored, tilted or seen from a little farther."""
    yield replace(window, mirrored=True)
    yield replace(window, turn_rad=window.turn_rad + 0.3, side_px=window.side_px * 1.12)
    yield replace(window, turn_rad=window.turn_rad - 0.3, side_px=window.side_px * 0.92, mirrored=True)


def _whole_picture(picture: Picture) -> Iterator[Window]:
    height, width = picture.shape[:2]
    centre_px, side_px = (width / 2, height / 2), max(width, height)
    for eighth in range(8):
        yield Window(centre_px, side_px, eighth * math.tau / 8, mirrored=eighth % 2 == 1)
    for quarter, mirrored in itertools.product(range(4), (False, True)):
        yield Window(centre_px, STEP_BACK * side_px, quarter * math.tau / 4, mirrored)


def _tiles(picture: Picture) -> Iterator[Window]:
    height, width = picture.shape[:2]
    for x, y in TILE_CENTRES:
        for quarter in range(4):
            yield Window((x * width, y * height), TILE_SHARE * max(width, height), quarter * math.tau / 4)


def _best(guesses: Iterable[Hand]) -> list[Hand]:
    hints = (guess for guess in guesses if guess.score >= WORTH_FOLLOWING)
    return sorted(hints, key=lambda hint: -hint.score)[:MAX_HINTS]


def _covers(tile: Window, hand: Hand) -> bool:
    x0, y0, x1, y1 = hand.box
    return x0 <= tile.centre_px[0] <= x1 and y0 <= tile.centre_px[1] <= y1


def _is_among(hand: Hand, found: list[Hand]) -> bool:
    return any(_overlap(hand, other) > SAME_HAND_OVERLAP for other in found)


def _overlap(one: Hand, other: Hand) -> float:
    """The share of the smaller box that lies in the larger."""
    boxes = np.array([one.box, other.box])
    shared = np.clip(boxes[:, 2:].min(axis=0) - boxes[:, :2].max(axis=0), 0, None).prod()
    return float(shared / max(1.0, (boxes[:, 2:] - boxes[:, :2]).prod(axis=1).min()))
