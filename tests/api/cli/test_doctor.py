import gzip
import json
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from api.cli import checks
from api.cli.doctor import doctor
from tests import scripted
from tests.serving import ThreadServer
from tests.vision.video.doubles import FakeCapture
from vision.detect.hands.weights import BUNDLE_NAME, CACHE_VARIABLE
from vision.video.cameras import Camera

VERSION_1 = Path(__file__).parents[1] / "store" / "version-1"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """On a machine with no webcam and no models, whose Wi-Fi address is only ever printed."""
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.delenv("TABLE_REFEREE_MODELS", raising=False)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr("vision.video.cameras.list_cameras", list)
    monkeypatch.setattr("api.http.addresses.hosts_of", lambda _: ["192.0.2.5"])
    monkeypatch.setattr(checks, "SETTLING_S", 0.1)
    monkeypatch.setattr(checks, "MEASURING_S", 0.5)
    app = typer.Typer()
    app.command()(doctor)
    usual = ("--host", "127.0.0.1", "--port", 0, "--data-dir", tmp_path / "data")
    return lambda *options: CliRunner().invoke(app, [*map(str, (*usual, *options))], catch_exceptions=False)


def to_mend(result):
    findings = [json.loads(line) for line in result.stdout.splitlines()]
    found = {each["check"]: each["detail"] for each in findings if each["status"] == "mend"}
    assert result.exit_code == bool(found)
    return found


def test_a_new_machine_has_nothing_to_mend_and_is_left_as_it_was(run, tmp_path):
    result = run()
    assert result.exit_code == 0 and result.stdout.endswith("Nothing to mend.\n")
    assert all(words in result.stdout for words in ("film with a phone", "not fetched yet", "192.0.2.5"))
    assert list(tmp_path.iterdir()) == []


def test_the_report_holds_no_token_password_or_home_folder(run, tmp_path, camera, monkeypatch):
    with ThreadServer(tmp_path / "data", camera, token=None) as server:
        server.jump()
        monkeypatch.setenv("TABLE_REFEREE_TOKEN", server.token)
        report = run("--camera", camera.url.replace("://", "://red:secret@") + "?key=secret").stdout
    assert "1 verdict" in report and "320 × 180" in report
    assert not any(secret in report for secret in (server.token, "secret", str(tmp_path)))


def test_a_webcams_rate_is_counted_and_not_asked_for(run, monkeypatch):
    FakeCapture(picture=0 * scripted.picture(), frame_s=0.1).plug_in(monkeypatch)
    monkeypatch.setattr("vision.video.cameras.list_cameras", lambda: [Camera(0, "Desk camera")])
    detail = to_mend(run("--json"))["camera"]
    assert detail.startswith("0 (Desk camera)") and "too slow" in detail and "dark" in detail


def test_each_fault_gets_its_remedy(run, tmp_path, monkeypatch):
    for folder, name in (("cache", BUNDLE_NAME), ("data", "history.sqlite3")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / name).write_text("damaged " * 100)
    FakeCapture(opens=False).plug_in(monkeypatch)
    monkeypatch.setattr("api.http.addresses.hosts_of", lambda _: ["127.0.0.1"])
    with socket.create_server(("127.0.0.1", 0)) as taken:
        found = to_mend(run("--json", "--camera", 0, "--port", taken.getsockname()[1]))
    remedies = {"camera": "close the other", "hand models": "delete it", "port": "another --port"}
    remedies |= {"address": "join the Wi-Fi", "data folder": "backup"}
    assert {check: remedy for check, remedy in remedies.items() if remedy in found[check]} == remedies


def test_a_file_in_place_of_the_data_folder_is_named(run, tmp_path):
    (tmp_path / "data").touch()
    assert "not a folder" in to_mend(run("--json", "--data-dir", tmp_path / "data" / "in"))["data folder"]


def test_an_older_history_is_read_and_not_migrated(run, tmp_path):
    def contents():
        return {path: path.read_bytes() for path in (tmp_path / "data").rglob("*") if path.is_file()}

    (tmp_path / "data").mkdir()
    with closing(sqlite3.connect(tmp_path / "data" / "history.sqlite3")) as database:
        database.executescript((VERSION_1 / "history.sql").read_text("utf-8"))
    before = contents()
    assert to_mend(run("--json")) == {} and contents() == before


@pytest.mark.parametrize(
    "content", [b"not gzip", gzip.compress(b'{"version": 2}\nfen\tFen\tLand\t[{"wings": 2}]', mtime=0)]
)
def test_damaged_card_facts_are_named(run, tmp_path, content):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "card-facts.gz").write_bytes(content)
    assert "card-facts.gz is damaged; delete it" in to_mend(run("--json"))["card facts"]
