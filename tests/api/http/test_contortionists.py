import pytest


@pytest.fixture
def token(server):
    return "/contortionists/" + server.api.post("/contortionists", json={"owner": "Left seat"}).json()["id"]


def test_folds_halve_it_and_can_be_taken_back(server, token):
    sizes = [server.api.post(f"{token}/fold").json()["size"] for _ in range(3)]
    assert sizes == ["2/2", "1/1", "½/½"]
    assert server.api.post(f"{token}/undo").json()["folds"] == 2


def test_every_phone_shares_them_and_they_last_until_a_new_game(server, token):
    with server.listen() as other_phone:
        server.api.post(f"{token}/fold")
        while [each["folds"] for each in other_phone.next("contortionists")["items"]] != [1]:
            continue
    server.restart()
    assert [each["folds"] for each in server.get("/contortionists")["items"]] == [1]
    server.api.post("/game")
    assert server.get("/contortionists")["items"] == []


def test_an_owner_who_is_a_player_is_followed_through_a_rename(server, token):
    player_id = server.api.post("/players", json={"name": "left SEAT"}).json()["id"]
    server.api.post("/contortionists", json={"owner_id": player_id})
    server.api.patch(f"/players/{player_id}", json={"name": "Red"})
    owners = [(each["owner"], each["owner_id"]) for each in server.get("/contortionists")["items"]]
    assert owners == [("Red", player_id)] * 2
    assert server.api.post("/contortionists", json={}).status_code == 422


def test_a_die_cannot_be_folded(server, token):
    server.api.patch(token, json={"made_of": "other"})
    assert server.api.post(f"{token}/fold").status_code == 422
    assert server.api.delete(token).status_code == 204
    assert server.api.post(f"{token}/fold").status_code == 404


def test_octo_opus_draws_for_the_chosen_token(server, token):
    server.api.post(f"{token}/fold")
    choices = (token.rpartition("/")[2], None)
    draws = [
        server.api.post("/sacrifice", json={"contortionist_id": each}).json()["draw"] for each in choices
    ]
    assert draws == [2, 1]


def test_a_reading_that_disagrees_waits_for_a_tap(server, token):
    server.wait_for_state("ready")
    asked = {"at": [0.5, 0.5], "contortionist_id": token.rpartition("/")[2]}
    reading = server.api.post("/folds", json=asked).json()
    assert (reading["folds"], reading["size"], reading["draw"]) == (3, "½/½", 4)
    assert (reading["contortionist"]["folds"], reading["contortionist"]["camera_folds"]) == (0, 3)
    assert server.api.get(f"/folds/{reading['id']}/evidence").content.startswith(b"\xff\xd8")
    assert server.api.post(f"{token}/reading").json()["folds"] == 3


def test_a_reading_that_cannot_tell_says_what_would_help(server):
    server.wait_for_state("ready")
    reading = server.api.post("/folds", json={"at": [0.01, 0.5]}).json()
    assert reading["folds"] is None and "tap the token" in reading["summary"]


def test_rules_questions_are_answered_or_refused(desk):
    asked = {"battlefield": [{"id": "a", "card": "forest"}], "source": "a"}
    assert desk.api.post("/rulings/could-produce", json=asked).json()["types"] == ["G"]
    refusal = desk.api.post("/rulings/could-produce", json=asked | {"sauce": 1})
    assert refusal.status_code == 422 and "sauce" in refusal.json()["detail"]
    assert desk.api.post("/rulings/weather", json={}).status_code == 404
