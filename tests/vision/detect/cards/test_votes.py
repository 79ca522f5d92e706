import numpy as np
import pytest

from vision.detect.cards import votes
from vision.detect.cards.card import overlap

SLANTED_PX = np.array([(100, 50), (140, 62), (133, 120), (93, 108)], float)


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("first", range(4))
def test_a_vote_gives_back_its_outline_whichever_corner_comes_first(first, way):
    cell_px = np.array([104.0, 70.0])
    vote = votes.encoded(np.roll(SLANTED_PX[::way], first, axis=0), cell_px)
    assert vote == pytest.approx(votes.encoded(SLANTED_PX, cell_px))
    assert overlap(votes.decoded(cell_px + votes.UNIT_PX * vote[:2], vote[2:]), SLANTED_PX) > 0.99
