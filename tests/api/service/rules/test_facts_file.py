import gzip
import json
from pathlib import Path

import pytest

from api.service.rules.catalogue import load_catalogue
from api.service.rules.facts_file import NEWER_FACTS, SHIPPED_FACTS, write_facts
from referee.refusal import Refusal
from tests.referee.desk.boards import ask

RELEASED = Path(__file__).with_name("version-1")
TEXT = "{T}: Add {B}{W}. The marsh remembers."
MARSH = {"name": "Forest", "type_line": "Land", "oracle_text": TEXT, "colors": []}


def test_the_shipped_facts_are_small_and_hold_no_text():
    assert SHIPPED_FACTS.stat().st_size < 2_000_000
    facts = gzip.decompress(SHIPPED_FACTS.read_bytes())
    assert not any(words in facts for words in (b"{T}:", b"you control", b"Whenever", b"this creature"))


def test_newer_facts_lie_over_the_shipped_and_keep_no_text(tmp_path):
    path = tmp_path / NEWER_FACTS
    assert write_facts([MARSH], path) == 1
    assert ask("activate", "Forest; Mana Reflection", load_catalogue(data_dir=tmp_path))["mana"] == {
        "W": 2,
        "B": 2,
    }
    assert b"remembers" not in gzip.decompress(path.read_bytes())


def test_the_same_cards_in_any_order_give_the_same_file(tmp_path):
    cards = [MARSH, MARSH | {"oracle_text": ""}, MARSH | {"name": "Fen"}]
    write_facts(cards, tmp_path / "one")
    write_facts(reversed(cards), tmp_path / "other")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "other").read_bytes()


@pytest.mark.parametrize(
    ("cards", "cause"),
    [
        ([], "no cards"),
        ([MARSH, MARSH | {"colors": "green"}], "item 2 .* its colors"),
        ([{"name": "Forest", "type_line": "Basic Land — Forest"}], "no Oracle text"),
    ],
)
def test_a_failure_changes_nothing(tmp_path, cards, cause):
    path = tmp_path / NEWER_FACTS
    path.write_bytes(b"as before")
    with pytest.raises(Refusal, match=cause):
        write_facts(cards, path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"as before"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"not gzip", "is damaged"),
        (gzip.compress(b'{"version": 1}\nforest\tForest', mtime=0)[:-9], "is damaged"),
        (gzip.compress(b'{"version": 1}\nforest\tForest\tLand\t[{"wings": 2}]', mtime=0), "is damaged"),
        (gzip.compress(json.dumps({"version": 3}).encode(), mtime=0), "has version 3"),
    ],
    ids=["no gzip", "cut short", "unknown fact", "newer"],
)
def test_a_file_that_cannot_be_used_is_named(tmp_path, content, cause):
    (tmp_path / NEWER_FACTS).write_bytes(content)
    with pytest.raises(Refusal, match=f"{NEWER_FACTS} {cause}"):
        load_catalogue(data_dir=tmp_path).find("Forest")


def token(name, type_line, text=""):
    return {"name": name, "layout": "token", "type_line": type_line, "oracle_text": text, "colors": []}


def test_a_newer_token_stands_beside_the_card_or_the_tokens_of_its_name(tmp_path):
    shipped = load_catalogue()
    newer = [token("Sol Ring", "Token Creature — Newt"), token("Soldier", "Token Artifact", "{T}: Add {B}.")]
    write_facts(newer, tmp_path / NEWER_FACTS)
    catalogue = load_catalogue(data_dir=tmp_path)
    assert catalogue.versions("Sol Ring") == shipped.versions("Sol Ring")
    assert catalogue.find("Sol Ring token").type_line == "Token Creature — Newt"
    assert catalogue.versions("Soldier")[:-1] == shipped.versions("Soldier")
    listing = dict(catalogue.listing())
    assert (listing["Sol Ring"], listing["Sol Ring (Token)"]) == ("Artifact", "Token Creature — Newt")
    assert ask("activate", "Sol Ring (Token) (as Forest)", catalogue)["mana"] == {"G": 1}


def test_a_newer_card_leaves_the_token_of_its_name(tmp_path):
    write_facts([MARSH | {"name": "Treasure"}], tmp_path / NEWER_FACTS)
    catalogue = load_catalogue(data_dir=tmp_path)
    assert catalogue.find("Treasure").type_line == "Land"
    assert catalogue.find("Treasure (Token)").is_token


def test_a_card_without_its_text_does_not_hide_the_shipped_one(tmp_path):
    write_facts([MARSH | {"name": "Fen"}, {"name": "Forest", "type_line": "Land"}], tmp_path / NEWER_FACTS)
    catalogue = load_catalogue(data_dir=tmp_path)
    assert ask("activate", "Forest", catalogue)["mana"] == {"G": 1}
    assert dict(catalogue.listing())["Forest"] == "Basic Land — Forest"


@pytest.mark.parametrize(
    ("question", "battlefield", "fields", "expected"),
    [
        ("activate", "Mossy Hollow", {}, {"mana": {"G": 2}}),
        ("activate", "Sol Ring", {}, {"mana": {"R": 3}}),  # the user's file had it otherwise
        ("activate", "Forest", {}, {"mana": {"G": 1}}),  # the user's file had no text for it
        ("activate", "Wax Double (as Mossy Hollow)", {}, {"mana": {"G": 2}}),
        ("activate", "Phyrexian Metamorph (as Arbor Elf); Collector Ouphe", {}, {"legal": False}),
        ("x", "Unbound Flourishing", {"card": "Endless One", "x": 3}, {"counters": 6}),
    ],
)
def test_facts_that_the_last_release_stored_open_and_gain_what_this_one_reads(
    question, battlefield, fields, expected
):
    catalogue = load_catalogue(data_dir=RELEASED)
    assert ask(question, battlefield, catalogue, **fields).items() >= expected.items()
