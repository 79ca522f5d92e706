import threading
import time

import numpy as np
import pytest

from api.service.live.backlog import Backlog, Cut, Shot
from api.service.live.cameras import Playlist
from api.service.live.capture import Capture, Patience
from tests.serving import wait_for
from vision.video.frame import Frame
from vision.video.live_source import LiveSource


def frame(number, level=0):
    return Frame.from_picture(number / 30, np.full((18, 32, 3), level, np.uint8))


def test_when_analysis_falls_behind_still_frames_are_shed_and_a_flight_is_kept():
    backlog = Backlog(budget_bytes=30 * frame(0).nbytes)
    flight = [frame(100 + number, 60 + 100 * (number % 2)) for number in range(20)]
    for each in (*map(frame, range(100)), *flight, *map(frame, range(120, 200))):
        backlog.put("camera", each)
    backlog.cut()
    kept = [shot.frame for shot in iter(backlog.take, Cut())]
    assert len(kept) == 30 and all(each in kept for each in flight)
    assert (backlog.dropped_moving, backlog.dropped_still) == (0, 170)


class Camera(LiveSource):
    name = "camera"

    def __init__(self, openings, driver_runs):
        super().__init__()
        openings.append(self)
        self._driver_runs = driver_runs

    def __iter__(self):
        while self._driver_runs.wait():
            time.sleep(0.01)
            yield frame(0)

    def _release(self):
        pass


@pytest.mark.parametrize("fault", ["suspend", "hung driver"])
def test_the_camera_is_reopened_after(fault):
    openings, slept_s, driver_runs, backlog = [], [0], threading.Event(), Backlog()
    driver_runs.set()
    patience = Patience(frozen_s=0.3 if fault == "hung driver" else 600, suspended_s=600)
    capture = Capture(
        lambda _: Camera(openings, driver_runs),
        backlog,
        lambda: None,
        patience,
        lambda: slept_s[0],
    )
    capture.switch(Playlist(("camera",), interval_s=0))
    capture.start()
    assert isinstance(backlog.take(), Shot)
    if fault == "suspend":
        wait_for(lambda: slept_s.insert(0, slept_s[0] + 3600) or len(openings) > 1, "a second opening")
    else:
        driver_runs.clear()
        wait_for(
            lambda: capture.status.problem == "the camera has frozen" and len(openings) > 1,
            "a second opening",
        )
        driver_runs.set()
    wait_for(lambda: capture.status.state == "watching", "pictures again")
    capture.stop(10)
