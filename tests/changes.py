"""Ways in which the same jump might have been filmed. Each takes and gives (seconds, picture) pairs."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from tests.grading import timed_pictures
from tests.media import encode
from vision.games.jump.setup import find_setup
from vision.table.scene import read_scene


@dataclass
class Shot:
    """A clip and its first attempt's truth."""

    path: Path
    attempt: dict

    def pictures(self, change=lambda _, picture: picture):
        for time_s, picture in timed_pictures(self.path):
            if time_s > self.attempt["launch_s"] + 2.6:
                return
            yield time_s, change(time_s, picture)

    def cut_off_behind(self, along_mm):
        """Without the part of the picture that lies behind that line across the lane."""
        first = next(self.pictures())[1]
        if (setup := find_setup(read_scene(first))) is None:
            return self.pictures()
        line_px, ahead_px = setup.lane.to_px(np.array([(0, along_mm), (0, along_mm + 50)]))
        right, down = ahead_px - line_px
        height, width = first.shape[:2]
        turn = cv2.getRotationMatrix2D(tuple(line_px), np.degrees(np.arctan2(down, right)), 1)
        turn[:, 2] += (0, height / 2) - line_px
        return self.pictures(lambda _, picture: cv2.warpAffine(picture, turn, (width, height)))

    def moving(self, zoom, pan_share):
        """The camera follows Devil to its rest."""
        launch_s, corners_px = self.attempt["launch_s"], self.attempt.get("devil_corners_px")

        def follow(time_s, picture):
            size_px, share = np.array(picture.shape[1::-1]), np.clip((time_s - launch_s) / 0.6, 0, 1)
            share, target_px = share**2 * (3 - 2 * share), np.mean(corners_px or [size_px / 2], axis=0)
            move = cv2.getRotationMatrix2D(tuple(target_px), 0, 1 + share * (zoom - 1))
            move[:, 2] += share * pan_share * (size_px / 2 - target_px)
            return cv2.warpAffine(picture, move, tuple(size_px), borderMode=cv2.BORDER_REPLICATE)

        return self.pictures(follow)


def turned(shot):
    return shot.pictures(lambda _, picture: cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE))


def mirrored(shot):
    return shot.pictures(lambda _, picture: cv2.flip(picture, 1))


def at_480p(shot):
    return shot.pictures(lambda _, picture: cv2.resize(picture, (854, 480), interpolation=cv2.INTER_AREA))


def at_15_fps(shot):
    return (pair for pair in shot.pictures() if round(pair[0] * 60) % 4 == 0)


def dropped_frames(shot):
    rng = np.random.default_rng(1)
    return (pair for pair in shot.pictures() if rng.random() > 0.3)


def dim_and_noisy(shot):
    rng = np.random.default_rng(2)
    grain = rng.normal(0, 5, (1180, 2020, 3)).astype(np.int8)

    def dim(_, picture):
        top, left = rng.integers(100, size=2)
        return cv2.addWeighted(
            picture, 0.35, grain[top:, left:][: picture.shape[0], : picture.shape[1]], 1, 0, dtype=cv2.CV_8U
        )

    return shot.pictures(dim)


def drifting_exposure(shot):
    return shot.pictures(
        lambda time_s, picture: cv2.convertScaleAbs(picture, alpha=0.9 + 0.3 * np.sin(2 * time_s))
    )


def mains_flicker(shot):
    """A lamp on 50 Hz mains pulses at 100 Hz, and a rolling shutter makes bands of that."""

    def banded(time_s, picture):
        height, width = picture.shape[:2]
        light = 118 + 10 * np.sin(2 * np.pi * 100 * (time_s + np.linspace(0, 0.03, height)))
        return cv2.multiply(
            picture, cv2.resize(np.uint8(np.dstack([light[:, None]] * 3)), (width, height)), scale=1 / 128
        )

    return shot.pictures(banded)


def heavily_compressed(shot):
    with tempfile.TemporaryDirectory() as folder:
        yield from timed_pictures(
            encode(Path(folder, "a.mp4"), shot.pictures(), options={"preset": "superfast", "crf": "36"})
        )


def fingers_only(shot):
    return shot.cut_off_behind(-110)


def edge_out_of_picture(shot):
    return shot.cut_off_behind(3)


def zooming(shot):
    return shot.moving(1.3, 0)


def panning(shot):
    return shot.moving(1, 0.7)


def cut_tight(shot):
    start_s, end_s = shot.attempt["launch_s"] - 0.5, (shot.attempt["rest_s"] or np.inf) + 0.1
    return (pair for pair in shot.pictures() if start_s <= pair[0] <= end_s)


CHANGES = (
    turned, mirrored, at_480p, at_15_fps, dropped_frames, dim_and_noisy, drifting_exposure, mains_flicker,
    heavily_compressed, fingers_only, edge_out_of_picture, zooming, panning, cut_tight,
)  # fmt: skip
