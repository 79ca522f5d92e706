import pytest

from referee.refusal import Refusal
from tests.referee.desk.boards import CATALOGUE


@pytest.mark.parametrize(
    "typed",
    ["gaea's cradle", "GAEA’S  CRADLE", " Gaeas\u00a0Cradle\t", "Gaea´s Cradle", "GaeaʼsCradle"],
)
def test_names_match_as_people_type_them(typed):
    assert CATALOGUE.find(typed).name == "Gaea's Cradle"


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("Sol Rign", "did you mean Sol Ring"),
        ("Gadwick", "did you mean .*Gadwick, the Wizened"),
        ("Qwzx Vbnm Kjhg", "the nearest names are"),
        ("???", "the nearest names are"),
    ],
)
def test_an_unknown_name_is_refused_with_the_nearest(typed, advice):
    with pytest.raises(Refusal, match=advice):
        CATALOGUE.find(typed)


@pytest.mark.parametrize(
    ("typed", "name", "type_line"),
    [
        ("wasteland", "Wasteland", "Land"),
        ("waste  land", "Waste Land", "Land"),
        ("Itlimoc, Cradle of the Sun", "Itlimoc, Cradle of the Sun", "Legendary Land"),
        ("Delver of Secrets // Insectile Aberration", "Delver of Secrets", "Creature — Human Wizard"),
        ("Meteorite", "Meteorite", "Artifact"),
        ("contortionist", "Contortionist", "Token Creature — Octopus Performer"),
    ],
)
def test_which_card_a_name_means(typed, name, type_line):
    [card] = CATALOGUE.versions(typed)
    assert (card.name, card.type_line) == (name, type_line)


def test_a_spelling_between_two_names_is_refused():
    with pytest.raises(Refusal, match="may be Waste Land or Wasteland"):
        CATALOGUE.find("Waste-land")
