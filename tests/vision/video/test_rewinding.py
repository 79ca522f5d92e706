import gc
import weakref

import cv2
import numpy as np
import pytest

from tests.media import encode, quartered
from vision.video import rewinding
from vision.video.recording import Recording

FRAMES = 40


def moving():
    for number in range(FRAMES):
        yield number / 30, cv2.circle(quartered(), (4 * number, 48), 9, (0, 0, 0), -1)


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("plain.mp4", "libx264", {"g": "12"}),
        ("reordered.mov", "libx264", {"preset": "medium", "g": "16", "bf": "3"}),
        ("open.mkv", "libx264", {"preset": "medium", "g": "16", "bf": "3", "x264-params": "open-gop=1"}),
        ("stream.ts", "libx264", {"g": "16"}),
        ("phone.mov", "libx265", {"g": "16"}),
    ],
)
def test_a_frame_kept_as_packets_has_the_same_pixels_in_any_order(
    name, codec, options, tmp_path, monkeypatch
):
    monkeypatch.setattr(rewinding, "WINDOW_BYTES", 150_000)
    kept = []
    with Recording(encode(tmp_path / name, moving(), codec, options=options)) as recording:
        for frame in recording:
            if packed := frame.as_packets():
                kept.append((packed, frame.colour()))
                assert np.array_equal(packed.colour(), kept[-1][1])  # while its run is still growing
                assert packed.nbytes < frame.nbytes / 4
    assert len(kept) > 0.8 * FRAMES
    for index in (*reversed(range(len(kept))), *np.random.default_rng(1).permutation(len(kept))):
        assert np.array_equal(kept[index][0].colour(), kept[index][1]), index


def test_its_decoder_goes_with_the_last_frame_and_waits_for_no_collection(tmp_path):
    gc.disable()
    try:
        with Recording(encode(tmp_path / "plain.mp4", moving())) as recording:
            kept = [frame.as_packets() for frame in recording]
        kept[5].colour()
        rewinder = weakref.ref(kept[5]._rewinder)
        del kept, recording
        assert rewinder() is None
    finally:
        gc.enable()


def test_a_frame_that_is_large_far_from_its_key_frame_or_in_another_codec_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(rewinding, "MOST_PACKETS", 10)

    def kept(path):
        with Recording(path) as recording:
            return sum(frame.as_packets() is not None for frame in recording)

    assert kept(encode(tmp_path / "long.mp4", moving())) == 10
    assert kept(encode(tmp_path / "browser.webm", moving(), "libvpx")) == 0
    monkeypatch.setattr(rewinding, "MOST_PIXELS", 100)
    assert kept(tmp_path / "long.mp4") == 0
