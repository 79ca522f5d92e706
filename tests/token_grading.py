"""Following a film's token, and grading the folds that were noticed against its truth."""

from dataclasses import dataclass, field

import numpy as np

from vision.games.folds.follower import Following, Tokens
from vision.table.tracker import TableTracker
from vision.video.frame import Frame

TIME_TO_LOOK_S = 1.5  # a deed that ends nearer than this to the film's end is not graded


@dataclass
class Outcome:
    """Each list holds deeds. A fold is `too_small` if the players were told beforehand."""

    noticed: list = field(default_factory=list)
    missed: list = field(default_factory=list)
    too_small: list = field(default_factory=list)
    invented: list = field(default_factory=list)
    kept_up: list = field(default_factory=list)  # no fold, and it was followed through it
    lost: list = field(default_factory=list)


def follow_film(truth, pictures, tracker=None):
    """Before each deed the players put the count right, and point again if the token has been lost."""
    tracker = tracker or TableTracker()
    tokens, outcome, deeds = Tokens(tracker), Outcome(), list(truth["deeds"])
    deed, known, state_before, asked_s = None, truth, None, []

    def close(follower):
        graded = deed | {"state": str(follower.state if follower else "not_found")}
        folds = deed["deed"].startswith("folded")
        outcome.invented += [graded] * (len(asked_s) - bool(folds and asked_s))
        if not folds:
            (outcome.kept_up if lies_at(follower, deed["at_px"]) else outcome.lost).append(graded)
        elif asked_s:
            outcome.noticed.append(graded | {"after_s": asked_s[0] - deed["to_s"]})
        else:
            (outcome.too_small if state_before is Following.TOO_SMALL else outcome.missed).append(graded)

    for time_s, picture in pictures:
        tracker.watch(tracker.footage.add(Frame.from_picture(time_s, picture)))
        follower = tokens.followed.get("token")
        if deeds and time_s >= deeds[0]["from_s"]:
            if deed:
                close(follower)
            known, deed, asked_s = deed or truth, deeds.pop(0), []
            if follower and lies_at(follower, known["at_px"]):
                follower.recount(known["folds"])
            elif now := tracker.now():
                tokens.followed.clear()
                tokens.follow("token", now, np.array(known["at_px"]), known["folds"])
            follower = tokens.followed.get("token")
            state_before = follower and follower.state
        folds = follower and follower.folds
        tokens.look(time_s)
        if follower and follower.folds != folds:
            asked_s.append(time_s)
    if time_s > deed["to_s"] + TIME_TO_LOOK_S or asked_s:
        close(tokens.followed.get("token"))
    return outcome


def lies_at(follower, at_px):
    outline_px = follower and follower.lies_at_px
    return (
        outline_px is not None
        and np.linalg.norm(outline_px.mean(axis=0) - at_px) < np.ptp(outline_px, axis=0).max()
    )
