"""The real judge behind the real server."""

import io
import time
import zipfile

import cv2
import numpy as np
import pytest

from api.service.live.live_view import REDRAW_S
from tests.filming import FilmingPhone
from tests.grading import Tally, judge_pictures, labelled_clips, timed_pictures
from tests.media import CLIPS, picture_at
from tests.serving import ThreadServer, wait_for

pytestmark = pytest.mark.slow


def test_a_file_played_as_if_live_gives_a_verdict_whose_saved_case_is_judged_the_same(tmp_path):
    with ThreadServer(tmp_path / "data", CLIPS / "glove-clears.mp4", real=True) as server:
        [verdict] = wait_for(server.verdicts, "a verdict")
        assert (verdict["outcome"], verdict["counters"], verdict["source"]) == ("cleared", 3, "live")
        zipfile.ZipFile(io.BytesIO(server.video(verdict, "test-case").content)).extractall(tmp_path)
        server.wait_for_state("ended")
        wait_for(lambda: list((tmp_path / "data" / "calibrations").iterdir()), "the calibration to be saved")
    [(path, clip)] = labelled_clips(tmp_path / f"case-{verdict['id']}")
    assert (
        Tally().add(clip["attempts"], [each.verdict for each in judge_pictures(timed_pictures(path))]) == []
    )


def test_the_live_view_is_blurred_from_the_start_and_after_a_pause_and_a_dropped_stream(tmp_path):
    table = picture_at("glove-clears.mp4", 0).copy()
    table[:64, :64] = np.kron(np.indices((8, 8)).sum(axis=0) % 2, np.full((8, 8), 255))[..., None]  # a face

    def shows_the_face():
        view = wait_for(lambda: (got := server.api.get("/view")).is_success and got.content, "the view")
        return cv2.imdecode(np.frombuffer(view, np.uint8), cv2.IMREAD_GRAYSCALE)[8:32, 8:32].std() > 40

    with ThreadServer(tmp_path, real=True) as server, FilmingPhone(server) as phone:
        bare = phone.picture = np.full_like(table, 90)
        bare[:64, :64] = table[:64, :64]
        assert not shows_the_face()
        phone.picture = table
        server.wait_for_state("ready")
        assert not shows_the_face()
        phone.picture = bare  # so that the blur cannot come from finding the cards afresh
        server.api.put("/camera", json={"paused": True})
        server.api.put("/camera", json={"paused": False})
        wait_for(lambda: server.get("/table")["hint_code"] == "no_cards")
        assert not shows_the_face()
        phone.call_in("asleep")
        server.wait_for_state("camera_lost")
        phone.call_in()
        server.wait_for_state("looking")
        time.sleep(2 * REDRAW_S)
        assert not shows_the_face()


def test_an_upload_goes_through_the_same_pipeline(tmp_path):
    with ThreadServer(tmp_path, real=True) as server:
        [verdict_id] = server.upload(CLIPS / "pen.mp4")["verdicts"]
        verdict = server.get(f"/verdicts/{verdict_id}")
    assert (verdict["outcome"], verdict["flick"], verdict["replay"]) == ("illegal", "tool", "ready")
