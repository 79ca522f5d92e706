"""A data folder as 9fb751c wrote it, with what that answered then, must open whole. Never regenerate it."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from api.store.health import remembered_camera, stored_calls
from tests.serving import ThreadServer

KEPT = Path(__file__).with_name("version-4")
ANSWERS = json.loads((KEPT / "answers.json").read_text("utf-8"))
ENTERED_FLIP, SLIDE, SENT_FLIP, ENTERED_JUMP, LIVE_FLIP, WAITING_JUMP = IN_ORDER = (
    *("e0536fb689ea", "e26270f0162b", "85c81acdca80", "4988eda48bf0", "96220c950891", "8a49931d83a5"),
)
NOT_STORED = {"summary", "measured_summary", "rulings"}  # a flip's words are made afresh from its facts


def restore(folder, afterwards=""):
    shutil.copytree(KEPT, folder, dirs_exist_ok=True)
    with closing(sqlite3.connect(folder / "history.sqlite3")) as database:
        database.executescript((KEPT / "history.sql").read_text("utf-8") + afterwards)
    return folder


@pytest.fixture
def server(tmp_path):
    with ThreadServer(restore(tmp_path), real=True) as running:
        yield running


def differences(then, now, place):
    """Answers may have gained fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        kept = then.keys() - (NOT_STORED if "card" in then else set())
        return [
            each for name in kept for each in differences(then[name], now.get(name, ...), f"{place} {name}")
        ]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [each for pair in zip(then, now, strict=True) for each in differences(*pair, place)]
    return [] if then == now else [(place, then, now)]


def test_it_gives_the_answers_that_it_gave(server):
    assert [
        each for path, then in ANSWERS.items() for each in differences(then, server.get(path), path)
    ] == []


def test_jumps_and_flips_fall_into_one_history_in_their_order(server):
    assert tuple(call["id"] for call in server.get("/calls")["items"]) == IN_ORDER[::-1]


def test_a_flip_keeps_its_picture_its_undo_and_can_be_aimed_again(server):
    path = f"/flips/{SENT_FLIP}"
    assert server.api.post(f"{path}/override/undo").json()["outcome"] == "hit"
    assert server.api.delete(f"{path}/override").json()["outcome"] == "missed"
    assert server.api.put(f"{path}/aim", json={"card": "orb", "aimed_at": 1}).json()["outcome"] == "hit"
    assert server.api.get(f"{path}/evidence").content == (KEPT / "evidence" / f"{SENT_FLIP}.jpg").read_bytes()


def test_a_version_2_scene_is_measured_again_with_its_foul(server):
    again = server.api.put(f"/verdicts/{SLIDE}/remeasure", json={"last_creature_at": [0.51, 0.42]}).json()
    assert (again["remeasured"], again["reason"], again["creatures"]) == (True, "slide", 1)


def test_damaged_records_keep_their_place_and_do_not_stop_the_migration(tmp_path):
    damage = """UPDATE flips SET record = '{"cut' WHERE position = 2;
        UPDATE verdicts SET record = '{}' WHERE position = 1;"""
    with ThreadServer(restore(tmp_path, damage)) as server:
        assert [call["id"] for call in server.get("/calls")["items"]] == [
            *(WAITING_JUMP, LIVE_FLIP, ENTERED_JUMP, ENTERED_FLIP)
        ]
        assert "damaged" in server.api.get(f"/flips/{SENT_FLIP}").json()["detail"]


def test_it_can_be_looked_over_before_it_is_migrated(tmp_path):
    camera = remembered_camera(restore(tmp_path))
    assert (stored_calls(tmp_path), camera.name, camera.paused, camera.https_port) == (5, "Shelf", True, 8443)
