import pytest

from referee.desk.x_value import arrive
from referee.refusal import Refusal
from tests.referee.desk.boards import CATALOGUE


@pytest.mark.parametrize(
    ("name", "x", "cast", "expected"),
    [
        ("Walking Ballista", 3, True, (3, 3, 0, 6)),
        ("Walking Ballista", 3, False, (0, 0, 0, None)),
        ("Endless One", 0, True, (0, 0, 0, 0)),
        ("Gadwick, the Wizened", 2, True, (2, 0, 3, 5)),
        ("Gadwick, the Wizened", None, False, (0, 0, 3, None)),
    ],
)
def test_x_belongs_to_the_spell_and_its_enters_ability(name, x, cast, expected):
    [(_, arrival)] = arrive(CATALOGUE.find(name), x, cast=cast).cases
    assert (arrival.x, arrival.counters, arrival.mana_value, arrival.spell_mana_value) == expected


@pytest.mark.parametrize(("name", "x", "cause"), [("Forest", 1, "no X"), ("Endless One", None, "which X")])
def test_nonsense_is_refused(name, x, cause):
    with pytest.raises(Refusal, match=cause):
        arrive(CATALOGUE.find(name), x, cast=True)
