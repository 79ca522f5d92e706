"""Storing, correcting, showing and exporting: what holds for a jump holds for a flip."""

import csv
import io
import json
import sqlite3
import threading
import zipfile
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime

import pytest

from api.store.errors import StoreError
from tests import scripted
from tests.serving import address, client, wait_for


@dataclass(frozen=True)
class Kind:
    name: str
    routes: str
    event: str
    cue: str
    silent_cue: str
    call_route: str
    won: str
    lost: str
    entry: dict
    sent_as: dict

    def throw(self, server, player=None):
        if self.name == "flip":
            return server.flip(player=player)
        server.api.put("/players/up", json={"player": player})
        return server.jump()

    def enter(self, server, **fields):
        return server.api.post(self.routes, json={"outcome": self.lost, **self.entry, **fields})

    def call_now(self, server, **fields):
        return server.api.post(self.call_route, json=fields)

    def send(self, server, video, **query):
        """The upload, and the ids of its calls."""
        upload = server.upload(video, **self.sent_as, **query)
        return upload, upload[self.routes[1:]]


JUMP = Kind(
    "jump",
    "/verdicts",
    "verdict",
    "cleared",
    "overlooked",
    "/table/call",
    "cleared",
    "failed",
    {"creatures": 2},
    {},
)
FLIP = Kind("flip", "/flips", "flip", "flip", "flip", "/flips/call", "hit", "missed", {}, {"flip": "orb"})


@pytest.fixture(params=[JUMP, FLIP], ids=lambda kind: kind.name)
def kind(request):
    return request.param


@pytest.fixture
def other(kind):
    return FLIP if kind is JUMP else JUMP


def ids(server, path="/calls", **query):
    return [call["id"] for call in server.get(path, **query)["items"]]


def rows(server, path, **query):
    content = server.api.get(path, params=query).content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(content, newline="")))


def test_it_is_stored_announced_and_outlives_the_server(server, kind):
    with server.listen() as phone:
        call = kind.throw(server, "Red")
        assert phone.next(kind.event)["id"] == phone.next("latest_call")["call"]["id"] == call["id"]
    [red] = server.get("/players")["items"]
    assert (call["kind"], call["outcome"], call["player_id"]) == (kind.name, kind.won, red["id"])
    server.video(call, "footage")
    server.restart()
    assert server.get("/calls")["items"] == [server.get(address(call))] == [server.get("/calls/latest")]


def test_the_history_holds_both_kinds_and_each_address_only_its_own(desk, kind, other):
    first, between, last = (
        each.enter(desk, player=name).json() for each, name in zip((kind, other, kind), "ABB", strict=True)
    )
    page = desk.get("/calls", limit=2)
    assert ids(desk, limit=2) + ids(desk, cursor=page["next"]) == [last["id"], between["id"], first["id"]]
    assert ids(desk, kind=kind.name) == ids(desk, kind.routes) == [last["id"], first["id"]]
    assert ids(desk, player="b") == ids(desk, player_id=last["player_id"]) == [last["id"], between["id"]]
    assert ids(desk, source="upload") == []
    assert desk.get(f"{other.routes}/latest")["id"] == between["id"]
    assert desk.get("/game")["latest_call"]["kind"] == "jump"
    assert (
        desk.api.put(f"{other.routes}/{last['id']}/override", json={"outcome": "illegal"}).status_code == 404
    )


def test_corrections_are_undone_step_by_step_and_a_stale_one_is_refused(server, kind, other):
    path = address(kind.throw(server))
    assert server.api.put(f"{path}/override", json={"outcome": other.won}).status_code == 422
    server.api.put(f"{path}/override", json={"outcome": kind.lost})
    stale = server.api.put(f"{path}/override", params={"revision": 0}, json={"outcome": "illegal"})
    assert (stale.status_code, stale.json()["code"], stale.json()["current"]["outcome"]) == (
        409,
        "stale",
        kind.lost,
    )
    dismissed = server.api.put(f"{path}/override", json={"outcome": "no_attempt", "note": "<b>"}).json()
    assert (dismissed["measured_outcome"], dismissed["earlier_override"]["outcome"]) == (kind.won, kind.lost)
    undone = [server.api.post(f"{path}/override/undo") for _ in range(3)]
    assert [each.json().get("outcome") for each in undone] == [kind.lost, kind.won, None]


def test_it_waits_out_a_locked_history(server, kind):
    with closing(sqlite3.connect(server.data_dir / "history.sqlite3", isolation_level=None)) as database:
        server.wait_for_state("ready")
        database.execute("BEGIN EXCLUSIVE")
        call = server.flip() if kind is FLIP else server.jump()
        server.api.put(f"{address(call)}/override", json={"outcome": kind.lost}).raise_for_status()
        assert server.get("/game")["history_locked"] and server.get("/table")["warning"] is None
        database.execute("ROLLBACK")
        wait_for(lambda: not server.get("/game")["history_locked"])
        assert database.execute("SELECT id, outcome FROM calls").fetchall() == [(call["id"], kind.lost)]


def test_the_warning_that_it_was_not_stored_goes_once_it_is(server, kind, monkeypatch):
    def full(*_):
        raise StoreError("the disk is full")

    server.wait_for_state("ready")
    server.api.put("/flips/watch", json={})
    with monkeypatch.context() as disk:
        disk.setattr(server.store.history, "add", full)
        server.camera.show(kind.cue)
        assert "This was not stored" in wait_for(lambda: server.get("/table")["warning"])
    with server.listen() as phone:
        assert kind.call_now(server).json()["outcome"] == kind.won
        phone.next("table", warning=None)


def test_a_big_screen_with_only_its_own_key_shows_the_latest_and_follows_a_rename(server, kind, other):
    other.enter(server)
    call = kind.throw(server, "Red")
    server.api.patch(f"/players/{call['player_id']}", json={"name": "Crimson"})
    with client(f"{server.url}/api/v1") as screen:
        screen.get(server.get("/pairing/screen")["url"]).raise_for_status()
        with screen.stream("GET", "/events") as events:
            lines = events.iter_lines()
            assert "event: latest_call" in lines
            latest = json.loads(next(lines).removeprefix("data: "))["call"]
        assert (latest["id"], latest["player"]) == (call["id"], "Crimson")
        assert screen.get(f"{address(call)}/evidence").content.startswith(b"\xff\xd8")
        assert screen.get(f"{address(call)}/replay").status_code == 403
    assert len(server.get("/players")["items"]) == 1


def test_it_has_a_row_in_the_spreadsheet(server, kind):
    call = kind.throw(server, "=Red")
    [row] = rows(server, "/calls/export")
    assert (row["id"], row["kind"], row["outcome"], row["player"]) == (
        call["id"],
        kind.name,
        kind.won,
        "'=Red",
    )
    assert float(row["margin_mm"] or row["gap_mm"]) == (14 if kind is JUMP else -12)
    local = datetime.fromisoformat(call["created_at"]).astimezone().replace(microsecond=0, tzinfo=None)
    assert row["created_at"] == str(local)
    assert len(rows(server, "/verdicts/export")) == len(rows(server, "/calls/export", kind="jump"))
    assert rows(server, "/calls/export", player="Blue") == []


def test_it_has_videos_and_a_saved_case_with_its_features(server, kind):
    call = kind.throw(server)
    server.api.put(f"{address(call)}/override", json={"outcome": kind.lost})
    for part in ("replay", "footage", "clip"):
        assert server.video(call, part).content[4:8] == b"ftyp"
    archive = zipfile.ZipFile(io.BytesIO(server.video(call, "test-case").content))
    [clip] = json.loads(archive.read(f"case-{call['id']}/truth.json"))["clips"]
    assert (clip["flip"] or clip["attempts"][0])["outcome"] == kind.lost
    assert (clip["kind_of_call"], clip["thrown"], clip["features"]) == (
        kind.name,
        True,
        {"clear_of_hand": 0.9},
    )
    assert archive.read(f"case-{call['id']}/{clip['file']}")[4:8] == b"ftyp"


def test_replays_wait_for_a_busy_laptop(server, kind, monkeypatch):
    free, write = threading.Event(), scripted.Judged.write_replay
    monkeypatch.setattr(scripted.Judged, "write_replay", lambda *given, **_: free.wait() and write(*given))
    calls = [kind.throw(server) for _ in range(5)]
    free.set()
    assert [server.video(call).status_code for call in calls] == [200] * 5


def test_a_sent_one_keeps_its_player_counts_once_and_is_shown_on_request(desk, kind, tmp_path):
    red = desk.api.post("/players", json={"name": "Red"}).json()["id"]
    video = scripted.video(tmp_path / "throws.mp4", kind.cue, kind.cue)
    first, found = kind.send(desk, video, player_id=red)
    again, repeated = kind.send(desk, video.read_bytes() + b"\0\0\0\10free")  # not the same bytes
    assert len(found) == 2 and repeated == found == ids(desk, player="Red")[::-1] == ids(desk)[::-1]
    assert first["warnings"] == [] and "judged before" in again["warnings"][0]
    desk.api.delete(f"/uploads/{again['id']}")
    assert desk.api.get("/calls/latest").status_code == 404
    desk.api.post(f"{kind.routes}/{found[0]}/show")
    assert (desk.get("/calls/latest")["id"], desk.get("/calls/latest")["outcome"]) == (found[0], kind.won)


def test_of_two_phones_that_enter_it_the_second_is_told_of_the_first(desk, kind, other):
    known = other.enter(desk).json()["id"]
    first, second = (kind.enter(desk, after=known) for _ in range(2))
    assert (first.status_code, first.json()["measured_outcome"], second.status_code) == (
        201,
        "undecided",
        409,
    )
    assert (second.json()["code"], second.json()["current"]["id"]) == ("newer_call", first.json()["id"])


@pytest.mark.parametrize("same", [True, False])
def test_one_that_was_entered_and_is_then_called_is_asked_about(server, kind, same):
    server.show_silently(kind.silent_cue)
    entered = kind.enter(server, player="Red").json()
    asked = kind.call_now(server)
    assert (asked.status_code, asked.json()["code"], asked.json()["current"]) == (409, "same_throw", entered)
    settled, twice = (kind.call_now(server, same=same).json() for _ in range(2))
    assert (
        settled["measured_outcome"] == kind.won
        and twice["id"] == kind.call_now(server).json()["id"] == settled["id"]
    )
    if same:
        assert (ids(server), settled["outcome"], settled["player"]) == ([entered["id"]], kind.lost, "Red")
        assert server.video(settled).status_code == 200
    else:
        assert ids(server) == [settled["id"], entered["id"]] and server.get(address(entered)) == entered


def test_one_that_came_after_an_entered_one_is_another(server, kind):
    entered = kind.enter(server).json()
    server.show_silently(kind.silent_cue)
    assert kind.call_now(server).json()["id"] != entered["id"]
