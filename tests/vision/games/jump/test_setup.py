from dataclasses import replace

import numpy as np
import pytest

from calibration.plane import transform
from tests.tables import CAMERA, CROSSWISE, DEVIL_AND_ROW, empty_table, lay, paint
from vision.detect.cards.card import overlap
from vision.detect.cards.patches import SQUARE, card_to_picture
from vision.games.jump.setup import find_setup
from vision.table.edge import Edge, found_again
from vision.table.flat import mended
from vision.table.scene import read_scene


def setup_on(canvas, places=DEVIL_AND_ROW):
    lay(canvas, places)
    return find_setup(read_scene(canvas.picture))


def lane_error_deg(setup):
    left, right = setup.lane.to_mm(CAMERA.project(np.array([(-50.0, 0, 0), (50, 0, 0)])))
    return abs(np.degrees(np.arctan((right - left)[1] / (right - left)[0])))


@pytest.mark.parametrize("radius_mm", [None, 450, 800])
def test_the_lane_is_square_to_the_table_even_if_devil_is_not(radius_mm):
    setup = setup_on(empty_table(radius_mm), [((0, -3), 0.08), *DEVIL_AND_ROW[1:]])
    assert lane_error_deg(setup) < 0.15


def test_a_joint_in_the_floor_is_not_the_edge_of_the_table():
    canvas = empty_table()
    paint(canvas, (15, 20, 25), (1200, 3), (0, -28), turn_deg=4)
    assert lane_error_deg(setup_on(canvas)) < 0.15


def test_a_crooked_playmat_is_not_the_edge_of_the_table():
    canvas = empty_table()
    paint(canvas, (150, 60, 90), (620, 400), (0, 224), turn_deg=3)
    assert lane_error_deg(setup_on(canvas)) < 0.15


@pytest.mark.parametrize("gap_mm", [50, 64, 70])
def test_a_card_sized_gap_before_a_tapped_land_is_no_creature(gap_mm):
    setup = setup_on(empty_table(), [*DEVIL_AND_ROW, ((0, 210 + gap_mm), CROSSWISE)])
    assert (len(setup.row.creatures), setup.row.unclear) == (2, False)


def test_cards_side_by_side_across_a_line_on_the_mat_are_a_game_and_no_set_up():
    assert setup_on(empty_table(), [*DEVIL_AND_ROW[:2], ((95, 2), 0), ((-95, -2), 0)]) is None


def test_an_outline_with_one_side_on_the_print_is_mended():
    canvas = empty_table()
    true_px = lay(canvas, DEVIL_AND_ROW)[1]
    scene = read_scene(canvas.picture)
    card = max(scene.cards, key=lambda card: overlap(card.corners_px, true_px))
    short = replace(card, corners_px=transform(SQUARE * (1, 0.9), card_to_picture(card.corners_px)))
    whole = mended(scene.pyramid, scene.plane, short)
    assert overlap(whole.corners_px, true_px) > 0.98
    assert whole.side_sigmas_mm.max() > 1 > card.side_sigmas_mm.max()


def test_the_skew_that_registration_leaves_in_a_lane_is_taken_out_by_the_edge():
    canvas = empty_table()
    setup = setup_on(canvas)
    skewed = Edge(0, 0.06, 0.001, 1).squared(setup.lane)
    again = found_again(read_scene(canvas.picture), skewed)
    assert lane_error_deg(replace(setup, lane=again)) < 0.15 and again.direction_sigma_rad > 0.02


def test_cards_that_the_picture_cuts_off_beyond_a_line_show_that_it_is_no_edge():
    canvas = empty_table()
    lay(canvas, [*DEVIL_AND_ROW, ((130, -70), 0), ((-130, -70), 0)])
    scene = read_scene(canvas.picture)
    whole = [card for card in scene.cards if abs(CAMERA.on_table(card.corners_px.mean(axis=0))[0]) < 50]
    assert len(whole) == 3 and find_setup(replace(scene, cards=whole)) is None
