import numpy as np
import pytest

from tests.tables import CROSSWISE, DEVIL_AND_ROW, empty_table, lay
from vision.detect.cards.patches import Pyramid
from vision.games.jump.setup import find_setup
from vision.table.scene import read_scene
from vision.table.tracking import TableView, track

REACH = 30, 20


def table_with(places):
    canvas = empty_table()
    corners_px = lay(canvas, places)
    return canvas.picture, corners_px


@pytest.fixture(scope="module")
def laid():
    picture, corners_px = table_with(DEVIL_AND_ROW)
    lane = find_setup(read_scene(picture)).lane
    return lane.to_mm(corners_px[2]), TableView(Pyramid(picture), lane)


@pytest.mark.parametrize("covered", [False, True])
@pytest.mark.parametrize(("middle_mm", "turn_rad"), [((0, 147), 0), ((0.5, 148), 0), ((-14, 166), 0.2)])
def test_a_knocked_creature_is_found_again_to_a_fraction_of_a_millimetre(laid, middle_mm, turn_rad, covered):
    corners_mm, then = laid
    devil = ((25, 205), 0.5) if covered else ((150, 300), 0)
    picture, corners_px = table_with([*DEVIL_AND_ROW[:2], (middle_mm, CROSSWISE + turn_rad), devil])
    true_mm, devil_mm = then.lane.to_mm(np.array(corners_px[2:]))
    found_mm = track(corners_mm, then, TableView(Pyramid(picture), then.lane), REACH, devil_mm)
    assert np.abs(found_mm - true_mm).max() < 0.25


@pytest.mark.parametrize(
    "instead", [[], [((200, 300), 0), ((0, 147), CROSSWISE)]], ids=["nothing", "another card"]
)
def test_a_creature_that_is_gone_is_not_found(laid, instead):
    corners_mm, then = laid
    picture, _ = table_with([*DEVIL_AND_ROW[:2], *instead])
    assert track(corners_mm, then, TableView(Pyramid(picture), then.lane), REACH) is None
