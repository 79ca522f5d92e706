import pytest

from referee.refusal import Refusal
from tests.referee.desk.boards import ask

GADWICK, BALLISTA, HYDRA = "Gadwick, the Wizened", "Walking Ballista", "Steelbane Hydra"


@pytest.mark.parametrize(
    ("name", "x", "cast", "expected"),
    [
        (BALLISTA, 3, True, (3, 3, 0, 6)),
        (BALLISTA, 3, False, (0, 0, 0, None)),
        ("Endless One", 0, True, (0, 0, 0, 0)),
        (GADWICK, 2, True, (2, 0, 3, 5)),
        (GADWICK, None, False, (0, 0, 3, None)),
        ("Emblazoned Golem", 3, True, (3, 3, 2, 2)),
        ("Emblazoned Golem", 3, False, (0, 0, 2, None)),
        ("Verdeloth the Ancient", 4, True, (4, 0, 6, 6)),
    ],
)
def test_x_belongs_to_the_spell_and_its_enters_ability(name, x, cast, expected):
    got = ask("x", card=name, x=x, cast=cast)
    assert (got["x"], got["counters"], got["mana_value"], got["spell_mana_value"]) == expected


@pytest.mark.parametrize(("name", "x", "cause"), [("Forest", 1, "no X"), ("Endless One", None, "which X")])
def test_nonsense_is_refused(name, x, cause):
    with pytest.raises(Refusal, match=cause):
        ask("x", card=name, x=x)


@pytest.mark.parametrize(
    ("battlefield", "card", "fields", "counters"),
    [
        ("Unbound Flourishing; Unbound Flourishing; Hardened Scales", BALLISTA, {"x": 3}, 13),
        ("Unbound Flourishing (theirs)", BALLISTA, {"x": 3}, 3),
        ("Unbound Flourishing", "Emblazoned Golem", {"x": 3}, 3),  # its mana cost has no X
        ("Runadi, Behemoth Caller", HYDRA, {"x": 2}, 2),
        ("Runadi, Behemoth Caller", HYDRA, {"x": 4}, 6),
        ("Runadi, Behemoth Caller; Harmonic Prodigy", HYDRA, {"x": 4}, 8),
        ("Runadi, Behemoth Caller; Unbound Flourishing", BALLISTA, {"x": 2}, 4),  # it was cast for 4
        ("Communal Brewing (2 ingredient)", HYDRA, {"cast": False}, 0),
        ("Kalain, Reclusive Painter", HYDRA, {"cast": False}, 0),
        ("Kalain, Reclusive Painter", HYDRA, {"x": 1}, None),
        ("Biophagus", HYDRA, {"x": 1}, None),
        ("Humility", BALLISTA, {"x": 3}, 0),
        ("Torpor Orb", BALLISTA, {"x": 3}, 3),
    ],
)
def test_what_happens_on_casting_changes_the_counters(battlefield, card, fields, counters):
    assert ask("x", battlefield, card=card, **fields)["counters"] == counters


@pytest.mark.parametrize(
    ("battlefield", "card", "triggers", "words"),
    [
        ("", GADWICK, 1, "draws 3 cards"),
        ("Torpor Orb (theirs)", GADWICK, 0, "does not fire, because of Torpor Orb"),
        ("Torpor Orb", "The Meathook Massacre", 1, "uses 3"),
        ("Humility; Panharmonicon", GADWICK, 0, "no enters trigger, because of Humility"),
        ("Panharmonicon", GADWICK, 2, "fires twice, because of Panharmonicon, and each time draws 3"),
        ("Panharmonicon (theirs)", GADWICK, 1, "draws 3 cards"),
        ("Elesh Norn, Mother of Machines (of Ann); Panharmonicon", GADWICK, 0, "does not fire"),
        ("Hardened Scales", "Wan Shi Tong, Librarian", 1, "puts 4 +1/+1 counters"),
        ("Doubling Season", "Nissa, Steward of Elements", None, "enters with 6 loyalty counters"),
    ],
)
def test_an_enters_trigger_fires_as_often_as_the_board_lets_it(battlefield, card, triggers, words):
    got = ask("x", battlefield, card=card, x=3)
    assert got["triggers"] == triggers and words in got["summary"]


def test_a_trigger_that_needs_a_kicker_does_not_fire_for_a_card_that_was_not_cast():
    assert ask("x", card="Thieving Skydiver", cast=False)["triggers"] == 0


def test_a_prompt_reads_as_a_player_would_ask_it():
    [asked] = ask("x", "Kalain, Reclusive Painter", card=HYDRA, x=1)["open"]
    assert asked["prompt"].endswith("how much of the mana spent on the spell came from a Treasure?")
