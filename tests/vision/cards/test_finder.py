from statistics import median

import numpy as np

from tests import generated
from vision.cards.finder import find_cards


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
