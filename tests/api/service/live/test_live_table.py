"""Which judge watches after a break. The scripted judge greys its view where the real one blurs."""

import cv2
import numpy as np
import pytest

from api.service.live.cameras import Playlist
from tests import scripted
from tests.serving import ThreadServer, wait_for


def is_blurred(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_UNCHANGED).ndim == 2


def pause_and_resume(server):
    server.api.put("/camera", json={"paused": True})
    wait_for(lambda: server.camera.viewers == 0, "the camera to be let go")
    server.api.put("/camera", json={"paused": False})


def unplug_and_mend(server):
    server.camera.unplug()
    server.wait_for_state("camera_lost")
    server.camera.mend()


@pytest.mark.parametrize("interrupt", [pause_and_resume, unplug_and_mend])
def test_the_blur_and_the_last_jump_outlive_a_break(server, monkeypatch, interrupt):
    server.wait_for_state("ready")
    assert not is_blurred(server.api.get("/view").content)
    verdict = server.jump()
    wait_for(lambda: is_blurred(server.api.get("/view").content))
    views, feed = [], scripted.Judge.feed

    def feed_and_look(judge, frame):
        views.append((server.camera.openings, judge.view_jpeg(frame)))
        return feed(judge, frame)

    monkeypatch.setattr(scripted.Judge, "feed", feed_and_look)
    interrupt(server)
    wait_for(lambda: sum(openings > 1 for openings, _ in views) > 5, "frames after the break")
    assert all(is_blurred(jpeg) for _, jpeg in list(views)) and is_blurred(server.api.get("/view").content)
    assert server.api.post("/table/call").json()["id"] == verdict["id"]


def test_after_a_fault_a_new_judge_takes_over_with_jumps_of_its_own(server, camera):
    first, judge = server.jump(), server.table.live.watch.judge
    camera.show("defect")
    wait_for(lambda: server.get("/table")["warning"])
    assert server.jump()["id"] != first["id"] and server.table.live.watch.judge is not judge


def test_each_clip_has_a_judge_of_its_own_and_the_last_can_be_called_after_its_end(tmp_path):
    clips = tuple(str(scripted.video(tmp_path / f"{cue}.mp4", cue)) for cue in ("overlooked", "unseen"))
    playlist = Playlist(clips, recorded=True, repeats=False, interval_s=0.0)
    with ThreadServer(tmp_path / "data", playlist=playlist) as server:
        wait_for(lambda: (watch := server.table.live.watch) and watch.judge.hint == "unseen")
        server.wait_for_state("ended")
        assert server.table.live.watch.spec == clips[1]
        assert server.api.post("/table/call", json={"devil_at": [0.5, 0.7]}).json()["outcome"] == "cleared"
