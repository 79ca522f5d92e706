from tests.vision.table.test_tracker import GAME, game
from vision.table.matching import origin_likeness, vacated


def last_arrival(places):
    """How like a card that has left its place the last one to arrive is."""
    table = game()
    since_s = table.time_s
    change = next(change for change in reversed(table.show(places)) if change.arrived)
    return origin_likeness(change, change.arrived[-1], vacated(change, since_s), since_s)


def test_a_card_that_was_turned_and_pushed_is_matched_to_its_old_place():
    assert last_arrival([*GAME[:2], ((110, 240), 1.9)]) > 0.7


def test_a_new_card_has_no_origin():
    assert last_arrival([*GAME, ((0, 260), 0.5)]) == 0
