import json
from itertools import pairwise

import cv2
import pytest
from typer.testing import CliRunner

from api.cli.app import app
from api.service.scans import scryfall_scans
from api.store.decks import DeckStore
from tests.media import CLIPS, picture_at
from tests.named_tables import NamedTable, scan_jpeg, scans_from_clip
from vision.detect.cards.finder import find_cards


@pytest.fixture
def run(tmp_path):
    def invoke(*words):
        result = CliRunner().invoke(app, [*map(str, words), "--json", "--data-dir", str(tmp_path / "data")])
        return result, json.loads(result.stdout or "null")

    return invoke


@pytest.fixture
def fetch(run, tmp_path):
    def with_list(text, encoding="utf-8"):
        (tmp_path / "Bog.txt").write_text(text, encoding=encoding)
        return run("catalogue", "pictures", tmp_path / "Bog.txt")

    return with_list


@pytest.fixture
def store(tmp_path):
    return DeckStore(tmp_path / "data")


@pytest.fixture(scope="module")
def photo(tmp_path_factory):
    path = tmp_path_factory.mktemp("photo") / "table.jpg"
    cv2.imwrite(str(path), NamedTable(2, rows=1, columns=3).picture())
    return path


def scans_of(store):
    [deck] = store.all()
    assert not store.unfetched(deck)
    return sorted(scan.name for scan in deck.scans)


def names_in(report):
    return {card["name"] for card in report["cards"]}


def test_a_folder_names_cards_by_its_files_and_a_damaged_one_is_only_left_out(run, photo, tmp_path, caplog):
    assert all("name" not in card for card in run("cards", photo)[1]["cards"])
    assert run("cards", photo, "--pictures", tmp_path)[0].exit_code == 2
    files = {"Mo\u0302ra~2.JPG": scan_jpeg(0), "Idol.jpg": scan_jpeg(1), "._Idol.jpg": b"", "Torn.jpg": b"?"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    assert names_in(run("cards", photo, "--pictures", tmp_path)[1]) == {"Môra", "Idol", None}
    assert [record.args[0] for record in caplog.records] == [str(tmp_path / "Torn.jpg")]


def test_fetched_scans_are_used_without_the_flag(run, fetch, stand_in, photo):
    stand_in.print("Sol Ring", scan_jpeg(2))
    result, report = fetch("1 Sol Ring\n1 Sol Rnig\n1 Mox Jet", "utf-16")
    assert "names are sent to Scryfall" in result.stderr
    assert (report["title"], report["scans"], report["not_found"]) == ("Bog", 1, ["Mox Jet"])
    assert "Sol Ring" in report["unread"][0]["why"]
    assert names_in(run("cards", photo)[1]) == {"Sol Ring", None}


def test_it_takes_the_printing_or_else_each_art_within_the_cap(fetch, stand_in, store):
    for name, art in [
        ("Sol Ring", "a"),
        ("Sol Ring", "b"),
        ("Mox Jet", "c"),
        ("Mox Jet", "c"),
        ("Mox Jet", "d"),
    ]:
        stand_in.print(name, art=art)
    stand_in.print("Mox Jet // Mox Jet", layout="art_series", card_faces=[{"name": "Mox Jet"}])
    for _ in range(scryfall_scans.MOST_ARTS + 5):
        stand_in.print("Forest", b"\xff\xd8\xff\xd9", "Basic Land")
    fetch("1 Sol Ring (TST) 2\n1 Mox Jet\n9 Forest")
    assert scans_of(store) == ["Forest"] * scryfall_scans.MOST_ARTS + ["Mox Jet"] * 2 + ["Sol Ring"]


def test_a_printing_that_is_missing_or_is_another_card_falls_back_on_the_name(fetch, stand_in, store):
    for name in ("Black Lotus", "Sol Ring", "Mox Jet"):
        stand_in.print(name)
    fetch("1 Sol Ring (TST) 1\n1 Mox Jet (ZZZ) 9")
    assert scans_of(store) == ["Mox Jet", "Sol Ring"]


def test_two_sides_give_two_scans_and_two_halves_one(fetch, stand_in, store):
    names = "Delver of Secrets", "Insectile Aberration"
    sides = [{"name": name, "image_uris": stand_in.picture(scan_jpeg(0))} for name in names]
    stand_in.print(" // ".join(names), card_faces=sides)
    stand_in.print("Fire // Ice", card_faces=[{"name": "Fire"}, {"name": "Ice"}])
    fetch("1 Delver of Secrets\n1 Fire // Ice")
    assert scans_of(store) == ["Delver of Secrets", "Fire", "Insectile Aberration"]


def test_a_fetch_that_breaks_off_goes_on_where_it_stopped(fetch, stand_in, store):
    for _ in range(3):
        stand_in.print("Sol Ring")
    stand_in.faults = {3: 503}
    result, report = fetch("Sol Ring")
    assert result.exit_code == 1 and "503" in report["error"]
    assert fetch("Sol Ring")[0].exit_code == 0
    assert scans_of(store) == ["Sol Ring"] * 3
    assert (len(stand_in.asked("/cards")), len(stand_in.asked("/normal"))) == (1, 4)


def test_it_keeps_the_pace_and_waits_out_a_429(fetch, stand_in, store, monkeypatch):
    monkeypatch.setattr(scryfall_scans, "GAP_S", 0.05)
    monkeypatch.setattr(scryfall_scans, "COOLING_S", 0.2)
    for _ in range(80):
        stand_in.print("Sol Ring", b"\xff\xd8\xff\xd9")
    stand_in.faults = {2: 429}
    fetch("\n".join(f"1 Sol Ring (TST) {number}" for number in range(1, 81)))
    first_s, second_s = (after[1] - before[1] for before, after in pairwise(stand_in.asked("/cards")))
    assert first_s >= 0.05 and second_s >= 0.2
    assert len(scans_of(store)) == 80


def test_a_page_in_place_of_a_scan_is_not_kept(fetch, stand_in, store):
    stand_in.print("Sol Ring", b"<html>Sign in to this Wi-Fi</html>")
    assert "whole picture" in fetch("Sol Ring")[1]["error"]
    assert store.unfetched(store.all()[0])


def test_a_deck_of_version_1_opens_and_a_newer_one_is_left_alone(store, tmp_path):
    (folder := tmp_path / "data" / "decks").mkdir(parents=True)
    stored = (
        '{"title":"Bog","entries":[{"name":"Idol","set_code":null,"number":null}],"to_look_up":[],'
        '"not_found":[],"scans":[{"name":"Idol","file":"ab.jpg","type_line":"Artifact","url":null}],'
        '"on":false,"id":"a1","created_at":"2027-01-02T09:00:00Z","version":1}'
    )
    (folder / "a1.json").write_text(stored)
    (folder / "b2.json").write_text(stored.replace("a1", "b2").replace(":1}", ":2}"))
    store.remove("b2")
    assert [(deck.title, deck.on, deck.scans[0].name) for deck in store.all()] == [("Bog", False, "Idol")]
    assert (folder / "b2.json").exists()


@pytest.mark.slow
def test_a_jumps_row_warns_of_a_card_that_is_no_creature(run, tmp_path):
    picture = picture_at("close-fail.mp4", 1.5)
    middles_px = [tuple(card.corners_px.mean(axis=0)) for card in find_cards(picture)]
    for number, jpeg in enumerate(scans_from_clip("close-fail.mp4", 1.5, *middles_px)):
        (tmp_path / f"Forest~{number}.jpg").write_bytes(jpeg)
    [jump] = run("judge", CLIPS / "close-fail.mp4", "--pictures", tmp_path)[1]["attempts"]
    assert [card["name"] for card in jump["row"]] == ["Forest", "Forest"]
    assert jump["summary"].endswith("2 × Forest, in the row, are no creatures: check the count.")
