import pytest

from api.service.rules.json_document import MOST_BYTES, parse_json, read_json
from referee.refusal import Refusal


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_the_same_value(encoding, newline):
    text = newline.join(["", "{", '\t"life": "9½"', "}", ""])
    assert parse_json(text.encode(encoding)) == {"life": "9½"}


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        ('{"life": "9½"}'.encode("cp1252"), "byte 11 is not UTF-8"),
        ("{“x”: 1}".encode(), "straight double quotes"),
        (b'{"x": 1,\n}', "comma"),
        (b'{"x": 1 // one\n}', "no comments"),
        (b'{"x": 1}\n{"x": 2}', "line 2, column 1: more follows"),
        (b'{"x": ', "ends too soon"),
        (b'{"cast": True}', "expecting value, at 'True}'"),
        (b"{\\rtf1\\ansi", "rich text"),
        (b'{"x": 1, "x": 2}', "'x' is given twice"),
        (b'{"x": NaN}', "NaN is not a number"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(b"9" * 5000, "too many digits", id="long"),
        pytest.param(b" " * (MOST_BYTES + 1), "larger than the limit", id="large"),
    ],
)
def test_what_cannot_be_read_names_its_cause(raw, cause):
    with pytest.raises(Refusal, match=cause):
        parse_json(raw)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(Refusal, match="no such file"):
        read_json(tmp_path / "absent.json")
    with pytest.raises(Refusal, match="folder"):
        read_json(tmp_path)
