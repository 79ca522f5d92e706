import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.desk.battlefield import Battlefield, Permanent
from referee.desk.cards.effects import Devour
from referee.desk.devour import Entering, devour
from referee.refusal import Refusal
from tests.referee.desk.boards import CARDS, CATALOGUE, SEEDED, board, has

TABLE = board("Dryad Arbor (tapped, new); Ornithopter; Sol Ring; Grizzly Bears (theirs)")


def enters(permanent_id, name, victims=""):
    return Entering(Permanent(permanent_id, CATALOGUE.versions(name)), tuple(victims))


def meal_of(battlefield, entering):
    [(_, meal)] = devour(battlefield, entering).cases
    return meal


def test_several_enter_at_once():
    meal = meal_of(
        TABLE, [enters("x", "Caprichrome", "c"), enters("y", "Mycoloth", "ba"), enters("z", "Forest")]
    )
    assert (meal.legal, meal.counters, meal.sacrificed) == (True, {"x": 1, "y": 4, "z": 0}, ("a", "b", "c"))
    assert meal.rulings == ("D1", "D3", "D4")


def test_devouring_nothing_is_allowed():
    meal = meal_of(TABLE, [enters("x", "Gorger Wurm")])
    assert (meal.legal, meal.counters, meal.rulings) == (True, {"x": 0}, ("D1", "D2"))


@pytest.mark.parametrize(
    ("entering", "ruling", "why"),
    [
        ([enters("x", "Mycoloth", "c")], "D1", "only creatures"),
        ([enters("x", "Caprichrome", "a")], "D1", "only artifacts"),
        ([enters("x", "Mycoloth", "d")], "D1", "opponent's"),
        ([enters("x", "Grizzly Bears", "a")], "D1", "does not have devour"),
        ([enters("x", "Mycoloth", "x")], "D5", "itself"),
        ([enters("x", "Caprichrome", "y"), enters("y", "Treasure")], "D5", "enters with it"),
        ([enters("x", "Mycoloth", "aa")], "D5", "only once"),
        ([enters("x", "Mycoloth", "b"), enters("y", "Caprichrome", "b")], "D5", "only once"),
    ],
)
def test_a_forbidden_meal_is_answered_and_eats_nothing(entering, ruling, why):
    meal = meal_of(TABLE, entering)
    assert (meal.legal, meal.counters, meal.sacrificed, meal.rulings) == (False, {}, (), (ruling,))
    assert why in meal.summary


@pytest.mark.parametrize(
    ("entering", "cause"),
    [
        ([enters("x", "Mycoloth", "dq")], "the id 'q'"),
        ([enters("a", "Mycoloth")], "2 permanents have the id"),
    ],
)
def test_nonsense_is_refused_even_beside_a_breach(entering, cause):
    with pytest.raises(Refusal, match=cause):
        devour(TABLE, entering)


@SEEDED
@given(st.data())
def test_nothing_is_devoured_twice_in_any_order(data):
    creatures = st.sampled_from([(card,) for card in CARDS if "creature" in card.line.types])
    eaters = st.sampled_from([(card,) for card in CARDS if has(card, Devour)])
    permanents = [Permanent(name, data.draw(creatures)) for name in "abcde"]
    victims = st.lists(st.sampled_from("abcde"), max_size=2).map(tuple)
    entering = [Entering(Permanent(name, data.draw(eaters)), data.draw(victims)) for name in "xy"]

    meal = meal_of(Battlefield(permanents), entering)
    named = sorted(victim for each in entering for victim in each.devours)
    assert list(meal.sacrificed) == (named if meal.legal else [])
    assert len(set(meal.sacrificed)) == len(meal.sacrificed)

    again = meal_of(Battlefield(data.draw(st.permutations(permanents))), entering)
    assert (again.legal, again.counters, again.summary) == (meal.legal, meal.counters, meal.summary)
    assert sorted(again.sacrificed) == list(meal.sacrificed)
