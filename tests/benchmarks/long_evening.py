"""Hours of table through the real server, as fast as it can: python -m tests.benchmarks.long_evening"""

import argparse
import tempfile
import threading
import time
from itertools import count

import cv2
import numpy as np
import psutil

from api.service.judging.pipeline import Pipeline
from api.service.live.cameras import Playlist
from tests.benchmarks.processes import conclude
from tests.media import CLIPS
from tests.serving import ThreadServer
from vision.video.frame import Frame
from vision.video.live_source import LiveSource
from vision.video.recording import Recording

FPS = 30
JUMP_EVERY_S = 180
FLAT_MB, FLAT_COUNT = 30, 2
taken = threading.Semaphore(3)  # frames that the camera may run ahead


class Evening(LiveSource):
    """A table that lies ready for three minutes, and then a jump, again and again."""

    name = "evening"

    def __iter__(self):
        numbers = count()
        while True:
            with Recording(CLIPS / "glove-clears.mp4") as recording:
                for frame in recording:
                    picture = frame.colour()
                    for _ in range(JUMP_EVERY_S * FPS if frame.time_s == 0 else 1):
                        taken.acquire()
                        yield Frame.from_picture(next(numbers) / FPS, picture)

    def _release(self):
        pass


class UnpacedPipeline(Pipeline):
    def open_camera(self, spec):
        return Evening()

    def table_judge(self, *arguments):
        judge = super().table_judge(*arguments)
        feed = judge.feed
        judge.feed = lambda frame: taken.release() or feed(frame)
        return judge


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=3)
    jumps = round(parser.parse_args().hours * 3600 / JUMP_EVERY_S)
    cv2.setNumThreads(1)
    process, samples, started_s = psutil.Process(), [], time.monotonic()
    playlist = Playlist(("evening",), recorded=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        ThreadServer(folder, pipeline=UnpacedPipeline(), playlist=playlist) as server,
    ):
        for _ in range(jumps):
            with server.listen() as phone:  # phones come and go
                verdict = phone.next("verdict")
            assert verdict["outcome"] == "cleared" and server.video(verdict, "footage").status_code == 200
            samples.append((process.memory_info().rss / 1e6, process.num_threads(), process.num_fds()))
    quarter = max(jumps // 4, 1)
    early, late = np.median(samples[quarter : 2 * quarter], axis=0), np.median(samples[-quarter:], axis=0)
    print(f"{jumps} jumps in {time.monotonic() - started_s:.0f} s; the second quarter against the last:")
    names, allowed = ("MB", "threads", "open files"), (FLAT_MB, FLAT_COUNT, FLAT_COUNT)
    conclude(
        *(
            (f"{a:.0f} to {b:.0f} {name}", b - a <= most)
            for name, a, b, most in zip(names, early, late, allowed, strict=True)
        )
    )


if __name__ == "__main__":
    main()
