"""How many folds of a followed token are noticed, and how many are invented in play without any.

python -m tests.benchmarks.followed_folds --films 20 --minutes 10
"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import median

from tests.token_films import film_folds, film_no_folds
from tests.token_grading import Outcome, follow_film


def follow(film, seed, number):
    return follow_film(*film(number, seed))


def run(pool, film, count, seed):
    total = Outcome()
    for number, outcome in enumerate(pool.map(partial(follow, film, seed), range(count))):
        for name, deeds in vars(outcome).items():
            getattr(total, name).extend(deeds)
            for deed in deeds if name in ("missed", "invented", "lost") else ():
                what = f"{deed['deed']} at {deed['to_s']} s, with {deed['folds']} folds"
                print(f"  {film.__name__} {number}: {name}: {what}; left {deed['state']}", flush=True)
    return total


def report_folds(folded):
    made = Counter(deed["folds"] for deed in folded.noticed + folded.missed)
    noticed = Counter(deed["folds"] for deed in folded.noticed)
    print(
        f"noticed {noticed.total()} of {made.total()} folds, and invented {len(folded.invented)} beside them"
    )
    print("  " + ", ".join(f"fold {folds}: {noticed[folds]} of {made[folds]}" for folds in sorted(made)))
    print(f"  {len(folded.too_small)} more were too small to show, which it had said beforehand")
    if folded.noticed:
        print(f"  asked a median {median(deed['after_s'] for deed in folded.noticed):.1f} s after it lay")


def report_play(play, minutes):
    print(f"invented {len(play.invented)} folds in {minutes} minutes of play")
    print(
        f"  kept hold of the token through {len(play.kept_up)} of {len(play.kept_up + play.lost)} handlings"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=7000, help="tuning used only lower ones")
    parser.add_argument("--films", type=int, default=20, help="of three folds each")
    parser.add_argument("--minutes", type=int, default=10, help="of play with no fold")
    parser.add_argument("--jobs", type=int, help="how many films at once")
    arguments = parser.parse_args()
    with ProcessPoolExecutor(arguments.jobs) as pool:
        report_folds(run(pool, film_folds, arguments.films, arguments.seed))
        report_play(run(pool, film_no_folds, arguments.minutes, arguments.seed), arguments.minutes)


if __name__ == "__main__":
    main()
