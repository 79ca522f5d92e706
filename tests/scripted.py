"""A judge that reads its call off the picture, so that the server can be tested without measuring anything.

Each call has a cue: two grey squares in the corner. Cameras, files, the store and HTTP are all the real ones.
"""

import json
import time
from copy import copy
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from types import SimpleNamespace

import cv2
import numpy as np

from api.service.errors import TapNeeded
from api.service.judging.pipeline import Pipeline
from api.service.judging.said import Identity, Said
from referee.dexterity.calls import verdict_on
from referee.dexterity.facts import Attempt, Doubt, Flick, Layout, Outline
from referee.dexterity.flip import Flip, Permanent
from referee.dexterity.thrown_cards import Flipped
from referee.dexterity.verdict import Verdict, decide
from referee.refusal import Refusal
from vision.video.recording import Recording
from vision.video.writer import write_h264

SIZE_PX = (320, 180)
FELT_BGR = (70, 110, 40)
CUE_PX, CUE_STEP, CUE_LEVELS = 32, 36, 7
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
FLIPS = {"flip": (-12.0, 30.0), "close_flip": (0.4, 30.0), "doubtful_flip": (-12.0, 30.0)}
FLIPS["wide_flip"] = (20.0, 30.0)
"""Each permanent's gap. One that is not awaited is silent too."""
CALLS["doubtful"] = CALLS["cleared"]  # it gives a question
CUES = (None, *CALLS, *FLIPS, *SILENT, "defect", "hang")
"""`defect` makes the judge raise, and `hang` makes it never return."""


def picture(cue=None):
    table = np.full((*SIZE_PX[::-1], 3), FELT_BGR, np.uint8)
    table[:CUE_PX, CUE_PX : 2 * CUE_PX], table[:CUE_PX, :CUE_PX] = (
        CUE_STEP * digit for digit in divmod(CUES.index(cue), CUE_LEVELS)
    )
    return table


def cue_in(table):
    low, high = (
        round(table[4 : CUE_PX - 4, at + 4 : at + CUE_PX - 4].mean() / CUE_STEP) for at in (0, CUE_PX)
    )
    return dict(enumerate(CUES)).get(high * CUE_LEVELS + low)


def flip(gaps_mm, card=Flipped.ORB, aimed_at=None):
    """Its permanents lie side by side across the picture."""
    permanents = tuple(Permanent(number, (), gap_mm, 1.0) for number, gap_mm in enumerate(gaps_mm, 1))
    sides = [(number / len(gaps_mm), (number + 1) / len(gaps_mm)) for number in range(len(gaps_mm))]
    outlines = tuple(((left, 0.0), (right, 0.0), (right, 1.0), (left, 1.0)) for left, right in sides)
    taps = aimed_at if isinstance(aimed_at, list) else [aimed_at] * bool(aimed_at)
    numbers = tuple(1 + int(x * len(gaps_mm)) for x, _ in taps)
    aim = {"chosen": numbers} if isinstance(aimed_at, list) else {"aimed_at": next(iter(numbers), None)}
    card_mm = np.array([(0, -44), (63, -44), (63, 44), (0, 44)])
    cards_mm = tuple(tuple(map(tuple, (card_mm + np.array([32 + gap_mm, 0])).tolist())) for gap_mm in gaps_mm)
    facts = {"outlines": outlines, "cards_mm": cards_mm, "face_up": True, "way_seen": True}
    return Flip(permanents, card, launch_s=0.1, rest_s=0.2, **aim, **facts)


def jpeg(table):
    return cv2.imencode(".jpg", table)[1].tobytes()


def video(path, *cues):
    """Writes a short recording that holds these calls."""
    shown = [None, None, *(each for cue in cues for each in (cue, cue, None, None))]
    write_h264(path, ((number * FRAME_S, picture(cue)) for number, cue in enumerate(shown)))
    return path


@dataclass(frozen=True)
class Judged:
    measurement: Verdict | Flip
    has_footage: bool = True
    footage_start_s: float = 0.0
    identity: Identity | None = None
    in_doubt: bool = False
    features: dict = field(default_factory=lambda: {"clear_of_hand": 0.9})
    recording_s: float | None = None

    def evidence_jpeg(self):
        words = verdict_on(self.measurement).summary
        return jpeg(cv2.putText(picture(), words, (4, 100), 0, 0.4, (255, 255, 255)))

    def scene(self):
        measured = self.measurement
        return (
            b"{}"
            if isinstance(measured, Flip)
            else _scene(measured.creatures, measured.margin_mm, measured.flick)
        )

    def pack_footage(self):
        pass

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


class Judge:
    """Until the first cue a call needs a tap on Devil, and the view is sharp. After it the view is greyed."""

    state, calibration, advice, layout_changed = "ready", None, (), False

    def __init__(self, trusting):
        self.hint, self.tokens = READY, Tokens()
        self._trusting, self._cue, self._awaited = trusting, None, None
        self._throws, self._latest = 0, None
        self._thrown_at = None

    def feed(self, frame):
        before, self._cue = self._cue, cue_in(frame.colour())
        if self._cue in (None, before):
            return []
        if self._cue == "defect":
            raise ZeroDivisionError("a scripted defect")
        if self._cue == "hang":
            time.sleep(3600)
        self._throws += self._cue != "comes_to_rest"
        self._latest, self._thrown_at, in_doubt = (
            self._cue,
            datetime.now(UTC),
            self._cue.startswith("doubtful"),
        )
        found = []
        if self._cue in CALLS:
            found = [self._jump(CALLS[self._cue], in_doubt=in_doubt)]
        elif self._cue in FLIPS and self._awaited and self._awaited.card:
            found = [self._flip(self._awaited, in_doubt=in_doubt)]
        self.hint = READY if found else self._cue
        return found

    def moment(self):
        return SimpleNamespace(latest=self._latest)

    def expect(self, said, moment=None):
        if said.aimed_at and np.reshape(said.aimed_at, (-1, 2))[:, 0].min() < BARE_TABLE_X:
            raise Refusal("the camera sees no card there")
        self._awaited = said

    def stop_expecting(self):
        self._awaited = None

    def call_now(self, said, moment=None):
        latest = moment.latest if moment else self._latest
        if said.card and latest not in FLIPS:
            raise Refusal("no card was seen to fall")
        if said.card:
            return self._flip(said)
        if latest == "swept_up":
            raise Refusal("no card is in view")
        if latest in (None, "unseen") or said.has_taps:
            return self._jump(_pointed_at(3, None, said.devil_at, said.last_creature_at), has_footage=False)
        return self._jump(CALLS.get(latest, CALLS["cleared"]))

    def scene(self):
        return None if self._latest == "swept_up" else _scene(3, None)

    def finish(self):
        return []

    def sightings(self, moment, masked):
        return []

    def screened(self, frame):
        return frame.colour()

    def view_jpeg(self, frame):
        return jpeg(cv2.cvtColor(frame.colour(), cv2.COLOR_BGR2GRAY) if self._latest else frame.colour())

    def _jump(self, seen, **fields):
        return self._judged(decide(seen, trusting=self._trusting()), **fields)

    def _flip(self, said, **fields):
        return self._judged(flip(FLIPS[self._latest], said.card, said.aimed_at), **fields)

    def _judged(self, measurement, **fields):
        identity = Identity(str(self._throws), came_at=self._thrown_at)
        return Judged(measurement, identity=identity, **fields)


class NoHands:
    unavailable_reason = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def load(self):
        pass

    def find_in_window(self, window):
        return None


class ScriptedPipeline(Pipeline):
    def hand_finder(self):
        return NoHands()

    def table_judge(self, hands, trusting, saved):
        return Judge(trusting)

    def judge_recording(self, path, card, *, trusting, max_duration_s, on_progress, on_judged):
        judge, calls = Judge(lambda: trusting), 0
        judge.expect(Said(card))
        with Recording(path, max_duration_s) as recording:
            for frame in recording:
                on_progress(frame.time_s / (recording.duration_s or 1))
                for judged in judge.feed(frame):
                    calls += 1
                    on_judged(replace(judged, recording_s=recording.duration_s))
        return SimpleNamespace(warnings=recording.warnings, hint=None if calls else NO_JUMP)

    def judge_photo(self, picture, devil_at, last_creature_at, *, trusting):
        """A tap on Devil near the top finds it short."""
        _find_card(devil_at, "devil")
        margin_mm = 14.0 if devil_at[1] > SHORT_Y else -20.0
        unseen = attempt(3, margin_mm, flick=Flick.UNKNOWN, airborne=None, launch_s=None, rest_s=None)
        return Judged(decide(unseen, trusting=trusting), has_footage=False)

    def remeasure(self, scenes, said, *, trusting):
        creatures, margin_mm, flick = json.loads(scenes[0])
        seen = _pointed_at(creatures, margin_mm, said.devil_at, said.last_creature_at)
        return Judged(decide(replace(seen, flick=Flick(flick)), trusting=trusting), has_footage=False)

    def redraw(self, scene, measurement):
        return Judged(measurement, has_footage=False)

    def build_on(self, judged, standing, scenes, said, *, trusting):
        return judged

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
