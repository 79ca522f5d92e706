"""A followed token's record, with the scripted judge."""

import pytest

from tests.following import UNCOUNTED, Token
from tests.serving import wait_for


@pytest.fixture
def token(server):
    server.wait_for_state("ready")
    token = Token(server)
    assert token.follow().json()["following"] == "in_sight"
    return token


def test_a_fold_is_asked_about_on_every_phone_and_changes_nothing(server, token):
    with server.listen() as one, server.listen() as another:
        token.fold_on_the_table()
        for phone in (one, another):
            while not (item := phone.next("contortionists")["items"][0])["folded_to"]:
                continue
            assert (item["folded_to"], item["camera_folds"], item["folds"], item["size"]) == (
                "2/2",
                1,
                0,
                "4/4",
            )


def test_two_phones_that_say_yes_record_one_fold(server, token):
    asked = token.fold_on_the_table()
    answers = [server.api.post(f"{token.path}/reading", params={"revision": asked["revision"]}) for _ in "ab"]
    assert [each.status_code for each in answers] == [200, 409]
    assert server.api.post(f"{token.path}/reading").status_code == 409
    assert (token.now["folds"], token.now["folded_to"]) == (1, None)
    assert token.fold_on_the_table()["folded_to"] == "1/1"


def test_the_question_counts_its_counters_and_any_fold_that_is_still_unanswered(server, token):
    server.api.patch(token.path, json={"counters": 1})
    assert token.fold_on_the_table()["folded_to"] == "3/3"
    assert token.fold_on_the_table()["folded_to"] == "2/2"
    assert server.api.post(f"{token.path}/reading").json()["folds"] == 2


@pytest.mark.parametrize("folds_there", [0, 1, 3])
def test_a_count_on_another_card_leaves_the_question_open(server, token, folds_there):
    server.api.post(f"{token.path}/fold")
    token.sighting.folds = 1
    asked = token.fold_on_the_table()
    assert (
        server.table.contortionists.compare(token.id, folds_there).camera_folds == asked["camera_folds"] == 2
    )


def test_a_whole_card_does_not_dispute_a_fold(server, token):
    server.api.post(f"{token.path}/fold")
    assert server.table.contortionists.compare(token.id, 0).camera_folds is None


def test_after_a_no_the_camera_goes_by_the_record(server, token):
    token.fold_on_the_table()
    assert server.api.delete(f"{token.path}/reading").json()["folded_to"] is None
    wait_for(lambda: token.sighting.folds == 0, "the camera to be put right")
    assert (token.now["folds"], token.now["camera_folds"]) == (0, None)
    assert token.fold_on_the_table()["folded_to"] == "2/2"


def test_a_fold_that_was_recorded_by_hand_is_not_asked_about(server, token):
    server.api.post(f"{token.path}/fold")
    token.sighting.folds = 1
    token.show("too_small")
    assert (token.now["folds"], token.now["camera_folds"]) == (1, None)


def test_pointing_finds_a_record_that_is_behind(token):
    assert token.follow((0.5, 0.5)).json()["folded_to"] == "½/½"
    assert (token.now["folds"], token.sighting.folds) == (0, 3)


def test_what_cannot_be_followed_is_refused_with_the_cause(server, token):
    bare = token.follow((0.01, 0.5))
    assert bare.status_code == 422 and "no flat token lies there" in bare.json()["detail"]
    assert token.now["following"] == "in_sight"
    assert server.api.put("/contortionists/none/following", json={"at": UNCOUNTED}).status_code == 404
    server.api.patch(token.path, json={"made_of": "other"})
    assert "neither the printed token nor a card" in token.follow().json()["detail"]
    wait_for(lambda: token.now["following"] is None, "a die to be let go")


def test_a_paused_camera_sees_nothing_and_goes_on_afterwards(server, token):
    server.api.put("/camera", json={"paused": True})
    wait_for(lambda: token.now["following"] == "out_of_sight")
    assert token.follow().status_code == 409
    server.api.put("/camera", json={"paused": False})
    wait_for(lambda: token.now["following"] == "in_sight")


def test_a_judge_that_starts_afresh_has_lost_it(server, token):
    server.camera.show("defect")
    wait_for(lambda: token.now["following"] == "lost")
    wait_for(lambda: token.follow().status_code == 200)
    assert token.now["following"] == "in_sight"


@pytest.mark.parametrize("request_line", ["DELETE {}/following", "DELETE {}", "POST /game"])
def test_the_camera_lets_go(server, token, request_line):
    assert server.api.request(*request_line.format(token.path).split()).is_success
    wait_for(lambda: token.sighting is None)
    assert not any(item["following"] for item in server.get("/contortionists")["items"])


def test_a_restart_ends_the_following_and_keeps_what_was_seen(server, token):
    token.fold_on_the_table()
    server.restart()
    assert (token.now["following"], token.now["folds"], token.now["camera_folds"]) == (None, 0, 1)
