import json
from pathlib import Path

import pytest

from api.service.rules.catalogue import load_catalogue, rulings_with_cards
from api.service.rules.questions import Refusal, answer
from tests.referee.desk.boards import CATALOGUE, ask

RELEASED = Path(__file__).with_name("version-1") / "catalogue.json"
LAND = {"name": "Tundra", "types": ["land"], "abilities": [{"cost": "{T}", "makes": ["W", "U"]}]}


@pytest.fixture
def load(tmp_path):
    def load(*cards, encoding="utf-8", **fields):
        path = tmp_path / "cards.json"
        path.write_text(json.dumps({"version": 1, "cards": cards, **fields}), encoding=encoding)
        return load_catalogue(path)

    return load


def test_a_users_card_works_with_the_built_in_ones(load):
    shouted = json.loads(json.dumps(LAND).swapcase())
    battlefield = [{"id": "a", "card": "Reflecting Pool"}, {"id": "b", "card": "tundra"}]
    for catalogue in load(LAND), load(shouted, encoding="utf-16"):
        assert answer("could-produce", {"battlefield": battlefield, "source": "a"}, catalogue).types == [
            "W",
            "U",
        ]


def test_a_users_card_replaces_a_built_in_one_of_its_name(load):
    assert len(load(LAND | {"name": "forest"}).find("Forest").abilities[0].yields[0].makes) == 2


def test_the_rules_read_no_cards_name(load):
    built_in = json.loads(RELEASED.read_text(encoding="utf-8"))["cards"]
    catalogue = load(*(card | {"name": card["name"][::-1]} for card in built_in))
    names = ["Exotic Orchard", "Mana Reflection", "Mana Flare"]
    battlefield = [{"id": name, "card": name[::-1]} for name in names]
    battlefield.append({"id": "theirs", "card": "Island"[::-1], "controller": "opponent"})
    assert answer("activate", {"battlefield": battlefield, "source": names[0]}, catalogue).mana == {"U": 3}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"colors": "W"}, r"cards\[0\] \('Tundra'\): unknown field 'colors'; did you mean 'colours'"),
        ({"colours": "C"}, "colours: should be letters from WUBRG"),
        ({"types": ["instant"]}, r"types\[0\]: should be .* not 'instant'"),
        ({"name": "!"}, "needs a letter"),
        ({"abilities": [{"cost": "{T}", "makes": ["Z"]}]}, r"abilities\[0\].makes\[0\]: should be letters"),
        ({"abilities": [{"cost": "{T}", "makes": ["W", "WU"]}]}, "share a type"),
        ({"abilities": [{"cost": "{T}", "makes": ["W"], "looks_up": "types_of_your_lands"}]}, "not both"),
        ({"abilities": [{"cost": "{T}", "for_each": "land"}]}, "for_each needs"),
        ({"replacement": {"times": 2, "exactly": "B"}}, "just one of"),
        ({"replacement": {"times": 0}}, "replacement.times: should be 1 or more"),
        ({"trigger": {"adds": "more"}}, 'or "same"'),
        ({"x": {"cost": "{2}", "use": "draw"}}, "a mana cost such as"),
    ],
)
def test_a_faulty_card_is_named_with_its_fault(load, fields, cause):
    with pytest.raises(Refusal, match=f"catalogue .*cards.json: .*{cause}"):
        load(LAND | fields)


def test_a_name_given_twice_is_refused(load):
    with pytest.raises(Refusal, match=r"cards\[1\].* that name already"):
        load(LAND, LAND | {"name": "TUNDRA"})


def test_a_newer_format_is_refused_as_such(load):
    with pytest.raises(Refusal, match="its version is 2"):
        load(version=2, sets=[])


def test_rulings_name_the_cards_that_they_bear_on(load):
    cards = {ruling.id: ruling.cards for ruling in rulings_with_cards(load(LAND))}
    assert "Tundra" in cards["T1"]
    assert "Tundra" not in cards["T3"]
    assert cards["T2"] == ("Pili-Pala", "Order of Whiteclay")
    assert cards["J9"] == ("Devil K. Nevil",)


@pytest.mark.parametrize(
    ("question", "battlefield", "field", "expected"),
    [
        ("could-produce", "Forest; Blood Moon", "types", ["G"]),
        ("could-produce", "Ancient Tomb; Blood Moon", "types", ["R"]),
        ("could-produce", "Forest; Urborg, Tomb of Yawgmoth", "types", ["B", "G"]),
        ("activate", "Priest of Titania; Llanowar Elves; Mana Reflection", "mana", {"G": 4}),
        ("activate", "Dryad Arbor (new); Fervor; Wild Growth (on a)", "mana", {"G": 2}),
    ],
)
def test_the_first_releases_own_catalogue_works_among_real_cards(question, battlefield, field, expected):
    assert ask(question, battlefield, load_catalogue(RELEASED))[field] == expected


def test_the_first_releases_cards_keep_their_ability_numbers():
    for card in load_catalogue(RELEASED).own.values():
        now = CATALOGUE.find(card.name).abilities_alone[: len(card.abilities)]
        assert [(each.cost, each.yields) for each in now] == [
            (each.cost, each.yields) for each in card.abilities
        ]


def test_a_users_card_wins_over_all_that_the_real_one_does(load):
    catalogue = load({"name": "Walking Ballista", "types": ["artifact"]})
    assert ask("could-produce", "Walking Ballista", catalogue)["abilities"] == []
    assert ("Walking Ballista", "Artifact") in catalogue.listing()
