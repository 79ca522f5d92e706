from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.desk.battlefield import Battlefield
from referee.desk.cards.effects import Trigger
from referee.desk.cards.mana import Mana, ManaType
from referee.desk.mana.activation import activate
from referee.desk.mana.potential import could_produce
from referee.refusal import Refusal
from referee.rulings import RULINGS
from tests.referee.desk.boards import SEEDED, board, has, permanent_lists


@pytest.mark.parametrize(
    ("battlefield", "order", "mana", "triggered"),
    [
        ("Forest; Mana Reflection (theirs)", "", "G", ""),
        ("Forest (theirs); Mana Reflection (theirs); Nyxbloom Ancient", "", "GG", ""),
        ("Ancient Tomb; Infernal Darkness", "", "BB", ""),
        ("Ancient Tomb; Damping Sphere; Contamination", "", "B", ""),
        ("Sol Ring; Damping Sphere; Mana Flare; Mana Reflection", "", "CCCC", ""),
        ("Forest; Damping Sphere; Mana Reflection", "bc", "C", ""),
        ("Ancient Tomb; Damping Sphere; Mana Reflection", "bc", "CC", ""),
        ("Ancient Tomb; Damping Sphere; Mana Reflection", "c", "C", ""),
        ("Forest; Mana Reflection", "bb", "GG", ""),
        ("Gaea's Cradle; Contamination; Mana Flare", "", "", ""),
        ("Gaea's Cradle; Nyxbloom Ancient; Ornithopter", "", "GGGGGG", ""),
        ("Island; Wild Growth (theirs, on a); Contamination; Mana Flare", "", "BBG", "bd"),
        ("Island; Wild Growth (on c); Forest", "", "U", ""),
        ("Forest; Damping Sphere; Mana Flare; Mana Flare", "", "GGG", "cd"),
        ("Forest; Ritual of Subdual; Forsaken Monument; Forsaken Monument (theirs)", "", "CC", "c"),
        ("Wastes; Contamination; Forsaken Monument", "", "B", ""),
        ("Ashnod's Altar (tapped); Forsaken Monument; Mana Reflection", "", "CC", ""),
        ("Llanowar Elves; Mana Flare; Contamination", "", "G", ""),
        ("Dryad Arbor; Mana Flare; Contamination", "", "BB", "b"),
        ("Exotic Orchard; Island (theirs)", "", "U", ""),
        ("Exotic Orchard; Vivid Crag (theirs); Contamination", "", "B", ""),
    ],
)
def test_the_mana_and_triggers_of_the_first_permanent(battlefield, order, mana, triggered):
    done = activate(board(battlefield), "a", order=list(order))
    assert (done.legal, done.mana, done.triggered, done.choices) == (True, Mana.of(mana), (*triggered,), ())


@pytest.mark.parametrize(
    ("battlefield", "legal", "tapped", "ruling"),
    [
        ("Forest (tapped)", False, True, "T1"),
        ("Sol Ring (new)", True, True, "T1"),
        ("Order of Whiteclay", False, False, "T2"),
        ("Order of Whiteclay (tapped)", True, False, "T2"),
        ("Order of Whiteclay (tapped, new)", False, True, "T3"),
        ("Dryad Arbor (new)", False, False, "T3"),
        ("Dryad Arbor (new); Fervor (theirs)", False, False, "T3"),
        ("Dryad Arbor (new, theirs); Fervor (theirs)", True, True, "T3"),
        ("Heritage Druid (new, tapped)", True, True, "M3"),
    ],
)
def test_paying_the_cost(battlefield, legal, tapped, ruling):
    done = activate(board(battlefield), "a")
    assert (done.legal, done.tapped) == (legal, tapped)
    assert ruling in done.rulings


def test_a_creature_with_its_own_haste_can_tap_at_once():
    assert activate(board("Cunning Sparkmage (new)"), "a").legal


def test_making_no_mana_is_still_tapping_for_mana():
    done = activate(board("Meteor Crater; Mana Flare (theirs)"), "a")
    assert (done.tapped_for_mana, done.mana, done.triggered) == (True, Mana(), ())
    assert "M1" in done.rulings


def test_triggers_are_open_only_if_the_choice_changes_them():
    assert activate(board("Vivid Crag; Mana Flare"), "a", 1).triggered == ("b",)
    done = activate(board("Reflecting Pool; Wastes; Forest; Forsaken Monument"), "a")
    assert (done.mana, done.triggered) == (None, None)
    assert [(way.choose, way.triggered) for _, way in done.choices] == [(("G",), ()), (("C",), ("d",))]


def test_a_partial_order_can_leave_a_choice():
    done = activate(board("Forest; Mana Reflection; Contamination; Nyxbloom Ancient"), "a", order=["b"])
    assert [way.mana for _, way in done.choices] == [Mana.of("B"), Mana.of("BBB")]


def test_one_more_of_two_types_made_is_a_choice():
    battlefield = board("Boros Garrison; Mana Flare")
    assert [way.mana for _, way in activate(battlefield, "a").choices] == [Mana.of("WRR"), Mana.of("WWR")]
    assert activate(battlefield, "a", choose=(ManaType.RED,)).mana == Mana.of("WRR")


@pytest.mark.parametrize(
    ("battlefield", "asked", "cause"),
    [
        ("Grizzly Bears", {}, "no ability to activate"),
        ("Vivid Crag", {"ability_index": 2}, "no ability 2, only 0 and 1"),
        ("Vivid Crag", {"choose": (ManaType.BLUE,)}, "cannot make U"),
        ("Treasure (tapped)", {"choose": (ManaType.COLOURLESS,)}, "cannot make C"),
        ("Meteor Crater", {"choose": (ManaType.GREEN,)}, "no mana here"),
        ("Forest", {"order": ["z"]}, "order: .* 'z'"),
        ("Forest; Mana Flare", {"order": ["b"]}, "no replacement effect"),
    ],
)
def test_nonsense_is_refused(battlefield, asked, cause):
    with pytest.raises(Refusal, match=cause):
        activate(board(battlefield), "a", **asked)


@SEEDED
@given(permanent_lists())
def test_what_is_made_triggers_aside_could_be_produced(permanents):
    battlefield = Battlefield(each for each in permanents if not has(each.versions[0], Trigger))
    possible = set(could_produce(battlefield, "p0").agreed(lambda potential: potential.types))
    made, all_legal = set(), True
    for index in range(len(permanents[0].versions[0].abilities_alone)):
        done = activate(battlefield, "p0", index)
        all_legal &= done.legal
        made.update(*(way.mana.by_type for _, way in done.choices or [({}, done)]))
    assert made == possible if all_legal else made <= possible


@SEEDED
@given(permanent_lists())
def test_each_choice_listed_leads_to_its_result(permanents):
    battlefield = Battlefield(permanents)
    done = activate(battlefield, "p0")
    assert bool(done.choices) == (done.mana is None or done.triggered is None)
    assert done.rulings and set(done.rulings) <= set(RULINGS)
    for _, way in done.choices:
        chosen = activate(battlefield, "p0", 0, way.choose, way.order)
        assert (chosen.mana, chosen.triggered) == (way.mana, way.triggered)


@SEEDED
@given(permanent_lists(), st.data())
def test_the_battlefields_order_changes_only_the_order_of_ids(permanents, data):
    def content(done):
        ways = [(way.choose, way.order, way.mana, sorted(way.triggered)) for _, way in done.choices]
        triggered = done.triggered and sorted(done.triggered)
        return replace(done, triggered=triggered, choices=ways, steps=sorted(done.steps))

    shuffled = Battlefield(data.draw(st.permutations(permanents)))
    assert content(activate(shuffled, "p0")) == content(activate(Battlefield(permanents), "p0"))
