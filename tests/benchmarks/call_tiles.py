"""Labelled clips as a video call shows them: python -m tests.benchmarks.call_tiles FOLDER"""

import argparse
from collections import Counter
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from api.service.judging.recordings import judge_recording
from referee.dexterity.thrown_cards import Flipped
from tests.benchmarks.processes import conclude, on_all_cores
from tests.calls import as_in_a_call, fitting_tile
from tests.generated_flips import grade
from tests.grading import Tally, calls_and_questions, hand_finder, labelled_clips, timed_pictures

RATES = (15, 20, 24, 30)
RIGHT_SHARE = 0.8


def graded(folder, job):
    """(counts, misses)."""
    (path, entry), fps = job
    tile, found, want = folder / f"{path.stem}-{fps}.mp4", [], entry.get("flip")
    if not tile.exists():
        as_in_a_call(tile, timed_pictures(path), fps)
    scale, offset_px, crop = fitting_tile(entry["size"])
    judge_recording(tile, hand_finder(), want and Flipped.ORB, on_judged=found.append, crop=crop)
    calls, questions = calls_and_questions(found)
    if not want:
        misses = (tally := Tally()).add(entry["attempts"], calls, questions)
        return tally.counts, [f"{tile.name}: {miss}" for miss in misses]
    want = want | {
        name: np.reshape(want[name], (-1, 2)) * scale + offset_px for name in ("touched_px", "orb_corners_px")
    }
    result = grade(entry["kind"], want, [each.to_json() for each in calls])
    result = result if calls else "asked" if questions else "unseen"
    return Counter([result]), [] if result == "right" else [
        f"{tile.name}: {result}: {[it.summary for it in calls]}"
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds clips of flips or jumps, and their truth.json")
    parser.add_argument("--rates", type=int, nargs="+", default=RATES, help="frames a second")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="keep the tiles there, and use them again"
    )
    options, total = parser.parse_args(), Counter()
    jobs = [(clip, fps) for fps in options.rates for clip in labelled_clips(options.folder)]
    with TemporaryDirectory() as scratch:
        (folder := options.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        for counts, misses in on_all_cores(partial(graded, folder), jobs):
            total += counts
            print(*(f"    {miss}\n" for miss in misses), sep="", end="", flush=True)
    throws = total.total() - total["phantom"] - total["idle_questions"] - total["miscounted"]
    conclude(
        (f"no wrong call: {dict(total)}", not total["wrong"] + total["phantom"]),
        (
            f"{total['right']} of {throws} right (at least {RIGHT_SHARE:.0%})",
            total["right"] >= RIGHT_SHARE * throws,
        ),
    )


if __name__ == "__main__":
    main()
