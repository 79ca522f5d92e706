"""Accuracy on rendered scenes: python -m tests.benchmarks.generated_scenes hands|stills|folds"""

import argparse
from collections import Counter, defaultdict
from functools import partial
from itertools import cycle, islice
from statistics import median

from fixtures.generator.folds import Case
from fixtures.generator.hand import GLOVES, SKINS
from fixtures.generator.jumps import Kind
from tests import generated
from tests.benchmarks.processes import conclude, on_all_cores
from tests.grading import Tally

CASES = [*[Case.AMONG_CARDS] * 5, *Case]


def call(work, seed, job):
    number, *arguments, options = job
    return work(number, *arguments, seed=seed, **options)


def numbers(options, count):
    return range(options.first, options.first + (options.count or count))


def run(work, jobs, options):
    return on_all_cores(partial(call, work, options.seed), jobs, options.jobs)


def hands(options):
    """The same jumps, flicked by each skin and each glove."""
    looks = [{"skin": skin, "glove": None} for skin in SKINS]
    looks += [{"skin": SKINS[2], "glove": glove} for glove in GLOVES]
    kinds = list(islice(cycle((Kind.CLEAR, Kind.SAIL, Kind.CLEAR, Kind.PEN)), options.count or 20))
    total, calls = Tally(), defaultdict(Counter)
    for look in looks:
        tally, jobs = Tally(), [(number, kind, look) for number, kind in enumerate(kinds, options.first)]
        for number, (truth, verdicts, _) in enumerate(run(generated.judge_jump, jobs, options)):
            tally.add(truth, verdicts)
            calls[number][tuple(verdict.outcome for verdict in verdicts)] += 1
        total.counts += tally.counts
        print(f"{look} {dict(+tally.counts)}", flush=True)
    usual = sum(max(counts.values()) for counts in calls.values())
    print(f"{dict(total.counts)}; {usual} of {len(kinds) * len(looks)} got their jump's usual call")
    conclude(("no wrong call for any hand", not total.counts["wrong"] + total.counts["phantom"]))


def stills(options):
    results = list(run(generated.find_in_still, [(number, {}) for number in numbers(options, 500)], options))
    errors_mm = [error for errors, _ in results for error in errors]
    found_mm, false = [error for error in errors_mm if error is not None], sum(false for _, false in results)
    print(
        f"{len(results)} stills, {len(errors_mm)} whole cards: recall={len(found_mm) / len(errors_mm):.3f}",
        f"precision={len(found_mm) / (len(found_mm) + false):.3f} corner_median_mm={median(found_mm):.2f}",
    )


def folds(options):
    jobs = [(number, CASES[number % len(CASES)], {}) for number in numbers(options, 200)]
    grades = defaultdict(Counter)
    for (number, case, _), (want, got) in zip(jobs, run(generated.count_token, jobs, options), strict=True):
        grade = "right" if got == want else "cannot tell" if got is None else "wrong"
        grades[case][grade] += 1
        if grade == "wrong":
            print(f"    {number} {case.name}: want {want}, got {got}")
    for case, counts in grades.items():
        print(f"{case.value:40}{dict(counts)}")
    counted = grades[Case.AMONG_CARDS]["right"] / grades[Case.AMONG_CARDS].total()
    conclude(
        ("none wrong", not any(counts["wrong"] for counts in grades.values())),
        (f"{counted:.1%} of the fair ones counted (at least 82%)", counted >= 0.82),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    sets = {each.__name__: each for each in (hands, stills, folds)}
    parser.add_argument("scenes", choices=sets)
    parser.add_argument("--count", type=int, help="how many scenes")
    parser.add_argument("--first", type=int, default=0, help="the number of the first scene")
    parser.add_argument("--jobs", type=int, help="how many processes; by default, one for each core")
    parser.add_argument("--seed", type=int, default=generated.SEED)
    arguments = parser.parse_args()
    sets[arguments.scenes](arguments)


if __name__ == "__main__":
    main()
