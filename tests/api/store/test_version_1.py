"""A data folder as version 1 wrote it must open whole in every release. Never regenerate it."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from api.store.database import Database
from api.store.errors import StoreError
from api.store.migrations import MIGRATIONS
from api.store.store import Store
from calibration.saved import Calibration
from tests.media import picture_at
from tests.serving import ThreadServer

KEPT = Path(__file__).with_name("version-1")
FIRST_CREATURE_AT = [0.63, 0.53]


def test_the_history_settings_and_scenes_open_whole(tmp_path):
    shutil.copytree(KEPT / "evidence", tmp_path / "evidence")
    with closing(sqlite3.connect(tmp_path / "history.sqlite3")) as database:
        database.executescript((KEPT / "history.sql").read_text("utf-8"))
    with ThreadServer(tmp_path, real=True) as server:
        [verdict] = server.verdicts()
        path = f"/verdicts/{verdict['id']}"
        assert (verdict["outcome"], verdict["measured"]["outcome"]) == ("cleared", "failed")
        assert verdict["override"]["note"] == "It moved afterwards."
        assert server.get("/trust")["trusting"]
        assert [(each["owner"], each["folds"]) for each in server.get("/contortionists")["items"]] == [
            ("North", 1)
        ]
        assert server.api.get(f"{path}/evidence").content.startswith(b"\xff\xd8")
        again = server.api.put(f"{path}/remeasure", json={"last_creature_at": FIRST_CREATURE_AT}).json()
        assert again["remeasured"] and again["measured"]["creatures"] == 1


def test_the_calibration_opens_and_still_fits_its_camera():
    saved = Calibration.from_json(json.loads((KEPT / "calibrations" / "camera.json").read_text()))
    assert saved.still_fits(picture_at("close-fail.mp4", 0))


def test_the_migration_keeps_each_verdict_and_shuts_version_1_out(tmp_path):
    path = tmp_path / "history.sqlite3"
    with closing(sqlite3.connect(path)) as database:
        database.executescript((KEPT / "history.sql").read_text("utf-8"))
    with Store(tmp_path) as store:
        [record] = store.history.page(10).records
    assert (record.original.margin_mm, record.entered, record.player) == (-2.88, False, None)
    with pytest.raises(StoreError, match="newer Table Referee"):
        Database(path, MIGRATIONS[:1])


def restore(folder, script):
    with closing(sqlite3.connect(folder / "history.sqlite3")) as database:
        database.executescript(script)


def test_an_evening_gives_the_answers_that_it_gave_and_can_be_carried_on(tmp_path):
    restore(tmp_path, (KEPT / "evening.sql").read_text("utf-8"))
    with ThreadServer(tmp_path) as server:
        for path, answer in json.loads((KEPT / "evening-answers.json").read_text("utf-8")).items():
            assert answer.items() <= server.get(path).items(), path
        for verdict in server.verdicts():
            server.api.put(f"/verdicts/{verdict['id']}/player", json={"player": "Red"}).raise_for_status()
        [red] = server.get("/players")["items"]
        assert [(each["attempts"], each["counters"]) for each in red["jumps"].values()] == [(2, 0), (3, 5)]
        [token] = server.get("/contortionists")["items"]
        assert server.api.post(f"/contortionists/{token['id']}/undo?revision=0").json()["folds"] == 0


def test_the_names_of_version_2_become_players_and_a_damaged_record_does_not_stop_that(tmp_path):
    names = """
        UPDATE verdicts SET record = json_set(record, '$.player', iif(position = 1, 'Red', 'RED'))
            WHERE position < 3;
        UPDATE verdicts SET record = '{"cut' WHERE position = 3;
        PRAGMA user_version = 2;"""
    restore(tmp_path, (KEPT / "evening.sql").read_text("utf-8") + names)
    with Store(tmp_path) as store:
        assert [player.name for player in store.players.all()] == ["Red"]
        assert [record.player for record in store.history.page(10).records] == [None, "Red", "Red"]
