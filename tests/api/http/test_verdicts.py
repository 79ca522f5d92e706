import pytest

from tests.serving import wait_for


def test_what_is_not_there_is_a_404_with_a_cause(desk):
    for path in ("/verdicts/latest", "/verdicts/nope", "/verdicts/nope/evidence", "/uploads/nope", "/view"):
        response = desk.api.get(path)
        assert response.status_code == 404 and response.json()["detail"], path


def test_the_replay_honours_range(server):
    verdict = server.jump()
    whole = server.video(verdict).content
    part = server.api.get(f"/verdicts/{verdict['id']}/replay", headers={"Range": "bytes=4-11"})
    assert (part.status_code, part.content) == (206, whole[4:12])


def test_a_replay_that_is_being_made_says_when_to_ask_again(server):
    verdict = server.jump()
    server.video(verdict, "footage")
    wait_for(lambda: not server.store.evidence.videos_expected(verdict["id"]))
    for video in (server.data_dir / "replays").iterdir():
        video.unlink()
    assert server.api.get(f"/verdicts/{verdict['id']}/replay").status_code == 404
    server.store.evidence.expect_videos(verdict["id"])
    response = server.api.get(f"/verdicts/{verdict['id']}/replay")
    assert response.status_code == 503 and int(response.headers["Retry-After"]) > 0


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ({"outcome": "cleared"}, ("cleared", 3, 3)),
        ({"outcome": "cleared", "creatures": 5, "note": "<b>'; --"}, ("cleared", 5, 5)),
        ({"outcome": "no_attempt"}, ("no_attempt", 3, 0)),
    ],
)
def test_an_override_stands_until_it_is_undone(server, call, expected):
    path = f"/verdicts/{server.jump('too_close')['id']}"
    with server.listen() as other_phone:
        changed = server.api.put(f"{path}/override", json=call).json()
        assert other_phone.next("verdict", revision=1)["outcome"] == call["outcome"]
    assert (changed["outcome"], changed["creatures"], changed["counters"]) == expected
    assert changed["override"]["note"] == call.get("note")
    assert changed["measured"] == {"outcome": "undecided", "creatures": 3, "counters": 0}
    undone = server.api.delete(f"{path}/override").json()
    assert (undone["outcome"], undone["override"]) == ("undecided", None)


@pytest.mark.parametrize("call", [{}, {"outcome": "won"}, {"outcome": "failed", "creature": 2}])
def test_a_senseless_override_is_refused(server, call):
    response = server.api.put(f"/verdicts/{server.jump()['id']}/override", json=call)
    assert response.status_code == 422 and isinstance(response.json()["detail"], str)


def test_measuring_again_can_be_refused_done_and_undone(server):
    path = f"/verdicts/{server.jump('failed')['id']}/remeasure"
    assert server.api.put(path, json={"last_creature_at": [0.01, 0.5]}).status_code == 422
    again = server.api.put(path, json={"last_creature_at": [0.5, 0.5]}).json()
    assert (again["outcome"], again["creatures"], again["remeasured"]) == ("cleared", 2, True)
    assert server.api.delete(path).json()["outcome"] == "failed"


def test_trust_is_offered_after_two_unseen_flicks_and_verdicts_say_when_it_is_used(server):
    server.jump("hand_unseen")
    server.jump("too_close")
    assert server.get("/trust") == {"trusting": False, "offered": False}
    server.jump("hand_unseen")
    assert server.get("/trust")["offered"]
    server.api.put("/trust", json={"trusting": True})
    trusted = server.jump("hand_unseen")
    assert (trusted["outcome"], trusted["trusted"]) == ("cleared", True) and "trust" in trusted["summary"]
    assert server.jump("illegal")["outcome"] == "illegal"


def test_a_new_game_keeps_the_history_and_the_longest_jump_ever(server):
    longest = server.jump("long")
    server.jump("cleared")
    assert server.get("/game")["longest_jump"]["id"] == longest["id"]
    game = server.api.post("/game").json()
    assert (game["number"], game["longest_jump"], game["longest_ever"]["id"]) == (2, None, longest["id"])
    assert len(server.verdicts()) == 2


def test_a_paused_camera_is_let_go_and_shows_nothing(server, camera):
    server.wait_for_state("ready")
    assert server.api.get("/view").content.startswith(b"\xff\xd8")
    assert server.api.put("/camera", json={"paused": True}).json()["state"] == "paused"
    assert server.api.get("/view").status_code == 404
    wait_for(lambda: camera.viewers == 0, "the camera to be let go")
    server.api.put("/camera", json={"paused": False})
    assert server.jump()["outcome"] == "cleared"


def test_a_second_tap_builds_on_the_first_and_the_undo_lifts_both(server):
    path = f"/verdicts/{server.jump('cleared')['id']}/remeasure"
    assert server.api.put(path, json={"devil_at": [0.5, 0.2]}).json()["margin_mm"] == -30
    server.restart()
    both = server.api.put(path, json={"last_creature_at": [0.5, 0.5]}).json()
    assert (both["creatures"], both["margin_mm"]) == (2, -30 + 63)
    assert server.api.delete(path).json()["margin_mm"] == 14
    assert server.api.put(path, json={"last_creature_at": [0.5, 0.5]}).json()["margin_mm"] == 14 + 63


def test_measuring_again_names_the_tap_that_it_lacks(server):
    path = f"/verdicts/{server.jump('out_of_view')['id']}/remeasure"
    devil, row = {"devil_at": [0.9, 0.6]}, {"last_creature_at": [0.5, 0.5]}
    assert "devil_at" in server.api.put(path, json={}).json()["detail"]
    assert [server.api.put(path, json=taps).json()["tap"] for taps in (row, devil)] == [
        "devil",
        "last_creature",
    ]
    assert server.api.put(path, json=devil | row).json()["outcome"] == "cleared"
