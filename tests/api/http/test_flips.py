import threading

import pytest

from api.service.judging.pipeline import Pipeline
from api.service.live import flip_watch, live_calls
from referee.dexterity.thrown_cards import CARDS
from tests import scripted
from tests.flip_tables import BARE_AT, ORB_CLIP, UNTOUCHED_AT, flipping_table, stored_flip
from tests.serving import wait_for


@pytest.mark.slow
def test_a_flip_that_is_coming_is_judged_once_and_only_at_the_card_aimed_at(tmp_path):
    with flipping_table(tmp_path) as server, server.listen() as phone:
        server.wait_for_state("ended")
        assert server.get("/flips")["items"] == []  # nobody had said that one was coming (H9)
        assert server.api.put("/flips/watch", json={"aimed_at": BARE_AT}).status_code == 422
        watch = server.api.put("/flips/watch", json={"aimed_at": UNTOUCHED_AT, "player": "Red"}).json()
        assert {"card": "orb", "aimed": True, "player": "Red"}.items() <= watch["coming"].items()
        flip = phone.next("flip")
        assert (flip["outcome"], flip["player"], flip["source"]) == ("missed", "Red", "live")
        assert flip["closest"]["number"] == flip["aimed_at"] and flip["closest"]["gap_mm"] > 30
        phone.next("flip_watch", coming=None)
        every = server.api.put(f"/flips/{flip['id']}/aim", json={"card": "star"}).json()
        assert (every["outcome"], len(every["touched"])) == ("hit", 2)
        assert server.verdicts() == phone.all("verdict") == []


@pytest.mark.slow
def test_a_flip_that_was_just_made_is_looked_up_and_not_counted_twice(tmp_path):
    with flipping_table(tmp_path, repeats=False) as server:
        server.wait_for_state("ended")
        flip = wait_for(lambda: (got := server.api.post("/flips/call", json={})).is_success and got.json())
        again = server.api.post("/flips/call", json={"card": "star"}).json()
        assert (flip["outcome"], len(flip["touched"]), again["id"]) == ("hit", 2, flip["id"])
        assert server.api.get(f"/flips/{flip['id']}/evidence").headers["content-type"] == "image/jpeg"
        for part in ("replay", "footage", "clip"):
            path = f"/flips/{flip['id']}/{part}"
            video = wait_for(lambda path=path: (got := server.api.get(path)).status_code != 503 and got)
            assert video.headers["content-type"] == "video/mp4"
        assert len(server.get(f"/flips/{flip['id']}/replay/frames")["times_s"]) > 10


@pytest.mark.slow
def test_the_demo_announces_its_own_flip(tmp_path):
    with flipping_table(tmp_path, repeats=False, flips=(str(ORB_CLIP),)) as server:
        [flip] = wait_for(lambda: server.get("/flips")["items"])
        assert flip["outcome"] == "hit"


@pytest.mark.slow
def test_a_sent_video_gives_flips_in_a_field_of_their_own(desk, monkeypatch):
    monkeypatch.setattr(desk.table.uploads, "_pipeline", Pipeline())

    def sent(content):
        response = desk.api.post("/uploads", params={"flip": "star"}, files={"file": ("flip", content)})
        return desk.wait_for_upload(response.json()["id"])

    upload = sent(ORB_CLIP.read_bytes())
    [flip_id] = upload["flips"]
    assert (upload["verdicts"], upload["flipped"], desk.verdicts()) == ([], "star", [])
    assert desk.get(f"/flips/{flip_id}")["summary"].startswith("Hit: the Star lies on 2 cards")
    assert desk.api.get("/flips/latest").status_code == 404  # it is its sender's until it is shown
    desk.api.post(f"/flips/{flip_id}/show")
    assert desk.get("/flips/latest")["id"] == flip_id
    assert sent(scripted.jpeg(scripted.picture()))["error"] == "this is a picture, not a video"


def test_an_aim_lies_dormant_for_the_star_and_a_senseless_one_is_refused(desk):
    path = f"/flips/{stored_flip(desk, -5, 30)['id']}/aim"
    aims = [{"card": "orb", "aimed_at": 2}, {"card": "star"}, {"card": "orb"}, {"card": "orb"}]
    assert [desk.api.put(path, json=aim).json()["aimed_at"] for aim in aims] == [2, None, 2, None]
    for aim in ({"card": "orb", "aimed_at": 3}, {"card": "star", "aimed_at": 1}):
        assert desk.api.put(path, json=aim).status_code == 422


def test_an_awaited_flip_follows_a_rename_and_makes_no_second_player(server):
    server.wait_for_state("ready")
    red = server.api.put("/flips/watch", json={"player": "Red"}).json()["coming"]["player_id"]
    with server.listen() as phone:
        server.api.patch(f"/players/{red}", json={"name": "Crimson"})
        while phone.next("flip_watch")["coming"]["player"] != "Crimson":
            continue
        server.camera.show("flip")
        assert phone.next("flip")["player_id"] == red and len(server.get("/players")["items"]) == 1


def test_a_flip_that_is_still_being_stored_leaves_the_next_wait_standing(server, monkeypatch):
    next_is_awaited, store_call = threading.Event(), live_calls.store_call
    monkeypatch.setattr(live_calls, "store_call", lambda *given: (store_call(*given), next_is_awaited.wait()))
    with server.listen() as phone:
        server.flip(player="Red")
        server.api.put("/flips/watch", json={"player": "Blue"})
        next_is_awaited.set()
        phone.next("flip")
    assert server.flip_again()["player"] == "Blue"


def test_a_late_yes_leaves_the_next_players_wait_standing(server):
    server.wait_for_state("ready")
    server.api.put("/flips/watch", json={"player": "Red"})
    asked = server.question("doubtful_flip")
    server.api.put("/flips/watch", json={"player": "Blue"})
    assert server.api.post(f"/questions/{asked['id']}/yes").json()["player"] == "Red"
    assert server.get("/flips/watch")["coming"]["player"] == "Blue"


def test_a_wait_that_runs_out_says_so_even_without_a_picture(server, monkeypatch):
    monkeypatch.setattr(flip_watch, "WAIT_S", 0.3)
    server.wait_for_state("ready")
    with server.listen() as phone:
        server.api.put("/flips/watch", json={})
        server.api.put("/camera", json={"paused": True})
        phone.next("flip_watch", coming=None, ran_out=True)
    assert server.api.delete("/flips/watch").json() == {"coming": None, "ran_out": False}


def test_flips_count_in_a_players_record_which_follows_a_new_name(desk):
    for gap_mm, outcome in ((-5, None), (5, None), (-5, "no_attempt")):
        path = f"/flips/{stored_flip(desk, gap_mm)['id']}"
        desk.api.put(f"{path}/player", json={"player": "Red"})
        if outcome:
            desk.api.put(f"{path}/override", json={"outcome": outcome})
    desk.api.post("/game")
    [red] = desk.get("/players")["items"]
    assert red["flips"] == {"this_game": {"flips": 0, "hits": 0}, "all_time": {"flips": 2, "hits": 1}}
    desk.api.patch(f"/players/{red['id']}", json={"name": "Blue"})
    first = desk.get("/flips", player="blue", limit=2)
    second = desk.get("/flips", player="blue", cursor=first["next"])
    assert [each["outcome"] for each in first["items"] + second["items"]] == ["no_attempt", "missed", "hit"]


def test_without_a_camera_no_flip_is_awaited(desk):
    assert desk.api.put("/flips/watch", json={}).status_code == 409


def test_an_old_school_table_must_say_what_was_chosen_and_the_star_takes_a_list(server):
    assert server.api.put("/flips/rules", json={"old_school": True}).json() == {"old_school": True}
    server.restart()
    flip = server.flip(card="star")
    assert (flip["outcome"], flip["reason"], flip["aimed_at"]) == ("undecided", "not_aimed", None)
    aimed = server.api.put(f"/flips/{flip['id']}/aim", json={"card": "star", "aimed_at": [2, 1]}).json()
    assert (aimed["outcome"], aimed["aimed_at"]) == ("hit", [1, 2]) and "O7" in aimed["rulings"]
    tapped = server.flip(card="star", aimed_at=[[0.75, 0.5]])
    assert (tapped["outcome"], tapped["aimed_at"]) == ("missed", [2])


@pytest.mark.parametrize(("card", "rules"), CARDS.items())
def test_every_card_is_awaited_sent_entered_and_overridden(server, tmp_path, card, rules):
    won, lost, _ = rules.outcomes
    live = server.flip(card=card, player="Red")
    assert (live["card"], live["outcome"], server.get("/game")["last_flipped"]) == (card, won, card)
    [sent_id] = server.upload(scripted.video(tmp_path / "flip.mp4", "flip"), flip=card.value)["flips"]
    assert server.get(f"/flips/{sent_id}")["outcome"] == won
    assert server.api.post("/flips", json={"card": card, "outcome": lost}).json()["outcome"] == lost
    assert server.api.put(f"/flips/{live['id']}/override", json={"outcome": lost}).json()["outcome"] == lost
    foreign = "hit" if won == "landed" else "landed"
    assert server.api.put(f"/flips/{live['id']}/override", json={"outcome": foreign}).status_code == 422
    assert server.api.post("/flips", json={"card": card, "outcome": foreign}).status_code == 422
    assert server.video(live, "clip").headers["content-type"] == "video/mp4"
    [red] = server.get("/players")["items"]
    assert red["flips"]["this_game"]["flips"] == (1 if card in ("orb", "star") else 0)
