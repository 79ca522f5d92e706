import numpy as np
import pytest

from vision.names.sides import Laid, seats_of

UPRIGHT_MM = np.array([(-31.5, -44), (31.5, -44), (31.5, 44), (-31.5, 44)])  # y runs down the picture


def turned(points, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return points @ np.array([(cos, sin), (-sin, cos)])


def seats(rows, camera_deg=0, is_known=True, **options):
    """Each row is its distance below the middle, and its cards' clockwise turns."""
    places = [((100 * column, y_mm), turn) for y_mm, turns in rows for column, turn in enumerate(turns)]
    corners = [turned(turned(UPRIGHT_MM, turn) + at_mm, camera_deg) for at_mm, turn in places]
    found = seats_of([Laid(each, each, 0 if is_known else None) for each in corners], **options)
    return "".join("ab"[seat.side].upper() if seat.is_sideways else "ab"[seat.side] for seat in found)


@pytest.mark.parametrize("camera_deg", [0, 30, 80])
def test_most_cards_may_be_tapped_and_the_camera_anywhere(camera_deg):
    assert seats([(200, [90, 90, 90]), (90, [0, 90]), (-90, [270, 180, 270])], camera_deg) == "AAAaABbB"


def test_a_card_that_is_upside_down_or_tapped_the_other_way_goes_by_its_place():
    assert seats([(90, [0, 180, 0, 270, 0]), (-90, [180, 180, 180])]) == "aaaAabbb"


def test_one_players_two_rows_are_one_side():
    assert seats([(200, [0, 90, 0]), (0, [0, 0])]) == "aAaaa"


def test_without_names_the_widest_gap_parts_the_sides():
    assert seats([(200, [0, 0]), (100, [0, 90]), (-100, [180, 180])], is_known=False) == "aaaAbb"


def test_the_players_can_say_that_it_is_the_other_way():
    assert seats([(0, [90, 90, 0])]) == "AAa"
    assert [each.isupper() for each in seats([(0, [90, 90, 0])], other_way=True)] == [False, False, True]
