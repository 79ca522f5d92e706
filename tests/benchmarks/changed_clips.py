"""Does the call survive other ways of filming? python -m tests.benchmarks.changed_clips FOLDER"""

import argparse
from collections import Counter
from pathlib import Path

from tests.benchmarks.processes import conclude, on_all_cores
from tests.changes import CHANGES, Shot
from tests.grading import Tally, judge_pictures, labelled_clips

SAME_SHARE = 0.85


def judge_changed(job):
    shot, change = job
    return [judged.verdict for judged in judge_pictures(change(shot))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds clips and their truth.json")
    parser.add_argument("--each", type=int, default=1, help="give each change to every Nth clip, in turn")
    parser.add_argument("--only", nargs="*", help="the names of the changes to make")
    arguments = parser.parse_args()
    shots = [
        Shot(path, clip["attempts"][0]) for path, clip in labelled_clips(arguments.folder) if clip["attempts"]
    ]
    total = Counter()
    for number, change in enumerate(CHANGES):
        if arguments.only and change.__name__ not in arguments.only:
            continue
        chosen, tally = shots[number % arguments.each :: arguments.each], Tally()
        for shot, verdicts in zip(
            chosen, on_all_cores(judge_changed, [(shot, change) for shot in chosen]), strict=True
        ):
            for miss in tally.add([shot.attempt], verdicts):
                print(f"    {shot.path.name}: {miss}")
        print(f"{change.__name__:20} {tally}", flush=True)
        total += tally.counts
    same = total["right"] / (total.total() - total["phantom"])
    conclude(
        (f"{same:.1%} stay the same (at least {SAME_SHARE:.0%}): {dict(total)}", same >= SAME_SHARE),
        ("no call flips", not total["wrong"] + total["phantom"]),
    )


if __name__ == "__main__":
    main()
