from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from vision.table.matching import was_tapped

UPRIGHT_MM = np.array([[-31.5, -44], [31.5, -44], [31.5, 44], [-31.5, 44]])
PRINT, OTHER_PRINT = (
    cv2.resize(each, (20, 28))
    for each in np.random.default_rng(1).uniform(20, 230, (2, 14, 10, 3)).astype("f")
)


def card(look, corners_mm):
    return SimpleNamespace(appearance=look, plain=False, corners_mm=lambda _: corners_mm)


@pytest.mark.parametrize(
    ("look", "shift_mm", "tapped"),
    [(PRINT, 4, True), (PRINT[::-1, ::-1].copy(), 4, True), (OTHER_PRINT, 4, False), (PRINT, 60, False)],
    ids=["turned", "read the other way up", "another card lands there", "flipped to another place"],
)
def test_a_card_was_tapped_only_if_its_own_print_lay_at_that_place(look, shift_mm, tapped):
    change = SimpleNamespace(left=[card(PRINT, UPRIGHT_MM)], table_map=SimpleNamespace(lane=None))
    assert was_tapped(change, card(look, UPRIGHT_MM[:, ::-1] + (shift_mm, 0))) is tapped
