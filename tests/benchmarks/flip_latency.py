"""From the Orb's rest to a phone, at the real server: python -m tests.benchmarks.flip_latency [FOLDER]"""

import argparse
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from api.service.live.cameras import Playlist
from tests.benchmarks.live_table import LATENCY_S
from tests.benchmarks.processes import conclude
from tests.flip_tables import ORB_CLIP, ORB_TRUTH, HandlessPipeline
from tests.grading import labelled_clips
from tests.serving import ThreadServer
from vision.video.played_file import PlayedFile


def delay_s(path, rest_s):
    started_s = []

    class TimedFile(PlayedFile):
        def __iter__(self):
            started_s.append(time.monotonic())
            return super().__iter__()

    class TimedPipeline(HandlessPipeline):
        def open_camera(self, spec):
            return TimedFile(Path(spec))

    playlist = Playlist((str(path),), recorded=True, repeats=False, flips=(str(path),))
    with (
        tempfile.TemporaryDirectory() as folder,
        ThreadServer(folder, pipeline=TimedPipeline(), playlist=playlist) as server,
        server.listen() as phone,
    ):
        phone.next("flip")
        return next(when for name, _, when in phone.heard if name == "flip") - started_s[0] - rest_s


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", type=Path, nargs="?", help="clips with a truth.json, in place of the sample"
    )
    cv2.setNumThreads(1)  # as the command does
    folder = parser.parse_args().folder
    clips = labelled_clips(folder) if folder else [(ORB_CLIP, {"flip": ORB_TRUTH})]
    delays_s = [delay_s(path, clip["flip"]["rest_s"]) for path, clip in clips if clip.get("flip")]
    print(f"{len(delays_s)} flips: median {np.median(delays_s):.2f} s, worst {max(delays_s):.2f} s")
    worst_s = np.percentile(delays_s, 95)
    conclude((f"95th percentile {worst_s:.2f} s (under {LATENCY_S})", worst_s < LATENCY_S))


if __name__ == "__main__":
    main()
