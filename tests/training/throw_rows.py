"""Watches a generated film, and labels the features of everything that the referee weighs in it."""

from unittest.mock import patch

import numpy as np

from calibration.plane import inverse, transform
from tests.grading import LAUNCH_TOLERANCE_S, hand_finder
from vision.detect.cards.card import area
from vision.games.flip.arrival import find_arrival
from vision.games.flip.measuring import ThrownCard
from vision.games.flip.spotter import FlipSpotter
from vision.games.jump.look_back import LookBack
from vision.games.jump.spotter import JumpSpotter
from vision.games.orb import with_height_and_turn
from vision.throws.causes import Cause, Prior
from vision.throws.watching import TableWatch
from vision.video.recording import Recording

SAME_PLACE_CARDS = 0.75  # of a card's size: the truth leaves out a camera's sway
BY_ITSELF = ("flicked", "dropped", "tossed")
NOTICED_WITHIN_S = 3.0
AIMING_S, AIMING_PX = 5.0, 25  # for which a hand may hold a card, in slow motion too, and how far it sways


def flick_rows(path, entry):
    """Each has `film`, `throw` (one for all readings of a movement), `cause`, `start` and `features`."""
    rows, flicks = [], LookBack.flicks

    def recorded(look):
        found = list(flicks(look))
        rows.extend(_flick_row(entry, look, flick) for flick in found)
        return iter(found)

    with patch.object(LookBack, "flicks", recorded):
        _watch(path, lambda tracker: JumpSpotter(tracker, hand_finder()))
    return [{"film": path.stem, **row} for row in rows]


def fall_rows(path, entry, *, is_live):
    """The same, with a flip awaited throughout."""
    rows, kind = [], ThrownCard(Cause.DROPPED, (with_height_and_turn,))

    def recorded(change, rest_mm, card, hands, cause, _prior, **options):
        """As if each had been called, so that even what a hand plainly brought is measured."""
        if card and (arrival := find_arrival(change, rest_mm, card, hands, cause, Prior.CALLED, **options)):
            if arrival.fall.glimpses and not arrival.belief.features.is_in_hand:
                arrival = kind.measure(change, arrival, card).arrival
            rows.append(_row(_arrived_by(entry, change, card), arrival.belief.features, from_start=False))

    def awaiting(tracker):
        spotter = FlipSpotter(tracker, hand_finder(), is_live=is_live)
        spotter.set_awaited(kind)
        return spotter

    with patch("vision.games.flip.spotter.find_arrival", recorded):
        _watch(path, awaiting)
    return [{"film": path.stem, **row} for row in rows]


def _watch(path, spotter_for):
    watch = TableWatch()
    watch.spotters = [spotter_for(watch.tracker)]
    with Recording(path) as recording:
        for frame in recording:
            watch.feed(frame)
        watch.finish()


def _flick_row(entry, look, flick):
    start_px = flick.start.lane.plane.to_px(flick.start.on_plane_mm)
    jumps = [
        each
        for each in entry["movements"]
        if each["cause"] == "flicked" and _is_at(look.change, start_px, each["from_px"])
    ]
    launch_s = flick.launch_s
    timely = [each for each in jumps if abs(max(each["start_s"], 0) - launch_s) < LAUNCH_TOLERANCE_S]
    movement = _arrived_by(entry, look.change, look.arrived) if look.arrived else next(iter(timely), None)
    row = _row(movement, flick.belief.features, from_start=movement in timely)
    # On a jump's own table, a place can be laid out for one that never comes.
    laid_out = None if "before_a_row" in entry["kind"] or "carried" in entry["kind"] else bool(jumps)
    passing = not (look.arrived or look.expected)  # a departure is weighed again before it is given out
    return row | {"start": laid_out, "throw": row["throw"] or f"at {launch_s:.0f}", "passing": passing}


def _row(movement, features, *, from_start):
    cause = movement["cause"] if movement else "uncovered"
    cause = {"flicked": "flicked" if from_start else "tossed", "knocked": "uncovered"}.get(cause, cause)
    throw = movement and f"{movement['cause']} {movement['start_s']}"
    return {"throw": throw, "cause": cause, "start": None, "features": features.to_json()}


def _arrived_by(entry, change, card):
    """The last movement to end there, unless the card has only just come out from under a hand."""
    now_s, corners_px = change.time_s, card.outline.corners_px
    lately = [
        each
        for each in entry["movements"]
        if each["start_s"] < now_s < each["end_s"] + NOTICED_WITHIN_S
        and _is_at(change, corners_px, each["to_px"])
        and not _was_let_go(entry, each, now_s)
    ]
    middle_px = _in_picture(change, corners_px).mean(axis=0)
    return min(lately, key=lambda each: np.linalg.norm(middle_px - each["to_px"]), default=None)


def _was_let_go(entry, carry, now_s):
    """A hand that takes aim ends its own movement right above the place where the card then lands."""
    return carry["cause"] == "carried" and any(
        each["cause"] in BY_ITSELF
        and carry["start_s"] < each["start_s"] < min(now_s, carry["end_s"] + AIMING_S)
        and np.allclose(each["from_px"], carry["to_px"], atol=AIMING_PX)
        for each in entry["movements"]
    )


def _is_at(change, corners_px, true_px):
    here_px = _in_picture(change, corners_px)
    return np.linalg.norm(here_px.mean(axis=0) - true_px) < SAME_PLACE_CARDS * np.sqrt(area(here_px))


def _in_picture(change, corners_px):
    return transform(corners_px, inverse(change.still.frame.to_reference))
