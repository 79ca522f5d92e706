"""This checkout beside an installed release, turn by turn:

python -m tests.benchmarks.against_release load|saving FOLDER_OF_CLIPS RELEASED_COMMAND
python -m tests.benchmarks.against_release latency RELEASED_COMMAND
"""

import argparse
import json
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from tests.benchmarks.processes import conclude
from tests.benchmarks.stand_ins import FPS, Webcam, as_chunks, as_jpegs, at_30_fps, film_with_a_new_phone
from tests.grading import labelled_clips, timed_pictures
from tests.media import CLIPS
from tests.serving import REAL_COMMAND, ProcessServer

LOAD_SHARE, SAVING_SHARE, LATENCY_S = 0.4, 0.5, 0.5
JUMPS = ("glove-clears", "close-fail", "close-clear", "slide", "handheld", "pen", "mid-game")


def served(folder, camera, program):
    return ProcessServer(tempfile.mkdtemp(dir=folder), camera, real=True, program=program)


def cpu_s(server, work):
    process = psutil.Process(server.process.pid)
    before_s = sum(process.cpu_times()[:2])
    work()
    return sum(process.cpu_times()[:2]) - before_s


def load(folder, clips, programs):
    """The CPU of `serve` while it watches play, each clip from its first frame."""
    used_s = {source: np.zeros(2) for source in ("an MJPEG webcam", "a filming phone")}
    length_s = 0.0
    for clip in clips:
        jpegs, chunks = (packed(at_30_fps(timed_pictures(clip))) for packed in (as_jpegs, as_chunks))
        length_s += len(jpegs) / FPS
        for index, program in enumerate(programs):
            webcam = Webcam(jpegs[0])
            with webcam.streaming() as url, served(folder, url, program) as server:
                server.wait_for_state("looking", "ready")
                used_s["an MJPEG webcam"][index] += cpu_s(server, lambda w=webcam, j=jpegs: w.play(j))
                phone_s = cpu_s(server, lambda s=server, c=chunks: film_with_a_new_phone(s, c))
                used_s["a filming phone"][index] += phone_s
    conclude(
        *(
            (
                f"{source}: {now_s / length_s:.2f} of a core, {now_s / then_s:.0%} of the release's",
                now_s <= LOAD_SHARE * then_s,
            )
            for source, (now_s, then_s) in used_s.items()
        )
    )


def saving(folder, clips, programs):
    used_s = []
    for program in programs:
        out = tempfile.mkdtemp(dir=folder)
        before_s = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        options = ("--jobs", "1", "--out", out, "--store", "--data-dir", out)
        subprocess.run([*program, "judge", *clips, *options], check=True, stdout=subprocess.DEVNULL)
        used_s.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before_s)
    share = used_s[0] / used_s[1]
    conclude((f"judge --out --store: {used_s[0]:.1f} s, {share:.0%} of the release's", share <= SAVING_SHARE))


def latency(folder, programs, rounds=2):
    """From the true rest to the event, on a table that has been watched for two seconds."""
    rests_s = {
        path: clip["attempts"][0]["rest_s"] for path, clip in labelled_clips(CLIPS) if path.stem in JUMPS
    }
    orb = CLIPS / "orb-flip.mp4"
    rests_s[orb] = json.loads(orb.with_suffix(".json").read_text())["rest_s"]
    films = {path: as_jpegs(at_30_fps(timed_pictures(path))) for path in rests_s}
    worst_s = []
    for program in programs:
        webcam, delays_s = Webcam(films[orb][0]), []
        with webcam.streaming() as url, served(folder, url, program) as server, server.listen() as phone:
            server.wait_for_state("looking", "ready")
            for path in [*films] * rounds:
                webcam.play(films[path][:1] * 3 * FPS)
                if path == orb:
                    server.api.put("/flips/watch", json={}).raise_for_status()
                rest_at_s = time.monotonic() + rests_s[path]
                webcam.play(films[path] + films[path][-1:] * FPS)
                heard_s = (when for name, _, when in phone.heard if name in ("verdict", "flip"))
                delays_s.append(
                    next((when - rest_at_s for when in heard_s if when > rest_at_s - 0.5), np.inf)
                )
        print(" ".join(f"{each:.2f}" for each in delays_s))
        worst_s.append(np.percentile(delays_s, 95, method="nearest"))
    now_s, then_s = worst_s
    conclude(
        (f"95th percentile: {now_s:.2f} s, and the release's {then_s:.2f} s", now_s <= min(LATENCY_S, then_s))
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("load", "saving", "latency"))
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("released", help="the table-referee command of the release")
    parser.add_argument("--first", type=int, help="use only so many clips")
    given = parser.parse_args()
    os.environ.pop("PYTHONPATH", None)  # or the release would run this checkout's code
    programs = (REAL_COMMAND, (given.released,))
    with tempfile.TemporaryDirectory() as folder:
        if given.what == "latency":
            latency(folder, programs)
        clips = sorted((given.folder or Path()).glob("*.mp4"))[: given.first] or parser.error(
            "no clips there"
        )
        (load if given.what == "load" else saving)(folder, clips, programs)


if __name__ == "__main__":
    main()
