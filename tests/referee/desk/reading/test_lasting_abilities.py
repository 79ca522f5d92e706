"""Copying, animating, casting and triggering, on invented cards: each is read by its words, not its name."""

import pytest

from api.service.rules.catalogue import load_catalogue
from api.service.rules.facts_file import NEWER_FACTS, write_facts
from referee.refusal import Refusal
from tests.invented_cards import card
from tests.referee.desk.boards import ask

BODY = {"power": "1", "toughness": "1"}
INVENTED = [
    card(
        "Wax Double",
        "Creature — Shapeshifter",
        "You may have Wax Double enter the battlefield as a copy of any land on the battlefield, except it's "
        'an Elf creature in addition to its other types, it\'s 6/2, and it has haste and "{Q}: Add {R}{R}."',
        **BODY,
    ),
    card(
        "Waking Fen",
        "Land",
        "{T}: Add {B}.\n{5}: Until end of turn, this land becomes a 9/1 white Elf creature with haste. "
        "It's still a land.",
    ),
    card(
        "Reed Hydra",
        "Creature — Otter Hydra",
        "This creature enters with X +1/+1 counters on it.",
        "{X}",
        **BODY,
    ),
    card("Reed Sage", "Creature — Otter", "Kicker {X}{U}\nWhen this creature enters, scry X.", "{1}", **BODY),
    card(
        "Otter Drum",
        "Artifact",
        "Whenever you cast an Otter spell with mana value 3 or greater, that creature enters with two "
        "additional +1/+1 counters on it.",
    ),
    card(
        "Otter Spring",
        "Land",
        "{T}: Add {U}. If that mana is spent on an Otter spell, it enters with four additional "
        "+1/+1 counters on it.",
    ),
    card(
        "Moon Lens",
        "Artifact",
        "Whenever you cast a spell during the night, increase the value of X by nine.",
    ),
    card("Otter Gag", "Artifact", "Otters entering don't cause abilities to trigger."),
    card(
        "Root Echo",
        "Artifact",
        "If a triggered ability of an Aura you control triggers, it triggers an additional time.",
    ),
    card("Moon Boots", "Artifact", "As long as the moon is full, Elves you control have haste."),
    card("Moon Song", "Enchantment", '{2}: Until end of turn, Elves you control gain "{T}: Add {B}."'),
    card(
        "Moon Gift",
        "Enchantment",
        "Each creature you control enters with an additional +1/+1 counter on it if the moon is up. "
        "Otherwise, it enters with two additional +1/+1 counters on it.",
    ),
    card("Moon Well", "Artifact", "{T}: Add {W} for each moon in the sky."),
]


@pytest.fixture(scope="module")
def catalogue(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    write_facts(INVENTED, folder / NEWER_FACTS)
    return load_catalogue(data_dir=folder)


@pytest.mark.parametrize(
    ("battlefield", "fields", "mana"),
    [
        ("Wax Double (as Island, new)", {}, {"U": 1}),
        ("Wax Double (as Island, tapped)", {"ability": 1}, {"R": 2}),
        ("Priest of Titania; Wax Double (as Island); Waking Fen (animated)", {}, {"G": 3}),
        ("Selvala, Heart of the Wilds; Wax Double (as Island)", {"choose": "W"}, {"W": 6}),
        ("Selvala, Heart of the Wilds; Waking Fen (animated)", {"choose": "W"}, {"W": 9}),
        ("Waking Fen (new)", {}, {"B": 1}),  # as a creature it would have haste
        ("Forest; Overgrowth (on a); Root Echo", {}, {"G": 5}),
    ],
)
def test_mana(catalogue, battlefield, fields, mana):
    assert ask("activate", battlefield, catalogue, **fields)["mana"] == mana


@pytest.mark.parametrize(
    ("battlefield", "name", "x", "expected"),
    [
        ("Otter Drum", "Reed Hydra", 2, {"counters": 2}),
        ("Otter Drum", "Reed Hydra", 3, {"counters": 5}),
        ("Otter Drum", "Endless One", 3, {"counters": 3}),
        ("Otter Drum", "Reed Sage", 3, {"counters": 0, "triggers": 1}),
        ("Otter Gag", "Reed Sage", 3, {"x": 3, "triggers": 0}),
    ],
)
def test_x(catalogue, battlefield, name, x, expected):
    assert ask("x", battlefield, catalogue, card=name, x=x).items() >= expected.items()


def test_a_rider_on_mana_is_asked_about(catalogue):
    got = ask("x", "Otter Spring", catalogue, card="Reed Hydra", x=1)
    assert sorted(each["counters"] for each in got["choices"]) == [1, 5]


@pytest.mark.parametrize("battlefield", ["Llanowar Elves (new); Moon Boots", "Moon Well"])
def test_a_condition_or_a_count_that_is_not_understood_is_left_to_the_player(catalogue, battlefield):
    got = ask("activate", battlefield, catalogue)
    assert got["mana"] is None and "Moon" in got["open"][0]["prompt"]


def test_a_mana_ability_that_is_lent_for_a_turn_is_asked_about(catalogue):
    got = ask("could-produce", "Llanowar Elves; Moon Song", catalogue)
    assert sorted(each["types"] for each in got["choices"]) == [["B", "G"], ["G"]]


def test_counters_that_are_only_added_are_counted_by_the_player_once(catalogue):
    got = ask("x", "Moon Gift", catalogue, card="Reed Hydra", x=1)
    assert [each["counters"] for each in got["choices"]][:3] == [1, 2, 3]


def test_another_change_to_x_is_never_passed_over(catalogue):
    with pytest.raises(Refusal, match=r"Moon Lens .* the value of X"):
        ask("x", "Moon Lens", catalogue, card="Reed Hydra", x=1)
