import os

import numpy as np
import pytest

from vision.drawing import pen
from vision.drawing.caption import CLIP_PX, PADDING_PX, Caption, captioned

PICTURE = np.full((360, 720, 3), 128, np.uint8)


def band(name):
    caption = Caption("Cleared!", pen.PLAIN, name, "Cleared 3 creatures.", "")
    return next(captioned([(0, PICTURE), (1, PICTURE)], caption))[1][360:]


def test_uneven_pictures_come_at_an_even_rate():
    caption = Caption("Failed", pen.PLAIN, "", "", "")
    clip = list(captioned([(0, PICTURE), (0.09, PICTURE // 2), (0.99, PICTURE)], caption))
    assert [time_s for time_s, _ in clip] == pytest.approx(np.arange(30) / 30)
    assert [picture[0, 0, 0] for _, picture in clip] == [128] * 3 + [64] * 27


@pytest.mark.parametrize("letter", "ëŁИλ±½")
def test_a_name_keeps_its_own_letters(letter):
    assert not np.array_equal(band(f"A{letter}"), band("A"))


def test_a_letter_that_no_font_has_is_left_out():
    assert np.array_equal(band("A\U0010fffc"), band("A"))


def test_chinese_japanese_and_korean_names_are_drawn_in_a_font_of_the_system():
    drawn = [band(name).tobytes() for name in ("", "小明", "太郎", "さく", "민준")]
    if len(set(drawn)) == 1 and not os.environ.get("CI"):
        pytest.skip("this machine has no font with those letters")
    assert len(set(drawn)) == len(drawn)


@pytest.mark.parametrize("name", ["W" * 40, "Red " * 10, "%{pts}:'\\<b>\n\0" * 3])
def test_any_name_stays_within_the_band(name):
    drawn = band(name)
    assert drawn.shape[1] == CLIP_PX and len(drawn) > len(band(""))
    assert (drawn[:, -PADDING_PX + 2 :] == pen.INK).all()
