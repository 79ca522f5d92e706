from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.fit import CARD_MM, shapes
from calibration.plane import inverse, transform
from tests.tables import CAMERA, CROSSWISE, empty_table, lay, paint
from vision.detect.cards.card import overlap, scaled
from vision.detect.cards.patches import Pyramid
from vision.table.scene import plane_from, read_scene
from vision.table.search import Region, card_by_edges, cards_at

WHOLE = [((-90, 90), 0.2), ((100, 260), 1.0), ((-80, 300), 2.0), ((0, 188), CROSSWISE)]
COVERED = ((4, 150), CROSSWISE)
BARE_MM = np.array([110.0, 90.0, 0.0])


@pytest.fixture(scope="module")
def table():
    canvas = empty_table()
    covered_px, *whole_px = lay(canvas, [COVERED, *WHOLE])
    return read_scene(canvas.picture), covered_px, whole_px


def test_a_covered_card_has_a_cards_size_and_one_doubtful_side(table):
    scene, covered_px, _ = table
    [card] = [card for card in scene.cards if card.is_covered]
    assert len(scene.cards) == 5
    assert overlap(card.corners_px, covered_px) > 0.94
    assert shapes(scene.corners_mm(card))[0] == pytest.approx(CARD_MM, abs=1.5)
    assert (card.side_sigmas_mm > 1.5).sum() == 1


def test_covered_cards_do_not_bend_the_plane(table):
    scene, *_ = table
    whole = [card for card in scene.cards if not card.is_covered]
    shrunk = [replace(card, corners_px=scaled(card.corners_px, 0.97), visible_share=0.6) for card in whole]
    planes = (plane_from(CAMERA.size_px, cards) for cards in (whole, whole + shrunk))
    assert np.array_equal(*(plane.terms for plane in planes))


def test_a_region_tells_cards_from_bare_table(table):
    scene, _, whole_px = table
    card_mm, bare_mm = scene.plane.to_mm(np.array([whole_px[0].mean(axis=0), CAMERA.project(BARE_MM)]))
    region = Region.around(scene.pyramid, scene.plane, (card_mm + bare_mm) / 2, 175)
    assert region.cover_at(np.array([card_mm, bare_mm])) == pytest.approx([1, 0], abs=0.2)


def test_a_region_leads_to_its_cards_after_the_camera_has_moved(table):
    scene, _, whole_px = table
    moved = np.vstack([cv2.getRotationMatrix2D((640, 360), 8, 1.1), (0, 0, 1)])
    pyramid = Pyramid(cv2.warpPerspective(scene.picture, moved, CAMERA.size_px))
    plane, true_px = scene.plane.seen_from(inverse(moved)), transform(whole_px[1], moved)
    guesses_px = Region.around(pyramid, plane, plane.to_mm(true_px).mean(axis=0), 60).guesses_px
    found = cards_at(pyramid, plane, guesses_px * 2)
    assert sum(overlap(card.corners_px, true_px) > 0.96 for card in found) == 1


@pytest.mark.parametrize(("size_mm", "found"), [((63, 88), True), ((76, 76), False), ((0.1, 0.1), False)])
def test_edges_alone_make_a_card_only_at_a_cards_distances(table, size_mm, found):
    scene, canvas = table[0], empty_table()
    paint(canvas, (200, 60, 60), size_mm, BARE_MM)
    guess_px = CAMERA.project(BARE_MM + np.array([(-31, 45, 0), (33, 45, 0), (33, -44, 0), (-31, -44, 0)]))
    assert (card_by_edges(Pyramid(canvas.picture), scene.plane, guess_px) is not None) == found
