import gzip
import json

import pytest

from api.service.rules import bulk
from api.service.rules.bulk import read_bulk
from referee.refusal import Refusal

CARDS = [
    {"name": "Mossy Hollow", "type_line": "Land — Cave", "oracle_text": "{T}: Add {G}.\n[+1]: Rest, ]"},
    {"name": "Dûn // Dawn", "card_faces": [{"name": "Dûn"}, {"name": "Dawn"}]},
]
EACH = [json.dumps(card, ensure_ascii=False) for card in CARDS]
LINES = "\n".join(EACH) + "\n"
ARRAY = "[\n" + ",\n".join(EACH) + "\n]\n"
TEXTS = {
    "JSON Lines": LINES,
    "an array as Scryfall writes it": ARRAY,
    "an array on one line": json.dumps(CARDS),
    "an indented array": json.dumps(CARDS, indent=2),
    "Windows line ends and blank lines": LINES.replace("\n", "\r\n\r\n"),
    "two files joined": f"{EACH[0]}\n\ufeff{EACH[1]}",
    "absent fields as null": json.dumps([card | {"power": None} for card in CARDS]),
    "a saved search": json.dumps({"object": "list", "data": CARDS}),
}


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setattr(bulk, "PIECE_CHARACTERS", 7)  # so that a piece ends everywhere

    def cards_in(content):
        (tmp_path / "cards").write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_bulk(tmp_path / "cards"))

    return cards_in


@pytest.mark.parametrize("packed", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", TEXTS)
def test_every_way_of_saving_gives_the_same_cards(read, form, encoding, packed):
    assert read(packed(TEXTS[form].encode(encoding))) == CARDS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no cards"),
        ("[]", "holds no cards"),
        (ARRAY[:-3], "breaks off"),
        (LINES[:-9], "breaks off"),
        (gzip.compress(LINES.encode(), mtime=0)[:-12], "breaks off"),
        (gzip.compress(LINES.encode(), mtime=0)[:-8] + bytes(8), "damaged"),
        (LINES.encode("cp1252"), "not UTF-8"),
        (f"{EACH[0]}\n{{oops}}\n{EACH[1]}", "line 2 is not JSON"),
        (f"{LINES}7\n", "line 3 is not a card"),
        ('{"object": "ruling", "comment": "No."}', "line 1 is not a card"),
        ('{"name": "Dawn"}', "'Dawn', on line 1, has no type line"),
        ('{"name": "Dawn", }', "line 1 is not JSON"),
        ("<!doctype html>", "web page"),
        (b"PK\x03\x04", "zip archive"),
        ('{"data": [{"object": "bulk_data", "name": "Oracle Cards"}]}', "listing"),
        ('{"version": 1, "cards": []}', "--catalogue"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(Refusal, match="it is a folder"):
        list(read_bulk(tmp_path))
