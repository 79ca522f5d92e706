import cv2
import numpy as np
import pytest

from calibration.plane import transform
from tests.media import picture_at
from vision.motion.difference import changed, difference, tones
from vision.motion.registration import Anchor


@pytest.fixture(scope="module")
def table():
    return cv2.resize(picture_at("handheld.mp4", 0), (320, 180), interpolation=cv2.INTER_AREA)


def test_a_change_of_light_is_no_change_but_a_card_is(table):
    lamp = np.linspace(0.55, 0.8, 320)[None, :, None] * (1 + 0.08 * np.sin(np.arange(180) / 6))[:, None, None]
    later = (table * lamp).astype(np.uint8)
    assert changed(difference(tones(later), tones(table))).mean() < 0.002
    later[20:45, 20:38] = (200, 20, 200)
    assert changed(difference(tones(later), tones(table)))[22:43, 22:36].all()


def test_a_knocked_card_on_a_bare_table_is_no_move_of_the_camera():
    def laid(turn_deg):
        picture = np.full((180, 320, 3), 30, np.uint8)
        picture[:, 220:] = picture[:30] = 90
        picture[75:105, 150:172] = prints[0][:30, :22]
        card = np.zeros_like(picture)
        card[70:110, 112:142] = prints[1]
        card = cv2.warpAffine(card, cv2.getRotationMatrix2D((140, 100), turn_deg, 1), (320, 180))
        return np.maximum(picture, card)

    prints = np.random.default_rng(1).integers(40, 256, (2, 10, 10, 3), np.uint8).repeat(4, 1).repeat(3, 2)
    assert Anchor(laid(0), np.ones((180, 320), np.uint8)).place(laid(4), np.eye(3)).unmoved


def test_a_moved_camera_is_placed_to_a_fraction_of_a_pixel(table):
    anchor, move = (
        Anchor(table, np.ones(table.shape[:2], np.uint8)),
        cv2.getRotationMatrix2D((120, 70), 2, 1.03),
    )
    placement = anchor.place(
        cv2.warpAffine(table, move, (320, 180), borderMode=cv2.BORDER_REFLECT), np.eye(3)
    )
    assert transform(move @ (160, 90, 1), placement.to_anchor) == pytest.approx((160, 90), abs=0.2)
    assert anchor.place(table // 2, np.eye(3)).unmoved
    assert anchor.place(np.ascontiguousarray(table[::-1]), np.eye(3)) is None


def test_a_close_camera_stands_though_every_card_before_it_has_changed():
    rng = np.random.default_rng(2)
    cloth = cv2.resize(rng.integers(90, 125, (45, 80, 3), np.uint8), (320, 180))

    def with_new_cards(table):
        picture = table.copy()
        picture[45:135, 100:230] = rng.integers(0, 256, (30, 26, 3), np.uint8).repeat(3, 0).repeat(5, 1)
        return picture

    anchor, later = Anchor(with_new_cards(cloth), np.ones((180, 320), np.uint8)), with_new_cards(cloth)
    assert anchor.place(later, np.eye(3)) is None and anchor.stands_elsewhere(later)
    assert not anchor.stands_elsewhere(with_new_cards(np.roll(cloth, 2, axis=1)))
