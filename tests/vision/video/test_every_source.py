"""What every source of frames must do. A new kind of source gets a line in `SOURCES`."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import islice, pairwise

import numpy as np
import pytest

from tests.filming import key_chunks
from tests.media import encode, is_upright, quartered, still
from tests.vision.video.doubles import FakeCapture, document, mjpeg, serving
from vision.video.errors import CameraError
from vision.video.jpeg_frame import JpegFrame
from vision.video.live import open_live
from vision.video.phone_feed import PhoneFeed
from vision.video.recording import Recording

FRAMES = 8


def video(tmp_path, name="table.mp4"):
    return encode(tmp_path / name, still(quartered(), 3 * FRAMES))


def recording(tmp_path, _stack, _monkeypatch):
    return Recording(video(tmp_path))


def played_file(tmp_path, _stack, _monkeypatch):
    return open_live(str(video(tmp_path)))


def mjpeg_stream(_tmp_path, stack, _monkeypatch):
    return open_live(stack.enter_context(serving(mjpeg()))[0])


def h264_stream(tmp_path, stack, _monkeypatch):
    return open_live(stack.enter_context(serving(document(video(tmp_path, "table.ts").read_bytes())))[0])


def webcam(_tmp_path, _stack, monkeypatch):
    FakeCapture().plug_in(monkeypatch)
    return open_live("0")


def phone(_tmp_path, _stack, _monkeypatch):
    feed = PhoneFeed(lambda: CameraError("phone_lost", "No word"))
    feed.put(key_chunks(quartered(), FRAMES))
    return feed


SOURCES = (recording, played_file, mjpeg_stream, h264_stream, webcam, phone)


@pytest.fixture(scope="module", params=SOURCES)
def frames(request, tmp_path_factory):
    """Every test reads these after their source has been closed."""
    with ExitStack() as stack, pytest.MonkeyPatch.context() as monkeypatch:
        source = stack.enter_context(request.param(tmp_path_factory.mktemp("source"), stack, monkeypatch))
        return list(islice(source, FRAMES))


def test_time_starts_at_zero_and_rises(frames):
    assert len(frames) == FRAMES
    assert frames[0].time_s == 0
    assert all(later.time_s > earlier.time_s for earlier, later in pairwise(frames))


def test_pictures_are_upright_bgr_of_the_stated_size(frames):
    for frame in frames:
        picture = frame.colour()
        assert (frame.size_px, picture.shape, picture.dtype) == ((160, 96), (96, 160, 3), np.uint8)
        assert is_upright(picture)


def test_pictures_shrink_on_request_and_never_grow(frames):
    assert frames[0].colour(80).shape == (48, 80, 3)
    assert is_upright(frames[0].colour(80))
    assert frames[0].colour(4000).shape == (96, 160, 3)


def test_drawing_on_a_picture_leaves_the_frame_alone(frames):
    frames[0].colour()[:] = 0
    assert is_upright(frames[0].colour())


def test_a_frame_knows_its_memory(frames):
    least_bytes = 500 if isinstance(frames[0], JpegFrame) else 160 * 96
    assert least_bytes <= frames[0].compact().nbytes <= frames[0].nbytes <= 2 * 160 * 96 * 3


def test_threads_can_read_one_frame_together(frames):
    with ThreadPoolExecutor(4) as threads:
        assert all(map(is_upright, threads.map(frames[0].colour, [None, 80, 40] * 20)))
