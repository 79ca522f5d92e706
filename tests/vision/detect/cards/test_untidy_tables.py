import numpy as np
import pytest

from fixtures.generator import odd_prints, props
from fixtures.generator.canvas import rectangle
from fixtures.generator.cards import Sleeve, make_card
from fixtures.generator.hand import SKINS, Hand
from fixtures.generator.paint import Painter
from tests.generated import stock
from tests.tables import CAMERA, CROSSWISE, empty_table, lay, paint
from vision.detect.cards.card import overlap
from vision.detect.cards.finder import find_cards


def found_as(picture, true_px):
    """The card found for each true outline, having checked that there are no others."""
    found = find_cards(picture)
    assert len(found) == len(true_px)
    matches = [max(found, key=lambda card: overlap(card.corners_px, each)) for each in true_px]
    assert min(overlap(card.corners_px, each) for card, each in zip(matches, true_px, strict=True)) > 0.9
    return matches


def put(canvas, texture, size_mm, middle_mm, turn_rad):
    corners_mm = rectangle(size_mm, np.array(middle_mm), turn_rad)
    canvas.shadow(corners_mm, 1)
    canvas.sheet(texture, corners_mm)
    return CAMERA.project(corners_mm)


@pytest.mark.parametrize("pitch_mm", [34, 45])
def test_every_card_of_an_overlapped_row_is_found_whole(pitch_mm):
    canvas = empty_table()
    true_px = lay(canvas, [((3 * (index % 2), 70 + pitch_mm * index), CROSSWISE) for index in range(4)])
    *under, top = found_as(canvas.picture, true_px)
    assert not top.is_covered
    assert top.side_sigmas_mm.max() < 1
    for card in under:
        assert card.visible_share == pytest.approx(pitch_mm / 63, abs=0.15)
        assert card.side_sigmas_mm.max() >= 1


def test_a_card_is_found_while_a_hand_holds_its_end():
    canvas = empty_table()
    true_px = lay(canvas, [((0, 60), 0), ((0, 160), CROSSWISE)])
    Hand(np.array([-18, 48, 8]), 0, SKINS[1]).draw(canvas)
    held, free = found_as(canvas.picture, true_px)
    assert held.visible_share < free.visible_share


def test_playing_cards_are_found_and_the_chips_among_them_are_not():
    canvas, rng = empty_table(), np.random.default_rng(2)
    true_px = []
    for index in range(4):
        jumbo = stock(500).painted(rng, odd_prints.jumbo_playing_card)
        face = jumbo if index % 2 else stock(500).face(rng, playing=True)
        card = make_card(rng, face, stock(500).back(rng), None)
        true_px.append(put(canvas, card.front, card.size_mm, (-50, 70 + 110 * index), index))
        props.chip(canvas, Painter(rng), np.array([50, 70 + 80 * index]))
    found_as(canvas.picture, true_px)


@pytest.mark.parametrize("colour", [(30, 30, 30), (40, 40, 200), (150, 110, 90)])
def test_the_plain_back_of_a_sleeve_is_a_card(colour):
    canvas = empty_table()
    sleeved = stock(500).card(np.random.default_rng(3), Sleeve((66, 91), colour))
    true_px = [
        *lay(canvas, [((0, 170), CROSSWISE)]),
        put(canvas, sleeved.back, sleeved.size_mm, (10, 70), 0.3),
    ]
    found_as(canvas.picture, true_px)


def test_a_plain_rectangle_with_no_card_to_measure_it_is_not_a_card():
    canvas = empty_table()
    paint(canvas, (120, 230, 240), (76, 102), (0, 110), 20)
    assert find_cards(canvas.picture) == []
