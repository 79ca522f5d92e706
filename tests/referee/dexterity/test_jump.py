import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.dexterity.facts import Doubt, Flick
from referee.dexterity.jump import Jump, rule, trusted
from referee.dexterity.margin import Margin
from referee.dexterity.outcome import Outcome

PAST, SHORT, CLOSE = Margin(14, 1), Margin(-14, 1), Margin(0.5, 1)
WORST_TO_BEST = (Outcome.FAILED, Outcome.UNDECIDED, Outcome.CLEARED)

margins = st.builds(Margin, st.floats(-300, 300), st.floats(0, 20))
jumps = st.builds(
    Jump,
    creatures=st.integers(0, 12),
    margin=st.none() | margins,
    flick=st.sampled_from(Flick),
    airborne=st.sampled_from([True, False, None]),
    doubt=st.none() | st.sampled_from(Doubt),
)


@pytest.mark.parametrize(
    ("ruling", "jump", "outcome", "attempt_used"),
    [
        ("J1", Jump(3, PAST, doubt=Doubt.BAD_SETUP), "undecided", True),
        ("J2", Jump(3, PAST, available=2), "illegal", True),
        ("J3", Jump(0, PAST), "no_attempt", False),
        ("J6", Jump(3, None, moved=False), "no_attempt", False),
        ("J7", Jump(3, PAST, Flick.TOOL), "illegal", False),
        ("J8", Jump(3, PAST, airborne=False), "illegal", True),
        ("J9", Jump(3, PAST, Flick.GLOVE, available=3), "cleared", True),
        ("J9", Jump(3, CLOSE), "undecided", True),
        ("J10", Jump(3, PAST), "cleared", True),
        ("J11", Jump(3, Margin(0)), "failed", True),
        ("J11", Jump(3, SHORT, Flick.UNKNOWN, airborne=None), "failed", None),
        ("J12", Jump(3, PAST, modified=True), "illegal", True),
        ("H3", Jump(3, None), "undecided", True),
        ("H3", Jump(3, SHORT, doubt=Doubt.REST_HIDDEN), "undecided", True),
        ("H3", Jump(3, None, doubt=Doubt.REST_UNCLEAR), "undecided", True),
        ("H4", Jump(3, SHORT, Flick.NONE), "illegal", False),
        ("H5", Jump(3, PAST, moved=False), "no_attempt", False),
        ("H6", Jump(3, PAST, doubt=Doubt.ROW_UNCLEAR), "undecided", True),
        ("H6", Jump(3, SHORT, doubt=Doubt.ROW_UNCLEAR), "undecided", True),
        ("H7", Jump(3, PAST, Flick.UNKNOWN), "undecided", None),
        ("H7", Jump(3, PAST, airborne=None), "undecided", True),
    ],
)
def test_each_ruling_decides_its_case_and_is_cited(ruling, jump, outcome, attempt_used):
    call = rule(jump)
    assert (call.outcome, call.attempt_used) == (outcome, attempt_used)
    assert ruling in call.rulings


@given(margins, st.floats(0, 300), st.sampled_from([Flick.HAND, Flick.UNKNOWN]))
def test_a_larger_margin_never_worsens_the_outcome(margin, more_mm, flick):
    farther = Margin(margin.mm + more_mm, margin.uncertainty_mm)
    before, after = (WORST_TO_BEST.index(rule(Jump(2, each, flick)).outcome) for each in (margin, farther))
    assert after >= before


@given(jumps)
def test_counters_are_the_whole_row_or_none(jump):
    call = rule(jump)
    assert call.counters == (jump.creatures if call.outcome is Outcome.CLEARED else 0)


@given(jumps)
def test_trust_settles_only_what_was_undecided(jump):
    assert rule(jump).outcome in (Outcome.UNDECIDED, rule(trusted(jump)).outcome)
