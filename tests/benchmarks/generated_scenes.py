"""Accuracy on rendered scenes: python -m tests.benchmarks.generated_scenes jumps|hands|stills|folds"""

import argparse
from collections import Counter, defaultdict
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from fixtures.generator.folds import Case
from fixtures.generator.hand import GLOVES, SKINS
from fixtures.generator.jumps import Kind
from tests import generated
from tests.benchmarks.processes import conclude, on_all_cores
from tests.benchmarks.uncertainty_plot import plot
from tests.grading import Tally

HELD_SHARE = 0.95
# Each minute of laying out takes as long to render as ten other jumps.
KINDS = [*Kind, *[Kind.CLOSE] * 3, *(kind for kind in Kind if kind is not Kind.LAYING_OUT), *[Kind.CLOSE] * 4]
CASES = [*[Case.AMONG_CARDS] * 5, *Case]


def call(work, seed, job):
    number, *arguments, options = job
    return work(number, *arguments, seed=seed, **options)


def jumps(count, seed, plot_path):
    jobs = [(number, kind, {}) for number, kind in enumerate(islice(cycle(KINDS), count or 200))]
    total, parts = Tally(), defaultdict(Tally)
    results = on_all_cores(partial(call, generated.judge_jump, seed), jobs)
    for (number, kind, _), (truth, verdicts, looks) in zip(jobs, results, strict=True):
        for miss in total.add(truth, verdicts):
            print(f"    {number} {kind} {looks}: {miss}", flush=True)
        for name in (kind.value, *looks):
            parts[name].add(truth, verdicts)
    for name, tally in [*parts.items(), ("all", total)]:
        print(f"{name:14} {tally}")
    if plot_path:
        plot(total.margins, plot_path)
    held = sum(abs(error) <= bound for _, error, bound in total.margins) / len(total.margins)
    conclude(
        ("no wrong call", not total.counts["wrong"] + total.counts["phantom"]),
        (
            f"the uncertainty holds the true margin in {held:.1%} (at least {HELD_SHARE:.0%})",
            held >= HELD_SHARE,
        ),
    )


def hands(count, seed, _):
    """The same jumps, flicked by each skin and each glove."""
    looks = [{"skin": skin, "glove": None} for skin in SKINS]
    looks += [{"skin": SKINS[2], "glove": glove} for glove in GLOVES]
    kinds = list(islice(cycle((Kind.CLEAR, Kind.SAIL, Kind.CLEAR, Kind.PEN)), count or 20))
    total, calls = Tally(), defaultdict(Counter)
    for look in looks:
        tally, jobs = Tally(), [(number, kind, look) for number, kind in enumerate(kinds)]
        for number, (truth, verdicts, _) in enumerate(
            on_all_cores(partial(call, generated.judge_jump, seed), jobs)
        ):
            tally.add(truth, verdicts)
            calls[number][tuple(verdict.outcome for verdict in verdicts)] += 1
        total.counts += tally.counts
        print(f"{look} {dict(+tally.counts)}", flush=True)
    usual = sum(max(counts.values()) for counts in calls.values())
    print(f"{dict(total.counts)}; {usual} of {len(kinds) * len(looks)} got their jump's usual call")
    conclude(("no wrong call for any hand", not total.counts["wrong"] + total.counts["phantom"]))


def stills(count, seed, _):
    results = list(on_all_cores(partial(generated.find_in_still, seed=seed), range(count or 500)))
    errors_mm = [error for errors, _ in results for error in errors]
    found_mm, false = [error for error in errors_mm if error is not None], sum(false for _, false in results)
    print(
        f"{len(results)} stills, {len(errors_mm)} whole cards: recall={len(found_mm) / len(errors_mm):.3f}",
        f"precision={len(found_mm) / (len(found_mm) + false):.3f} corner_median_mm={median(found_mm):.2f}",
    )


def folds(count, seed, _):
    jobs = [(number, case, {}) for number, case in enumerate(islice(cycle(CASES), count or 200))]
    grades = defaultdict(Counter)
    for (number, case, _), (want, got) in zip(
        jobs, on_all_cores(partial(call, generated.count_token, seed), jobs), strict=True
    ):
        grade = "right" if got == want else "cannot tell" if got is None else "wrong"
        grades[case][grade] += 1
        if grade == "wrong":
            print(f"    {number} {case.name}: want {want}, got {got}")
    for case, counts in grades.items():
        print(f"{case.value:40}{dict(counts)}")
    conclude(("none wrong", not any(counts["wrong"] for counts in grades.values())))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    sets = {each.__name__: each for each in (jumps, hands, stills, folds)}
    parser.add_argument("scenes", choices=sets)
    parser.add_argument("--count", type=int)
    parser.add_argument("--seed", type=int, default=generated.SEED)
    parser.add_argument("--plot", type=Path, help="for jumps: draw error against claimed uncertainty, as SVG")
    arguments = parser.parse_args()
    sets[arguments.scenes](arguments.count, arguments.seed, arguments.plot)


if __name__ == "__main__":
    main()
