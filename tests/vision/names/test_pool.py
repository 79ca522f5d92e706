import cv2
import numpy as np
import pytest

from tests.named_tables import NamedTable, face, pool_of
from vision.detect.cards.card import clockwise
from vision.detect.cards.patches import SQUARE, Pyramid
from vision.names.face import straightened
from vision.names.pool import Pool, Scan


@pytest.fixture(scope="module")
def table():
    made = NamedTable(1, rows=2, columns=5, face_down={9})
    return made, Pyramid(made.picture())


def names_by(pool, table, turn=0):
    made, pyramid = table
    outlines = (np.roll(clockwise(card.corners_px), turn, axis=0) for card in made.cards)
    return [match and match.scan.name for match in (pool.match(pyramid, each) for each in outlines)]


@pytest.mark.parametrize("turn", range(4))
def test_cards_are_named_whichever_way_they_lie_but_not_face_down(table, turn):
    assert names_by(pool_of(range(30)), table, turn) == [*(f"Card {number}" for number in range(9)), None]


@pytest.mark.parametrize("others", [[], [20], range(10, 40)])
def test_a_card_without_a_scan_gets_no_name_however_few_rivals_there_are(table, others):
    assert names_by(pool_of(others), table) == [None] * 10


def test_one_art_under_two_names_gives_neither_even_behind_many_copies(table):
    scans = [Scan.of(name, None, face(0)) for name in ["Original"] * 6 + ["Twin"]]
    assert names_by(Pool(scans[:6]), table)[0] == "Original"
    assert names_by(Pool(scans), table)[0] is None


def test_a_cutout_overrules_a_scan_whichever_way_up_it_was_cut(table):
    picture = face(3)
    cutout = straightened(
        Pyramid(picture), np.roll(SQUARE, 2, axis=0) * picture.shape[1::-1], np.array([90, 126])
    )
    pool = Pool([*pool_of(range(5)).scans, Scan.of("Alter", None, cutout, is_cutout=True)])
    assert names_by(pool, table)[2:6] == ["Card 2", "Alter", "Card 4", None]


def test_a_card_is_named_with_one_side_under_another():
    covered = face(0).copy()
    covered[:, 160:] = face(1)[:, :92]
    assert pool_of(range(5)).match(Pyramid(covered), SQUARE * covered.shape[1::-1]).likeness > 0.8


def test_a_match_tells_which_corner_is_the_top_left():
    turned = cv2.rotate(face(0), cv2.ROTATE_90_CLOCKWISE)
    assert pool_of([0]).match(Pyramid(turned), SQUARE * turned.shape[1::-1]).top_left == 1


def test_a_blank_scan_matches_nothing_not_even_a_blank_card():
    blank = np.full((204, 146, 3), 90, np.uint8)
    assert Pool([Scan.of("Blank", None, blank)]).match(Pyramid(blank), SQUARE * (146, 204)) is None
