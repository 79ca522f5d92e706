"""Accuracy on rendered Chaos Orb flips: python -m tests.benchmarks.flips [--keep FOLDER]"""

import argparse
import json
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from fixtures.generator.flips import FlipKind
from tests.benchmarks.kept_films import QUICK_H264
from tests.benchmarks.processes import conclude, on_all_cores
from tests.generated_flips import SEED, film_flip, grade
from tests.media import encode

RIGHT_SHARE, CLOSE_MM = 0.85, 30
KINDS = [*FlipKind, FlipKind.CLOSE, FlipKind.CLOSE, FlipKind.HIT]  # so 110 films hold 100 flips


def judged(folder, seed, number):
    """(kind, traits, truth, flips). A film that is in the folder already is not rendered again."""
    from api.service.judging.recordings import judge_recording
    from referee.dexterity.flip import Flipped
    from tests.grading import hand_finder

    kind, path = KINDS[number % len(KINDS)], folder / f"flip-{seed}-{number:03}.mp4"
    if not (labels := path.with_suffix(".json")).exists():
        film = film_flip(number, kind, seed)
        encode(path, film.frames(), options=QUICK_H264)
        labels.write_text(json.dumps([film.traits, film.truth]))
    flips = []
    judge_recording(
        path, hand_finder(), Flipped.ORB, on_judged=lambda flip: flips.append(flip.verdict.to_json())
    )
    return kind, *json.loads(labels.read_text()), flips


def report(numbers, results):
    grades, gaps, heights, turns = defaultdict(Counter), [], [], Counter()
    for number, (kind, traits, want, flips) in zip(numbers, results, strict=True):
        result = grade(kind, want, flips)
        for name in (kind, *traits, "all flips") if want else (kind,):
            grades[name][result] += 1
        if result != "right":
            print(f"    {number} {kind} {traits}: {result}: {[got['summary'] for got in flips]}", flush=True)
        for got in flips[:1] if want else ():
            turns[got["turned_over"]] += 1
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
    print(f"turned over: {dict(turns)}")
    right = grades["all flips"]["right"] / max(grades["all flips"].total(), 1)
    conclude(
        ("no wrong call", not any(counts["wrong"] + counts["phantom"] for counts in grades.values())),
        (f"{right:.1%} right (at least {RIGHT_SHARE:.0%})", right >= RIGHT_SHARE),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=110, help="how many films; one in 11 holds no flip")
    parser.add_argument("--first", type=int, default=0, help="the number of the first film")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--jobs", type=int, help="how many processes; by default, one for each core")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="keep the films there, and use them again"
    )
    options = parser.parse_args()
    numbers = range(options.first, options.first + options.count)
    with TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        report(numbers, on_all_cores(partial(judged, folder, options.seed), numbers, options.jobs))


if __name__ == "__main__":
    main()
