"""The table model, on a table where cards appear and vanish with no hand in sight."""

import numpy as np

from tests.tables import CAMERA, CROSSWISE, empty_table, lay, paint
from vision.table.tracker import TableTracker
from vision.video.frame import Frame

GAME = [((-150, 90), 0), ((0, 80), CROSSWISE), ((150, 200), 0.3)]


class Table:
    def __init__(self):
        self.tracker, self.time_s = TableTracker(), 0.0

    def show(self, places, *, hand_at=None, waving_at=None):
        """For a second. Returns the changes."""
        changes = []
        for step in range(10):
            canvas = empty_table()
            lay(canvas, places)
            if hand_at:
                paint(canvas, (140, 170, 220), (130, 150), hand_at)
            if waving_at:
                paint(canvas, (140, 170, 220), (60, 90), np.add(waving_at, (0, 50 * (step % 2))))
            self.time_s += 0.1
            changes.append(
                self.tracker.watch(self.tracker.footage.add(Frame.from_picture(self.time_s, canvas.picture)))
            )
        return [change for change in changes if change]

    def id_at(self, middle_mm):
        at_px = CAMERA.project(np.array([*middle_mm, 0.0]))
        cards = self.tracker.model.cards
        return next(
            (c.id for c in cards if np.linalg.norm(c.outline.corners_px.mean(axis=0) - at_px) < 4), None
        )


def game():
    table = Table()
    table.show(GAME)
    return table


def test_a_card_arrives_once_while_someone_moves_elsewhere():
    table = game()
    changes = table.show([*GAME, ((0, 260), 0.5)], waving_at=(-190, 230))
    assert [card.id for change in changes for card in change.arrived] == [table.id_at((0, 260))] == [4]


def test_a_card_that_moves_keeps_its_id():
    table = game()
    moved = table.id_at((150, 200))
    table.show([*GAME[:2], ((-40, 260), 1.0)])
    assert (table.id_at((-40, 260)), table.id_at((150, 200))) == (moved, None)


def test_a_card_that_is_taken_away_has_left():
    table = game()
    taken = table.id_at((150, 200))
    assert [card.id for change in table.show(GAME[:2]) for card in change.left] == [taken]


def test_a_card_under_another_stays_in_the_model():
    table = game()
    under = table.id_at((150, 200))
    table.show([*GAME, ((160, 215), 0.9)])
    assert table.id_at((150, 200)) == under and len(table.tracker.model.cards) == 4


def test_a_card_that_a_hand_hid_has_not_arrived():
    table = game()
    hidden = table.id_at((150, 200))
    table.show(GAME, hand_at=(150, 200))
    assert not any(change.arrived for change in table.show(GAME))
    assert table.id_at((150, 200)) == hidden
