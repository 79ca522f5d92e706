"""How much later a filming phone's verdict comes than a webcam's: python -m tests.benchmarks.filming_phone

Both show the same pictures at 30 a second. The webcam hands them over as they are. The phone is Chromium
with a fake camera, on this machine, so its encoding takes CPU from the server, and there is no Wi-Fi.
"""

import argparse
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import sync_playwright

from api.service.judging.pipeline import Pipeline
from api.service.live.cameras import Playlist
from tests.benchmarks.processes import conclude
from tests.filming import FPS, fake_camera, filming_link, held, new_phone, start_filming, write_y4m
from tests.grading import FIXTURES, labelled_clips
from tests.serving import ThreadServer
from vision.video.frame import Frame
from vision.video.live_source import LiveSource

MOST_LATER_S = 0.25
JUMPS = ("glove-clears.mp4", "close-fail.mp4", "close-clear.mp4", "slide.mp4")
HELD_BEFORE_S, HELD_AFTER_S = 3, 2
MARK_PX = 8

# The pictures' corner turns white when Devil rests. The page's stamps are capture times, from 1970.
NOTE_THE_MARK = """window.VideoFrame = class extends VideoFrame {
    constructor(canvas, options) {
        super(canvas, options);
        const [, green] = canvas.getContext("2d").getImageData(2, 2, 1, 1).data;
        if (green > 128) window.restedUs ??= options.timestamp;
    }
}"""

RESTED_AT_S = []


def marked(name):
    truth = next(clip for path, clip in labelled_clips(FIXTURES / "clips") if path.name == name)
    for time_s, picture in held(name, HELD_BEFORE_S, HELD_AFTER_S):
        picture = picture.copy()
        picture[:MARK_PX, :MARK_PX] = 255 * (time_s >= truth["attempts"][0]["rest_s"])
        yield picture


class Webcam(LiveSource):
    name = "webcam"

    def __init__(self, name):
        super().__init__()
        self._pictures = list(marked(name))

    def __iter__(self):
        started_s = time.time()
        rest_frame = next(number for number, picture in enumerate(self._pictures) if picture[0, 0, 0])
        RESTED_AT_S.append(started_s + rest_frame / FPS)
        for number, picture in enumerate(self._pictures):
            time.sleep(max(0.0, started_s + number / FPS - time.time()))
            yield Frame.from_picture(number / FPS, picture)

    def _release(self):
        pass


@dataclass(frozen=True)
class WebcamPipeline(Pipeline):
    def open_camera(self, spec):
        return Webcam(spec)


def heard(listener):
    verdict = listener.next("verdict")
    return time.time(), verdict


def by_webcam(folder, name):
    playlist = Playlist((name,), recorded=True, repeats=False)
    with (
        ThreadServer(folder, pipeline=WebcamPipeline(), playlist=playlist) as server,
        server.listen() as other,
    ):
        heard_s, verdict = heard(other)
    return heard_s - RESTED_AT_S[-1], verdict


def by_phone(folder, browser):
    with ThreadServer(folder, real=True) as server, server.listen() as other:
        page = new_phone(browser)
        page.add_init_script(NOTE_THE_MARK)
        page.goto(filming_link(server))
        start_filming(page)
        heard_s, verdict = heard(other)
        rested_s = page.evaluate("window.restedUs") / 1e6
        page.context.close()
    return heard_s - rested_s, verdict


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="of each jump, by each camera")
    parser.add_argument("--jumps", type=int, default=len(JUMPS))
    arguments = parser.parse_args()
    cv2.setNumThreads(1)  # as the command does
    later_s, agreed = [], []
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        for name in JUMPS[: arguments.jumps]:
            y4m = write_y4m(Path(scratch, "camera.y4m"), marked(name))
            with fake_camera(playwright.chromium, y4m) as browser:
                for _ in range(arguments.rounds):
                    webcam_s, one = by_webcam(tempfile.mkdtemp(dir=scratch), name)
                    phone_s, other = by_phone(tempfile.mkdtemp(dir=scratch), browser)
                    later_s.append(phone_s - webcam_s)
                    agreed.append(all(one[field] == other[field] for field in ("outcome", "creatures")))
                    print(
                        f"{name}: webcam {webcam_s:.2f} s, {one['outcome']} by {one['margin_mm']} mm; "
                        f"phone {phone_s:.2f} s, {other['outcome']} by {other['margin_mm']} mm"
                    )
    median_s = np.median(later_s)
    conclude(
        (
            f"median {median_s:.2f} s later (at most {MOST_LATER_S}), worst {max(later_s):.2f}",
            median_s <= MOST_LATER_S,
        ),
        (f"the same call {sum(agreed)} times of {len(agreed)}", all(agreed)),
    )


if __name__ == "__main__":
    main()
