import cv2
import pytest

from tests.media import is_upright, quartered
from tests.vision.video.doubles import FakeCapture
from vision.video.jpeg_frame import JpegFrame
from vision.video.webcam import Webcam


def jpeg(*size_px):
    return cv2.imencode(".jpg", quartered(*size_px))[1].tobytes()


@pytest.mark.parametrize("stored_px", [(1280, 720), (1283, 721), (3840, 2160)])
@pytest.mark.parametrize("long_side_px", [None, 640, 160])
def test_it_gives_its_picture_at_any_size_and_is_never_compressed_again(stored_px, long_side_px):
    frame = JpegFrame.from_camera(0, jpeg(*stored_px))
    picture = frame.colour(long_side_px)
    assert is_upright(picture) and picture.shape[1] == (long_side_px or min(stored_px[0], 1920))
    assert JpegFrame.of(frame) is frame


def test_a_damaged_one_is_passed_over_or_still_gives_a_picture():
    whole = jpeg(320, 180)
    assert [JpegFrame.from_camera(0, each) for each in (b"", b"no picture", whole[:30])] == [None] * 3
    assert JpegFrame.from_camera(0, whole[:700]).colour().shape == (180, 320, 3)


def test_a_webcam_without_mjpeg_is_left_to_convert_its_own_pictures(monkeypatch):
    capture = FakeCapture().plug_in(monkeypatch)
    capture.has_mjpeg = False
    with Webcam("0") as webcam:
        assert is_upright(next(iter(webcam)).colour())
    assert cv2.CAP_PROP_CONVERT_RGB not in capture.settings
