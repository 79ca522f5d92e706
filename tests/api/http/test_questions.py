"""A throw that is in doubt is a question (H13)."""

import json
from datetime import timedelta

import pytest

from api.service.calls import questions
from tests import scripted
from tests.serving import wait_for


def left_behind(server):
    return [path for folder in ("evidence", "replays") for path in (server.data_dir / folder).iterdir()]


@pytest.fixture
def asked(server):
    server.api.put("/players/up", json={"player": "Red"})
    return server.question()


def test_it_is_no_call_and_has_its_picture_and_replay(server, asked):
    assert (asked["summary"], asked["if_so"]["outcome"], asked["launch_s"]) == (
        "Was that a jump?",
        "cleared",
        0.1,
    )
    assert server.get("/calls")["items"] == [] and server.get("/players")["up"] == "Red"
    assert server.api.get(f"/verdicts/{asked['id']}").status_code == 404
    path = f"/questions/{asked['id']}"
    assert server.api.get(f"{path}/evidence").content.startswith(b"\xff\xd8")
    assert wait_for(lambda: (got := server.api.get(f"{path}/replay")).status_code != 503 and got).is_success


def test_a_yes_from_two_phones_gives_one_call_to_whoever_was_up(server, asked):
    [red] = server.get("/players")["items"]
    server.api.patch(f"/players/{red['id']}", json={"name": "Crimson"})
    server.api.put("/players/up", json={"player": "Blue"})
    server.restart()
    with server.listen() as phone:
        first, second = (server.api.post(f"/questions/{asked['id']}/yes").json() for _ in range(2))
        assert phone.next("verdict")["id"] == first["id"] == second["id"] == asked["id"]
    assert (first["outcome"], first["player"], server.get("/players")["up"]) == ("cleared", "Crimson", "Blue")
    assert len(server.verdicts()) == 1 and server.get("/questions")["items"] == []
    assert server.api.post(f"/questions/{asked['id']}/no").status_code == 404


def test_a_no_leaves_only_its_features(server, asked):
    assert server.api.post(f"/questions/{asked['id']}/no").status_code == 204
    assert server.api.post(f"/questions/{asked['id']}/yes").status_code == 404
    wait_for(lambda: not server.store.evidence.videos_expected(asked["id"]))
    assert (left_behind(server), server.verdicts(), server.get("/players")["up"]) == ([], [], "Red")
    [clip] = json.loads((server.data_dir / "answers" / f"{asked['id']}.truth.json").read_text())["clips"]
    assert (clip["thrown"], clip["features"], clip["file"]) == (False, {"clear_of_hand": 0.9}, None)


def test_silence_leaves_nothing(server, monkeypatch):
    monkeypatch.setattr(questions, "LIVE_PATIENCE", timedelta(seconds=0.5))
    server.wait_for_state("ready")
    with server.listen() as phone:
        server.camera.show("doubtful")
        while not phone.next("questions")["items"]:
            continue
        phone.next("questions", items=[])
    wait_for(lambda: not left_behind(server))
    assert server.verdicts() == list((server.data_dir / "answers").iterdir()) == []


def test_calling_it_now_is_a_yes(server, asked):
    assert server.api.post("/table/call").json()["id"] == asked["id"]
    assert len(server.verdicts()) == 1 and server.get("/questions")["items"] == []


def test_entering_it_answers_it(server, asked):
    server.api.post("/verdicts", json={"outcome": "failed", "creatures": 2})
    assert server.api.post(f"/questions/{asked['id']}/yes").status_code == 404


def test_a_flip_is_awaited_until_the_yes(server):
    server.wait_for_state("ready")
    server.api.put("/flips/watch", json={"card": "star", "player": "Red"})
    asked = server.question("doubtful_flip")
    assert (asked["kind"], asked["card"]) == ("flip", "star") and server.get("/flips/watch")["coming"]
    assert server.api.post(f"/questions/{asked['id']}/yes").json()["player"] == "Red"
    assert server.get("/flips/watch") == {"coming": None, "ran_out": False}


def test_in_a_sent_video_it_waits_for_its_sender_and_goes_with_a_cancelling(desk, tmp_path, monkeypatch):
    monkeypatch.setattr(questions, "LIVE_PATIENCE", timedelta(0))
    upload = desk.upload(scripted.video(tmp_path / "throws.mp4", "doubtful", "doubtful"))
    [yes, other] = upload["questions"]
    assert upload["verdicts"] == [] and {it["upload_id"] for it in desk.get("/questions")["items"]} == {
        upload["id"]
    }
    assert desk.upload(tmp_path / "throws.mp4")["questions"] == [yes, other]  # sent twice, asked once
    desk.api.post(f"/questions/{yes}/yes")
    assert {"verdicts": [yes], "questions": [other]}.items() <= desk.get(f"/uploads/{upload['id']}").items()
    assert desk.api.delete(f"/uploads/{upload['id']}").json()["questions"] == []
