"""Accuracy on rendered scenes: python -m tests.benchmarks.generated_scenes jumps|play|hands|stills|folds"""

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
from tests.benchmarks import kept_films
from tests.benchmarks.processes import conclude, on_all_cores
from tests.benchmarks.uncertainty_plot import plot
from tests.grading import Tally

HELD_SHARE, RIGHT_SHARE, UNSEEN_SHARE = 0.95, 0.9, 0.01
# Each minute of laying out takes as long to render as ten other jumps.
KINDS = [*Kind, *[Kind.CLOSE] * 3, *(kind for kind in Kind if kind is not Kind.LAYING_OUT), *[Kind.CLOSE] * 4]
CASES = [*[Case.AMONG_CARDS] * 5, *Case]


def call(work, seed, job):
    number, *arguments, options = job
    return work(number, *arguments, seed=seed, **options)


def numbers(options, count):
    return range(options.first, options.first + (options.count or count))


def jump_job(number, midgame_share):
    """KINDS has an even length, so each round of it starts one further on: every kind comes both ways."""
    kind = KINDS[(number + number // len(KINDS)) % len(KINDS)]
    return number, kind, {"midgame": int((number + 1) * midgame_share) > int(number * midgame_share)}


def run(work, jobs, options):
    return on_all_cores(partial(call, work, options.seed), jobs, options.jobs)


def jumps(options):
    jobs = [jump_job(number, options.midgame_share) for number in numbers(options, 300)]
    if options.keep:
        kept_films.list_in(options.keep, run(partial(kept_films.keep_jump, options.keep), jobs, options))
        return
    total, parts = Tally(), defaultdict(Tally)
    judge = partial(kept_films.judge_jump, options.kept) if options.kept else generated.judge_jump
    results = run(judge, jobs, options)
    for (number, kind, way), (truth, verdicts, looks) in zip(jobs, results, strict=True):
        for miss in total.add(truth, verdicts):
            print(f"    {number} {kind} {looks}: {miss}", flush=True)
        for name in (kind.value, *looks, "mid-game" if way["midgame"] else "tidy"):
            parts[name].add(truth, verdicts)
    for name, tally in [*sorted(parts.items()), ("all", total)]:
        print(f"{name:14} {tally}")
    if options.plot:
        plot(total.margins, options.plot)
    held = sum(abs(error) <= bound for _, error, bound in total.margins) / max(len(total.margins), 1)
    attempts = max(sum(total.counts[grade] for grade in ("right", "undecided", "unseen", "wrong")), 1)
    right, unseen = total.counts["right"] / attempts, total.counts["unseen"] / attempts
    conclude(
        ("no wrong call", not total.counts["wrong"] + total.counts["phantom"]),
        ("no row miscounted", not total.counts["miscounted"]),
        (f"{right:.1%} right (at least {RIGHT_SHARE:.0%})", right >= RIGHT_SHARE),
        (f"{unseen:.1%} unseen (at most {UNSEEN_SHARE:.0%})", unseen <= UNSEEN_SHARE),
        (
            f"the uncertainty holds the true margin in {held:.1%} (at least {HELD_SHARE:.0%})",
            held >= HELD_SHARE,
        ),
    )


def play(options):
    jobs = [(minute, {}) for minute in numbers(options, 30)]
    if options.keep:
        kept_films.list_in(options.keep, run(partial(kept_films.keep_minute, options.keep), jobs, options))
        return
    count = 0
    judge = partial(kept_films.judge_minute, options.kept) if options.kept else generated.judge_minute
    for (minute, _), phantoms in zip(jobs, run(judge, jobs, options), strict=True):
        count += len(phantoms)
        for verdict, doing in phantoms:
            print(f"    minute {minute} at {verdict.launch_s} s, {doing}: {verdict.summary}", flush=True)
    conclude((f"{count} phantoms in {len(jobs)} minutes of play", not count))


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
    conclude(("none wrong", not any(counts["wrong"] for counts in grades.values())))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    sets = {each.__name__: each for each in (jumps, play, hands, stills, folds)}
    parser.add_argument("scenes", choices=sets)
    parser.add_argument("--count", "--minutes", type=int, help="how many scenes; one of play is a minute")
    parser.add_argument("--first", type=int, default=0, help="the number of the first scene")
    parser.add_argument("--jobs", type=int, help="how many processes; by default, one for each core")
    parser.add_argument("--midgame-share", type=float, default=0.5, help="for jumps; the rest are tidy")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="for jumps and play: save, and do not judge"
    )
    parser.add_argument("--kept", type=Path, metavar="FOLDER", help="judge the films that --keep saved")
    parser.add_argument("--seed", type=int, default=generated.SEED)
    parser.add_argument("--plot", type=Path, help="for jumps: draw error against claimed uncertainty, as SVG")
    arguments = parser.parse_args()
    sets[arguments.scenes](arguments)


if __name__ == "__main__":
    main()
