import math

import pytest

from referee.dexterity.facts import Attempt, Flick, Layout, Outline
from referee.dexterity.margin import measure
from referee.dexterity.verdict import decide


def card(across_mm, along_mm, turn_deg=0, size_mm=(88, 63), **options):
    cos, sin = math.cos(math.radians(turn_deg)), math.sin(math.radians(turn_deg))
    offsets = [(x * size_mm[0] / 2, y * size_mm[1] / 2) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    return Outline(
        tuple((across_mm + x * cos - y * sin, along_mm + x * sin + y * cos) for x, y in offsets), **options
    )


def test_the_sleeve_belongs_to_its_card_j4():
    bare, sleeved = (
        Layout((card(0, 0, size_mm=size),), card(0, 64, size_mm=size)) for size in ((88, 63), (91, 66))
    )
    assert (measure(bare).mm, measure(sleeved).mm) == pytest.approx((1, -2))


def test_a_rounded_corner_stops_short_of_where_the_sides_meet():
    sharp, rounded = (measure(Layout((card(0, 0),), card(0, 100, 45, corner_radius_mm=r))).mm for r in (0, 3))
    assert rounded - sharp == pytest.approx(3 * (math.sqrt(2) - 1))


def test_a_knocked_creature_sets_the_line_wherever_it_is_in_the_row_h1():
    assert measure(Layout((card(60, 90), card(0, 64)), card(0, 163))).mm == pytest.approx(10)


def test_lying_to_one_side_costs_only_certainty_h2():
    ahead, aside = (measure(Layout((card(0, 0),), card(across, 70), math.radians(1))) for across in (88, 188))
    assert ahead.mm == aside.mm == pytest.approx(7)
    assert aside.uncertainty_mm - ahead.uncertainty_mm == pytest.approx(2 * 1.745, abs=0.01)


def test_the_verdict_reads_as_one_sentence():
    row = tuple(card(0, 64 * place, edge_sigma_mm=0.3) for place in range(3))
    verdict = decide(Attempt(Layout(row, card(0, 128 + 63 + 14, edge_sigma_mm=0.3)), Flick.HAND, True))
    assert verdict.summary == "Cleared 3 creatures by 14 mm (±0.9): three +1/+1 counters."
