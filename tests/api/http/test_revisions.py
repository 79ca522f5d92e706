"""Changes that name the revision which was seen, and undoing them."""

import pytest

from tests import scripted

ROW = {"last_creature_at": [0.5, 0.5]}


@pytest.mark.parametrize(
    ("method", "route", "body"),
    [
        ("PUT", "override", {"outcome": "failed"}),
        ("DELETE", "override", None),
        ("POST", "override/undo", None),
        ("PUT", "remeasure", ROW),
        ("DELETE", "remeasure", None),
        ("PUT", "player", {"player": "Red"}),
    ],
)
def test_a_stale_correction_is_refused_with_the_verdict_as_it_stands(server, method, route, body):
    path = f"/verdicts/{server.jump()['id']}"
    server.api.put(f"{path}/override", json={"outcome": "illegal"})
    stale = server.api.request(method, f"{path}/{route}?revision=0", json=body)
    assert stale.status_code == 409 and stale.json()["current"]["outcome"] == "illegal"
    assert server.api.request(method, f"{path}/{route}?revision=1", json=body).status_code == 200


def test_a_stale_change_to_a_token_is_refused_and_one_without_a_revision_is_not(desk):
    path = "/contortionists/" + desk.api.post("/contortionists", json={"owner": "Red"}).json()["id"]
    desk.api.post(f"{path}/fold")
    changes = [("PATCH", ""), ("DELETE", ""), ("POST", "/fold"), ("POST", "/undo"), ("POST", "/reading")]
    for method, route in [*changes, ("DELETE", "/reading")]:
        stale = desk.api.request(method, f"{path}{route}?revision=0", json={"counters": 1})
        assert (stale.status_code, stale.json()["current"]["folds"]) == (409, 1), route
    assert desk.api.post(f"{path}/fold").json()["folds"] == 2


def test_undo_goes_one_call_back_and_delete_all_the_way(server):
    path = f"/verdicts/{server.jump()['id']}/override"
    for outcome in ("failed", "illegal", "no_attempt"):
        server.api.put(path, json={"outcome": outcome})
    assert server.api.post(f"{path}/undo").json()["outcome"] == "illegal"
    assert server.api.delete(path).json()["outcome"] == "cleared"
    assert server.api.post(f"{path}/undo").status_code == 409


@pytest.mark.parametrize(("given", "counters"), [(3, [2, 3]), (7, [7, 7])])
def test_a_count_that_repeated_the_cameras_follows_it(server, given, counters):
    path = f"/verdicts/{server.jump('failed')['id']}"
    server.api.put(f"{path}/override", json={"outcome": "cleared", "creatures": given})
    answers = server.api.put(f"{path}/remeasure", json=ROW), server.api.delete(f"{path}/remeasure")
    assert [answer.json()["counters"] for answer in answers] == counters


def test_cancelling_an_upload_dismisses_what_it_had_found(desk, tmp_path):
    with desk.listen() as phone:
        upload_id = desk.send(scripted.video(tmp_path / "stuck.mp4", "cleared", "hang"))
        phone.next("verdict")
    cancelled = desk.api.delete(f"/uploads/{upload_id}").json()
    assert (cancelled["status"], cancelled["error"]) == ("error", "the upload was cancelled")
    assert [verdict["outcome"] for verdict in desk.verdicts()] == ["no_attempt"]


@pytest.mark.parametrize(
    ("content", "detail"),
    [
        (b'{"outcome": "failed", "creatures": 100}', "creatures: should be 99 or less"),
        (b'{"outcome": "failed", "creatures": "two"}', "creatures: should be a whole number"),
        (b'{"outcome": "won", "creatures": 1}', "outcome: should be 'cleared', 'failed' or 'illegal'"),
        (b'{"outcome": "failed"}', "creatures: is missing"),
        (b"[]", "body: should be a JSON object"),
        (b'{"outcome": ', "the body is not JSON: it goes wrong at character 13"),
        (b'{"player": "Zo\xeb"}', "the body cannot be read: send plain JSON, in UTF-8"),
    ],
)
def test_a_refusal_comes_in_our_own_words(desk, content, detail):
    response = desk.api.post("/verdicts", content=content, headers={"Content-Type": "application/json"})
    assert response.json()["detail"] == detail
