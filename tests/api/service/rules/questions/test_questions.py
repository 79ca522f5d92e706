import pytest

from api.service.rules.questions import Refusal, answer
from tests.referee.desk.boards import CATALOGUE


def ask(question, payload):
    return answer(question, payload, CATALOGUE).model_dump(mode="json")


@pytest.mark.parametrize(
    ("facts", "outcome", "counters", "used"),
    [
        ({"margin_mm": "1½", "uncertainty_mm": 1}, "cleared", 2, True),
        ({"margin_mm": 1, "uncertainty_mm": 1}, "undecided", 0, True),
        ({"margin_mm": -1, "uncertainty_mm": 1, "airborne": None}, "failed", 0, True),
        ({"margin_mm": 9, "airborne": None}, "undecided", 0, True),
        ({"margin_mm": 9, "available": 2}, "cleared", 2, True),
        ({"margin_mm": 9, "available": 0}, "illegal", 0, True),
        ({"margin_mm": 9, "flick": "none"}, "illegal", 0, False),
        ({"margin_mm": 9, "flick": "unknown"}, "undecided", 0, None),
        ({"flick": "tool", "moved": False}, "no_attempt", 0, False),
        ({"margin_mm": None, "uncertainty_mm": None}, "undecided", 0, True),
    ],
)
def test_a_jump_over_two_creatures(facts, outcome, counters, used):
    got = ask("jump", {"creatures": 2, **facts})
    assert (got["outcome"], got["counters"], got["attempt_used"]) == (outcome, counters, used)
    assert bool(got["choices"]) == (used is None)


def test_letter_case_changes_nothing_but_ids():
    battlefield = [{"ID": "A", "Card": "TREASURE", "Controller": "Opponent"}, {"id": "a", "card": "wastes"}]
    assert ask("activate", {"Battlefield": battlefield, "SOURCE": "A", "choose": "u"})["mana"] == {"U": 1}


@pytest.mark.parametrize(
    ("question", "payload", "cause"),
    [
        ("leap", {}, "unknown question 'leap'"),
        ("jump", [], "should be a JSON object"),
        ("jump", {}, "creatures: is missing"),
        ("jump", {"creatures": 1, "margin": 5}, "unknown field 'margin'; did you mean 'margin_mm'"),
        ("jump", {"creatures": 1, "Creatures": 2}, "given twice"),
        ("jump", {"creatures": 1.5}, "creatures: should be a whole number"),
        ("jump", {"creatures": True}, "creatures: should be a number"),
        ("jump", {"creatures": 1, "available": -1}, "available: .* 0 or more"),
        ("jump", {"creatures": 1, "uncertainty_mm": -0.1}, "uncertainty_mm: cannot be negative"),
        ("jump", {"creatures": 1, "moved": "no"}, "moved: should be true or false, not 'no'"),
        ("jump", {"creatures": 1, "flick": "foot"}, "flick: should be 'hand', .* not 'foot'"),
        ("contortionist", {"tokens": [{"folds": 65}]}, "from 0 to 64 folds"),
        ("contortionist", {"tokens": [{"folds": 1, "counters": -1}]}, r"tokens\[0\].counters"),
        ("contortionist", {"tokens": [{"folds": 1, "zzz": 1}]}, "the fields here are folds, made_of and"),
        ("could-produce", {"battlefield": [{"id": 1, "card": "Forest"}], "source": "1"}, "should be text"),
        ("could-produce", {"battlefield": [{}] * 9, "source": "a"}, "and 15 more"),
        ("could-produce", {"battlefield": [], "source": "\ud800"}, "source"),
        ("x", {"card": "Endless One", "x": -1, "cast": False}, "x: .* 0 or more"),
    ],
)
def test_a_refusal_names_the_place_and_the_cause(question, payload, cause):
    with pytest.raises(Refusal, match=cause) as refused:
        ask(question, payload)
    assert str(refused.value).isprintable()
