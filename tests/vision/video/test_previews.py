import cv2
import numpy as np
import pytest

from tests.media import encode, quartered, still
from vision.motion.reference import RegisteredFootage
from vision.motion.thumbnail import Thumbnail
from vision.video import rewinding
from vision.video.footage import Footage
from vision.video.frame import PREVIEW_PX, Frame
from vision.video.previews import Previews
from vision.video.recording import Recording


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    table = cv2.resize(quartered(), (800, 480))
    pictures = ((n / 30, cv2.circle(table.copy(), (8 * n, 200), 30, (0, 0, 0), -1)) for n in range(90))
    return encode(tmp_path_factory.mktemp("previews") / "ball.mp4", pictures)


@pytest.mark.parametrize("pixel_format", ["yuv420p", "yuvj420p"])
def test_a_preview_of_720p_has_the_frames_own_colours_and_turn(tmp_path, pixel_format):
    def tag(video):
        video.set_display_rotation(90)
        video.codec_context.colorspace = 1  # BT.709

    pictures = still(cv2.resize(quartered(), (1280, 720)), 1)
    with Recording(encode(tmp_path / "a.mp4", pictures, pixel_format=pixel_format, prepare=tag)) as recording:
        [frame] = recording
    assert cv2.absdiff(frame.preview().colour(PREVIEW_PX), frame.colour(PREVIEW_PX)).mean() < 2


def test_a_look_back_at_what_stirred_decodes_nothing_again(video, monkeypatch):
    footage, seen = Footage(raw_bytes=3_000_000), {}
    with Recording(video) as recording:
        for frame in recording:
            footage.add(frame)
            footage.note_stir(frame.time_s)
            seen[frame.time_s] = frame.preview().colour(PREVIEW_PX)
    monkeypatch.delattr(rewinding.Rewinder, "decoded")
    kept = footage.between()
    assert kept[0].time_s == 0 and kept[0].nbytes < 30_000
    assert all(np.array_equal(each.colour(PREVIEW_PX), seen[each.time_s]) for each in kept)


def test_a_look_back_beyond_the_previews_seldom_starts_again_from_the_key_frame(video, monkeypatch):
    starts, decoded = [], rewinding._decoded
    monkeypatch.setattr(rewinding, "_decoded", lambda *run: starts.append(run) or decoded(*run))
    monkeypatch.setattr(rewinding, "WINDOW_BYTES", 1_000_000)
    footage = Footage(raw_bytes=3_000_000)
    with Recording(video) as recording:
        for frame in recording:
            footage.add(frame)
            footage.note_stir(frame.time_s)
    for frame in footage.between():
        footage._previews.forget(frame)
    reference = Thumbnail(footage.nearest(3))
    registered = RegisteredFootage(footage, reference, np.ones(reference.small.shape[:2], np.uint8))
    assert len(list(registered.backwards(3, 0))) > 50
    assert 0 < len(starts) < 8


def test_a_still_table_is_held_as_packets_and_its_last_frames_can_be_had_again(video):
    footage, seen = Footage(), {}
    footage.note_stir(-5)
    with Recording(video) as recording:
        for frame in recording:
            footage.add(frame)
            seen[frame.time_s] = frame.colour()
    last_second = footage.between(2)
    assert len(last_second) == 30 and sum(each.nbytes > 100_000 for each in last_second) == 3
    assert all(np.array_equal(each.colour(), seen[each.time_s]) for each in last_second)


def test_the_oldest_go_when_there_is_no_room():
    frames = [Frame.from_picture(number, quartered()) for number in range(5)]
    previews = Previews(3 * frames[0].nbytes)
    for frame in frames:
        previews.of(frame)
    previews.forget(frames[3])
    assert [frame in previews for frame in frames] == [False, False, True, False, True]
