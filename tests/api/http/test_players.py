import csv
import io

import pytest

from api.store import history


def enter(server, outcome="cleared", creatures=2, **fields):
    jump = {"outcome": outcome, "creatures": creatures, **fields}
    return server.api.post("/verdicts", json=jump).raise_for_status().json()


def set_up(server, name):
    return server.api.put("/players/up", json={"player": name}).raise_for_status().json()


def names(server):
    return [player["name"] for player in server.get("/players")["items"]]


def test_whoever_is_up_gets_one_jump_even_after_a_restart(desk):
    set_up(desk, "Red")
    desk.restart()
    with desk.listen() as phone:
        assert [enter(desk)["player"] for _ in range(2)] == ["Red", None]
        assert phone.next("players", up=None)["items"][0]["jumps"]["this_game"]["clears"] == 1


def test_a_record_follows_the_calls_that_stand(server):
    made = {}
    for call in ("long", "cleared", "failed", "too_close", "illegal"):
        set_up(server, "Red")
        made[call] = server.jump(call)["id"]

    def tallies():
        return server.get("/players")["items"][0]["jumps"]

    now = tallies()["this_game"]
    assert (now["attempts"], now["clears"], now["counters"]) == (4, 2, 8)  # a tool leaves the attempt unused
    assert (now["longest"]["verdict_id"], now["closest"]["verdict_id"]) == (made["long"], made["too_close"])
    server.api.put(f"/verdicts/{made['long']}/override", json={"outcome": "no_attempt"})
    server.api.post("/game")
    ever = tallies()["all_time"]
    assert (ever["attempts"], ever["counters"], ever["longest"]["creatures"]) == (3, 3, 3)
    assert tallies()["this_game"]["attempts"] == 0


@pytest.mark.parametrize("typed", ["zoë o'neil", " ZOË  O’NEIL ", "Zoe\u0308\u00a0O'Neil"])
def test_a_name_is_one_player_however_a_keyboard_writes_it(desk, typed):
    desk.api.post("/players", json={"name": "Zoë O'Neil"})
    assert enter(desk, player=typed)["player"] == set_up(desk, typed)["up"] == "Zoë O'Neil"
    assert len(desk.get("/verdicts", player=typed)["items"]) == 1 and len(names(desk)) == 1


def test_jumps_follow_a_renaming_and_outlive_their_player(desk):
    verdict = f"/verdicts/{enter(desk, player='Rde')['id']}"
    set_up(desk, "Blue")
    red, blue = (f"/players/{player['id']}" for player in desk.get("/players")["items"])
    assert desk.api.patch(red, json={"name": "blue"}).status_code == 409
    for name in ("red", "Red"):
        desk.api.patch(red, json={"name": name}).raise_for_status()
        assert desk.get(verdict)["player"] == name
    assert desk.api.patch(blue, json={"away": True}).json()["away"] and desk.get("/players")["up"] is None
    assert not desk.api.post("/players", json={"name": "BLUE"}).json()["away"]
    assert desk.api.delete(red).status_code == 204
    assert desk.get(verdict)["player"] is None and names(desk) == ["Blue"]


def test_the_export_holds_every_page_and_typed_text_stays_text(desk, monkeypatch):
    monkeypatch.setattr(history, "READ_AT_ONCE", 2)
    made = [enter(desk, player=name)["id"] for name in ("=1+1", "Zoë", "Zoë", "Zoë", None)]
    note = 'a "note",\nin two lines'
    desk.api.put(f"/verdicts/{made[1]}/override", json={"outcome": "failed", "note": note})

    def exported(**query):
        content = desk.api.get("/verdicts/export", params=query).content
        assert content.startswith(b"\xef\xbb\xbf")
        return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))

    rows = exported()
    assert [row["id"] for row in rows] == made
    assert (rows[0]["player"], rows[1]["note"], rows[1]["counters"]) == ("'=1+1", note, "0")
    assert [row["id"] for row in exported(player="zoë")] == made[1:4]
