"""What Windows, macOS and a bad network do, each played by a stand-in."""

import asyncio
import mimetypes
import sys
import threading
from contextlib import ExitStack, nullcontext
from types import SimpleNamespace

import pytest
import wakepy

from api.cli import serving
from api.service.live import arriving_hands
from api.service.live.cameras import CameraWish
from tests import scripted
from tests.serving import ThreadServer, client, wait_for
from tests.vision.video.doubles import FakeCapture
from vision.video import macos


def test_the_server_shuns_the_windows_loop_that_a_dropped_phone_closes(tmp_path, monkeypatch):
    class Proactor(asyncio.SelectorEventLoop):
        def _accept_connection(self, _protocol_factory, listener, *_):  # as after WinError 64
            self._stop_serving(listener)

    monkeypatch.setattr(asyncio, "ProactorEventLoop", Proactor, raising=False)
    monkeypatch.setattr("uvicorn.loops.asyncio.sys", SimpleNamespace(platform="win32"))
    with ThreadServer(tmp_path) as server:
        assert server.get("/table")["state"] == "no_camera"


def test_the_page_gets_its_media_types_whatever_the_registry_says(tmp_path):
    wanted = {"": "text/html", "page/css/theme.css": "text/css", "page/js/main.js": "text/javascript"}
    wanted["page/icon.svg"] = "image/svg+xml"
    for suffix in (".html", ".css", ".js", ".svg"):
        mimetypes.add_type("text/plain", suffix)
    with ThreadServer(tmp_path) as server, client(server.url) as phone:
        assert {path: phone.get(path).headers["content-type"].split(";")[0] for path in wanted} == wanted


def test_the_screen_is_kept_from_locking(monkeypatch, capsys):
    modes = SimpleNamespace(presenting=lambda on_fail: nullcontext(SimpleNamespace(active=True)))
    monkeypatch.setattr(wakepy, "keep", modes)
    with ExitStack() as running:
        serving._stay_awake(running)
    assert capsys.readouterr().err == ""


class Mac:
    """AVFoundation, as far as it is used. Its question is answered only while the main loop runs."""

    AVMediaTypeVideo = "vide"

    def __init__(self, monkeypatch, status):
        self.status, self.gestures, self.on_main_loop = status, False, lambda: None
        camera = SimpleNamespace(localizedName=lambda: "Desk camera", canPerformReactionEffects=lambda: True)
        self.AVCaptureDevice = SimpleNamespace(
            authorizationStatusForMediaType_=lambda _: self.status,
            reactionEffectGesturesEnabled=lambda: self.gestures,
            devicesWithMediaType_=lambda _: [camera],
        )
        main_loop = SimpleNamespace(runUntilDate_=lambda _: self.on_main_loop())
        self.NSRunLoop = SimpleNamespace(mainRunLoop=lambda: main_loop)
        self.NSDate = SimpleNamespace(dateWithTimeIntervalSinceNow_=float)
        self.capture = FakeCapture(opens=status == macos.AUTHORIZED, picture=scripted.picture())
        self.capture.plug_in(monkeypatch)
        monkeypatch.setattr("vision.video.cameras.list_cameras", list)
        monkeypatch.setitem(sys.modules, "AVFoundation", self)
        monkeypatch.setattr(macos, "ON_MAC", True)


@pytest.mark.parametrize(("status", "remedy"), [(0, "answer it on the laptop"), (2, "Privacy & Security")])
def test_a_mac_says_where_to_allow_the_camera_and_goes_on_once_it_is(tmp_path, monkeypatch, status, remedy):
    mac = Mac(monkeypatch, status)
    with ThreadServer(tmp_path, "0") as server:
        assert remedy in server.wait_for_state("camera_lost")["hint"]
        mac.status, mac.capture.opens = macos.AUTHORIZED, True
        server.wait_for_state("ready")


def test_serve_runs_a_macs_main_loop_on_the_main_thread(tmp_path, monkeypatch):
    mac, threads, stopping = Mac(monkeypatch, 0), [], threading.Event()
    mac.on_main_loop = lambda: threads.append(threading.current_thread()) or stopping.set()
    monkeypatch.setattr(serving, "_asked_to_stop", lambda: nullcontext(stopping))
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")
    giving_up = threading.Timer(60, stopping.set)
    giving_up.start()
    serving.run_table(
        serving.Venue("127.0.0.1", 0, tmp_path), scripted.ScriptedPipeline(), CameraWish(webcams=True)
    )
    giving_up.cancel()
    assert threads == [threading.current_thread()]


def test_the_table_is_warned_of_reactions_until_they_are_turned_off(tmp_path, monkeypatch):
    mac = Mac(monkeypatch, macos.AUTHORIZED)
    mac.gestures = True
    with ThreadServer(tmp_path, "0") as server:
        assert "Turn Reactions off" in server.wait_for_state("ready")["warning"]
        mac.gestures = False
        wait_for(lambda: server.get("/table")["warning"] is None)


def test_a_download_that_hangs_does_not_hold_up_the_camera(tmp_path, camera, monkeypatch):
    index_answers = threading.Event()
    monkeypatch.setattr(scripted.NoHands, "load", lambda _: index_answers.wait())
    monkeypatch.setattr(arriving_hands, "USUAL_LOAD_S", 0.05)
    with ThreadServer(tmp_path, camera) as server:
        assert server.jump()["outcome"] == "cleared"
        assert "cannot be checked yet" in server.get("/table")["warning"]
        index_answers.set()
        wait_for(lambda: server.get("/table")["warning"] is None)


def test_no_search_for_a_hand_waits_for_that_download():
    index_answers = threading.Event()
    finder = SimpleNamespace(
        load=index_answers.wait, find_in_window=lambda _: "a hand", unavailable_reason=None
    )
    hands = arriving_hands.ArrivingHands(finder, lambda _: None)
    assert hands.find_in_window(None) is None
    index_answers.set()
    hands.wait(to_the_end=True)
    assert hands.find_in_window(None) == "a hand"
