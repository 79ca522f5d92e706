"""The evidence picture, on a plain table seen from straight above."""

import itertools

import numpy as np
import pytest

from calibration.plane import Plane, Term
from vision.drawing import pen
from vision.drawing.evidence import Gap, Inset, draw_evidence
from vision.table.lane import Lane

SIZE_PX = (1080, 720)
TABLE_BGR, INSET_BGR = (70, 110, 40), (200, 40, 40)
TEXT = "1.7 mm (±0.6) past"


def from_above():
    terms = np.zeros(len(Term))
    terms[Term.LOG_FOCAL], terms[Term.LOG_SPAN_MM] = 0.5, np.log(300)
    return Lane.of(Plane(SIZE_PX, terms, np.zeros((len(Term), len(Term)))))


def drawn(at_mm, text, inset=None):
    gap = Gap(np.array(at_mm) + np.array([0, 1.7]), np.array(at_mm), text)
    scene = np.full((*SIZE_PX[::-1], 3), TABLE_BGR, np.uint8)
    return draw_evidence(scene, from_above(), [], gap=gap, inset=inset)


def count(picture, colour):
    return int((picture == colour).all(axis=2).sum())


@pytest.mark.parametrize("at_mm", list(itertools.product((-260, -120, 0, 120, 260), (-170, 0, 170))))
def test_the_inset_the_label_and_the_gap_never_hide_each_other(at_mm):
    inset = Inset(np.full((100, 100, 3), INSET_BGR, np.uint8), "Foul", pen.FOUL)
    picture, middle = drawn(at_mm, TEXT, inset), drawn((0, 0), TEXT, inset)
    assert count(picture, INSET_BGR) == count(middle, INSET_BGR) > 100_000
    assert count(picture, pen.INK) == pytest.approx(count(middle, pen.INK), rel=0.01)
    x, y = from_above().to_px(np.array(at_mm) + np.array([0, 0.85])).round().astype(int)
    assert tuple(picture[y, x]) == pen.PLAIN and tuple(picture[y + 12, x + 12]) == TABLE_BGR


def test_a_tight_gap_has_a_close_up_that_leaves_its_label_whole():
    pictures = [drawn((across_mm, 170), TEXT) for across_mm in range(-260, 261, 40)]
    assert all(count(picture, pen.LINE) > 500 for picture in pictures)
    inks = [count(picture, pen.INK) for picture in pictures]
    assert min(inks) > 0.98 * max(inks)
