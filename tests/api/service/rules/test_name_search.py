import pytest
from hypothesis import given
from hypothesis import strategies as st

from api.service.rules.name_search import Named, NameSearch

NAMES = (
    "Mossy Hollow Warden",
    "Mossy Hollow",
    "Keeper of the Moss",
    "Ambling Catapult",
    "Dûn's Æther-Well",
    "Tin Bell",
    "Tin Ball",
    "_____",
    "苔の森",
)
SEARCH = NameSearch(Named(name, "Land") for name in NAMES)


def best(typed, limit=5):
    return [card.name for card in SEARCH.best(typed, limit)]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("amb", "Ambling Catapult"),
        ("  CATA ", "Ambling Catapult"),
        ("cat amb", "Ambling Catapult"),
        ("amblingcat", "Ambling Catapult"),
        ("ambeling", "Ambling Catapult"),
        ("abmling catapolt", "Ambling Catapult"),
        ("ctap", "Ambling Catapult"),
        ("amb lingcatapolt", "Ambling Catapult"),
        ("ambling trebuchet", "Ambling Catapult"),
        ("keeper if the moss", "Keeper of the Moss"),
        ("duns aether", "Dûn's Æther-Well"),
        ("dun’s", "Dûn's Æther-Well"),
        ("_____", "_____"),
        ("苔", "苔の森"),
    ],
)
def test_the_card_that_was_meant_comes_first(typed, meant):
    assert best(typed)[0] == meant


def test_a_whole_name_beats_a_longer_one_and_a_start_beats_a_later_word():
    assert best("mossy hollow") == ["Mossy Hollow", "Mossy Hollow Warden"]
    assert best("moss") == ["Mossy Hollow Warden", "Mossy Hollow", "Keeper of the Moss"]


def test_an_exact_spelling_beats_a_near_one():
    assert best("tin ball") == ["Tin Ball", "Tin Bell"]


@pytest.mark.parametrize("typed", ["", " ", "?!", "zqxj"])
def test_nothing_like_a_name_finds_nothing(typed):
    assert best(typed) == []


@given(st.text())
def test_any_text_gives_at_most_the_limit(typed):
    assert len(best(typed, 2)) <= 2
