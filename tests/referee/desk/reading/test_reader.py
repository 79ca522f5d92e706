"""The reader, on invented cards. Each is put on a board, so that a test says what its words come to."""

import pytest

from api.service.rules.catalogue import load_catalogue
from api.service.rules.facts_file import NEWER_FACTS, write_facts
from api.service.rules.profile import profile
from referee.refusal import Refusal
from tests.referee.desk.boards import ask


def card(name, type_line, text="", cost="{2}", **fields):
    size = {"power": "2", "toughness": "2"} if "Creature" in type_line else {}
    return (
        {"name": name, "type_line": type_line, "oracle_text": text, "mana_cost": cost, "colors": []}
        | size
        | fields
    )


INVENTED = [
    card("Moss Newt", "Creature — Salamander", colors=["G"]),
    card("Tin Otter", "Artifact Creature — Otter", "Vigilance, defender\n{T}: Add {U}{R}."),
    card("Newt Pond", "Land", "{T}: Add {U} for each Salamander or Otter you control."),
    card("Glass Well", "Artifact", "{3}, {T}: Add four mana in any combination of {W} and/or {B}."),
    card("Tide Bell", "Artifact", "{T}: Add {U}. If you control two or more Otters, add {W}{U}{U} instead."),
    card("Shy Spring", "Land", "{T}: Add {B}{G}. Activate only if you control a snow artifact or an Otter."),
    card("Grave Tap", "Artifact", "{T}: Add {W} for each battle card in your graveyard."),
    card("Odd Urn", "Artifact", "{T}: Scry 4.\n{T}: Add mana as the moon decides."),
    card("Spark Thief", "Creature — Otter", "{T}: Target player mills nine cards. Add {R}{G}."),
    card(
        "Brill, Newt of Note",
        "Legendary Creature — Salamander",
        "Brill gets +3/+0 as long as you control an Otter.\n"
        "Deep Breath — {T}: Add an amount of {B} equal to Brill's power. (Count its bonuses.)",
    ),
    card(
        "Otter Hymn",
        "Enchantment",
        'Other nontoken Otters you control get +0/+4 and have haste and "{Q}: Add {W}."',
    ),
    card(
        "Triple Kiln",
        "Enchantment",
        "If you tap an Otter for mana, it produces three times as much of that mana instead.",
    ),
    card(
        "Ash Sky",
        "Enchantment",
        "If an artifact is tapped for three or more mana, it produces {R}{R} instead of any other "
        "type and amount.",
    ),
    card(
        "Echo Reed",
        "Enchantment",
        "Whenever an opponent taps an Otter for mana, that player adds an additional {G}{G}.",
    ),
    card("Salt Flood", "Enchantment", "Snow lands your opponents control are Plains."),
    card(
        "Fen Creep",
        "Enchantment",
        "Each artifact you control is a Swamp land in addition to its other types.",
    ),
    card("Otter Ban", "Enchantment", "Activated abilities of Otters and battles can't be activated."),
    card(
        "Hush Vine",
        "Enchantment — Aura",
        "Enchant artifact\nEnchanted artifact loses all abilities and can't block.",
    ),
    card("Moon Riddle", "Enchantment", "Otters you control have haste whenever the moon is full."),
    card("Moon Tithe", "Enchantment", "If a land is tapped for mana, the moon takes half."),
    card(
        "Moon Mask",
        "Enchantment",
        "Salamanders you control are whatever Otters dream of, and lose all abilities.",
    ),
    card(
        "Idle Banner",
        "Enchantment",
        "Otter spells you cast cost {4} less to cast.\nWhenever a Salamander dies, create an Otter "
        "token with "
        '"{T}: Add {W}."\n{7}: Target land becomes an Island until end of turn.',
    ),
    card(
        "Growing Newt",
        "Creature — Salamander",
        "This creature enters with twice X +1/+1 counters on it.",
        "{X}{2/G}{G/P}",
    ),
    card(
        "Newt Nurse",
        "Enchantment",
        "If one or more counters would be put on a Salamander you control, that many plus three of "
        "each of those kinds of counters are put on it instead.",
    ),
    card("Otter Eater", "Creature — Salamander", "Reach, devour Otter 4"),
    card(
        "Relic Eater",
        "Creature — Salamander",
        "As this creature enters, you may sacrifice any number of artifacts and/or lands. If you "
        "do, it enters with three times that many +1/+1 counters on it.",
    ),
    card(
        "Slow Pupil",
        "Creature — Otter",
        "Level up {5}\nLEVEL 3-6\n4/4\n{T}: Add {W}{B}.\nLEVEL 7+\n8/8\nHaste",
    ),
    card(
        "Otter Feud",
        "Enchantment",
        "As this enchantment enters, choose Dawn or Dusk.\n• Dawn — Otters have haste.\n• Dusk — "
        "At the beginning of your upkeep, scry 6.",
    ),
    card("New Trick", "Creature — Otter", "Wobble {2} ({2}, {T}: Wobble this creature.)\n{T}: Add {R}{W}."),
    {
        "name": "Dry Bed // Wet Bed",
        "layout": "modal_dfc",
        "card_faces": [
            card("Dry Bed", "Land", "{T}: Add {R}{W}{B}."),
            {"name": "Wet Bed", "text_missing": True},
        ],
    },
    card("Pup", "Token Creature — Otter", layout="token", colors=["U"]),
    card("Pup", "Token Artifact Creature — Otter", layout="token"),
    card("Moss Newt", "Token Artifact", layout="token"),
]


@pytest.fixture(scope="module")
def catalogue(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    write_facts(INVENTED, folder / NEWER_FACTS)
    return load_catalogue(data_dir=folder)


@pytest.mark.parametrize(
    ("battlefield", "fields", "mana"),
    [
        ("Newt Pond; Moss Newt; Tin Otter; Pup; Pup (theirs); Hill Giant", {}, {"U": 3}),
        ("Glass Well", {"choose": list("WBBW")}, {"W": 2, "B": 2}),
        ("Tide Bell; Tin Otter", {}, {"U": 1}),
        ("Tide Bell; Tin Otter; Pup", {}, {"W": 1, "U": 2}),
        ("Shy Spring; Tin Otter", {}, {"B": 1, "G": 1}),
        ("Grave Tap", {}, None),
        ("Odd Urn", {}, {}),
        ("Spark Thief; Triple Kiln", {}, {"R": 1, "G": 1}),
        ("Brill, Newt of Note", {}, {"B": 2}),
        ("Brill, Newt of Note (1 +1/+1); Pup", {}, {"B": 6}),
        ("Tin Otter (new, tapped); Otter Hymn; Triple Kiln", {"ability": 1}, {"W": 1}),
        ("Tin Otter; Triple Kiln; Ash Sky", {}, {"R": 2}),
        ("Tin Otter; Echo Reed (theirs); Echo Reed", {}, {"U": 1, "R": 1, "G": 2}),
        ("Snow-Covered Forest; Salt Flood (theirs)", {}, {"W": 1}),
        ("Snow-Covered Forest; Salt Flood", {}, {"G": 1}),
        ("Tin Otter; Fen Creep", {}, {"B": 1}),
        ("Slow Pupil (3 level)", {"ability": 1}, {"W": 1, "B": 1}),
        ("Tin Otter (new); Otter Feud (chosen dawn)", {}, {"U": 1, "R": 1}),
        ("Dry Bed", {}, {"W": 1, "B": 1, "R": 1}),
        ("Forest; Idle Banner; Moon Riddle; Moon Mask; Odd Urn", {}, {"G": 1}),
        ("Tin Otter; Moon Riddle; Moon Tithe; Moon Mask", {}, {"U": 1, "R": 1}),
    ],
)
def test_what_an_ability_makes(catalogue, battlefield, fields, mana):
    got = ask("activate", battlefield, catalogue, **fields)
    assert (got["legal"], got["mana"]) == (True, mana)


@pytest.mark.parametrize(
    "battlefield",
    [
        "Shy Spring; Sol Ring",
        "Tin Otter; Otter Ban (theirs)",
        "Tin Otter (new); Otter Hymn (theirs)",
        "Tin Otter (new); Otter Feud (chosen Dusk)",
    ],
)
def test_what_is_forbidden(catalogue, battlefield):
    assert ask("activate", battlefield, catalogue)["legal"] is False


@pytest.mark.parametrize(
    ("battlefield", "named", "leave_out"),
    [
        ("Tin Otter (new); Moon Riddle", "Moon Riddle .* haste", "b"),
        ("Forest; Moss Newt; Moon Tithe", "Moon Tithe .* tapping for mana", "c"),
        ("Brill, Newt of Note; Moon Mask", "Moon Mask", "b"),
        ("Forest; Wet Bed", "text of Wet Bed is missing", "b"),
        ("Forest; Lightning Bolt", "no permanent", "b"),
        ("Forest; Moss Nwet", "did you mean Moss Newt", "b"),
        ("New Trick", "New Trick is not understood", None),
        ("Tin Otter; Hush Vine (on a)", "no ability to activate. Hush Vine", None),
    ],
)
def test_what_may_bear_on_a_question_is_never_passed_over(catalogue, battlefield, named, leave_out):
    with pytest.raises(Refusal, match=named) as refused:
        ask("activate", battlefield, catalogue)
    assert refused.value.leave_out == leave_out


def test_mana_that_is_not_understood_is_not_taken_for_none(catalogue):
    with pytest.raises(Refusal, match="Odd Urn"):
        ask("could-produce", "Odd Urn", catalogue)
    assert profile("Odd Urn", catalogue).not_understood


def test_a_card_with_no_bearing_has_no_facts(catalogue):
    known = profile("Idle Banner", catalogue)
    assert (known.facts, known.not_understood, [each.makes_mana for each in known.abilities]) == (
        [],
        [],
        [False],
    )


def test_x_with_hybrid_symbols_and_a_change_to_counters(catalogue):
    got = ask("x", "Newt Nurse", catalogue, card="Growing Newt", x=2)
    assert (got["counters"], got["mana_value"], got["spell_mana_value"]) == (7, 3, 5)


@pytest.mark.parametrize(
    ("eater", "battlefield", "legal", "counters"),
    [
        ("Otter Eater", "Pup", True, {"x": 4}),
        ("Otter Eater", "Moss Newt", False, {}),
        ("Relic Eater", "Forest; Newt Nurse", True, {"x": 6}),
        ("Relic Eater", "Moss Newt", False, {}),
        ("Relic Eater", "Pup", None, None),
    ],
)
def test_devour(catalogue, eater, battlefield, legal, counters):
    got = ask("devour", battlefield, catalogue, entering=[{"id": "x", "card": eater, "devours": ["a"]}])
    assert (got["legal"], got["counters"], bool(got["choices"])) == (legal, counters, legal is None)
