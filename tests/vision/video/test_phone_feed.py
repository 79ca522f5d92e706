from dataclasses import replace
from functools import partial

import pytest

from tests.filming import body_of, key_chunks
from tests.media import quartered
from vision.video.chunks import Chunk, read_chunks
from vision.video.errors import CameraError, SourceError
from vision.video.phone_feed import MOST_WAITING_FRAMES, PhoneFeed

SILENCE = partial(CameraError, "phone_lost", "No word")


def times_s(*requests):
    feed, times_s = PhoneFeed(SILENCE), []
    for chunks in requests:
        feed.put(read_chunks(body_of(chunks)))
    feed.break_off()
    with feed, pytest.raises(CameraError, match="No word"):
        times_s.extend(frame.time_s for frame in feed)
    return times_s


def test_frames_keep_their_capture_times_however_they_arrive():
    data = key_chunks(quartered(), 1)[0].data
    chunks = [Chunk(True, 1_800_000_000_000_000 + us, data) for us in (0, 20_000, 90_000, 100_000)]
    late_request = chunks[1:2]
    assert times_s(chunks[:3], late_request, chunks[3:]) == pytest.approx([0, 0.02, 0.09, 0.1], abs=1e-5)


def test_frames_before_a_key_frame_are_dropped():
    first, second = key_chunks(quartered(), 2)
    assert times_s([replace(first, is_key=False), second]) == [0]


def test_a_flood_is_bounded_and_asks_for_a_key_frame():
    [key, *others] = key_chunks(quartered(), 2 * MOST_WAITING_FRAMES)
    feed = PhoneFeed(SILENCE)
    assert feed.put([key]) and not feed.needs_key
    assert not feed.put([replace(each, is_key=False) for each in others]) and feed.needs_key


def test_video_that_is_not_h264_is_named(monkeypatch):
    monkeypatch.setattr("vision.video.phone_feed.MOST_UNREADABLE_FRAMES", 3)
    feed = PhoneFeed(SILENCE)
    feed.put([Chunk(True, us, b"not video") for us in range(5)])
    with pytest.raises(SourceError, match="cannot be read"):
        list(feed)
