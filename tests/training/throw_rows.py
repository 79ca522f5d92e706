"""Watches a generated film, and labels the features of everything that the referee weighs in it."""

from contextlib import contextmanager
from unittest.mock import patch

import numpy as np

from calibration.plane import inverse, transform
from tests.grading import LAUNCH_TOLERANCE_S, hand_finder
from vision.detect.cards.card import area
from vision.games.flip.arrival import find_arrival
from vision.games.jump.look_back import LookBack
from vision.games.jump.spotter import JumpSpotter
from vision.throws.causes import Cause, Prior
from vision.throws.watching import TableWatch
from vision.video.recording import Recording

SAME_PLACE_CARDS = 0.75  # of a card's size: the truth leaves out a camera's sway
BY_ITSELF = ("flicked", "dropped", "tossed")
NOTICED_WITHIN_S = 3.0
AIMING_S, AIMING_PX = 5.0, 25  # for which a hand may hold a card, in slow motion too, and how far it sways


def rows_of(path, entry, *, falls_too):
    """Each has `film`, `throw` (one for all readings of a movement), `cause`, `start` and `features`."""
    rows = []
    with _every_flick(rows, entry, falls_too), Recording(path) as recording:
        watch = TableWatch()
        watch.spotters = [JumpSpotter(watch.tracker, hand_finder())]
        for frame in recording:
            watch.feed(frame)
        watch.finish()
    return [{"film": path.stem, **row} for row in rows]


@contextmanager
def _every_flick(rows, entry, falls_too):
    flicks = LookBack.flicks

    def recorded(look):
        found, change = list(flicks(look)), look.change
        rows.extend(_flick_row(entry, look, flick) for flick in found)
        if falls_too and look.arrived:
            rest_mm = look.arrived.corners_mm(change.table_map.lane)
            if arrival := find_arrival(change, rest_mm, look.arrived, look.hands, Cause.DROPPED, Prior.NONE):
                rows.append(_row(_arrived_by(entry, look), arrival.belief.features, from_start=False))
        return iter(found)

    with patch.object(LookBack, "flicks", recorded):
        yield


def _flick_row(entry, look, flick):
    start_px = flick.start.lane.plane.to_px(flick.start.on_plane_mm)
    jumps = [
        each
        for each in entry["movements"]
        if each["cause"] == "flicked" and _is_at(look, start_px, each["from_px"])
    ]
    launch_s = flick.launch_s
    timely = [each for each in jumps if abs(max(each["start_s"], 0) - launch_s) < LAUNCH_TOLERANCE_S]
    movement = _arrived_by(entry, look) if look.arrived else next(iter(timely), None)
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


def _arrived_by(entry, look):
    """The last movement to end there, unless the card has only just come out from under a hand."""
    now_s, corners_px = look.change.time_s, look.arrived.outline.corners_px
    lately = [
        each
        for each in entry["movements"]
        if each["start_s"] < now_s < each["end_s"] + NOTICED_WITHIN_S
        and _is_at(look, corners_px, each["to_px"])
        and not _was_let_go(entry, each, now_s)
    ]
    middle_px = _in_picture(look, corners_px).mean(axis=0)
    return min(lately, key=lambda each: np.linalg.norm(middle_px - each["to_px"]), default=None)


def _was_let_go(entry, carry, now_s):
    """A hand that takes aim ends its own movement right above the place where the card then lands."""
    return carry["cause"] == "carried" and any(
        each["cause"] in BY_ITSELF
        and carry["start_s"] < each["start_s"] < min(now_s, carry["end_s"] + AIMING_S)
        and np.allclose(each["from_px"], carry["to_px"], atol=AIMING_PX)
        for each in entry["movements"]
    )


def _is_at(look, corners_px, true_px):
    here_px = _in_picture(look, corners_px)
    return np.linalg.norm(here_px.mean(axis=0) - true_px) < SAME_PLACE_CARDS * np.sqrt(area(here_px))


def _in_picture(look, corners_px):
    return transform(corners_px, inverse(look.change.still.frame.to_reference))
