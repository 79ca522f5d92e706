import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.desk.battlefield import Battlefield
from referee.desk.mana.potential import could_produce
from referee.refusal import Refusal
from tests.referee.desk.boards import SEEDED, ask, board, permanent_lists


@pytest.mark.parametrize(
    ("battlefield", "types"),
    [
        ("Vivid Crag (tapped)", "WUBRG"),
        ("Grizzly Bears", ""),
        ("Prodigal Sorcerer", ""),
        ("Pili-Pala (new)", "WUBRG"),
        ("Ashnod's Altar", "C"),
        ("Gaea's Cradle; Grizzly Bears (theirs)", ""),
        ("Gaea's Cradle; Dryad Arbor", "G"),
        ("Meteor Crater; Gorger Wurm; Gadwick, the Wizened (theirs); Plains", "RG"),
        ("Meteor Crater; Contamination (theirs)", ""),
        ("Meteor Crater; Ritual of Subdual", "C"),
        ("Reflecting Pool; Sol Ring; Llanowar Elves; Island (theirs)", ""),
        ("Reflecting Pool; Reflecting Pool; Contamination", ""),
        ("Reflecting Pool; Exotic Orchard; Wastes; Reflecting Pool (theirs); Plains (theirs)", "WC"),
        ("Exotic Orchard (theirs); Island; Swamp (theirs)", "U"),
        ("Exotic Orchard; Reflecting Pool (theirs); Exotic Orchard (theirs); Reflecting Pool", ""),
        ("Exotic Orchard; Fellwar Stone (theirs); Forest", ""),
        ("Exotic Orchard; Wastes (theirs); Infernal Darkness", "B"),
        ("Exotic Orchard; Forest (theirs); Ritual of Subdual", ""),
        ("Fellwar Stone; Forest (theirs); Contamination; Ritual of Subdual", "B"),
        ("Fellwar Stone; Forest (theirs); Mana Reflection (theirs); Damping Sphere", ""),
        ("Fellwar Stone; Forest (theirs); Mana Reflection; Damping Sphere", "G"),
        ("Forest; Damping Sphere; Mana Flare; Wild Growth (on a)", "G"),
        ("Forest; Damping Sphere; Mana Reflection", "C"),
        ("Ancient Tomb; Damping Sphere; Contamination", "B"),
        ("Ancient Tomb; Damping Sphere; Infernal Darkness", "BC"),
        ("Forest; Damping Sphere; Contamination; Mana Reflection", "BC"),
        ("Gaea's Cradle; Ornithopter; Ornithopter; Damping Sphere", "C"),
        ("Sol Ring; Contamination", "C"),
    ],
)
def test_what_the_first_permanent_could_produce(battlefield, types):
    assert "".join(ask("could-produce", battlefield)["types"]) == types


def test_an_undefined_type_cites_m1():
    assert could_produce(board("Exotic Orchard; Exotic Orchard (theirs)"), "a").rulings == ("M1", "M2")


def test_a_source_that_is_not_there_is_refused():
    with pytest.raises(Refusal, match=r"source: .* 'z'"):
        could_produce(board("Forest"), "z")


@SEEDED
@given(permanent_lists(), st.data())
def test_the_battlefields_order_changes_nothing(permanents, data):
    shuffled = data.draw(st.permutations(permanents))
    assert could_produce(Battlefield(shuffled), "p0") == could_produce(Battlefield(permanents), "p0")
