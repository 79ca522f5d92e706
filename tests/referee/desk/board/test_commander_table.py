"""What a Commander board holds: many players, clones, lands that are creatures, and Auras."""

import pytest

from api.service.rules.questions import answer
from referee.refusal import Refusal
from tests.referee.desk.boards import CATALOGUE, ask, permanents

SELVALA = "Selvala, Heart of the Wilds"


def made(battlefield, **fields):
    """The mana as letters, or else that it is "forbidden", or the field that is asked for."""
    got = ask("activate", battlefield, **fields)
    if got["open"]:
        return got["open"][0]["field"]
    return "".join(each * count for each, count in got["mana"].items()) if got["legal"] else "forbidden"


@pytest.mark.parametrize(
    ("battlefield", "fields", "expected"),
    [
        ("Sol Ring (of Ann); Karn, the Great Creator (of Bo)", {}, "forbidden"),
        ("Sol Ring (of Ann); Karn, the Great Creator (of ANN)", {}, "CC"),
        ("Forest (of Ann); Mirari's Wake", {}, "G"),
        ("Sol Ring (of Ann); Grand Abolisher (of Bo)", {}, "turn"),
        ("Sol Ring (of Ann); Grand Abolisher (of Bo)", {"turn": "me"}, "CC"),
        ("Sol Ring (of Ann); City of Solitude", {"turn": "bo"}, "forbidden"),
        ("Tectonic Edge" + "; Forest (of Ann)" * 2 + "; Forest (of Bo)" * 2, {"ability": 1}, "forbidden"),
        ("Tectonic Edge" + "; Forest (of Ann)" * 4 + "; Forest (of Bo)", {"ability": 1}, ""),
        ("Weathered Wayfarer; Forest; Forest (of Ann); Forest (of Bo)", {}, "forbidden"),
        ("Command Tower (of Ann)", {"opponent_commander_colours": {"ann": "U", "Bo": "R"}}, "U"),
        ("Command Tower (of Ann)", {"opponent_commander_colours": ["R"]}, "R"),
        ("Command Tower (theirs)", {"opponent_commander_colours": {"opponent": "B"}}, "B"),
    ],
)
def test_each_player_is_an_opponent_of_all_the_others(battlefield, fields, expected):
    assert made(battlefield, **fields) == expected


def test_each_opponents_commander_is_asked_about_by_name():
    asked = ask("could-produce", "Exotic Orchard; Command Tower (of Ann); Command Tower (of Bo)")["open"]
    assert [each["key"] for each in asked] == ["Ann", "Bo"] and "Ann's" in asked[0]["prompt"]


@pytest.mark.parametrize(
    ("battlefield", "fields", "expected"),
    [
        ("Vesuva (as Cabal Coffers); Swamp; Swamp", {}, "BB"),
        ("Vesuva (as Cabal Coffers); Blood Moon", {}, "R"),
        ("Serra's Sanctum; Copy Artifact (as Sol Ring); Mirrormade (as Sol Ring)", {}, "W"),
        ("Gaea's Cradle; Machine God's Effigy (as Llanowar Elves); Imposter Mech (as Hill Giant)", {}, ""),
        ("Machine God's Effigy (as Llanowar Elves, new)", {"ability": 1}, "U"),
        ("Dack's Duplicate (as Llanowar Elves, new)", {}, "G"),
        (f"{SELVALA}; Quicksilver Gargantuan (as Tarmogoyf)", {"choose": "G"}, "G" * 7),
        ("Bloom Tender; Vesuvan Doppelganger (as Savannah Lions)", {}, "UG"),
        ("Nykthos, Shrine to Nyx; Clone (as Leatherback Baloth)", {"ability": 1, "choose": "G"}, "GGG"),
        ("Thespian's Stage", {}, "C"),
        ("Thespian's Stage (as Ancient Tomb)", {}, "CC"),
        ("Cursed Mirror", {}, "R"),
        ("Cursed Mirror (new)", {}, "copy_of"),
        ("Forest; Clone (not as)", {}, "G"),
        ("Forest (tapped); Clone", {}, "forbidden"),
    ],
)
def test_a_clone_is_what_it_copies_but_for_its_exceptions(battlefield, fields, expected):
    assert made(battlefield, **fields) == expected


@pytest.mark.parametrize(
    "battlefield", ["Clone", "Forest; Clone", "Forest; Clone; Nyxbloom Ancient (theirs)"]
)
def test_a_clone_that_was_not_identified_is_asked_about(battlefield):
    got = ask("activate", battlefield)
    [asked] = got["open"]
    assert got["mana"] is None and got["choices"] and asked["any_card"]
    assert asked["options"][-1] == {"label": "Nothing that matters here", "value": False}


def test_a_clone_devours_as_it_enters():
    entering = [{"id": "e", "card": "Spark Double", "copy_of": "Mycoloth", "devours": ["a"]}]
    assert ask("devour", "Saproling", entering=entering)["counters"] == {"e": 3}


@pytest.mark.parametrize(
    ("battlefield", "fields", "expected"),
    [
        ("Mutavault", {}, "C"),
        ("Mutavault (new)", {}, "animated"),
        ("Mutavault (new, not animated)", {}, "C"),
        ("Mutavault (new, animated); Blood Moon", {}, "forbidden"),
        ("Forest (new, 3/3, haste)", {}, "G"),
        ("Gaea's Cradle; Forest (2 +1/+1)", {}, "animated"),
        ("Gaea's Cradle; Smuggler's Copter (animated); Smuggler's Copter", {}, "G"),
        (
            "Gaea's Cradle; Enduring Vitality; Enduring Vitality (not animated); Hill Giant (not animated)",
            {},
            "GG",
        ),
        ("Priest of Titania; Mutavault (2/2)", {}, "GG"),
        ("Mishra's Factory (animated); Collector Ouphe", {}, "forbidden"),
        (
            "Mishra's Factory (0/0, 1 +1/+1); Collector Ouphe",
            {},
            "C",
        ),  # not by its own ability, so no artifact
        ("Bloom Tender; Celestial Colonnade (animated)", {}, "WUG"),
        (f"{SELVALA}; Forest (0/0, 5 +1/+1)", {"choose": "G"}, "G" * 5),
        ("Forest; Blood Moon" + "; Mutavault" * 12, {}, "G"),
    ],
)
def test_a_land_may_be_a_creature_and_is_asked_about_only_where_that_matters(battlefield, fields, expected):
    assert made(battlefield, **fields) == expected


@pytest.mark.parametrize(
    ("battlefield", "expected"),
    [
        ("Forest; Island; Wild Growth", "attached_to"),
        ("Forest; Island; Wild Growth (not on)", "G"),
        ("Island; Forest; Utopia Sprawl", "U"),
        ("Forest; Grizzly Bears; Rancor; Arrest (theirs)", "G"),
        ("Llanowar Elves; Grizzly Bears; Arrest (theirs)", "attached_to"),
        ("Forest; Mountain; Spreading Seas (theirs)", "attached_to"),
        ("Llanowar Elves (new); Lightning Greaves", "forbidden"),  # an Equipment can be on nothing
    ],
)
def test_an_aura_on_nothing_is_asked_about_where_that_matters(battlefield, expected):
    assert made(battlefield) == expected


@pytest.mark.parametrize(
    "battlefield",
    [
        "Forest; Island; Wild Growth; Overgrowth",
        "Forest; Copy Enchantment; Mana Reflection",
        "Gaea's Cradle; Mutavault; Forest (1 +1/+1)",
        "Doubling Cube; Mana Reflection",
    ],
)
def test_each_choice_is_what_the_answer_becomes_once_its_givens_are_said(battlefield):
    choices = ask("activate", battlefield)["choices"]
    assert len(choices) > 1
    for choice in choices:
        settled = {each["id"]: each for each in permanents(battlefield)}
        for given in choice["given"]:
            settled[given["permanent"]][given["field"]] = given["value"]
        asked = {"battlefield": list(settled.values()), "source": "a"}
        assert answer("activate", asked, CATALOGUE).mana == choice["mana"]


@pytest.mark.parametrize(
    ("notes", "expected"),
    [("", "GGGG"), (" (folds 3)", "GG"), (" (folds 1, 1 +1/+1)", "GGG"), (" (folds 3, 4 +1/+1)", "")],
)
def test_a_contortionist_is_as_big_as_its_folds_leave_it(notes, expected):
    assert made(f"{SELVALA}; Contortionist{notes}", choose="G") == expected


@pytest.mark.parametrize(
    ("battlefield", "fields", "expected"),
    [
        ("Swamp; Crypt Ghast; Roaming Throne", {}, "chosen"),
        ("Swamp; Crypt Ghast; Roaming Throne (chosen Spirit); Annie Joins Up; Panharmonicon", {}, "BBB"),
        ("Swamp; Crypt Ghast (1 +1/+1); Delney, Streetwise Lookout", {}, "BB"),
        ("Forest; Pulse of Llanowar", {}, "choose"),
        ("Forest; Pulse of Llanowar; Mana Reflection; Wild Growth (on a)", {"choose": "U"}, "UUG"),
        ("Ancient Tomb; Hall of Gemstone (chosen R)", {}, "CC"),
        ("Forest; Hall of Gemstone (chosen R)", {}, "R"),
        ("Doubling Cube (unspent GGU)", {}, "UGG"),
        ("Cabal Coffers; Urborg, Tomb of Yawgmoth; Forest", {"ability": "own"}, "BBB"),
        ("Forest; Dryad of the Ilysian Grove", {"ability": "own"}, "G"),
        ("Agadeem, the Undercrypt", {}, "B"),
    ],
)
def test_repeated_triggers_and_replacements_with_a_choice(battlefield, fields, expected):
    assert made(battlefield, **fields) == expected


def test_an_ability_shows_its_whole_cost_and_what_granted_it():
    got = ask("activate", "Cabal Coffers; Urborg, Tomb of Yawgmoth")
    assert "the ability from Urborg" in got["summary"]
    assert [(each["text"].partition(":")[0], each["granted_by"]) for each in got["abilities"]] == [
        ("{T}", "Urborg, Tomb of Yawgmoth"),
        ("{2}, {T}", None),
    ]


def test_a_token_is_told_from_the_card_of_its_name():
    entering = [{"id": "e", "card": "Caprichrome"}]
    edible = ask("devour", "Shapeshifter; Shapeshifter token; Blood; Treasure token", entering=entering)
    assert edible["may_devour"] == {"e": ["a", "c", "d"]}


def test_a_melded_permanent_has_the_mana_value_of_both_its_cards():
    assert CATALOGUE.find("Brisela, Voice of Nightmares").mana_value == 11


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"folds": 1}, "Forest is no Contortionist"),
        ({"copy_of": "Lightning Bolt"}, "no permanent"),
        ({"copy_of": "Sol Rign"}, "did you mean Sol Ring"),
        ({"copy_of": True}, r"^battlefield\[0\].copy_of: [^;]*$"),
        ({"animated": {"power": 2}}, r"^battlefield\[0\].animated.toughness: [^;]*$"),
        ({"animated": "2/2"}, r"^battlefield\[0\].animated: [^;]*$"),
        ({"controller": " "}, "controller: should have from 1"),
    ],
)
def test_a_slip_in_a_new_field_is_named_once(fields, cause):
    with pytest.raises(Refusal, match=cause):
        answer(
            "activate", {"battlefield": [{"id": "a", "card": "Forest", **fields}], "source": "a"}, CATALOGUE
        )


def test_what_was_paid_is_asked_for_each_devourer():
    entering = [{"id": "e", "card": "Mycoloth"}, {"id": "f", "card": "Gorger Wurm"}]
    choices = ask("devour", "Kalain, Reclusive Painter", entering=entering)["choices"]
    assert {"e": 2, "f": 0} in [each["counters"] for each in choices]


def test_an_aura_is_never_on_what_is_only_entering():
    assert ask("x", "Frogify (theirs)", card="Gadwick, the Wizened", x=2)["triggers"] == 1
    assert ask("devour", "Frogify (theirs)", entering=[{"id": "e", "card": "Mycoloth"}])["open"] == []


def test_a_trigger_on_casting_still_counts_when_its_creature_is_then_devoured():
    entering = [{"id": "e", "card": "Mycoloth", "devours": ["a"], "cast": True}]
    assert ask("devour", "Runadi, Behemoth Caller", entering=entering)["counters"] == {"e": 3}
