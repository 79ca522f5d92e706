import numpy as np

from vision.video.footage import Footage
from vision.video.frame import PREVIEW_PX, Frame

PICTURE = np.kron(np.random.default_rng(0).integers(0, 256, (6, 8, 3)), np.ones((16, 16, 1))).astype(np.uint8)


def filmed(footage, length_s, *, moving=True, treasured=None):
    for number in range(round(length_s * 30)):
        kept = footage.add(Frame.from_picture(number / 30, PICTURE))
        if moving and number % 3 == 0:
            kept.colour(PREVIEW_PX)
            footage.note_stir(number / 30)
        if treasured and number == round(treasured[1] * 30):
            footage.treasure(*treasured)
    return footage


def test_it_keeps_a_minute_and_no_more():
    frames = filmed(Footage(), 90).between()
    assert 59.9 < frames[-1].time_s - frames[0].time_s <= 60


def test_an_old_frame_is_compressed_and_still_shows_its_picture():
    oldest = filmed(Footage(), 10).between()[0]
    assert oldest.nbytes < PICTURE.nbytes / 4
    assert np.abs(oldest.colour() - PICTURE.astype(int)).mean() < 8
    assert oldest.colour(64).shape == (48, 64, 3)


def test_of_a_still_table_it_keeps_a_frame_in_three_seconds():
    assert len(filmed(Footage(), 40, moving=False).between(0, 30)) in (10, 11)


def test_it_keeps_every_frame_of_a_throw_and_of_the_last_moments_and_ten_a_second_otherwise():
    footage = filmed(Footage(45 * PICTURE.nbytes), 10, treasured=(5, 6))
    assert [len(footage.between(start_s + 0.01, start_s + 1.01)) for start_s in (2, 5, 8.7)] == [10, 30, 30]


def test_over_budget_it_thins_out_all_but_a_throw():
    footage = filmed(Footage(10 * PICTURE.nbytes, 450_000), 50, treasured=(5, 6))
    assert sum(frame.nbytes for frame in footage.between()) <= 10 * PICTURE.nbytes + 450_000
    assert len(footage.between(5, 6)) >= 25 > 2 * len(footage.between(20, 21)) > 0


def longest_dropout_s(footage, start_s, end_s):
    return max(each.awaited_s(start_s, end_s) for each in footage.between(start_s))


def test_a_stream_that_dropped_is_told_from_footage_that_was_thinned_out():
    footage = filmed(Footage(), 20, moving=False)
    footage.add(Frame.from_picture(21, PICTURE))
    assert longest_dropout_s(footage, 0, 15) < 0.04
    assert 1 < longest_dropout_s(footage, 19, 22) < 1.04
    assert 0.5 < longest_dropout_s(footage, 19, 20.5) < 0.54


def test_the_time_before_a_recording_starts_is_a_dropout():
    assert longest_dropout_s(filmed(Footage(), 1, moving=False), -0.5, 1) == 0.5


def test_a_frame_of_about_two_seconds_ago_is_at_hand_as_it_came():
    footage = filmed(Footage(10 * PICTURE.nbytes), 10)
    assert footage.nearest(8).nbytes < PICTURE.nbytes
    assert abs(footage.roughly_at(8).time_s - 8) < 0.4 and (footage.roughly_at(8).colour() == PICTURE).all()
    assert footage.roughly_at(2) is footage.nearest(2)
