import pytest

from tests.vision.table.test_tracker import GAME, game
from vision.table.matching import origin_likeness, vacated, was_tapped


def last_change(places):
    """The last in which a card arrived, and the time before any moved."""
    table = game()
    since_s = table.time_s
    return next(change for change in reversed(table.show(places)) if change.arrived), since_s


def last_arrival(places):
    """How like a card that has left its place the last one to arrive is."""
    change, since_s = last_change(places)
    return origin_likeness(change, change.arrived[-1], vacated(change, since_s), since_s)


def test_a_card_that_was_turned_and_pushed_is_matched_to_its_old_place():
    assert last_arrival([*GAME[:2], ((110, 240), 1.9)]) > 0.7


def test_a_new_card_has_no_origin():
    assert last_arrival([*GAME, ((0, 260), 0.5)]) == 0


@pytest.mark.parametrize(("shift_mm", "tapped"), [(4, True), (-70, False)], ids=["in place", "elsewhere"])
def test_a_card_was_tapped_only_if_it_turned_where_it_lay(shift_mm, tapped):
    (x_mm, y_mm), turn_rad = GAME[2]
    change, _ = last_change([*GAME[:2], ((x_mm + shift_mm, y_mm), turn_rad + 1.5)])
    assert was_tapped(change, change.arrived[-1]) is tapped
