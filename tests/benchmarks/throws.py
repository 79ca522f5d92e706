"""Accuracy on rendered throws, and on play without any: python -m tests.benchmarks.throws jumps|flips|play"""

import argparse
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from api.service.judging.recordings import judge_recording
from api.service.judging.said import Said
from api.service.judging.table_judge import TableJudge
from referee.dexterity.thrown_cards import Flipped
from tests.benchmarks.processes import conclude, on_all_cores
from tests.benchmarks.uncertainty_plot import plot
from tests.generated import SEED
from tests.generated_flips import grade, matched_by_rest
from tests.grading import CLOSE_MM, LAUNCH_TOLERANCE_S, Tally, calls_and_questions, hand_finder
from tests.throw_films import GAME_S, kept
from vision.video.recording import Recording

JUMPS_RIGHT, JUMPS_UNSEEN, HELD_SHARE = 0.9, 0.01, 0.95
FLIPS_RIGHT, FLIPS_UNSEEN = 0.88, 0.02
QUESTIONS_AN_HOUR = 3


def judged(options, script, card, number):
    """(the film's entry, calls, questions)."""
    path, entry = kept(options.keep, script, number, options.seed)
    found = []
    judge_recording(path, hand_finder(), card, on_judged=found.append)
    return entry, *calls_and_questions(found)


def awaiting_a_flip(options, script, number):
    """As `judged`, at a live table that has been told of a flip."""
    path, entry = kept(options.keep, script, number, options.seed)
    table = TableJudge(hand_finder(), trusting=lambda: False)
    table.expect(Said(Flipped.ORB))
    with Recording(path) as recording:
        found = [each for frame in recording for each in table.feed(frame)] + table.finish()
    return entry, *calls_and_questions([each for each in found if hasattr(each.verdict, "touched")])


def run(work, options, count):
    return on_all_cores(work, range(options.first, options.first + (options.count or count)), options.jobs)


def jumps(options):
    total, parts = Tally(), defaultdict(Tally)
    for entry, calls, questions in run(partial(judged, options, "jump", None), options, 630):
        for miss in total.add(entry["attempts"], calls, questions):
            print(f"    {entry['file']} {entry['kind']}: {miss}", flush=True)
        for name in entry["kind"].split("+"):
            parts[name].add(entry["attempts"], calls, questions)
    for name, tally in [*sorted(parts.items()), ("all", total)]:
        print(f"{name:14} {tally}")
    if options.plot:
        plot(total.margins, options.plot)
    held = sum(abs(error) <= bound for _, error, bound in total.margins) / max(len(total.margins), 1)
    conclude(
        *_targets(total.counts, JUMPS_RIGHT, JUMPS_UNSEEN),
        ("no row miscounted", not total.counts["miscounted"]),
        (f"the uncertainty holds {held:.1%} of true margins (at least {HELD_SHARE:.0%})", held >= HELD_SHARE),
    )


def flips(options):
    grades, gaps, heights = defaultdict(Counter), [], []
    script = "again" if options.again else "flip"
    for entry, calls, questions in run(partial(judged, options, script, Flipped.ORB), options, 220):
        want, names, found = entry["flip"], entry["kind"].split("+"), [each.to_json() for each in calls]
        result = grade(names[0], want, matched_by_rest(entry, found))
        if result == "no call" and not calls:
            result = "asked" if questions else "unseen"
        elif questions:
            grades["all"]["idle_questions"] += len(questions)
        for name in (*names, "all") if want or result != "right" else ():
            grades[name][result] += 1
        if result != "right":
            print(
                f"    {entry['file']} {entry['kind']}: {result}: {[got['summary'] for got in found]}",
                flush=True,
            )
        for got in found[:1] if want else ():
            if (closest := got["closest"]) and abs(want["closest_call_mm"]) <= CLOSE_MM:
                gaps.append((abs(closest["gap_mm"] - want["closest_call_mm"]), closest["uncertainty_mm"]))
            if got["height_mm"] is not None:
                heights.append((abs(got["height_mm"] - want["height_mm"]), got["height_uncertainty_mm"]))
    for name, counts in sorted(grades.items()):
        print(f"{name:16}{dict(counts)}")
    for name, errors in (("gap", gaps), ("height", heights)):
        if errors:
            held = sum(error <= bound for error, bound in errors)
            typical_mm = median(error for error, _ in errors)
            print(f"{name}: median error {typical_mm:.2f} mm; the uncertainty holds {held} of {len(errors)}")
    conclude(*_targets(grades["all"], FLIPS_RIGHT, FLIPS_UNSEEN))


def play(options):
    """Whole games, or with --near, short films of what is likeliest to pass for a throw."""
    script, count = ("idle", 100) if options.near else ("game", 7200 // GAME_S)
    counts, length_s = Counter(), 0
    for entry, calls, questions in run(partial(judged, options, script, None), options, count):
        length_s += entry["length_s"]
        counts += _told(entry, "jump", calls) + _told(entry, "question", questions)
    for entry, calls, questions in run(partial(awaiting_a_flip, options, script), options, count):
        counts += _told(entry, "flip", _by_hand(entry, calls))
        counts += _told(entry, "question of a flip", _by_hand(entry, questions))
    print(f"{length_s / 60:.0f} minutes: {dict(counts)}")
    hourly = counts["question"] * 3600 / length_s
    conclude(
        ("no phantom jump", not counts["jump"]),
        (f"{hourly:.1f} questions an hour (at most {QUESTIONS_AN_HOUR})", hourly <= QUESTIONS_AN_HOUR),
        ("no flip for a card that a hand carried or slid", not counts["flip"]),
    )


def _by_hand(entry, flips):
    """Those that came to rest while no card was dropped or tossed."""
    free = [each for each in entry["movements"] if each["cause"] in ("dropped", "tossed")]
    return [
        flip
        for flip in flips
        if not any(
            each["start_s"] < (flip.rest_s or entry["length_s"]) < each["end_s"] + LAUNCH_TOLERANCE_S
            for each in free
        )
    ]


def _told(entry, name, verdicts):
    for verdict in verdicts:
        print(
            f"    {entry['file']} {entry['kind']}: a {name} at {verdict.launch_s} s: {verdict.summary}",
            flush=True,
        )
    return Counter({name: len(verdicts)})


def _targets(counts, least_right, most_unseen):
    throws = max(
        sum(counts[each] for each in ("right", "undecided", "no call", "asked", "unseen", "wrong")), 1
    )
    right, unseen = counts["right"] / throws, counts["unseen"] / throws
    return (
        ("no wrong call", not counts["wrong"] + counts["phantom"]),
        (f"{right:.1%} of {throws} right (at least {least_right:.0%})", right >= least_right),
        (
            f"{unseen:.1%} with neither a call nor a question (at most {most_unseen:.0%})",
            unseen <= most_unseen,
        ),
    )


def with_films(parser, sets):
    parser.add_argument("scenes", choices=sets)
    parser.add_argument("--count", type=int, help=f"how many films; one of a game lasts {GAME_S} s")
    parser.add_argument("--first", type=int, default=0, help="the number of the first film")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--jobs", type=int, help="how many processes; by default, one for each core")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="keep the films there, and use them again"
    )
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        options.keep = options.keep or Path(scratch)
        sets[options.scenes](options)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--near", action="store_true", help="for play: on the tables of jumps and flips")
    parser.add_argument(
        "--again", action="store_true", help="for flips: pick the Orb up from the table first"
    )
    parser.add_argument("--plot", type=Path, help="for jumps: draw error against claimed uncertainty, as SVG")
    with_films(parser, {each.__name__: each for each in (jumps, flips, play)})


if __name__ == "__main__":
    main()
