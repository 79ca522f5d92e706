"""One rendered jump, saved again as phones, browsers and messengers save it, must get the same call."""

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from api.cli.app import app
from tests.api.cli.command import json_lines
from tests.media import clip, encode

pytestmark = pytest.mark.slow

END_S = 3.7
THREE_SIGMAS = 1.5  # of the uncertainty, which is itself meant to miss one margin in twenty
LAUNCH_S, MARGIN_MM = 2.446, 23.54  # the truth of glove-clears.mp4


def jump():
    return clip("glove-clears.mp4", end_s=END_S)


def changed(change):
    return ((time_s, change(picture)) for time_s, picture in jump())


def upright_phone(folder):
    def tag(video):
        video.set_display_rotation(-90)

    return encode(folder / "a.mp4", jump(), prepare=tag, sound_s=END_S)


def hevc_10_bit(folder):
    return encode(folder / "IMG_0001.MOV", jump(), "libx265", "yuv420p10le")


def browser_webm(folder):
    return encode(folder / "a.webm", jump(), "libvpx", container_options={"live": "1"})


def mjpeg_avi(folder):
    return encode(folder / "a.avi", jump(), "mjpeg", "yuvj422p")


def uneven_rate_and_cover_art(folder):
    generator = np.random.default_rng(3)
    kept = (pair for number, pair in enumerate(jump()) if number == 0 or generator.random() > 0.25)
    return encode(folder / "a.mp4", kept, cover=True)


def at_240_fps(folder):
    repeated = ((time_s + step / 240, picture) for time_s, picture in jump() for step in range(8))
    return encode(folder / "a.mp4", repeated, fps=240)


def in_4k(folder):
    return encode(folder / "a.mp4", changed(lambda picture: cv2.resize(picture, (3840, 2160))))


def messenger_480p(folder):
    small = changed(lambda picture: cv2.resize(picture, (854, 480), interpolation=cv2.INTER_AREA))
    return encode(folder / "a.mp4", small, options={"preset": "veryfast", "crf": "30"})


def mirrored(folder):
    return encode(folder / "a.mp4", changed(lambda picture: cv2.flip(picture, 1)))


def dim_room(folder):
    noise = np.random.default_rng(0).normal(0, 3, (8, 720, 1280, 3)).astype(np.int8)
    dim = (
        (time_s, cv2.addWeighted(picture, 0.4, noise[number % 8], 1, 0, dtype=cv2.CV_8U))
        for number, (time_s, picture) in enumerate(jump())
    )
    return encode(folder / "a.mp4", dim, options={"crf": "26"})


def drifting_exposure(folder):
    drifting = (
        (time_s, cv2.convertScaleAbs(picture, alpha=0.9 + 0.2 * np.sin(1.5 * time_s)))
        for time_s, picture in jump()
    )
    return encode(folder / "a.mp4", drifting)


def check_the_call(path, launch_s, stretch=1):
    (line,) = json_lines(CliRunner().invoke(app, ["judge", str(path), "--json"]).stdout)
    assert [(each["outcome"], each["counters"]) for each in line["attempts"]] == [("cleared", 3)], line
    assert line["attempts"][0]["margin_mm"] == pytest.approx(
        MARGIN_MM, abs=THREE_SIGMAS * line["attempts"][0]["uncertainty_mm"]
    )
    assert line["attempts"][0]["launch_s"] == pytest.approx(launch_s, abs=0.2 * stretch)
    assert line["warnings"] == []


@pytest.mark.parametrize(
    "save",
    [
        upright_phone,
        hevc_10_bit,
        browser_webm,
        mjpeg_avi,
        uneven_rate_and_cover_art,
        at_240_fps,
        in_4k,
        messenger_480p,
        mirrored,
        dim_room,
        drifting_exposure,
    ],
)
def test_the_call_is_that_of_the_clean_clip(tmp_path, save):
    check_the_call(save(tmp_path), LAUNCH_S)


def test_slow_motion_that_the_phone_has_stretched_is_judged(tmp_path):
    """The sample has no frames in between, so each of its own is shown eight times."""
    slowed = ((8 * time_s + step / 30, picture) for time_s, picture in jump() for step in range(8))
    check_the_call(encode(tmp_path / "a.mp4", slowed), 8 * LAUNCH_S, stretch=8)
