"""Rows as people lay them (H6)."""

from dataclasses import replace

import numpy as np
import pytest

from referee.dexterity.margin import measure
from tests.tables import CAMERA, CROSSWISE, empty_table, lay, paint
from vision.games.jump.pointing import read_as_lying
from vision.games.jump.row import read_row, walk
from vision.table.flat import card_at
from vision.table.lane import Lane
from vision.table.scene import read_scene


def laid(*places):
    """(across, along, degrees from crosswise) for each card."""
    turns = ([np.cos(np.radians(turn)), np.sin(np.radians(turn))] for *_, turn in places)
    return np.array(
        [
            card_at(np.array(place[:2], float), np.array(turn))
            for place, turn in zip(places, turns, strict=True)
        ]
    )


ROWS = {
    "apart": (laid((0, 80, 0), (0, 168, 0), (0, 256, 0)), 3, False),
    "crooked": (laid((0, 80, 12), (14, 152, -15), (-8, 225, 8)), 3, False),
    "overlapped": (laid((0, 80, 0), (0, 115, 0), (0, 150, 0)), 3, False),
    "one tapped": (laid((0, 80, 0), (0, 160, 90), (0, 240, 0)), 3, False),
    "a land further on": (laid((0, 80, 0), (0, 146, 0), (0, 262, 0)), 2, False),
    "a game on both sides": (laid((0, 80, 0), (100, 120, 90), (0, 146, 0), (-100, 210, 0)), 2, False),
    "about half a card further on": (laid((0, 80, 0), (0, 179, 0)), 1, True),
    "one across the corner": (laid((0, 80, 0), (0, 165, 45)), 1, True),
}


@pytest.mark.parametrize(("outlines_mm", "count", "unclear"), ROWS.values(), ids=ROWS)
def test_the_row_is_counted_or_doubted(outlines_mm, count, unclear):
    row, doubted = walk(outlines_mm, np.array([0.0, 45]))
    assert (len(row), doubted) == (count, unclear)


@pytest.mark.parametrize("missed", [1, 2])
def test_a_creature_that_was_missed_in_an_overlapped_row_is_found_by_what_it_covers(missed):
    canvas, along_mm = empty_table(), [80, 114, 148, 182]
    lay(canvas, [((3 * number % 7, each), CROSSWISE) for number, each in enumerate(along_mm)])
    scene = read_scene(canvas.picture)
    origin_mm, ahead_mm = scene.plane.to_mm(CAMERA.project(np.array([(0.0, 0, 0), (0, 100, 0)])))
    lane = Lane(scene.plane, origin_mm, (ahead_mm - origin_mm) / np.linalg.norm(ahead_mm - origin_mm), 0.0)
    kept = [c for c in scene.cards if abs(lane.to_mm(c.corners_px)[:, 1].mean() - along_mm[missed]) > 15]
    row = read_row(replace(scene, cards=kept), lane, np.array([0.0, 45]))
    assert len(kept) < 4 and (len(row.creatures) == 4 or row.unclear)


@pytest.mark.parametrize("devil_along_mm", [120, 147, 185])
def test_a_photo_of_devil_on_top_of_the_row_is_short_of_the_whole_row(devil_along_mm):
    canvas = empty_table()
    lay(canvas, [*(((0, 80 + 66 * number), CROSSWISE) for number in range(4)), ((8, devil_along_mm), 1.2)])
    attempt, _ = read_as_lying(
        read_scene(canvas.picture), CAMERA.project(np.array([8.0, devil_along_mm, 0])), None
    )
    assert measure(attempt.layout).mm == pytest.approx(devil_along_mm - 45 - 309.5, abs=4)


def test_a_photo_of_devil_on_the_last_creature_does_not_pass_for_a_clear_of_the_others():
    canvas = empty_table()
    lay(canvas, [*(((0, 80 + 66 * number), CROSSWISE) for number in range(3)), ((12, 226), 0)])
    attempt, _ = read_as_lying(read_scene(canvas.picture), CAMERA.project(np.array([12.0, 226, 0])), None)
    assert len(attempt.layout.row) == 3 or attempt.doubt == "row_unclear"


def photo_of(canvas, devil_mm):
    return read_as_lying(read_scene(canvas.picture), CAMERA.project(np.array([*devil_mm, 0.0])), None)[0]


def test_a_creature_of_which_only_corners_show_under_devil_is_counted_or_doubted():
    canvas = empty_table()
    lay(canvas, [*(((0, 80 + 66 * number), CROSSWISE) for number in range(3)), ((4, 216), 1.3)])
    attempt = photo_of(canvas, (4, 216))
    assert len(attempt.layout.row) == 3 or attempt.doubt == "row_unclear"


def test_the_far_edge_of_a_mat_under_devil_does_not_turn_the_lane_round():
    canvas = empty_table()
    paint(canvas, (150, 60, 90), (620, 280), (0, 160))
    lay(canvas, [*(((0, 80 + 66 * number), CROSSWISE) for number in range(3)), ((0, 300), 0)])
    attempt = photo_of(canvas, (0, 300))
    assert attempt.doubt is None and measure(attempt.layout).mm == pytest.approx(12.5, abs=2)


def test_a_plain_rectangle_after_the_row_may_be_a_zone_so_the_row_is_in_doubt():
    canvas = empty_table()
    lay(canvas, [((0, 80), CROSSWISE), ((0, 146), CROSSWISE), ((0, 330), 0)])
    paint(canvas, (200, 70, 30), (91, 66), (0, 216))
    assert photo_of(canvas, (0, 330)).doubt == "row_unclear"
