"""The real server, live: python -m tests.benchmarks.live_table load [FOLDER] | latency"""

import argparse
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import cv2
import httpx
import numpy as np
import psutil

from api.service.judging.pipeline import Pipeline
from api.service.live.cameras import Playlist
from tests import generated
from tests.benchmarks import long_recordings
from tests.benchmarks.processes import conclude
from tests.grading import FIXTURES, labelled_clips, timed_pictures
from tests.media import encode
from tests.serving import ProcessServer, ThreadServer, wait_for
from vision.video.played_file import PlayedFile

REAL_PLAY_SHARE, GENERATED_SHARE = 0.3, 0.35  # of a core
LATENCY_S, PHONES = 0.45, 6
VIEW_EVERY_S = 0.25
WARM_UP_S = 10
JUMPS = ("glove-clears.mp4", "close-fail.mp4", "close-clear.mp4", "slide.mp4", "handheld.mp4", "pen.mp4")


def real_play(clips):
    """(name, frames, seconds of warm-up) for each clip."""
    for path in sorted(clips.glob("*.mp4")):
        resized = (cv2.resize(picture, (1280, 720)) for _, picture in timed_pictures(path))
        yield path.stem, ((number / 30, each) for number, each in enumerate(resized)), 0


def generated_play():
    yield "generated", generated.film_minute(0, length_s=WARM_UP_S + 60)[1], WARM_UP_S


def has_ended(phone):
    return any(name == "table" and data["state"] == "ended" for name, data, _ in phone.heard)


def load(folder, films, core_share):
    """CPU of the whole `serve` process, while it watches play at 720p30."""
    shares = []
    for name, frames, warm_up_s in films:
        copy = encode(folder / "play.mp4", frames, options=long_recordings.ORDINARY_H264)
        with ProcessServer(folder / name, copy, real=True) as server, server.listen() as phone:
            server.wait_for_state("looking", "ready")
            time.sleep(warm_up_s)
            process, started_s = psutil.Process(server.process.pid), time.monotonic()
            used_s = sum(process.cpu_times()[:2])
            wait_for(lambda: has_ended(phone), "the end of the film", 300)
            shares.append((sum(process.cpu_times()[:2]) - used_s) / (time.monotonic() - started_s))
        print(f"{name}: {shares[-1]:.2f} of a core")
    conclude((f"under {core_share} of a core", max(shares) < core_share))


RESTED_AT_S = []


class TimedFile(PlayedFile):
    """Notes when Devil truly comes to rest, by the wall clock."""

    def __iter__(self):
        rest_s = next(clip for path, clip in labelled_clips(FIXTURES / "clips") if path.name == self.name)[
            "attempts"
        ][0]["rest_s"]
        RESTED_AT_S.append(time.monotonic() + rest_s)
        return super().__iter__()


class TimedPipeline(Pipeline):
    def open_camera(self, spec):
        return TimedFile(Path(spec))


def latency(folder, rounds):
    """Six phones listen and watch the live view, and an upload is being judged throughout."""
    long_recordings.jumps(folder / "upload.mp4", 40)
    clips = tuple(str(FIXTURES / "clips" / name) for name in JUMPS * rounds)
    playlist, done = Playlist(clips, recorded=True, repeats=False, interval_s=0.2), threading.Event()

    def watch(server):
        while not done.wait(VIEW_EVERY_S):
            with suppress(httpx.HTTPError):
                server.api.get("/view")

    with (
        ThreadServer(folder / "data", pipeline=TimedPipeline(), playlist=playlist) as server,
        ExitStack() as stack,
    ):
        phones = [stack.enter_context(server.listen()) for _ in range(PHONES)]
        for _ in range(PHONES):
            threading.Thread(target=watch, args=(server,), daemon=True).start()
        uploads = [server.send(folder / "upload.mp4") for _ in range(2 * rounds)]

        def live(phone):
            return [
                when for name, data, when in phone.heard if name == "verdict" and data["source"] == "live"
            ]

        wait_for(
            lambda: all(len(live(phone)) == len(clips) for phone in phones), "every verdict", 10 * len(clips)
        )
        done.set()
        busy, lost = (
            server.get(f"/uploads/{uploads[-1]}")["status"] in ("queued", "running"),
            server.table.live.backlog.dropped_moving,
        )
    delays_s = np.max([live(phone) for phone in phones], axis=0) - RESTED_AT_S
    print(f"{len(delays_s)} jumps: median {np.median(delays_s):.2f} s, worst {delays_s.max():.2f} s")
    print(
        "by clip:",
        ", ".join(f"{name} {np.median(delays_s[at :: len(JUMPS)]):.2f}" for at, name in enumerate(JUMPS)),
    )
    worst_s = np.percentile(delays_s, 95)
    conclude(
        (f"95th percentile {worst_s:.2f} s (under {LATENCY_S})", worst_s < LATENCY_S),
        (f"{lost} moving frames lost", not lost),
        ("an upload was being judged to the end", busy),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("load", "latency"))
    parser.add_argument(
        "folder", type=Path, nargs="?", help="for load: clips of real play, in place of a generated minute"
    )
    parser.add_argument("--rounds", type=int, default=4, help="for latency: of six jumps each")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)  # as the command does
    with tempfile.TemporaryDirectory() as folder:
        if arguments.what == "latency":
            latency(Path(folder), arguments.rounds)
        elif arguments.folder:
            load(Path(folder), real_play(arguments.folder), REAL_PLAY_SHARE)
        else:
            load(Path(folder), generated_play(), GENERATED_SHARE)


if __name__ == "__main__":
    main()
