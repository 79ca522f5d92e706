"""What moved over the table after Devil left: a card on its own, or an arm that carried it (H5)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.detect.cards.card import scaled
from vision.games.jump.stage import Stage, View
from vision.motion.difference import changed
from vision.motion.masks import closed, grown, pieces
from vision.pictures import Millimetres, Picture
from vision.table.appearance import SAME_PRINT, likeness

LOOSE_CARDS = 0.2  # a tumbling card, seen nearly edge on
ARM_CARDS = 6.0  # more than a blurred card and its shadow
REACHING_IN_CARDS = 2.5  # as much, from the picture's border, is someone's hand
HAND_CARDS = 1.5  # more than Devil itself can change once it is nearly at rest
FAST_S = 0.17  # no hand gets a card and itself out of the way this soon, from a standstill
FLOWN_MM, FLOWN_MOMENTS = 80.0, 3
TOUCH_SHARE, FINGER_SHARE = 0.1, 0.04
BEHIND_MM = -60.0  # what moves off the table, this far back, is a part of the player
BARE_SHARE = 0.6  # Devil's shadow may still lie on the rest
STILL_LIKENESS = 0.96


@dataclass(frozen=True, eq=False)
class Moment:
    view: View
    arm: Picture  # a mask
    loose_mm: Millimetres | None  # where a thing that is attached to nothing seems to be
    shot: bool  # Devil's place is bare, with no hand over it, and something is moving away from it


def arms(stage: Stage, change: Picture, max_loose_cards: float = ARM_CARDS) -> Picture:
    """The part of a change that is too large for a card, or reaches in from the flick or the border."""
    count, labels = pieces(closed(change, 3))
    inside = labels > 0
    cards = np.bincount(labels[inside], stage.cards_per_px[inside], count)
    is_arm = cards > max_loose_cards
    is_arm[labels[inside & (stage.flick_zone > 0)]] = True
    at_border = np.concatenate([labels[1], labels[-2], labels[:, 1], labels[:, -2]])
    is_arm[at_border] |= cards[at_border] > REACHING_IN_CARDS
    is_arm[0] = False
    return np.asarray(is_arm[labels], np.uint8)


def trace(stage: Stage, before: View, views: Sequence[View]) -> list[Moment]:
    """`views` run from the launch to the end of the attempt."""
    moments, front = [], stage.vacated & stage.table
    around = stage.mask_of(scaled(stage.setup.devil_mm, 1.8)) & stage.table & ~stage.vacated
    for view in views:
        # Where Devil lay has changed for good, and must not join the flying card to the hand.
        bare = stage.vacated & ~changed(view.minus(views[-1]))
        things = changed(view.minus(before)) & ~bare
        arm = arms(stage, things)
        loose_mm = _largest_mm(stage, things & ~arm)
        gone = (bare & front).sum() > BARE_SHARE * front.sum() and (
            arm & around
        ).sum() < TOUCH_SHARE * around.sum()
        moments.append(Moment(view, arm, loose_mm, bool(gone) and loose_mm is not None))
    return moments


def shot_away(moments: Sequence[Moment], launch_s: float) -> bool:
    """Devil was clean gone an instant after the launch."""
    return any(moment.shot for moment in moments if 0 < moment.view.time_s - launch_s <= FAST_S)


def drifted_away(moments: Sequence[Moment]) -> bool:
    """Something loose went steadily away, at any speed: slow motion stretches time."""
    run_mm: list[Millimetres] = []
    for place_mm in (moment.loose_mm for moment in moments):
        if place_mm is None or place_mm[1] < BEHIND_MM:
            continue
        if run_mm and np.linalg.norm(place_mm - run_mm[-1]) < 2 * FLOWN_MM:
            run_mm.append(place_mm)
        elif np.linalg.norm(place_mm) < 3 * FLOWN_MM:
            run_mm = [place_mm]
        if len(run_mm) >= FLOWN_MOMENTS and np.linalg.norm(run_mm[-1]) - np.linalg.norm(run_mm[0]) > FLOWN_MM:
            return True
    return False


@dataclass(frozen=True)
class Arrival:
    seen_s: float  # when Devil first shows at its resting place
    still_s: float
    touched: bool  # a hand was at it then
    uncovered: bool  # a hand was over the place until then


def arrival(stage: Stage, moments: Sequence[Moment], rest_mm: Millimetres) -> Arrival:
    prints = [each.view.print_at(rest_mm) for each in moments]
    alike = np.array([likeness(each, prints[-1]) for each in prints])
    seen, still = (int(np.argmax(alike > level)) for level in (SAME_PRINT, STILL_LIKENESS))
    place = stage.mask_of(rest_mm)
    around = stage.mask_of(scaled(rest_mm, 1.5)) & ~place & ~stage.vacated
    # An arm of the floor's colour leaves its hand attached to nothing, but a hand goes away again.
    passing = arms(stage, changed(moments[seen].view.minus(moments[-1].view)), HAND_CARDS)
    return Arrival(
        moments[seen].view.time_s,
        moments[still].view.time_s,
        touched=bool(
            (moments[seen].arm & around).sum() > TOUCH_SHARE * around.sum()
            or (passing & around).sum() > FINGER_SHARE * around.sum()
        ),
        uncovered=bool((moments[max(seen - 1, 0)].arm & place).sum() > 3 * TOUCH_SHARE * place.sum()),
    )


def _largest_mm(stage: Stage, mask: Picture) -> Millimetres | None:
    count, labels = pieces(grown(mask, 3))
    cards = np.bincount(labels[mask > 0], stage.cards_per_px[mask > 0], count)
    if cards.max() < LOOSE_CARDS:
        return None
    return np.asarray(stage.places_mm[(labels == cards.argmax()) & (mask > 0)].mean(axis=0))
