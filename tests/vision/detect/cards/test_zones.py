"""What is printed on a mat is no card, and a card that is much like its table still is one."""

import cv2
import numpy as np
import pytest

from fixtures.generator.canvas import rectangle
from tests.tables import CAMERA, empty_table, lay
from vision.detect.cards.patches import Pyramid, opacity, whole_patch
from vision.table.scene import read_scene

ZONES_MM = [(-110, 120), (110, 120), (110, 230)]


@pytest.mark.parametrize("art", [False, True])
def test_outlined_zones_are_no_cards(art):
    canvas = empty_table()
    if art:
        blots = np.random.default_rng(0).integers(60, 200, (6, 10, 3), np.uint8)
        canvas.picture[:] = cv2.resize(blots, CAMERA.size_px, interpolation=cv2.INTER_CUBIC)
    for middle_mm in ZONES_MM:
        corners_px = CAMERA.project(rectangle((65, 90), np.array(middle_mm), 0))
        cv2.polylines(
            canvas.picture, [corners_px.round().astype(np.int32)], True, (25, 25, 25), 3, cv2.LINE_AA
        )
    cards_px = lay(canvas, [((0, 120), 0), ((0, 230), 0)])
    assert len(read_scene(canvas.picture).cards) == len(cards_px)


def test_a_card_whose_frame_has_the_tables_colour_is_opaque_by_its_art():
    picture = np.full((200, 200, 3), 220, np.uint8)
    corners_px = np.array([(68, 56), (131, 56), (131, 144), (68, 144)])
    cv2.polylines(picture, [corners_px], True, (20, 20, 20), 3)
    zone = opacity(whole_patch(Pyramid(picture), corners_px))
    picture[68:100, 78:122] = (40, 90, 160)
    assert zone < 0.05 and opacity(whole_patch(Pyramid(picture), corners_px)) > 0.15
