import shutil

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from api.cli.app import app
from api.store.store import Store
from tests.api.cli.command import json_lines, run
from tests.media import CLIPS, clip, encode, quartered, still
from vision.video.recording import Recording

CLEARS = CLIPS / "glove-clears.mp4"


def judge(*arguments):
    return CliRunner().invoke(app, ["judge", *map(str, arguments)])


@pytest.mark.slow
def test_every_file_gets_one_line_in_the_order_given(tmp_path):
    shutil.copy(CLEARS, tmp_path / "прыжок 1.mp4")
    (tmp_path / "empty.mp4").touch()
    encode(tmp_path / "no table.mp4", still(quartered(), 5))
    files = ["./прыжок 1.mp4", "missing.mp4", "empty.mp4", "no table.mp4"]
    done = run("judge", *files, "--json", "--jobs", 2, cwd=tmp_path)
    jump, missing, empty, no_table = lines = json_lines(done.stdout)
    assert (done.returncode, done.stderr) == (1, "")
    assert [line["file"] for line in lines] == files
    assert [(attempt["outcome"], attempt["counters"]) for attempt in jump["attempts"]] == [("cleared", 3)]
    assert (jump["warnings"], jump["hint"]) == ([], None)
    assert (missing["error"], empty["error"]) == ("no such file", "the file is empty")
    assert no_table["attempts"] == []
    assert "card" in no_table["hint"]


@pytest.mark.slow
def test_out_saves_the_evidence_and_store_keeps_the_verdict(tmp_path):
    result = judge(CLEARS, "--out", tmp_path / "out", "--store", "--data-dir", tmp_path / "data", "--json")
    (attempt,) = json_lines(result.stdout)[0]["attempts"]
    assert attempt["evidence"] == str(tmp_path / "out" / "glove-clears-jump-1.jpg")
    assert cv2.imdecode(np.fromfile(attempt["evidence"], np.uint8), cv2.IMREAD_COLOR).std() > 10
    with Recording(attempt["replay"]) as replay:
        assert replay.duration_s > 2 * (attempt["rest_s"] - attempt["launch_s"])
    with Store(tmp_path / "data") as store:
        assert store.history.get(attempt["id"]).original.summary == attempt["summary"]


def test_evidence_that_cannot_be_saved_does_not_cost_the_verdict(tmp_path):
    (tmp_path / "glove-clears-jump-1.jpg").mkdir()
    result = judge(CLEARS, "--out", tmp_path)
    assert "At 0:02." in result.stdout
    assert "Cleared 3 creatures" in result.stdout
    assert "Warning: The evidence for jump 1 was not saved" in result.stdout


def test_an_unusable_folder_is_refused_before_any_work(tmp_path):
    (tmp_path / "file").touch()
    for options in (["--out"], ["--store", "--data-dir"]):
        result = judge(CLEARS, *options, tmp_path / "file" / "folder")
        assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)


@pytest.mark.slow
@pytest.mark.parametrize(("options", "outcome"), [([], "undecided"), (["--trust"], "cleared")])
def test_without_weights_it_still_measures_and_says_why_the_flick_is_unknown(tmp_path, options, outcome):
    (line,) = json_lines(judge(CLEARS, "--models", tmp_path, "--json", *options).stdout)
    (attempt,) = line["attempts"]
    assert (attempt["outcome"], attempt["flick"]) == (outcome, "unknown")
    assert attempt["margin_mm"] == pytest.approx(23.5, abs=2)
    assert "hand_landmarker.task" in line["warnings"][0]


@pytest.mark.slow
def test_a_recording_that_breaks_off_gives_the_verdicts_up_to_the_break(tmp_path):
    path = encode(tmp_path / "a.mkv", clip("two-attempts.mp4", end_s=9), "mjpeg", "yuvj420p")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 4 // 9])
    result = judge(path, "--json")
    (line,) = json_lines(result.stdout)
    assert result.exit_code == 0
    assert [attempt["outcome"] for attempt in line["attempts"]] == ["failed"]
    assert "breaks off" in line["warnings"][0]
