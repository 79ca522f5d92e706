"""Judging frames in this process, and grading the verdicts against a truth.json's attempts."""

import json
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from statistics import median

from api.service.judging import measuring_again
from api.service.judging.said import Said
from api.service.judging.table_judge import TableJudge
from vision.detect.hands.finder import HandFinder
from vision.video.frame import Frame
from vision.video.recording import Recording

FIXTURES = Path(__file__).parents[1] / "fixtures"
LAUNCH_TOLERANCE_S = 0.5
CLOSE_MM = 30
FIGURES = ("right", "undecided", "asked", "unseen", "wrong", "miscounted", "phantom", "idle_questions")


@cache
def hand_finder():
    finder = HandFinder()
    finder.load()
    assert finder.unavailable_reason is None, finder.unavailable_reason
    return finder


def labelled_clips(folder):
    """(path, entry) for each clip that the folder's truth.json names."""
    clips = json.loads(Path(folder, "truth.json").read_text(encoding="utf-8"))["clips"]
    return [(Path(folder, clip["file"]), clip) for clip in clips]


def timed_pictures(path):
    with Recording(path) as recording:
        for frame in recording:
            yield frame.time_s, frame.colour()


def judge_pictures(pictures, card=None, *, trusting=False):
    """Judge (seconds, BGR) pairs, for that card's flips or else for jumps."""
    table = TableJudge(hand_finder(), trusting=lambda: trusting, only=Said(card))
    judged = [
        each for time_s, picture in pictures for each in table.feed(Frame.from_picture(time_s, picture))
    ]
    return judged + table.finish()


def calls_and_questions(judged):
    """Their verdicts."""
    return tuple([each.verdict for each in judged if each.in_doubt is asked] for asked in (False, True))


def remeasure(scene, devil_at, last_creature_at, *, trusting):
    return measuring_again.remeasure([scene], Said(None, devil_at, last_creature_at), trusting=trusting)


@dataclass
class Tally:
    """Each attempt is right, undecided, asked, unseen or wrong. A verdict on no attempt is a phantom.

    A decided verdict with the wrong count of creatures is miscounted as well.
    """

    counts: Counter = field(default_factory=Counter)
    margins: list = field(default_factory=list)  # (true margin, error, claimed uncertainty)

    def add(self, attempts, verdicts, questions=()):
        """Returns a line for each miss."""
        unmatched, idle, misses = list(verdicts), list(questions), []
        for want in attempts:
            got = _take_near(unmatched, want)
            grade = "asked" if got is None and _take_near(idle, want) else _grade(want, got)
            self.counts[grade] += 1
            if grade != "right":
                misses.append(
                    f"{grade}: want {want['outcome']}, got {got and (got.reason.value, got.margin_mm)}"
                )
            if got and got.outcome != "undecided" and got.creatures != want["creatures"]:
                self.counts["miscounted"] += 1
                misses.append(f"miscounted: want {want['creatures']} creatures, got {got.creatures}")
            if got and None not in (got.margin_mm, want["margin_mm"]) and got.creatures == want["creatures"]:
                self.margins.append(
                    (want["margin_mm"], got.margin_mm - want["margin_mm"], got.uncertainty_mm)
                )
        self.counts["phantom"] += len(unmatched)
        self.counts["idle_questions"] += len(idle)
        misses += [f"an idle question at {extra.launch_s} s" for extra in idle]
        return misses + [f"phantom at {extra.launch_s} s: {extra.summary}" for extra in unmatched]

    def __str__(self):
        figures = [f"{name}={self.counts[name]}" for name in FIGURES]
        if self.margins:
            held = sum(abs(error) <= bound for _, error, bound in self.margins)
            figures.append(f"within_uncertainty={held}/{len(self.margins)}")
        if close := [(abs(error), bound) for margin, error, bound in self.margins if abs(margin) <= CLOSE_MM]:
            errors, bounds = zip(*close, strict=True)
            figures.append(f"close_median_mm={median(errors):.2f} close_uncertainty_mm={median(bounds):.2f}")
        return " ".join(figures)


def _take_near(verdicts, want):
    found = next(
        (each for each in verdicts if abs(each.launch_s - want["launch_s"]) <= LAUNCH_TOLERANCE_S), None
    )
    if found:
        verdicts.remove(found)
    return found


def _grade(want, got):
    if got is None:
        return "unseen"
    if (got.outcome, got.counters) == (want["outcome"], want["counters"]):
        return "right"
    if got.outcome != "undecided":
        return "wrong"
    as_far_as_seen = (got.leaning, got.creatures) == (want["outcome"], want["creatures"])
    excused = want.get("hand_hidden") and got.reason in ("hand_unseen", "flight_unseen")
    return "right" if excused and as_far_as_seen else "undecided"
