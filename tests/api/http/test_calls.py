"""Calling a jump that the camera missed, and entering one by hand."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import scripted
from tests.serving import ThreadServer, wait_for

DEVIL_PAST, DEVIL_SHORT, DEVIL_IN_A_CROWD = ({"devil_at": at} for at in ([0.5, 0.7], [0.5, 0.2], [0.9, 0.7]))
ROW = {"last_creature_at": [0.5, 0.5]}


def call(server, taps=None):
    return server.api.post("/table/call", json=taps)


def enter(server, **fields):
    return server.api.post("/verdicts", json={"outcome": "cleared", "creatures": 4} | fields)


def at_once(request):
    with ThreadPoolExecutor(6) as phones:
        return list(phones.map(lambda _: request(), range(6)))


def test_a_call_finds_an_overlooked_throw_and_tells_every_phone(server):
    server.show_silently("overlooked")
    with server.listen() as other_phone:
        verdict = call(server).json()
        assert other_phone.next("verdict")["id"] == verdict["id"]
    assert (verdict["outcome"], verdict["source"], verdict["entered"]) == ("cleared", "live", False)
    assert server.video(verdict).status_code == 200


def test_a_call_asks_for_each_tap_by_code(server):
    server.show_silently("unseen")
    asked = [call(server, taps) for taps in ({}, {"devil_at": [0.01, 0.5]}, DEVIL_IN_A_CROWD)]
    assert [(each.status_code, each.json()["tap"]) for each in asked] == [
        (422, "devil"),
        (422, "devil"),
        (422, "last_creature"),
    ]
    assert "no card lies there" in asked[1].json()["detail"] and not server.verdicts()
    verdict = call(server, DEVIL_IN_A_CROWD | ROW).json()
    assert (verdict["creatures"], verdict["remeasured"], verdict["replay"]) == (2, False, "none")


def test_a_call_that_no_tap_can_help_asks_for_none(server):
    server.show_silently("swept_up")
    assert (call(server).status_code, call(server).json()) == (422, {"detail": "no card is in view"})


@pytest.mark.parametrize("taps", [{"devil_at": [1.5, 0]}, {"devil_at": [0.5]}, {"devil": [0.5, 0.5]}])
def test_a_senseless_tap_is_refused_by_name(desk, taps):
    assert call(desk, taps).status_code == 422 and "devil" in call(desk, taps).json()["detail"]


def test_without_a_camera_a_call_says_so(desk):
    assert call(desk).status_code == 409 and "No camera" in call(desk).json()["detail"]


def test_a_paused_camera_is_not_called_on(server):
    server.show_silently("overlooked")
    server.api.put("/camera", json={"paused": True})
    assert call(server).status_code == 409 and "paused" in call(server).json()["detail"]


@pytest.mark.parametrize(("cue", "status"), [("overlooked", 200), ("unseen", 409)])
def test_a_lost_camera_gives_what_it_saw_but_asks_for_no_tap(server, camera, cue, status):
    server.show_silently(cue)
    camera.unplug()
    server.wait_for_state("camera_lost")
    assert call(server).status_code == status


@pytest.mark.parametrize(("cue", "taps"), [("overlooked", None), ("unseen", DEVIL_PAST)])
def test_phones_that_call_at_once_get_one_verdict(server, cue, taps):
    server.show_silently(cue)
    answers = at_once(lambda: call(server, taps).json())
    [verdict] = server.verdicts()
    assert {(each["id"], each["revision"]) for each in answers} == {(verdict["id"], 0)}


def test_a_jump_that_has_a_verdict_is_not_counted_again_but_the_next_one_is(server):
    first = server.jump("failed")
    assert call(server).json()["id"] == first["id"]
    server.show_silently("overlooked")
    assert call(server).json()["id"] != first["id"] and len(server.verdicts()) == 2


def test_taps_on_a_jump_that_has_a_verdict_measure_it_again(server):
    path = f"/verdicts/{server.jump()['id']}/remeasure"
    again = call(server, DEVIL_SHORT).json()
    assert (again["outcome"], again["remeasured"], len(server.verdicts())) == ("failed", True, 1)
    assert call(server).json()["outcome"] == "failed"
    assert server.api.put(path, json=ROW).json()["margin_mm"] == -30 + 63
    assert server.api.delete(path).json()["margin_mm"] == 14


def test_a_margin_that_comes_later_is_laid_over_a_verdict_without_one(server, camera):
    verdict = server.jump("out_of_view")
    camera.show("comes_to_rest")
    wait_for(lambda: server.get(f"/verdicts/{verdict['id']}")["remeasured"])
    assert [each["outcome"] for each in server.verdicts()] == ["cleared"]


def test_an_entered_jump_is_a_live_verdict_under_the_players_call(server):
    server.wait_for_state("ready")
    with server.listen() as other_phone:
        response = enter(server, player=" <b>Zoë</b> ")
        assert other_phone.next("verdict")["revision"] == 0
    verdict = response.json()
    assert (response.status_code, verdict["source"], verdict["reason"]) == (201, "live", "rest_unseen")
    assert (verdict["outcome"], verdict["counters"], verdict["margin_mm"]) == ("cleared", 4, None)
    assert verdict["measured"] == {"outcome": "undecided", "creatures": 4, "counters": 0}
    path = f"/verdicts/{verdict['id']}"
    assert server.api.get(f"{path}/evidence").content == server.api.get("/view").content
    server.restart()
    again = server.api.put(f"{path}/remeasure", json=DEVIL_SHORT).json()
    assert (again["outcome"], again["measured"]["outcome"]) == ("cleared", "failed")
    assert server.api.delete(f"{path}/override").json()["player"] == "<b>Zoë</b>"


def test_a_jump_can_be_entered_without_a_camera(desk):
    verdict = enter(desk, outcome="failed", player=" ").json()
    path = f"/verdicts/{verdict['id']}"
    assert (verdict["outcome"], verdict["player"], verdict["can_remeasure"]) == ("failed", None, False)
    assert desk.api.get(f"{path}/evidence").content.startswith(b"\xff\xd8")
    assert "not seen" in desk.api.get(f"{path}/replay").json()["detail"]
    refused = desk.api.put(f"{path}/remeasure", json=DEVIL_PAST)
    assert refused.status_code == 422 and "saw no cards" in refused.json()["detail"]


def test_a_jump_entered_during_a_pause_keeps_nothing_from_the_camera(server, tmp_path):
    server.wait_for_state("ready")
    server.api.put("/camera", json={"paused": True})
    verdict = enter(server).json()
    with ThreadServer(tmp_path / "other") as desk:
        plain = desk.api.get(f"/verdicts/{enter(desk).json()['id']}/evidence").content
    assert server.api.get(f"/verdicts/{verdict['id']}/evidence").content == plain
    assert not verdict["can_remeasure"]


def test_a_defect_in_the_judge_does_not_keep_a_jump_from_being_entered(server, monkeypatch):
    server.wait_for_state("ready")
    monkeypatch.setattr(scripted.Judge, "scene", lambda _: 1 / 0)
    assert enter(server).status_code == 201


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"outcome": "undecided"}, "outcome"),
        ({"creatures": 0}, "at least one creature"),
        ({"creatures": -1}, "creatures"),
        ({"creatures": None}, "creatures"),
        ({"player": "x" * 41}, "player"),
    ],
)
def test_a_senseless_entry_is_refused(desk, fields, cause):
    response = enter(desk, **fields)
    assert response.status_code == 422 and cause in response.json()["detail"] and not desk.verdicts()


def test_of_phones_that_enter_a_jump_at_once_only_one_is_heard(desk):
    assert sorted(at_once(lambda: enter(desk, after="").status_code)) == [201, *[409] * 5]
    [first] = desk.verdicts()
    assert [enter(desk, after=first["id"]).status_code for _ in range(2)] == [201, 409]
    assert enter(desk).status_code == 201


def test_after_a_restart_a_jump_that_may_still_lie_there_is_asked_about(server):
    verdict = server.jump()
    server.restart()
    server.wait_for_state("ready")
    assert call(server, DEVIL_PAST).json()["current"]["id"] == verdict["id"]
    assert call(server, DEVIL_PAST | {"same": True}).json()["id"] == verdict["id"]


def test_taps_are_read_on_the_view_that_was_held_until_the_camera_is_paused(server):
    server.show_silently("unseen")
    held = {"view": server.api.get("/view", params={"hold": True}).headers["X-View-Id"]}
    server.show_silently("swept_up")
    assert [call(server, DEVIL_PAST | view).status_code for view in ({}, held)] == [422, 200]
    assert call(server, DEVIL_PAST | {"view": "another"}).json()["code"] == "view_gone"
    server.api.put("/camera", json={"paused": True})
    assert server.api.post("/folds", json=held).json()["code"] == "view_gone"
