from fractions import Fraction

import pytest

from api.service.rules.forms import exact_number


@pytest.mark.parametrize("written", [9.5, "9.5", "19/2", "38 / 4", "9½", "9 ½", " 9 1/2 ", "9¹⁄₂", "+9.50"])
def test_a_fraction_in_any_spelling(written):
    assert exact_number(written) == Fraction(19, 2)


@pytest.mark.parametrize(
    ("written", "value"), [(0.1, "1/10"), ("-1 1/2", "-3/2"), ("−½", "-1/2"), (20, "20")]
)
def test_signs_and_decimals_are_exact(written, value):
    assert str(exact_number(written)) == value


@pytest.mark.parametrize(
    "written", ["9,5", "1/0", "", "nine", "1e999999999", "9²", "1 2", True, None, float("inf"), 10**400, [1]]
)
def test_anything_else_is_not_guessed_at(written):
    with pytest.raises(ValueError, match=r"should be a number|beyond the limit"):
        exact_number(written)
