"""How `judge --explain` reports. What the real judge considers is tested with the judge."""

from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from api.cli.app import app
from api.service.judging import recordings
from tests.api.cli.command import json_lines

MOMENTS = [
    {"at_s": 1.25, "reason": "carried", "summary": "A hand laid the card down."},
    {"at_s": 62.0, "reason": "dropped", "summary": "The card fell from above."},
]


@pytest.fixture(autouse=True)
def two_moments_and_no_jump(monkeypatch):
    def judge_recording(path, hands, card, *, on_considered, **_):
        for moment in MOMENTS if on_considered and path.name == "play.mp4" else ():
            on_considered(SimpleNamespace(**moment, picture_jpeg=moment["reason"].encode))
        return recordings.RecordingReport([], "no card was thrown")

    monkeypatch.setattr(recordings, "judge_recording", judge_recording)


def judge(*arguments):
    return CliRunner().invoke(app, ["judge", *map(str, arguments)]).stdout


def test_the_json_lists_the_moments_only_when_asked():
    assert json_lines(judge("play.mp4", "--explain", "--json"))[0]["considered"] == MOMENTS
    assert json_lines(judge("still.mp4", "--explain", "--json"))[0]["considered"] == []
    assert "considered" not in json_lines(judge("play.mp4", "--json"))[0]


def test_people_get_a_line_for_each_moment():
    assert "Considered at 1:02.0 (dropped): The card fell from above." in judge("play.mp4", "--explain")
    assert "Nothing else was considered." in judge("still.mp4", "--explain")


def test_out_saves_a_picture_of_each_and_one_that_fails_is_a_warning(tmp_path):
    (tmp_path / "play-considered-1.jpg").mkdir()
    [line] = json_lines(judge("play.mp4", "--explain", "--json", "--out", tmp_path))
    first, second = line["considered"]
    assert "picture" not in first and "0:01.2 was not saved" in line["warnings"][0]
    assert Path(second["picture"]).read_bytes() == b"dropped"
