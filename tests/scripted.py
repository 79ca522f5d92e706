"""A judge that reads its call off the picture, so that the server can be tested without measuring anything.

Each call has a cue: a grey square in the corner. Cameras, files, the store and HTTP are all the real ones.
"""

import json
import time
from copy import copy
from dataclasses import dataclass, replace
from types import SimpleNamespace

import cv2
import numpy as np

from api.service.errors import TapNeeded
from api.service.judging.pipeline import Pipeline
from referee.dexterity.facts import Attempt, Doubt, Flick, Layout, Outline
from referee.dexterity.verdict import Verdict, decide
from referee.refusal import Refusal
from vision.video.recording import Recording
from vision.video.writer import write_h264

SIZE_PX = (320, 180)
FELT_BGR = (70, 110, 40)
CUE_PX, CUE_STEP = 32, 18
FRAME_S = 1 / 30
BARE_TABLE_X = 0.1  # a tap to the left of this finds no card
CROWDED_X = 0.8  # for a Devil to the right of this, the row must be tapped too
SHORT_Y = 0.3
READY = "Ready: 3 creatures"
NO_JUMP = "no card over the table's edge"


def attempt(creatures=3, margin_mm=14.0, **changes):
    def card(far_mm):
        corners = ((-44, far_mm - 63), (44, far_mm - 63), (44, far_mm), (-44, far_mm))
        return Outline(corners, edge_sigma_mm=0.3)

    row = tuple(card(100 + 63 * number) for number in range(1, creatures + 1))
    devil = None if margin_mm is None else card(100 + 63 * (creatures + 1) + margin_mm)
    return replace(Attempt(Layout(row, devil), Flick.HAND, True, None, 0.1, 0.2), **changes)


CALLS = {
    "cleared": attempt(),
    "long": attempt(5, 30.0),
    "failed": attempt(margin_mm=-20.0),
    "illegal": attempt(flick=Flick.TOOL),
    "too_close": attempt(margin_mm=0.2),
    "hand_unseen": attempt(flick=Flick.UNKNOWN),
    "out_of_view": attempt(margin_mm=None, doubt=Doubt.OUT_OF_VIEW),
}
CALLS["comes_to_rest"] = CALLS["cleared"]  # the same throw as the call before it
SILENT = ("overlooked", "unseen", "swept_up")
"""These give no verdict, and become the hint. A call then finds a throw, needs a tap, or finds no card."""
CUES = (None, *CALLS, *SILENT, "defect", "hang")
"""`defect` makes the judge raise, and `hang` makes it never return."""


def picture(cue=None):
    table = np.full((*SIZE_PX[::-1], 3), FELT_BGR, np.uint8)
    table[:CUE_PX, :CUE_PX] = CUE_STEP * CUES.index(cue)
    return table


def jpeg(table):
    return cv2.imencode(".jpg", table)[1].tobytes()


def video(path, *cues):
    """Writes a short recording that holds these calls."""
    shown = [None, None, *(each for cue in cues for each in (cue, cue, None, None))]
    write_h264(path, ((number * FRAME_S, picture(cue)) for number, cue in enumerate(shown)))
    return path


@dataclass(frozen=True)
class Judged:
    verdict: Verdict
    has_footage: bool = True
    footage_start_s: float = 0.0
    jump_key: str | None = None

    def evidence_jpeg(self):
        return jpeg(cv2.putText(picture(), self.verdict.summary, (4, 100), 0, 0.4, (255, 255, 255)))

    def scene(self):
        return _scene(self.verdict.creatures, self.verdict.margin_mm, self.verdict.flick)

    def write_replay(self, path, give_way=None):
        write_h264(path, ((number * 0.1, np.roll(picture(), number * 9, 1)) for number in range(10)))

    write_footage = write_replay


class Tokens:
    """A test folds a token, or hides it, by writing to `sightings`."""

    def __init__(self):
        self.sightings = {}

    def follow(self, name, at, folds):
        if at[0] >= BARE_TABLE_X:
            self.sightings[name] = SimpleNamespace(state="in_sight", folds=folds)
        return at[0] >= BARE_TABLE_X

    def sighting(self, name):
        return copy(self.sightings.get(name))

    def recount(self, name, seen_folds, folds):
        if self.sightings[name].folds == seen_folds > folds:
            self.sightings[name].folds = folds

    def let_go(self, name):
        self.sightings.pop(name, None)


class Flips:
    """No card ever falls."""

    def expect(self, card, aimed_at):
        if aimed_at and aimed_at[0] < BARE_TABLE_X:
            raise Refusal("the camera sees no card there")

    def stop_expecting(self):
        pass

    def landed(self):
        return None

    def call_now(self, card, aimed_at):
        raise Refusal("no card was seen to fall")


class Judge:
    """Until the first cue a call needs a tap on Devil, and the view is sharp. After it the view is greyed."""

    state, why_no_attempt, calibration, advice = "ready", NO_JUMP, None, ()

    def __init__(self, trusting):
        self.hint, self.tokens, self.flips = READY, Tokens(), Flips()
        self._trusting, self._cue = trusting, None
        self._throws, self._latest = 0, None

    def feed(self, frame):
        level = frame.colour()[4 : CUE_PX - 4, 4 : CUE_PX - 4].mean()
        before, self._cue = self._cue, dict(enumerate(CUES)).get(round(level / CUE_STEP))
        if self._cue in (None, before):
            return []
        if self._cue == "defect":
            raise ZeroDivisionError("a scripted defect")
        if self._cue == "hang":
            time.sleep(3600)
        self._throws += self._cue != "comes_to_rest"
        self._latest, self.hint = self._cue, READY if self._cue in CALLS else self._cue
        return [self._judged(CALLS[self._cue])] if self._cue in CALLS else []

    def call_now(self, devil_at, last_creature_at):
        if self._latest == "swept_up":
            raise Refusal("no card is in view")
        if self._latest in (None, "unseen") or devil_at or last_creature_at:
            return self._judged(_pointed_at(3, None, devil_at, last_creature_at), has_footage=False)
        return self._judged(CALLS.get(self._latest, CALLS["cleared"]))

    def name_entry(self):
        return None if self._latest == "swept_up" else str(self._throws)

    def scene(self):
        return None if self._latest == "swept_up" else _scene(3, None)

    def finish(self):
        return []

    def screened(self, frame):
        return frame.colour()

    def view_jpeg(self, frame):
        return jpeg(cv2.cvtColor(frame.colour(), cv2.COLOR_BGR2GRAY) if self._latest else frame.colour())

    def _judged(self, seen, **fields):
        return Judged(decide(seen, trusting=self._trusting()), jump_key=str(self._throws), **fields)


class NoHands:
    unavailable_reason = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def load(self):
        pass


class ScriptedPipeline(Pipeline):
    def hand_finder(self):
        return NoHands()

    def table_judge(self, hands, trusting, saved):
        return Judge(trusting)

    def judge_recording(self, path, *, trusting, max_duration_s, on_progress, on_judged):
        judge, calls = Judge(lambda: trusting), 0
        with Recording(path, max_duration_s) as recording:
            for frame in recording:
                on_progress(frame.time_s / (recording.duration_s or 1))
                for judged in judge.feed(frame):
                    calls += 1
                    on_judged(judged)
        return SimpleNamespace(warnings=recording.warnings, hint=None if calls else NO_JUMP)

    def judge_photo(self, picture, devil_at, last_creature_at, *, trusting):
        """A tap on Devil near the top finds it short."""
        _find_card(devil_at, "devil")
        margin_mm = 14.0 if devil_at[1] > SHORT_Y else -20.0
        unseen = attempt(3, margin_mm, flick=Flick.UNKNOWN, airborne=None, launch_s=None, rest_s=None)
        return Judged(decide(unseen, trusting=trusting), has_footage=False)

    def remeasure(self, scene, devil_at, last_creature_at, *, trusting):
        creatures, margin_mm, flick = json.loads(scene)
        seen = replace(_pointed_at(creatures, margin_mm, devil_at, last_creature_at), flick=Flick(flick))
        return Judged(decide(seen, trusting=trusting), has_footage=False)

    def read_folds(self, picture, at, saved, backdrop=None):
        """Three folds, unless the tap is on bare table. Near the top it cannot tell."""
        missed = at is not None and at[0] < BARE_TABLE_X
        return SimpleNamespace(
            folds=None if missed or (at and at[1] < SHORT_Y) else 3,
            advice="No token lies there: tap the token itself." if missed else "",
            evidence_jpeg=jpeg(picture if backdrop is None else backdrop),
        )


def _scene(creatures, margin_mm, flick=Flick.HAND):
    return json.dumps([creatures, margin_mm, flick]).encode()


def _pointed_at(creatures, margin_mm, devil_at, last_creature_at):
    """Devil's margin is how far its tap lies below the middle. A tap on the row takes a creature off it."""
    if devil_at:
        _find_card(devil_at, "devil")
        margin_mm = 100 * (devil_at[1] - 0.5)
        if devil_at[0] > CROWDED_X and not last_creature_at:
            raise TapNeeded("it is not clear where the row ends", "last_creature")
    if margin_mm is None:
        raise TapNeeded("it is not clear which card is Devil", "devil")
    if last_creature_at:
        _find_card(last_creature_at, "last_creature")
        creatures, margin_mm = creatures - 1, margin_mm + 63
    return attempt(creatures, margin_mm)


def _find_card(at, tap):
    if at[0] < BARE_TABLE_X:
        raise TapNeeded("no card lies there: tap the card itself", tap)


def main():
    """The real command line, with this judge."""
    import api.service.judging.pipeline
    from api.cli.app import main

    api.service.judging.pipeline.Pipeline = ScriptedPipeline
    main()
