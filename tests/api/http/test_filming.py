"""A phone that films, played by a client that speaks its protocol."""

import numpy as np
import pytest

from api.service.live import live_table
from api.service.live.cameras import CameraWish
from api.service.live.phones import Phones
from tests import scripted
from tests.filming import FilmingPhone, body_of, key_chunks
from tests.serving import ThreadServer, wait_for
from vision.video.errors import CameraError


@pytest.fixture
def phone(desk):
    with FilmingPhone(desk) as desk.camera:
        desk.wait_for_state("ready")
        yield desk.camera


def hint_code(server):
    return server.get("/table")["hint_code"]


def test_its_picture_is_the_live_table(desk, phone):
    verdict = desk.jump("failed")
    assert (verdict["outcome"], verdict["source"]) == ("failed", "live")
    assert desk.get("/table")["camera"] == "Phone" and desk.api.get("/view").status_code == 200


@pytest.mark.parametrize("state", ["asleep", "asking", "stopped", "lost"])
def test_one_that_goes_silent_is_told_of_and_keeps_its_judge(desk, phone, state):
    judge = desk.table.live.watch.judge
    if state == "lost":
        phone.in_range = False
    else:
        phone.call_in(state)
    table = desk.wait_for_state("camera_lost")
    assert (table["hint_code"], table["has_view"]) == (f"phone_{state}", False)
    phone.call_in()
    assert desk.jump()["outcome"] == "cleared" and desk.table.live.watch.judge is judge


def test_one_that_a_new_code_shut_out_is_not_blamed_on_the_wifi(tmp_path):
    with ThreadServer(tmp_path, token=None) as server, FilmingPhone(server):
        server.wait_for_state("ready")
        server.api.post("/pairing/renew")  # this client is the phone's too, and keeps the old token
        wait_for(lambda: server.table.live.view().state == "camera_lost")
        assert server.table.live.view().hint_code == "phone_shut_out"


def test_last_weeks_phone_is_not_blamed_on_the_wifi(tmp_path, monkeypatch):
    monkeypatch.setattr("vision.video.cameras.list_cameras", list)
    with ThreadServer(tmp_path) as server:
        with FilmingPhone(server):
            server.wait_for_state("ready")
        server.wish = CameraWish(webcams=True)
        server.restart()
        assert server.wait_for_state("camera_lost")["hint_code"] == "phone_absent"


@pytest.mark.parametrize(
    ("state", "silent_s", "code"),
    [("asking", 1, "phone_asking"), ("asking", 30, "phone_lost"), ("awake", 7 * 86400, "phone_absent")],
)
def test_the_cause_of_a_silence_changes_as_it_lasts(state, silent_s, code):
    now_s = 0
    phones = Phones(lambda: now_s)
    phones.call_in("phone:a", "Phone", state)
    feed = phones.open("phone:a")
    now_s += silent_s
    feed.break_off()
    with pytest.raises(CameraError) as raised:
        next(iter(feed))
    assert raised.value.code == code


def test_one_that_turns_is_a_new_view_and_the_table_is_told(desk, phone, monkeypatch):
    monkeypatch.setattr(live_table, "NOTICE_S", 1.0)
    judge = desk.table.live.watch.judge
    with desk.listen() as other:
        phone.picture = np.ascontiguousarray(phone.picture.transpose(1, 0, 2))
        assert "turned" in other.next("table", hint_code="view_changed")["hint"]
        other.next("table", hint_code=None, state="ready")
    assert desk.table.live.still().picture.shape == phone.picture.shape
    assert desk.table.live.watch.judge is not judge


def test_one_that_sends_too_fast_is_slowed_down_and_the_table_is_told(desk, phone):
    assert phone.send(scripted.picture(), frames=200).json()["slow_down"]
    wait_for(lambda: hint_code(desk) == "falling_behind")
    assert desk.jump()["outcome"] == "cleared"


def test_a_second_takes_over_and_the_first_can_be_chosen_again(desk, phone):
    with FilmingPhone(desk) as desk.camera:
        wait_for(lambda: phone.orders["order"] == "stand_by")
        desk.wait_for_state("ready")
        phone.show("illegal")
        assert desk.jump()["outcome"] == "cleared" and len(desk.verdicts()) == 1
        cameras = desk.get("/cameras")["items"]
        assert [(each["name"], each["chosen"]) for each in cameras] == [("Phone", False), ("Phone 2", True)]
        desk.api.put("/cameras/chosen", json={"id": cameras[0]["id"]})
        wait_for(lambda: (phone.orders["order"], desk.camera.orders["order"]) == ("film", "stand_by"))


def test_a_pause_reaches_the_phone_and_nothing_is_judged(desk, phone):
    desk.api.put("/camera", json={"paused": True})
    assert phone.send(scripted.picture("illegal")).json()["order"] == "pause"
    wait_for(lambda: phone.orders["order"] == "pause")
    desk.api.put("/camera", json={"paused": False})
    wait_for(lambda: not phone.orders["needs_key"] and phone.orders["order"] == "film")
    assert desk.jump()["outcome"] == "cleared" and len(desk.verdicts()) == 1


def test_what_is_filmed_in_a_pause_is_not_kept_for_after_it():
    phones = Phones()
    phones.call_in("phone:a", "Phone", "awake")
    feed = phones.open("phone:a")
    assert phones.deliver("phone:a", key_chunks(scripted.picture("illegal"), 2), paused=True).needs_key
    feed.break_off()
    with pytest.raises(CameraError):
        next(iter(feed))


def test_it_films_on_through_a_restart_of_the_server(tmp_path, monkeypatch):
    monkeypatch.setattr("vision.video.cameras.list_cameras", list)
    with ThreadServer(tmp_path) as server, FilmingPhone(server) as server.camera:
        link = server.api.post("/cameras/link").json()["url"]
        server.wish = CameraWish(webcams=True)
        server.restart()
        assert f":{server.table.cameras.https_port}/" in link
        assert server.jump()["outcome"] == "cleared"


@pytest.mark.parametrize("body", [b"x", b"\0" * 13, body_of(key_chunks(scripted.picture(), 2))[:-1]])
def test_a_broken_request_is_refused_and_the_filming_goes_on(desk, phone, body):
    response = desk.api.post(f"{phone.path}/video", content=body)
    assert response.status_code == 422 and "cut short" in response.json()["detail"]
    assert desk.jump()["outcome"] == "cleared"
