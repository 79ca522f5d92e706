"""What a question leaves unstated is asked for, and only where it matters."""

import pytest

from api.service.rules.questions import answer
from referee.refusal import Refusal
from tests.referee.desk.boards import CATALOGUE, ask, permanents


def with_option(asked, choice, option):
    def given(fields):
        value = [option["value"]] if choice["many"] else option["value"]
        merged = fields.get(choice["field"], {}) | value if isinstance(value, dict) else value
        return fields | {choice["field"]: merged}

    if choice["permanent"] is None:
        return given(asked)
    battlefield = [
        given(each) if each["id"] == choice["permanent"] else each for each in asked["battlefield"]
    ]
    return asked | {"battlefield": battlefield}


def endings(question, asked, rounds_left=4):
    """The answers that pressing the buttons leads to."""
    got = answer(question, asked, CATALOGUE).model_dump(mode="json")
    if not got["open"]:
        return [got]
    assert got["choices"] and rounds_left
    choice = got["open"][0]
    following = (with_option(asked, choice, option) for option in choice["options"])
    return [ending for each in following for ending in endings(question, each, rounds_left - 1)]


@pytest.mark.parametrize(
    ("battlefield", "field", "results"),
    [
        ("Command Tower", "commander_colours", 5),
        ("Chrome Mox", "colours_found", 5),
        ("Birds of Paradise; Mana Reflection", "choose", 5),
        ("City of Brass; Fertile Ground (on a)", "choose", 15),
        ("Vivid Crag; Contamination; Mana Reflection; Utopia Sprawl (on a)", "order", 2),
        ("Forest; Utopia Sprawl (on a); Contamination; Mana Reflection", "chosen", 10),
        ("Sol Ring; Phyrexian Revoker; Forest", "chosen", 2),
        ("Sol Ring; Grand Abolisher (theirs)", "turn", 2),
        ("Ancient Tomb; Blood Moon; Harbinger of the Seas", "assume", 2),
        ("River of Tears", "assume", 2),
        ("Kydele, Chosen of Kruphix", "assume", 11),
    ],
)
def test_the_buttons_lead_to_every_result(battlefield, field, results):
    assert ask("activate", battlefield)["open"][0]["field"] == field
    found = endings("activate", {"battlefield": permanents(battlefield), "source": "a"})
    assert len({(each["legal"], *each["mana"].items()) for each in found}) == results


def test_the_buttons_for_an_order_of_counters():
    battlefield = permanents("Doubling Season; Hardened Scales; Winding Constrictor")
    found = endings("x", {"card": "Endless One", "x": 1, "battlefield": battlefield})
    assert [each["counters"] for each in found] == [4, 5, 6]


def test_only_what_decides_it_is_asked():
    got = ask(
        "could-produce", "Reflecting Pool; Coldsteel Heart; Thriving Isle; Adaptive Automaton; Pithing Needle"
    )
    assert [(each["permanent"], each["field"]) for each in got["open"]] == [("c", "chosen")]
    assert got["choices"][0] == {
        "given": [{"permanent": "c", "field": "chosen", "value": "W"}],
        "types": ["W", "U"],
    }


def test_a_tokens_version_is_asked_for_only_where_they_differ():
    assert ask("could-produce", "Meteor Crater; Saproling")["types"] == ["G"]
    got = ask("activate", "Bighorner Rancher (2 -1/-1); Saproling")
    assert (got["legal"], got["mana"], got["open"][0]["field"]) == (True, None, "version")
    assert ask("activate", "Bighorner Rancher (2 -1/-1); Saproling (version 0)")["mana"] == {"G": 1}


def test_more_unknowns_than_can_be_tried_leave_the_mana_open():
    got = ask("activate", "Bloom Tender; Spirit; Elemental; Soldier; Zombie; Bird")
    assert (got["legal"], got["tapped"], got["mana"]) == (True, True, None)
    assert got["choices"] and got["open"]


@pytest.mark.parametrize(
    ("battlefield", "cause"),
    [
        ("Coldsteel Heart (chosen C)", "chosen: for Coldsteel Heart it should be W, U, B, R or G"),
        ("Thriving Isle (chosen blue)", "should be W, B, R or G"),
        ("Treasure (version 9)", "version: those of Treasure go from 0 to"),
        ("Llanowar Elves; Control Magic (theirs, on a)", "give the two the same controller"),
    ],
)
def test_what_cannot_be_is_refused(battlefield, cause):
    with pytest.raises(Refusal, match=cause):
        ask("activate", battlefield)
