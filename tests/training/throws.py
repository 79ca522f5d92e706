"""Refits the model that knows a throw: python -m tests.training.throws [--films FOLDER] [--cases FOLDER]"""

import argparse
import gzip
import json
import sys
from dataclasses import fields
from functools import partial
from pathlib import Path

from tests.benchmarks.processes import on_all_cores
from tests.throw_films import kept
from tests.training.throw_model import PLAY, fit
from tests.training.throw_rows import fall_rows, flick_rows
from vision.throws.causes import MODEL_PATH, Belief, Cause
from vision.throws.features import Features

ROWS = Path(__file__).with_name("throw_rows.json.gz")
FILMS = {  # how many of each script, by seed
    1: {
        "jump": 400,
        "lob": 70,
        "flip": 165,
        "again": 60,
        "aside": 100,
        "dart": 110,
        "shown": 70,
        "tumbler": 22,
        "idle": 130,
        "game": 20,
    },
    20000: {"jump": 280, "flip": 110, "game": 24},
    32000: {"tumbler": 100},
    58000: {"game": 60},
    63000: {"again": 60},
    64000: {"flip": 220},
    86000: {"game": 130},
}
FALLS_ONLY = {("aside", 1), ("game", 86000)}
JUMPS_AS_FALLS = 5  # one jump film in so many is also read as if a flip were awaited
CASE_WEIGHT = 5  # a real throw, against a rendered one
CAUSES = {"jump": Cause.FLICKED, "flip": Cause.DROPPED}


def load_rows(path=ROWS):
    return json.loads(gzip.decompress(path.read_bytes()))


def save_rows(rows, path=ROWS):
    def seen(features):
        return {name: value for name, value in features.items() if value is not None}

    text = json.dumps([row | {"features": seen(row["features"])} for row in rows], separators=(",", ":"))
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


def film_rows(folder, film):
    script, number, seed = film
    falls_too = number % JUMPS_AS_FALLS == 0 if script == "jump" else script != "lob"
    path, entry = kept(folder, script, number, seed)
    is_live = path.name.startswith(PLAY) and number % 2 == 1
    falls = fall_rows(path, entry, is_live=is_live) if falls_too else []
    return falls if (script, seed) in FALLS_ONLY else flick_rows(path, entry) + falls


def case_rows(folder):
    """From every truth.json below the folder: saved cases, and the data folder's answers to questions."""
    known = {each.name for each in fields(Features)}
    for path in sorted(folder.rglob("*truth.json")):
        try:
            clips = json.loads(path.read_text(encoding="utf-8-sig"))["clips"]
        except (ValueError, KeyError) as error:
            sys.exit(f"{path} is not a saved case: {error}")
        for clip in (each for each in clips if each.get("features") and "thrown" in each):
            features = {name: value for name, value in clip["features"].items() if name in known}
            belief = Belief(CAUSES[clip["kind_of_call"]], Features(**features))
            # A no does not say what it was instead.
            instead = max(
                (each for each in belief.chances if each is not belief.cause), key=belief.chances.get
            )
            cause = belief.cause if clip["thrown"] else instead
            row = {"film": str(path), "throw": clip.get("file"), "cause": cause, "start": None}
            yield row | {"features": features, "weight": CASE_WEIGHT}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--films",
        type=Path,
        metavar="FOLDER",
        help="render the films into it, unless they are there, and measure the stored rows afresh",
    )
    parser.add_argument(
        "--cases", type=Path, metavar="FOLDER", help="learn from the saved cases below it too"
    )
    parser.add_argument("--jobs", type=int, help="how many processes; by default, one for each core")
    parser.add_argument(
        "--out", type=Path, default=MODEL_PATH, help="by default, it replaces the shipped model"
    )
    options = parser.parse_args()
    cases = list(case_rows(options.cases)) if options.cases else []
    if options.cases and not cases:
        sys.exit(f"no truth.json below {options.cases} holds a throw's features and the players' answer")
    if options.films:
        films = [
            (script, number, seed)
            for seed, counts in FILMS.items()
            for script, count in counts.items()
            for number in range(count)
        ]
        batches = on_all_cores(partial(film_rows, options.films), films, options.jobs)
        save_rows([row for batch in batches for row in batch])
    rows = load_rows()
    model = fit(rows + cases)
    options.out.write_text(_as_text(model), encoding="utf-8")
    print(f"{len(rows)} rows and {len(cases)} cases give these thresholds: {json.dumps(model['thresholds'])}")


def _as_text(model):
    """With a line for each term."""
    forks = ",\n".join(
        f'"{name}": {{"prior": {fork["prior"]}, "curves": {{\n'
        + ",\n".join(f'  "{feature}": {json.dumps(curve)}' for feature, curve in fork["curves"].items())
        + "\n}}"
        for name, fork in model["forks"].items()
    )
    head = json.dumps({name: value for name, value in model.items() if name != "forks"})
    return f'{head[:-1]}, "forks": {{\n{forks}\n}}}}\n'


if __name__ == "__main__":
    main()
