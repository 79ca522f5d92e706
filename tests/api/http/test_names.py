import base64
import json

import pytest

from tests.flip_tables import HandlessPipeline, play_once
from tests.media import encode
from tests.named_tables import NamedTable, scan_jpeg
from tests.serving import ThreadServer, wait_for

NAMES = [
    "Sol Ring",
    "Forest",
    "Mox Jet",
    "Serra Angel",
    "Island",
    "Fervor",
]  # of the first six of eight cards
UNKNOWN, FACE_DOWN = 6, 7


def add_deck(server, stand_in, names=NAMES, **more):
    for number, name in enumerate(names):
        stand_in.print(name, scan_jpeg(number), "Artifact")
    return server.api.post("/decks", json={"decklist": "\n".join(names), **more}).raise_for_status().json()


def settled(server):
    return wait_for(lambda: (deck := server.get("/decks")["items"][0])["state"] != "fetching" and deck)


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    folder, table = tmp_path_factory.mktemp("named"), NamedTable(3, 2, 4, face_down={FACE_DOWN})
    with ThreadServer(folder / "data", pipeline=HandlessPipeline()) as server:
        play_once(server, encode(folder / "table.mp4", table.frames(1.2), options={"preset": "ultrafast"}))
        yield server, table


@pytest.fixture
def table(filmed):
    server, table = filmed
    yield server, table
    for deck in server.get("/decks")["items"]:
        server.api.delete(f"/decks/{deck['id']}")


def tap(table, number, route="look", **more):
    return table[0].api.post(f"/names/{route}", json={"at": table[1].tap_on(number), **more})


def test_a_tap_gives_the_name_and_scan_and_no_guess(table, stand_in):
    add_deck(table[0], stand_in)
    deck = settled(table[0])
    card = tap(table, 0).json()
    assert (card["name"], card["type_line"]) == ("Sol Ring", "Artifact")
    assert base64.b64decode(card["jpeg"]).startswith(b"\xff\xd8")
    unknown = tap(table, UNKNOWN).json()
    assert (unknown["name"], unknown["type_line"], unknown["is_covered"]) == (None, None, False)
    assert tap(table, FACE_DOWN).json().get("name") is None
    assert table[0].api.post("/names/look", json={"at": [0.0, 0.0]}).status_code == 422
    table[0].api.patch(f"/decks/{deck['id']}", json={"on": False})
    assert tap(table, 0).json()["name"] is None


def test_teaching_names_a_card_corrects_one_and_tells_nothing_of_the_decks(table, stand_in):
    add_deck(table[0], stand_in)
    settled(table[0])
    in_deck, in_none = (tap(table, UNKNOWN, "teach", name=name).json() for name in ("mox jet", "<b>Frog"))
    assert (in_deck["name"], in_deck["jpeg"]) == ("Mox Jet", in_none["jpeg"])
    tap(table, 0, "teach", name="Black Lotus")
    assert [tap(table, number).json()["name"] for number in (0, 1, UNKNOWN)] == [
        "Black Lotus",
        "Forest",
        "<b>Frog",
    ]
    tap(table, 0, "teach", name=None)
    assert tap(table, 0).json()["name"] == "Sol Ring"
    assert table[0].get("/decks")["items"][1]["scans"] == 1


def test_reading_the_table_gives_names_sides_and_taps_and_shows_the_rest(table, stand_in):
    server, truth = table
    add_deck(server, stand_in)
    settled(server)
    cards = server.api.post("/names/table", json={}).json()["cards"]
    read = {truth.lying_at([(1280 * x, 720 * y) for x, y in card["outline"]]).number: card for card in cards}
    assert [read[number]["name"] for number in range(7)] == [*NAMES, None]
    assert read[UNKNOWN]["jpeg"] and not read[0]["jpeg"]
    for lying in truth.cards[:7]:
        assert (read[lying.number]["side"], read[lying.number]["tapped"]) == (lying.far_side, lying.tapped)


def test_other_phones_hear_a_decks_title_and_never_its_list_even_when_the_fetch_fails(desk, stand_in):
    stand_in.faults = {1: 500}
    with desk.listen() as other:
        added = add_deck(desk, stand_in, ["Sol Ring", "Sol Rnig"], title="Bog")
        assert added["unread"][0]["line"] == 2
        assert "500" in settled(desk)["problem"]
        desk.api.post(f"/decks/{added['deck']['id']}/fetch")
        assert settled(desk)["state"] == "ready"
        heard = json.dumps([other.all("decks"), desk.get("/decks")])
    assert "Bog" in heard and "Sol" not in heard


def test_a_deck_outlasts_a_restart_which_fetches_nothing_and_removing_it_deletes_its_scans(desk, stand_in):
    stand_in.faults = {3: 503}
    add_deck(desk, stand_in, ["Sol Ring", "Mox Jet"])
    settled(desk)
    desk.restart()
    deck = settled(desk)
    assert (deck["title"], deck["state"], deck["scans"], len(stand_in.heard)) == (
        "Deck 1",
        "unfinished",
        1,
        3,
    )
    assert desk.api.delete(f"/decks/{deck['id']}").status_code == 204
    assert not [*desk.data_dir.glob("scans/*"), *desk.data_dir.glob("decks/*")]
    assert desk.api.delete(f"/decks/{deck['id']}").status_code == 404
