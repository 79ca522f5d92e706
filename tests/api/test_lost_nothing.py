"""A history that is damaged or locked, a full disk, and a code that is renewed at a bad moment."""

import errno
import os
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from api.cli.out_folder import write_whole
from api.store.database import Database
from api.store.errors import StoreError
from api.store.store import Store
from tests import scripted
from tests.serving import ThreadServer, wait_for


@contextmanager
def another_program(server):
    with closing(sqlite3.connect(server.data_dir / "history.sqlite3", isolation_level=None)) as connection:
        yield connection


def enter(server):
    return server.api.post("/verdicts", json={"outcome": "cleared", "creatures": 2}).json()["id"]


@pytest.mark.parametrize("damage", ["'{\"original\": '", "'{}'", "CAST(x'ff00fe' AS TEXT)"])
def test_one_damaged_record_does_not_hide_the_others(desk, damage):
    made = [enter(desk) for _ in range(3)]
    for owner in ("Red", "Blue"):
        desk.api.post("/contortionists", json={"owner": owner})
    with another_program(desk) as database:
        database.execute(f"UPDATE calls SET record = {damage} WHERE position = 3")
        database.execute(f"UPDATE contortionists SET record = {damage} WHERE position = 1")
        database.execute(f"INSERT INTO uploads VALUES (1, 'upload', 'queued', {damage})")
    desk.restart()
    first = desk.get("/verdicts", limit=1)
    rest = desk.get("/verdicts", cursor=first["next"])
    assert [each["id"] for each in first["items"] + rest["items"]] == [made[1], made[0]]
    assert "damaged" in desk.api.get(f"/verdicts/{made[2]}").json()["detail"]
    assert [token["owner"] for token in desk.get("/contortionists")["items"]] == ["Blue"]


@pytest.mark.parametrize(
    ("name", "remedy"), [("history.sqlite3", "move every"), ("server.lock", "delete it")]
)
def test_a_damaged_file_is_named_with_a_remedy_that_works(tmp_path, name, remedy):
    (tmp_path / name).write_bytes(b"scrambled " * 500)
    with pytest.raises(StoreError, match=f"{name} is damaged.*{remedy}"), Store(tmp_path) as store:
        store.claim()
    (tmp_path / name).unlink()
    with Store(tmp_path) as store:
        store.claim()


def test_verdicts_show_while_the_history_is_locked_and_are_stored_afterwards(server):
    earlier = server.jump("failed")["id"]
    server.api.put("/players/up", json={"player": "Red"})
    with another_program(server) as database, server.listen() as phone:
        database.execute("BEGIN EXCLUSIVE")
        made = [server.jump(call)["id"] for call in ("too_close", "long")]
        assert phone.next("verdict")["player"] == "Red" and phone.next("game")["history_locked"]
        assert server.api.get(f"/verdicts/{made[0]}/evidence").status_code == 200
        server.api.put(f"/verdicts/{made[0]}/override", json={"outcome": "cleared"}).raise_for_status()
        refused = server.api.put("/trust", json={"trusting": True})
        assert refused.status_code == 503 and "another program has locked" in refused.json()["detail"]
        database.execute("ROLLBACK")
        phone.next("game", history_locked=False)
        assert database.execute("SELECT id, outcome, player FROM calls ORDER BY position").fetchall() == [
            (earlier, "failed", None),
            (made[0], "cleared", "Red"),
            (made[1], "cleared", None),
        ]


def test_a_verdict_that_waits_outlives_the_server(desk):
    with another_program(desk) as database:
        database.execute("BEGIN EXCLUSIVE")
        verdict_id = enter(desk)
        desk.stop()
        database.execute("ROLLBACK")
        desk.start()
        assert database.execute("SELECT id FROM calls").fetchall() == [(verdict_id,)]
    assert desk.api.get(f"/verdicts/{verdict_id}/evidence").status_code == 200


def test_a_write_under_way_holds_up_no_read_and_reaches_the_disk_itself(desk):
    with desk.store.history._database.writing():
        assert desk.verdicts() == []
    with closing(Database(desk.data_dir / "history.sqlite3")) as database, database.writing() as connection:
        assert connection.execute("PRAGMA fullfsync").fetchone() == (1,)


def test_a_full_disk_leaves_no_empty_picture(tmp_path, monkeypatch):
    def no_space(path, _):
        path.touch()
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(Path, "write_bytes", no_space)
    with pytest.raises(OSError, match=r"No space.*table-cards\.jpg'"):
        write_whole(tmp_path / "table-cards.jpg", b"picture")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kept_bytes", [12, 200, -30])
def test_a_cut_jpeg_is_called_a_damaged_picture(desk, kept_bytes):
    assert "picture is damaged" in desk.upload(scripted.jpeg(scripted.picture())[:kept_bytes])["error"]


def test_an_upload_that_began_before_the_code_was_renewed_is_refused(tmp_path):
    start = b'--b\r\nContent-Disposition: form-data; name="file"\r\n\r\n'
    rest = scripted.jpeg(scripted.picture()) + b"\r\n--b--\r\n"
    headers = ("Content-Type: multipart/form-data; boundary=b", f"Content-Length: {len(start + rest)}")
    with ThreadServer(tmp_path, token=None) as server:
        with server.begin_request("POST /api/v1/uploads", *headers) as phone:
            phone.sendall(start)
            wait_for(lambda: list((tmp_path / "scratch").iterdir()), "the upload to start")
            server.api.post("/pairing/renew").raise_for_status()
            phone.sendall(rest)
            assert b" 401 " in phone.recv(100)
        assert not list((tmp_path / "uploads").iterdir())
