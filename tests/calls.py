"""Pictures as a video call shows them: small, soft, and in a grid."""

import math

import cv2
import numpy as np

from tests.media import encode
from vision.video.crop import Crop

TILE_PX = np.array([640, 360])
KBIT_S = 600
# As a call's encoder is set: a steady rate, and no frame that waits for a later one.
CALL_H264 = {
    "preset": "veryfast",
    "tune": "zerolatency",
    "crf": "1",
    "maxrate": f"{KBIT_S}k",
    "bufsize": f"{KBIT_S // 2}k",
}


def fitting_tile(size_px):
    """(scale, offset, the box round it) for a picture that is shown whole in a tile."""
    scale = (TILE_PX / size_px).min()
    offset_px = (TILE_PX - np.round(np.multiply(size_px, scale))) // 2
    return scale, offset_px, Crop(*offset_px / TILE_PX, *1 - offset_px / TILE_PX)


def in_tile(picture):
    scale, (left, top), _ = fitting_tile(picture.shape[1::-1])
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    tile = np.zeros((*TILE_PX[::-1], 3), np.uint8)
    tile[int(top) : int(top) + len(small), int(left) : int(left) + small.shape[1]] = small
    return tile


def as_in_a_call(path, timed_pictures, fps):
    def tiles():
        shown = -1
        for time_s, picture in timed_pictures:
            if (number := math.floor(time_s * fps + 0.01)) > shown:
                shown = number
                yield time_s, in_tile(picture)

    return encode(path, tiles(), fps=fps, options=CALL_H264)


def grid_of(*pictures):
    """Four tiles, in two rows."""
    tiles = [in_tile(picture) for picture in pictures]
    return np.vstack([np.hstack(tiles[:2]), np.hstack(tiles[2:])])
