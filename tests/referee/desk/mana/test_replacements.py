from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.desk.cards.effects import Condition, Replacement
from referee.desk.cards.mana import Mana, ManaType
from referee.desk.mana import replacements
from referee.desk.mana.replacements import MOST_REPLACEMENTS, every_result
from referee.refusal import Refusal
from tests.referee.desk.boards import SEEDED, ask

mana = st.text("BGC", min_size=1, max_size=3).map(Mana.of)
types = st.sampled_from([ManaType.BLACK, ManaType.GREEN, ManaType.COLOURLESS])
conditions = st.builds(Condition, mana_type=st.none() | types, at_least=st.integers(1, 4))
effect_sets = st.lists(
    st.builds(Replacement, conditions, times=st.integers(2, 3))
    | st.builds(Replacement, conditions, of_type=types)
    | st.builds(Replacement, conditions, exactly=mana),
    max_size=5,
).map(lambda effects: {str(index): effect for index, effect in enumerate(effects)})


def played_out(made, effects, order):
    """M5 to the letter, for one complete order."""
    unused = list(order)
    while applying := [name for name in unused if effects[name].when.met_by(made)]:
        made = effects[applying[0]].applied_to(made)
        unused.remove(applying[0])
    return made


@SEEDED
@given(mana, effect_sets, st.integers(0, 5))
def test_the_search_agrees_with_trying_every_order(made, effects, ranked):
    first, rest = list(effects)[:ranked], list(effects)[ranked:]
    expected = {played_out(made, effects, [*first, *order]) for order in permutations(rest)}
    assert set(every_result([made], effects, first)) == expected


@SEEDED
@given(mana, effect_sets)
def test_counting_only_types_loses_none(made, effects):
    exact, quick = every_result([made], effects), every_result([made], effects, types_only=True)
    assert {tuple(result.by_type) for result in quick} == {tuple(result.by_type) for result in exact}


def test_more_replacements_than_the_limit_are_refused():
    crowded = "; ".join(["Forest"] + ["Contamination"] * MOST_REPLACEMENTS)
    assert ask("activate", crowded)["mana"] == {"B": 1}
    with pytest.raises(Refusal, match=f"limit is {MOST_REPLACEMENTS}"):
        ask("activate", f"{crowded}; Contamination")


def test_the_work_grows_with_states_and_not_with_orders(monkeypatch):
    monkeypatch.setattr(replacements, "MOST_STATES", 13)
    alike = {str(index): Replacement(Condition(), times=2) for index in range(12)}
    assert list(every_result([Mana.of("G")], alike)) == [Mana.of("G").times(4096)]
    unlike = {str(index): Replacement(Condition(), times=index + 2) for index in range(12)}
    with pytest.raises(Refusal, match="too many ways"):
        every_result([Mana.of("G")], unlike)
