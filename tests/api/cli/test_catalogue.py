import gzip
import json
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.request import urlopen

import pytest
import truststore
from typer.testing import CliRunner

from api.cli.app import app
from api.service.rules import facts_file
from tests.invented_cards import CARDS, HOLLOW, JSON_LINES
from tests.serving import ProcessServer

PACKED = gzip.compress(JSON_LINES, mtime=0)


class BulkData(HTTPServer):
    """Stands in for Scryfall, on the loopback address."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), BulkDataHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.heard, self.missing_bytes = {}, [], 0
        self.offer(PACKED)

    def offer(self, content, field="jsonl_download_uri"):
        files = [{"type": kind, field: f"{self.url}/{kind}"} for kind in ("rulings", "oracle_cards")]
        self.pages = {"/bulk-data": json.dumps({"data": files}).encode(), "/oracle_cards": content}


class BulkDataHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.heard.append(self.headers)
        if self.path not in self.server.pages:
            return self.send_error(404)
        content = self.server.pages[self.path]
        self.send_response(200)
        self.send_header(
            "Content-Length", str(len(content) + self.server.missing_bytes * (self.path != "/bulk-data"))
        )
        self.end_headers()
        return self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def scryfall(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with BulkData() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def data_dir(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def run(data_dir):
    return lambda *words: CliRunner().invoke(app, [*map(str, words), "--data-dir", str(data_dir)])


@pytest.fixture
def fetch(run, scryfall):
    return lambda: run("catalogue", "update", "--listing", f"{scryfall.url}/bulk-data")


@pytest.fixture
def update(run, tmp_path):
    def from_file(content, *more):
        (tmp_path / "bulk").write_bytes(content)
        return run("catalogue", "update", tmp_path / "bulk", *more)

    return from_file


def mana_of(run, name):
    return json.loads(run("rules", "activate", "--card", name, "--json").stdout).get("mana")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_show_says_what_is_known(run):
    shown = run("catalogue", "show", "sol", "ring")
    assert shown.exit_code == 0
    assert (
        "Sol Ring:" in shown.stdout and "Artifact, {1}" in shown.stdout and "ability 0: {T}" in shown.stdout
    )
    assert "devour" in json.loads(run("catalogue", "show", "Mycoloth", "--json").stdout)["questions"]


def test_show_offers_the_nearest_names(run):
    shown = run("catalogue", "show", "Sol Rign")
    assert shown.exit_code == 1 and "Sol Ring" in shown.stderr


def test_show_owns_up_to_what_was_not_understood(run, update):
    update(JSON_LINES)
    assert "Not understood" in run("catalogue", "show", "Riddling Idol").stdout


def test_rules_knows_the_cards_of_a_file_and_still_the_shipped_ones(run, update):
    assert mana_of(run, "Mossy Hollow") is None
    assert json.loads(update(json.dumps(CARDS).encode(), "--json").stdout)["names"] == len(CARDS)
    assert mana_of(run, "Mossy Hollow") == {"G": 2}
    assert mana_of(run, "Forest") == {"G": 1}


def test_serve_knows_them_too(update, data_dir):
    update(PACKED)
    with ProcessServer(data_dir) as server:
        assert server.get("/cards", q="mossy holow")["items"][0] == {
            "name": "Mossy Hollow",
            "type_line": "Land",
        }


@pytest.mark.parametrize(
    ("content", "field"),
    [(PACKED, "jsonl_download_uri"), (json.dumps(CARDS).encode(), "download_uri")],
    ids=["lines", "array"],
)
def test_it_fetches_the_file_that_the_listing_names(run, fetch, scryfall, content, field):
    scryfall.offer(content, field)
    assert fetch().exit_code == 0
    assert mana_of(run, "Mossy Hollow") == {"G": 2}
    assert len(scryfall.heard) == 2
    assert all(
        heard["User-Agent"].startswith("TableReferee/") and heard["Accept"] for heard in scryfall.heard
    )


@pytest.mark.parametrize(
    ("pages", "missing_bytes", "cause"),
    [
        ({"/bulk-data": b"<html>Sign in to the Wi-Fi"}, 0, "does not list a file of Oracle cards"),
        ({"/bulk-data": b'{"data": []}'}, 0, "does not list a file of Oracle cards"),
        ({"/bulk-data": b'{"type": "oracle_cards", "download_uri": "cards.json"}'}, 0, "not a web address"),
        ({"/oracle_cards": None}, 0, "error 404"),
        ({"/oracle_cards": PACKED[:-20]}, 0, "breaks off"),
        ({"/oracle_cards": JSON_LINES}, 9, "broke off"),
    ],
)
def test_a_failed_fetch_changes_nothing(fetch, update, scryfall, data_dir, pages, missing_bytes, cause):
    update(json.dumps(HOLLOW).encode())
    before = contents(data_dir)
    scryfall.pages = {path: page for path, page in (scryfall.pages | pages).items() if page}
    scryfall.missing_bytes = missing_bytes
    failed = fetch()
    assert failed.exit_code == 1 and cause in failed.stderr and "Nothing was changed" in failed.stderr
    assert contents(data_dir) == before


def test_a_server_that_is_down_is_named(fetch, scryfall):
    scryfall.shutdown()
    scryfall.server_close()
    assert f"{scryfall.url}/bulk-data cannot be reached" in fetch().stderr


def test_a_file_that_goes_wrong_half_way_changes_nothing(update, data_dir):
    update(json.dumps(HOLLOW).encode())
    before = contents(data_dir)
    failed = update(JSON_LINES + b"oops\n", "--json")
    assert failed.exit_code == 1 and "line 3 is not JSON" in json.loads(failed.stdout)["error"]
    assert contents(data_dir) == before


def test_a_missing_file_is_named(run, tmp_path):
    failed = run("catalogue", "update", tmp_path / "absent.json")
    assert failed.exit_code == 1 and "absent.json: cannot be read: no such file" in failed.stderr


def test_a_fetch_has_nothing_on_the_disk_for_a_kill_to_leave(fetch, data_dir, tmp_path, monkeypatch):
    temporary, seen = tmp_path / "temporary", []
    temporary.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    write_facts = facts_file.write_facts

    def look_round(cards, path):
        seen.append([*temporary.iterdir(), *data_dir.iterdir()])
        return write_facts(cards, path)

    monkeypatch.setattr(facts_file, "write_facts", look_round)
    assert fetch().exit_code == 0 and seen == [[]]


def test_a_draft_that_a_kill_left_goes_with_the_next_update(update, data_dir):
    data_dir.mkdir()
    (data_dir / "card-facts.gz.partial").write_bytes(b"half")
    update(PACKED)
    assert list(contents(data_dir)) == ["card-facts.gz"]


def test_a_fetch_trusts_the_systems_own_certificates(fetch, monkeypatch):
    contexts = []

    def spy(request, **options):
        contexts.append(options["context"])
        return urlopen(request, **options)

    monkeypatch.setattr("api.service.rules.scryfall.urlopen", spy)
    assert fetch().exit_code == 0
    assert [type(each) for each in contexts] == [truststore.SSLContext] * 2
    assert all(each.check_hostname for each in contexts)
