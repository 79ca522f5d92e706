"""The real judge behind the real server."""

import io
import zipfile

from tests.grading import Tally, judge_pictures, labelled_clips, timed_pictures
from tests.media import CLIPS
from tests.serving import ThreadServer, wait_for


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


def test_an_upload_goes_through_the_same_pipeline(tmp_path):
    with ThreadServer(tmp_path, real=True) as server:
        [verdict_id] = server.upload(CLIPS / "pen.mp4")["verdicts"]
        verdict = server.get(f"/verdicts/{verdict_id}")
    assert (verdict["outcome"], verdict["flick"], verdict["replay"]) == ("illegal", "tool", "ready")
