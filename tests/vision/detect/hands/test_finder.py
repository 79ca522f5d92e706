"""On the rendered sample clips. docs/accuracy.md has the figures for real photos."""

import math
import sys

import cv2
import numpy as np
import pytest

from tests.media import picture_at
from vision.detect.hands.finder import HandFinder
from vision.detect.hands.hand import Window

WINDOW_PX = 280
HANDS = {
    "fair skin": ("slide.mp4", 2.08, Window((787, 546), WINDOW_PX, -0.7)),
    "dark skin": ("close-fail.mp4", 2.04, Window((664, 266), WINDOW_PX, math.pi)),
    "blue glove": ("glove-clears.mp4", 2.15, Window((810, 176), WINDOW_PX, -2.1)),
}
GLOVES_BGR = {
    "black": (28, 26, 25),
    "white": (235, 235, 232),
    "green": (60, 170, 50),
    "purple": (170, 60, 130),
    "yellow": (30, 205, 225),
}


@pytest.fixture(scope="module")
def finder():
    with HandFinder() as finder:
        finder.load()
        assert finder.unavailable_reason is None
        yield finder


def crop(picture, window):
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, window.to_picture(WINDOW_PX), (WINDOW_PX, WINDOW_PX), flags=flags)


def holds(hand, point_px):
    x0, y0, x1, y1 = hand.box
    return x0 < point_px[0] < x1 and y0 < point_px[1] < y1


@pytest.mark.parametrize("kind", HANDS)
def test_a_window_shows_the_hand_once_it_is_there(finder, kind):
    name, time_s, window = HANDS[kind]
    assert holds(finder.find_in_window(crop(picture_at(name, time_s), window)), (WINDOW_PX / 2,) * 2)
    assert finder.find_in_window(crop(picture_at(name, 0), window)) is None


@pytest.mark.parametrize("colour", GLOVES_BGR)
def test_the_gloves_colour_does_not_matter(finder, colour):
    name, time_s, window = HANDS["blue glove"]
    picture = crop(picture_at(name, time_s), window).astype(np.float32)
    blue, _, red = cv2.split(picture)
    glove = np.clip((blue - red - 25) / 30, 0, 1)[..., None]
    dyed = blue[..., None] / 220 * GLOVES_BGR[colour]
    assert finder.find_in_window((glove * dyed + (1 - glove) * picture).clip(0, 255).astype(np.uint8))


def test_mediapipe_and_the_search_report_one_hand_once(finder):
    (hand,) = finder.find(picture_at("slide.mp4", 2.08)[360:, 560:1040])
    assert holds(hand, (787 - 560, 546 - 360))


def test_a_table_of_cards_has_no_hand(finder):
    assert finder.find(picture_at("glove-clears.mp4", 0)) == []


@pytest.mark.slow
def test_opencv_alone_finds_a_glove_where_mediapipe_has_no_wheel(monkeypatch):
    monkeypatch.setitem(sys.modules, "mediapipe", None)
    name, time_s, window = HANDS["blue glove"]
    picture = picture_at(name, time_s)
    with HandFinder() as finder:
        (hand,) = finder.find(picture[:480, 500:1060])
        assert finder.find_in_window(crop(picture, window))
    assert holds(hand, (810 - 500, 176))


def test_without_weights_it_finds_nothing_and_says_why(tmp_path):
    name, time_s, window = HANDS["fair skin"]
    with HandFinder(tmp_path) as finder:
        assert finder.find_in_window(crop(picture_at(name, time_s), window)) is None
    assert "hand_landmarker.task cannot be read" in finder.unavailable_reason
