"""Accuracy on rendered throws of the other cards: python -m tests.benchmarks.thrown_cards CARD|confirming"""

import argparse
from collections import Counter
from functools import partial

from referee.dexterity.flip import LEAST_HEIGHT_MM
from referee.dexterity.thrown_cards import Flipped
from tests.benchmarks.processes import conclude
from tests.benchmarks.throws import judged, run, with_films
from tests.generated_flips import grade, grade_face, matched_by_rest

RIGHT_SHARE, CONFIRMED_SHARE = 0.8, 0.7
SPARE_MM, SPARE_TURNS = 50, 0.25
SCRIPTS = {"trapeze": "tumbler", "paratroopers": "tumbler", "dart": "dart", "mantis": "dart"}


def throws(options):
    grades, grades_told, card = Counter(), Counter(), Flipped(options.scenes)
    for entry, calls, questions in run(partial(judged, options, SCRIPTS[card], card), options, 100):
        want, kind, found = entry["flip"], entry["kind"].split("+")[0], [each.to_json() for each in calls]
        want = want | {"touched_px": want["met_px"]} if card is Flipped.MANTIS else want
        found = matched_by_rest(entry, found)
        result = (grade if SCRIPTS[card] == "dart" else grade_face)(kind, want, found)
        grades[result := result if calls else "asked" if questions else "unseen"] += 1
        left_some = result == "no call" and any(got["outcome"] == "hit" for got in found)
        grades_told.update(["hit, with a card left to the players"] if left_some else [])
        if result != "right":
            print(f"    {entry['file']} {entry['kind']}: {result}: {[got['summary'] for got in found]}")
    print(dict(grades_told))
    conclude(
        (f"no wrong call: {dict(grades)}", not grades["wrong"] + grades["phantom"]),
        (f"at least {RIGHT_SHARE:.0%} right", grades["right"] >= RIGHT_SHARE * grades.total()),
    )


def confirming(options):
    """The foot and the turn, where the release is in the picture."""
    counts = Counter()
    for entry, calls, questions in run(partial(judged, options, "shown", Flipped.ORB), options, 140):
        want, got = entry["flip"], next(iter(calls + questions), None)
        is_high = bool(got and got.height_mm and got.height_mm - got.height_uncertainty_mm >= LEAST_HEIGHT_MM)
        has_turned, is_fair = bool(got and got.turned_over), want["outcome"] != "illegal"
        facts = {
            "foot": is_fair
            and want["height_mm"] >= LEAST_HEIGHT_MM + SPARE_MM
            and ("yes" if is_high else "no"),
            "turn": is_fair and want["turns"] >= 1 + SPARE_TURNS and ("yes" if has_turned else "no"),
            "foul": not is_fair and "made",
            "low": want["height_mm"] < LEAST_HEIGHT_MM and is_high and "passed",
            "flat": want["turns"] < 1 and has_turned and "passed",
            "fair": is_fair and got and got.outcome == "illegal" and "called a foul",
        }
        told = [f"{name} {fact}" for name, fact in facts.items() if fact]
        counts.update(told)
        if missed := [each for each in told if not each.endswith(("yes", "made"))]:
            print(f"    {entry['file']} {entry['kind']}: {', '.join(missed)}")
    shares = {
        name: (counts[f"{name} yes"], counts[f"{name} yes"] + counts[f"{name} no"])
        for name in ("foot", "turn")
    }
    conclude(
        *(
            (f"the {name} is confirmed in {yes} of {total}", yes >= CONFIRMED_SHARE * total)
            for name, (yes, total) in shares.items()
        ),
        (f"none of {counts['foul made']} fouls is passed", not counts["low passed"] + counts["flat passed"]),
        ("no fair flip is called a foul", not counts["fair called a foul"]),
    )


if __name__ == "__main__":
    with_films(
        argparse.ArgumentParser(description=__doc__),
        dict.fromkeys(SCRIPTS, throws) | {"confirming": confirming},
    )
