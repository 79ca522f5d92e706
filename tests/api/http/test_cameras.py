"""Listing the cameras, switching between them, and what outlives a restart."""

import errno
import json
import os
from dataclasses import replace

import cv2
import pytest

from api.service.live.cameras import Playlist
from api.store.errors import StoreError
from tests import scripted
from tests.serving import ThreadServer, wait_for
from tests.vision.video.doubles import FakeCapture
from vision.games.jump.setup import Flaw
from vision.video.cameras import Camera


class Laptop:
    """Its webcams are numbered in the order of `plugged`. `opened` names each that was switched on."""

    def __init__(self, monkeypatch):
        self.plugged, self.opened, self.captures = ["Desk", "Lid"], [], []
        monkeypatch.setattr("vision.video.cameras.list_cameras", self.cameras)
        monkeypatch.setattr("vision.video.webcam.list_cameras", self.cameras)
        monkeypatch.setattr(cv2, "VideoCapture", self.open)

    def cameras(self):
        return [Camera(number, name) for number, name in enumerate(self.plugged)]

    def open(self, number, _backend):
        self.opened += self.plugged[number : number + 1]
        self.captures.append(FakeCapture(opens=number < len(self.plugged), picture=scripted.picture()))
        return self.captures[-1]


@pytest.fixture
def laptop(monkeypatch):
    return Laptop(monkeypatch)


def listed(server):
    return {each["name"]: each for each in server.get("/cameras")["items"]}


def choose(server, name):
    server.api.put("/cameras/chosen", json={"id": listed(server)[name]["id"]}).raise_for_status()
    assert server.wait_for_state("ready")["camera"] == name


def test_it_switches_between_webcams_and_a_stream_whose_password_stays_secret(tmp_path, laptop, camera):
    with ThreadServer(tmp_path, camera.url.replace("://", "://red:secret@"), webcams=True) as server:
        kinds = {name: (each["kind"], each["chosen"]) for name, each in listed(server).items()}
        assert kinds == {"Desk": ("webcam", False), "Lid": ("webcam", False), camera.url: ("stream", True)}
        server.wait_for_state("ready")
        choose(server, "Lid")
        wait_for(lambda: camera.viewers == 0, "the stream to be let go")
        choose(server, camera.url)
        assert laptop.opened == ["Lid"] and laptop.captures[0].released.wait(10)
        assert "secret" not in json.dumps([server.get("/cameras"), server.get("/table")])
        assert server.api.put("/cameras/chosen", json={"id": "gone"}).status_code == 404
    assert os.name != "posix" or (tmp_path / "camera.json").stat().st_mode & 0o077 == 0


def test_the_choice_and_a_pause_outlive_a_restart_unless_a_camera_is_given(tmp_path, laptop):
    with ThreadServer(tmp_path, webcams=True) as server:
        assert server.wait_for_state("ready")["camera"] == "Desk"
        choose(server, "Lid")
        server.api.put("/camera", json={"paused": True})
        laptop.plugged.reverse()
        server.restart()
        assert [server.get("/table")[field] for field in ("state", "camera")] == ["paused", "Lid"]
        server.wish = replace(server.wish, given=Playlist.of("1"))
        server.restart()
        assert server.wait_for_state("ready")["camera"] == "Desk"
    assert laptop.opened == ["Desk", "Lid", "Desk"]


@pytest.mark.slow
def test_after_an_unplug_the_camera_that_inherits_its_number_stays_off(tmp_path, laptop):
    with ThreadServer(tmp_path, "0", webcams=True) as server:
        server.wait_for_state("ready")
        laptop.plugged, laptop.captures[0].frames = ["Lid"], 0
        wait_for(lambda: "Desk is unplugged" in server.get("/table")["hint"])
        assert not listed(server)["Desk"]["present"]
        laptop.plugged.append("Desk")
        server.wait_for_state("ready")
    assert laptop.opened == ["Desk", "Desk"]


def test_with_no_webcam_it_starts_and_offers_the_phone_and_takes_one_that_is_plugged_in(tmp_path, laptop):
    laptop.plugged = []
    with ThreadServer(tmp_path, webcams=True) as server:
        table = server.wait_for_state("camera_lost")
        assert table["hint_code"] == "no_webcam" and "phone" in table["hint"] and listed(server) == {}
        laptop.plugged = ["Desk"]
        assert server.wait_for_state("ready")["camera"] == "Desk"
        assert [each["chosen"] for each in listed(server).values()] == [True]


def test_camera_none_keeps_the_webcams_out_of_reach(tmp_path, laptop):
    with ThreadServer(tmp_path) as server:
        assert listed(server) == {} and server.get("/table")["state"] == "no_camera"


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"version": 1, "paused": "no"}'])
def test_a_damaged_memory_switches_no_camera_on(tmp_path, laptop, damage):
    (tmp_path / "camera.json").write_bytes(damage)
    with ThreadServer(tmp_path, webcams=True) as server:
        assert server.get("/table")["state"] == "paused"
        choose(server, "Lid")
    assert laptop.opened == ["Lid"]


def test_a_newer_memory_is_refused_untouched(tmp_path):
    (tmp_path / "camera.json").write_text('{"version": 2}')
    with pytest.raises(StoreError, match="newer Table Referee"):
        ThreadServer(tmp_path).start()
    assert (tmp_path / "camera.json").read_text() == '{"version": 2}'


def test_a_full_disk_does_not_keep_the_camera_on(server, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", no_space)
    assert server.api.put("/camera", json={"paused": True}).json()["state"] == "paused"


def test_every_advice_has_a_code(server, monkeypatch):
    for flaw in Flaw:
        monkeypatch.setattr(scripted.Judge, "advice", [flaw])
        wait_for(lambda flaw=flaw: server.get("/table")["hint_code"] == flaw.name.lower(), flaw)
