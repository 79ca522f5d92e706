from statistics import median

import cv2
import numpy as np
import pytest

from tests import generated
from tests.tables import CAMERA, empty_table, lay
from vision.detect.cards.card import overlap
from vision.detect.cards.finder import find_cards


@pytest.mark.slow
def test_generated_cards_are_found_to_half_a_millimetre():
    results = [generated.find_in_still(number, seed=500) for number in range(20)]
    errors_mm = [error for errors, _ in results for error in errors]
    found_mm = [error for error in errors_mm if error is not None]
    assert len(found_mm) > 0.85 * len(errors_mm) > 30
    assert sum(false for _, false in results) <= 3
    assert median(found_mm) < 0.5


def test_pictures_with_nothing_in_them_have_no_cards():
    noise = np.random.default_rng(0).integers(0, 256, (300, 400, 3), np.uint8)
    assert [find_cards(each) for each in (noise, noise[:1, :1], noise[:2], np.zeros_like(noise))] == [[]] * 4


@pytest.mark.parametrize("border_px", [3, 8, 14])
def test_the_rim_of_the_picture_is_not_the_edge_of_a_card_that_fills_it(border_px):
    canvas = empty_table()
    [corners_px] = lay(canvas, [((0, 110), np.radians(CAMERA.azimuth_deg))])
    (left, top), (right, bottom) = (corners_px.min(axis=0) - border_px, corners_px.max(axis=0) + border_px)
    cut = canvas.picture[int(top) : int(bottom) + 1, int(left) : int(right) + 1]
    [card] = find_cards(cv2.resize(cut, None, fx=4, fy=4))
    assert overlap((card.corners_px + 0.5) / 4 - 0.5, corners_px - (int(left), int(top))) > 0.97
