"""What goes wrong on a games night, each against the real server."""

import errno
import json
import os
import random
import shutil
import socket
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from api.service.uploads.uploads import UploadLimits
from tests import scripted
from tests.serving import ROOT, ProcessServer, ThreadServer, wait_for
from vision.video.recording import Recording

KILLS = 50


def assert_whole(path):
    if path.suffix == ".jpg":
        assert path.read_bytes().endswith(b"\xff\xd9"), path
    elif path.suffix == ".mp4":
        with Recording(path) as recording:
            assert list(recording) and not recording.warnings, path
    else:
        assert json.loads(path.read_bytes()), path


@pytest.mark.slow
def test_kill_9_loses_no_announced_verdict_and_leaves_no_half_written_file(tmp_path, camera):
    rng, announced = random.Random(9), set()
    for _ in range(KILLS):
        with ProcessServer(tmp_path, camera) as server, server.listen() as phone:
            assert announced <= {verdict["id"] for verdict in server.verdicts()}
            for _ in range(4):
                camera.show("cleared")
            phone.next("verdict")
            time.sleep(rng.uniform(0, 0.3))  # two more verdicts and their videos are written in that time
            server.process.kill()
            phone.wait_for_end()
        announced |= {verdict["id"] for verdict in phone.all("verdict")}
        for path in [*(tmp_path / "evidence").iterdir(), *(tmp_path / "replays").iterdir()]:
            assert path.stat().st_size, path
    with ThreadServer(tmp_path) as server:
        assert len(announced) >= KILLS and announced <= {verdict["id"] for verdict in server.verdicts()}
        assert all(server.api.get(f"/verdicts/{each}/evidence").status_code == 200 for each in announced)
    assert not list((tmp_path / "scratch").iterdir())
    for path in [*(tmp_path / "evidence").iterdir(), *(tmp_path / "replays").iterdir()]:
        assert_whole(path)


def test_a_nearly_full_disk_loses_the_replay_and_keeps_the_verdict(server, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: type("Usage", (), {"free": 1000}))
    verdict = server.jump()
    assert server.video(verdict).status_code == 404
    assert server.api.get(f"/verdicts/{verdict['id']}/evidence").status_code == 200
    assert "no room" in server.api.post("/uploads", files={"file": b"x"}).json()["detail"]


def test_a_wholly_full_disk_is_told_and_the_table_plays_on(server, camera, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    server.wait_for_state("ready")
    with monkeypatch.context() as full:
        full.setattr(os, "fsync", no_space)
        camera.show("cleared")
        assert "Cleared 3 creatures" in wait_for(lambda: server.get("/table")["warning"])
    assert server.jump("failed")["outcome"] == "failed"
    assert server.get("/table")["warning"] is None


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["unplug", "freeze"])
def test_a_camera_that_vanishes_shows_on_the_page_and_is_reopened(server, camera, fault):
    server.wait_for_state("ready")
    getattr(camera, fault)()
    assert "No picture" in server.wait_for_state("camera_lost")["hint"]
    camera.mend()
    assert server.jump()["outcome"] == "cleared"


def test_a_defect_in_one_scene_does_not_end_the_evening(server, camera):
    server.wait_for_state("ready")
    camera.show("defect")
    assert "afresh" in wait_for(lambda: server.get("/table")["warning"])
    assert server.jump()["outcome"] == "cleared"


@pytest.mark.slow
def test_a_stalled_phone_never_holds_up_the_others(server):
    path = f"/verdicts/{server.jump()['id']}/override"
    stalled = server.begin_request("GET /api/v1/events", receive_buffer_bytes=1024)
    with stalled, server.listen() as phone:
        for revision in range(1, 601):  # far more than the stalled phone's connection can hold
            call = {"outcome": "failed", "note": f"{revision:🃏<500}"}
            server.api.put(path, json=call).raise_for_status()
            assert phone.next("verdict")["revision"] == revision


@pytest.mark.parametrize("hangs_up", [True, False])
def test_an_abandoned_upload_leaves_nothing_and_frees_its_place(tmp_path, hangs_up):
    with ThreadServer(tmp_path, limits=UploadLimits(queue_depth=1, stalled_s=1.5)) as server:
        headers = ("Content-Type: multipart/form-data; boundary=b", "Content-Length: 900000")
        with server.begin_request("POST /api/v1/uploads", *headers) as phone:
            phone.sendall(b'--b\r\nContent-Disposition: form-data; name="file"\r\n\r\n' + b"x" * 5000)
            wait_for(lambda: list((tmp_path / "scratch").iterdir()), "the upload to start")
            assert hangs_up or b" 408 " in phone.recv(100)
        wait_for(lambda: not list((tmp_path / "scratch").iterdir()), "the part to be deleted")
        wait_for(lambda: server.api.post("/uploads", files={"file": b"x"}).status_code == 202, "a free place")


@pytest.mark.slow
def test_queued_uploads_are_judged_once_after_a_crash(tmp_path):
    clip = scripted.video(tmp_path / "clip.mp4", "failed", "cleared")
    with ProcessServer(tmp_path / "data") as server:
        uploads = [server.send(clip) for _ in range(4)]
        wait_for(server.verdicts, "the first verdict")
        server.kill()
        server.start()
        assert [len(server.wait_for_upload(each)["verdicts"]) for each in uploads] == [2] * 4


def refused(server):
    run = subprocess.run(server.command(), cwd=ROOT, capture_output=True, encoding="utf-8", timeout=120)
    assert run.returncode == 1 and len(run.stderr.splitlines()) == 1, run.stderr
    return run.stderr


def test_a_second_server_on_one_folder_is_refused_and_harms_nothing(server):
    assert "already serving" in refused(ProcessServer(server.data_dir))
    assert server.jump()["outcome"] == "cleared"


def test_a_port_in_use_is_named(tmp_path):
    second = ProcessServer(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        second.port = taken.getsockname()[1]
        message = refused(second)
    assert str(second.port) in message and "--port" in message


def test_a_newer_history_is_refused_untouched(tmp_path):
    with closing(sqlite3.connect(tmp_path / "history.sqlite3")) as database:
        database.execute("PRAGMA user_version = 999")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "newer Table Referee" in refused(ProcessServer(tmp_path))
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.skipif(os.name != "posix", reason="Ctrl-C is a signal only there")
def test_ctrl_c_stops_it_cleanly_with_a_phone_listening_and_an_upload_running(tmp_path, camera):
    with ProcessServer(tmp_path / "data", camera) as server, server.listen() as phone:
        server.wait_for_upload(server.send(scripted.video(tmp_path / "stuck.mp4", "hang")), ("running",))
        server.stop()
        phone.wait_for_end()
    assert server.process.returncode == 0
    assert "Traceback" not in server.output
