from dataclasses import replace
from unittest.mock import Mock

import numpy as np

from tests.named_tables import face, pool_of
from vision.detect.cards.card import Card
from vision.detect.cards.patches import SQUARE, Pyramid
from vision.names.sighting import shows_print
from vision.names.table_names import TableNames
from vision.privacy.mask import blurred
from vision.table.model import TableCard

CORNERS_PX = SQUARE * face(0).shape[1::-1]


def lying(picture, visible_share=1.0, away_px=0):
    outline, moving = Card(CORNERS_PX, np.zeros(4), 1.0, 0.0, visible_share), np.eye(3)
    moving[0, 2] = away_px
    return TableCard.seen(1, outline, Pyramid(picture), moving, 0.0)


def name_of(names, card, pool):
    return (match := names.match(card, pool)) and match.scan.name


def test_a_card_is_matched_once_until_it_is_seen_anew_or_the_scans_change():
    names, card, pool = TableNames(), lying(face(0)), Mock(wraps=pool_of([0]))
    for _ in range(3):
        assert name_of(names, replace(card), pool) == "Card 0"
    assert pool.match.call_count == 1
    assert name_of(names, card, pool_of([1])) is None


def test_a_card_keeps_its_name_under_another_but_its_id_alone_keeps_none():
    pool, hidden = pool_of([0]), face(5)
    for later, name in [
        (lying(hidden, 0.4), "Card 0"),
        (lying(hidden), None),
        (lying(hidden, 0.4, 900), None),
    ]:
        names = TableNames()
        names.match(lying(face(0)), pool)
        assert name_of(names, later, pool) == name


def test_a_card_under_the_blur_shows_no_print():
    picture = np.zeros((720, 1280, 3), np.uint8)
    picture[: face(0).shape[0], : face(0).shape[1]] = face(0)
    assert shows_print(Pyramid(picture // 4), CORNERS_PX)
    assert not shows_print(Pyramid(blurred(picture)), CORNERS_PX)
