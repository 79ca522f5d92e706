import pytest

from referee.refusal import Refusal
from tests.referee.desk.boards import ask


@pytest.mark.parametrize(
    ("card", "x", "battlefield", "order", "counters"),
    [
        ("Walking Ballista", 0, "Hardened Scales; Doubling Season", "", 0),
        ("Walking Ballista", 2, "Winding Constrictor; Conclave Mentor; Pir, Imaginative Rascal", "", 5),
        ("Walking Ballista", 2, "Branching Evolution; Corpsejack Menace; Primal Vigor (theirs)", "", 16),
        ("Walking Ballista", 2, "Doubling Season; Hardened Scales", "a", 5),
        ("Walking Ballista", 2, "Doubling Season; Hardened Scales", "", None),
        ("Walking Ballista", 1, "Vorinclex, Monstrous Raider (theirs); Hardened Scales", "ab", 0),
        ("Walking Ballista", 3, "Vorinclex, Monstrous Raider", "", 6),
        ("Walking Ballista", 3, "Solemnity (theirs); Hardened Scales", "", 0),
        ("Walking Ballista", 3, "Humility", "", 0),
        ("Walking Ballista", 3, "Kami of Whispered Hopes; Darksteel Mutation (on a)", "", 3),
        ("Walking Ballista", 3, "Vizier of Remedies; Torpor Orb", "", 3),
        ("Walking Ballista", 0, "Renata, Called to the Hunt; Hardened Scales", "", 2),
        ("Walking Ballista", 1, "Metallic Mimic (chosen Construct)", "", 2),
        ("Walking Ballista", 1, "Metallic Mimic", "", None),
        ("Walking Ballista", 1, "Master Biomancer", "", 3),
        ("Walking Ballista", 1, "Innkeeper's Talent", "", None),
        ("Walking Ballista", 1, "Innkeeper's Talent (3 level)", "", 2),
        ("Benevolent Hydra", 2, "", "", 2),
        ("Apocalypse Hydra", 4, "", "", 4),
        ("Apocalypse Hydra", 5, "Hardened Scales", "", 11),
        ("Primo, the Unbounded", 3, "", "", 6),
        ("Chalice of the Void", 2, "Doubling Season", "", 0),
        ("Engineered Explosives", 2, "", "", 0),
        ("The Meathook Massacre", 2, "Hardened Scales", "", 0),
    ],
)
def test_the_counters_from_x(card, x, battlefield, order, counters):
    got = ask("x", battlefield, card=card, x=x, order=list(order))
    assert (got["x"], got["counters"], bool(got["choices"])) == (x, counters, counters is None)


def test_other_counters_are_told_in_the_summary():
    got = ask("x", "Doubling Season", card="Chalice of the Void", x=2)
    assert "enters with 4 charge counters" in got["summary"]


def test_each_change_is_a_step_and_cites_its_ruling():
    got = ask("x", "Doubling Season; Hardened Scales", card="Endless One", x=2, order=["b"])
    assert got["steps"][1:] == ["Hardened Scales adds 1: 3", "Doubling Season doubles them: 6"]
    assert got["rulings"] == ["X1", "X2"]


@pytest.mark.parametrize(
    ("eater", "battlefield", "victims", "counters"),
    [
        ("Mycoloth", "Saproling; Hardened Scales", "", 0),
        ("Mycoloth", "Saproling; Hardened Scales", "a", 3),
        ("Mycoloth", "Saproling; Corpsejack Menace", "a", 4),
        ("Mycoloth", "Saproling; Corpsejack Menace", "ab", 4),
        ("Mycoloth", "Contortionist; Devil K. Nevil; Grumgully, the Generous", "ab", 5),
        ("Mycoloth", "Forest; Living Plane", "a", 2),
        ("Mycoloth", "Smuggler's Copter", "a", None),
        ("Mycoloth", "Erebos, God of the Dead", "a", None),
        ("Mycoloth", "Hill Giant; Assault Suit (on a)", "a", None),
        ("Mycoloth", "Hill Giant; Dress Down", "a", None),
        ("Mycoloth", "Hill Giant; Sigarda, Host of Herons; Yasharn, Implacable Earth", "a", 2),
        ("Famished Worldsire", "Forest; Dryad Arbor", "ab", 6),
        ("Feasting Hobbit", "Mirror Entity", "a", None),
        ("Feasting Hobbit", "Hill Giant; Ygra, Eater of All (theirs)", "a", 3),
        ("Caprichrome", "Forest; Mycosynth Lattice", "a", 1),
        ("Devouring Hellion", "Hill Giant; Jace Beleren", "ab", 4),
        ("Shimatsu the Bloodcloaked", "Forest; Sol Ring", "ab", 2),
        ("Thromok the Insatiable", "Saproling; Saproling; Doubling Season", "ab", 8),
    ],
)
def test_the_counters_from_devour(eater, battlefield, victims, counters):
    got = ask("devour", battlefield, entering=[{"id": "x", "card": eater, "devours": list(victims)}])
    assert (got["legal"], got["counters"]) == ((False, {}) if counters is None else (True, {"x": counters}))


def test_what_enters_alongside_changes_no_counters():
    entering = [{"id": "x", "card": "Mycoloth", "devours": ["a"]}, {"id": "y", "card": "Doubling Season"}]
    assert ask("devour", "Saproling", entering=entering)["counters"] == {"x": 2, "y": 0}


def test_what_may_be_devoured_is_listed():
    got = ask("devour", "Forest; Saproling; Hill Giant (theirs)", entering=[{"id": "x", "card": "Mycoloth"}])
    assert got["may_devour"] == {"x": ["b"]}


def test_an_order_of_what_changes_no_counters_is_refused():
    with pytest.raises(Refusal, match="Forest, which does not change counters"):
        ask("x", "Forest", card="Endless One", x=1, order=["a"])
