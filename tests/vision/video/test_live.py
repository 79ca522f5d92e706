import socket
import sys
import time
from itertools import islice
from pathlib import Path

import av
import cv2
import pytest

from api.http.certificate import certificate_file
from api.store.store import Store
from tests.media import encode, quartered, still
from tests.vision.video.doubles import FakeCapture, document, mjpeg, serving
from vision.video import cameras
from vision.video.cameras import Camera, list_cameras, why_unavailable
from vision.video.errors import SourceError
from vision.video.live import open_live
from vision.video.specs import is_file
from vision.video.stream import Stream
from vision.video.webcam import Webcam

DESK = Camera(0, "Desk camera")


def frames_before_error(source, message):
    frames = []
    with source, pytest.raises(SourceError, match=message):
        frames.extend(source)
    return len(frames)


def test_numbers_and_addresses_are_not_files():
    assert [is_file(spec) for spec in ("0", "rtsp://phone/live", "0.mp4", "20261225")] == [
        False,
        False,
        True,
        True,
    ]


def test_a_file_is_never_played_early_and_ends(tmp_path):
    with open_live(str(encode(tmp_path / "a.mp4", still(quartered(), 10)))) as source:
        started_s = time.monotonic()
        lateness_s = [time.monotonic() - started_s - frame.time_s for frame in source]
    assert len(lateness_s) == 10
    assert min(lateness_s) > -0.02


@pytest.mark.parametrize("kind", ["file", "stream", "webcam"])
def test_stop_ends_the_frames_without_an_error(tmp_path, monkeypatch, kind):
    FakeCapture().plug_in(monkeypatch)
    file = encode(tmp_path / "a.mp4", still(quartered(), 10))
    with (
        serving(mjpeg()) as (url, _),
        open_live({"file": str(file), "stream": url, "webcam": "0"}[kind]) as source,
    ):
        frames = iter(source)
        next(frames)
        source.stop()
        assert list(frames) == []


def test_mjpeg_is_timed_by_the_clock_and_not_by_an_invented_rate():
    with serving(mjpeg(frame_s=0.1)) as (url, _), open_live(url) as source:
        frames = list(islice(source, 12))
    assert frames[-1].time_s > 0.7  # 25 frames a second would give 0.44


@pytest.mark.parametrize("then_freeze", [False, True])
def test_a_stream_that_ends_or_freezes_says_so(then_freeze):
    with serving(mjpeg(15, then_freeze=then_freeze)) as (url, _):
        assert frames_before_error(Stream(url, read_timeout_s=1), "stopped sending") >= 14


@pytest.mark.parametrize(
    ("respond", "remedy"),
    [
        (document(b"", 401), "asks for a password"),
        (document(b"", 404), "no stream at that path"),
        (document(b"<html>Webcam app</html>", content_type="text/html"), "not its web page's"),
    ],
)
def test_a_wrong_address_gets_a_remedy_without_the_password(respond, remedy):
    with serving(respond) as (url, _), pytest.raises(SourceError, match=remedy) as raised:
        open_live(url.replace("://", "://player:secret@") + "/video?key=secret")
    assert "secret" not in str(raised.value)
    assert f"{url}/video" in str(raised.value)


@pytest.mark.parametrize("scheme", ["http", "rtsp"])
def test_a_stream_that_is_not_running_gets_a_remedy(scheme):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        with pytest.raises(SourceError, match="does not answer"):
            open_live(f"{scheme}://127.0.0.1:{held.getsockname()[1]}/video")


def test_a_streams_playlist_is_not_followed():
    playlist = b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n"
    with serving(document(playlist)) as (url, asked), pytest.raises(SourceError, match="does not send"):
        open_live(f"{url}/list.m3u8")
    assert asked == ["/list.m3u8"]


def test_only_stream_protocols_are_opened(tmp_path):
    with pytest.raises(SourceError, match="must start with"):
        open_live(encode(tmp_path / "a.mp4", still(quartered(), 1)).as_uri())


def test_a_webcam_is_asked_for_720p30_in_mjpeg_and_released(monkeypatch):
    capture = FakeCapture().plug_in(monkeypatch)
    with open_live("0") as source:
        assert source.name == "camera 0 (Desk camera)"
    assert capture.settings == {
        **({cv2.CAP_PROP_CONVERT_RGB: 0} if sys.platform == "linux" else {}),
        cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*"MJPG"),
        cv2.CAP_PROP_FRAME_WIDTH: 1280,
        cv2.CAP_PROP_FRAME_HEIGHT: 720,
        cv2.CAP_PROP_FPS: 30,
    }
    assert capture.released.wait(5)


@pytest.mark.parametrize("then_freeze", [False, True])
def test_a_webcam_that_is_unplugged_or_freezes_says_so(monkeypatch, then_freeze):
    capture = FakeCapture(3, then_freeze=then_freeze).plug_in(monkeypatch)
    assert frames_before_error(Webcam("0", read_timeout_s=1), "stopped sending") == 3
    capture.thaw.set()
    assert capture.released.wait(5)


@pytest.mark.parametrize("capture", [FakeCapture(opens=False), FakeCapture(0)])
def test_a_listed_webcam_that_gives_nothing_is_busy(monkeypatch, capture):
    capture.plug_in(monkeypatch)
    monkeypatch.setattr("vision.video.webcam.OPEN_TIMEOUT_S", 0.2)
    with pytest.raises(SourceError, match="busy: close the other program"), open_live("0") as source:
        list(source)


class FrozenDirectShow(FakeCapture):
    def retrieve(self):
        return super().retrieve() if self.frames > 9996 else (False, 0 * self.picture)


def test_a_frozen_directshow_camera_that_still_reads_true_is_noticed(monkeypatch):
    FrozenDirectShow().plug_in(monkeypatch)
    assert frames_before_error(Webcam("0", read_timeout_s=1), "stopped sending") == 3


class SlowToWake(FakeCapture):
    def grab(self):
        return super().grab() and self.frames < 9996


def test_a_camera_whose_first_reads_fail_is_waited_for(monkeypatch):
    SlowToWake().plug_in(monkeypatch)
    with open_live("0") as source:
        assert len(list(islice(source, 3))) == 3


def test_a_stream_may_sign_its_own_certificate_where_ffmpeg_would_check_it(tmp_path, monkeypatch):
    def open_as_av_19(*arguments, options, real_open=av.open, **others):
        return real_open(*arguments, options={"tls_verify": "1"} | options, **others)

    monkeypatch.setattr(av, "open", open_as_av_19)
    with (
        Store(tmp_path) as store,
        serving(mjpeg(), certificate_file(store, [])) as (url, _),
        open_live(url) as source,
    ):
        assert len(list(islice(source, 3))) == 3


def test_a_missing_camera_names_the_others():
    assert why_unavailable(2, [DESK]) == "there is no camera 2: choose from 0 (Desk camera)"
    assert "plug one in" in why_unavailable(0, [])


def test_a_forbidden_camera_gets_its_systems_remedy(monkeypatch):
    monkeypatch.setattr(cameras.os, "access", lambda *_: False)
    assert "usermod -aG video" in why_unavailable(0, [Camera(0, "Desk camera", Path("video0"))], "linux")
    assert "Privacy & security" in why_unavailable(0, [DESK], "win32")


def test_cameras_are_listed_by_name_and_a_failure_to_list_is_not_fatal(monkeypatch):
    import cv2_enumerate_cameras as library

    found = [
        library.CameraInfo(number, name, None, None, None, 0)
        for number, name in ((2, "USB"), (0, "Lid"), (4, "USB"))
    ]
    monkeypatch.setattr(library, "enumerate_cameras", lambda _: found)
    assert list(map(str, list_cameras())) == ["0 (Lid)", "2 (USB)", "4 (USB #2)"]
    monkeypatch.delattr(library, "enumerate_cameras")
    assert list_cameras() == []
