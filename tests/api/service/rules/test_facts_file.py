import gzip
import json

import pytest

from api.service.rules.catalogue import load_catalogue
from api.service.rules.facts_file import NEWER_FACTS, SHIPPED_FACTS, write_facts
from referee.refusal import Refusal
from tests.referee.desk.boards import ask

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
    ("cards", "cause"), [([], "no cards"), ([MARSH, MARSH | {"colors": "green"}], "item 2 .* its colors")]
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
        (gzip.compress(b'{"version": 1}\nforest\tForest')[:-9], "is damaged"),
        (gzip.compress(b'{"version": 1}\nforest\tForest\tLand\t[{"wings": 2}]'), "is damaged"),
        (gzip.compress(json.dumps({"version": 2}).encode()), "has version 2"),
    ],
    ids=["no gzip", "cut short", "unknown fact", "newer"],
)
def test_a_file_that_cannot_be_used_is_named(tmp_path, content, cause):
    (tmp_path / NEWER_FACTS).write_bytes(content)
    with pytest.raises(Refusal, match=f"{NEWER_FACTS} {cause}"):
        load_catalogue(data_dir=tmp_path).find("Forest")
