"""Flip-offs and practice."""

import pytest

from tests.serving import wait_for

AT_CARD_1 = [0.25, 0.5]


def begin(server, kind, *players):
    server.wait_for_state("ready")
    return server.api.put("/flips/series", json={"kind": kind, "players": players, "aimed_at": AT_CARD_1})


def score(server, flips):
    """Once it has that many."""

    def counted():
        series = server.get("/flips/series")["series"]
        return sum(len(side["flips"]) for side in series["sides"]) == flips and series

    return wait_for(counted)


def is_watching(server):
    return server.get("/flips/watch")["coming"] is not None


def test_a_flip_off_takes_turns_unannounced_until_one_hits_alone_and_that_can_be_undone(server):
    begin(server, "flip_off", "Red", "Blue")
    flips = [server.flip_again(cue) for cue in ("flip", "flip", "wide_flip", "flip")]
    assert [(it["player"], it["series"]) for it in flips] == [("Red", "flip_off"), ("Blue", "flip_off")] * 2
    assert score(server, 4)["winner"] == 1
    wait_for(lambda: not is_watching(server))
    server.api.put(f"/flips/{score(server, 4)['last_flip_id']}/override", json={"outcome": "no_attempt"})
    assert (score(server, 3)["winner"], score(server, 3)["up"]) == (None, 1)
    again = server.flip_again("wide_flip")
    assert (again["player"], again["aimed_at"], score(server, 4)["winner"]) == ("Blue", 1, None)


def test_a_close_flip_holds_up_the_result_until_it_is_settled(server):
    begin(server, "flip_off", "Red", "Blue")
    close, _ = server.flip_again("close_flip"), server.flip_again("wide_flip")
    assert score(server, 2)["winner"] is None
    server.api.put(f"/flips/{close['id']}/override", json={"outcome": "hit"})
    assert score(server, 2)["winner"] == 0


def test_practice_keeps_a_rate_a_streak_and_places_and_stays_out_of_the_records(server):
    begin(server, "practice", "Red")
    for cue in ("flip", "flip", "wide_flip", "flip"):
        server.flip_again(cue)
    [side] = score(server, 4)["sides"]
    assert [side[name] for name in ("settled", "hits", "streak", "best_streak")] == [4, 3, 1, 2]
    assert [flip["at_mm"] for flip in side["flips"][1:3]] == [[-51.5, 0], [-83.5, 0]]
    [red] = server.get("/players")["items"]
    assert red["flips"]["all_time"]["flips"] == 0 and len(server.get("/flips")["items"]) == 4


def test_a_series_outlasts_a_restart_and_a_rename_but_not_a_new_game(desk):
    desk.api.put("/flips/series", json={"kind": "flip_off", "players": ["Red", "Blue"]}).raise_for_status()
    red_id = desk.api.post("/flips", json={"outcome": "hit"}).json()["player_id"]
    desk.restart()
    desk.api.patch(f"/players/{red_id}", json={"name": "Crimson"})
    series = score(desk, 1)
    assert [(side["player"], side["hits"]) for side in series["sides"]] == [("Crimson", 1), ("Blue", 0)]
    desk.api.post("/game")
    assert desk.get("/flips/series") == {"series": None}
    assert desk.api.post("/flips", json={"outcome": "hit"}).json()["series"] is None


@pytest.mark.parametrize(
    ("kind", "players"), [("flip_off", ["Red"]), ("flip_off", ["Red", "red"]), ("practice", ["A", "B"])]
)
def test_the_wrong_players_start_nothing(server, kind, players):
    assert begin(server, kind, *players).status_code == 422
    assert server.get("/flips/series") == {"series": None} and not is_watching(server)


def test_another_card_waits_until_the_series_has_ended(server):
    begin(server, "practice")
    assert server.api.put("/flips/watch", json={"card": "dart"}).status_code == 409
    server.api.delete("/flips/series")
    assert not is_watching(server) and server.flip(card="dart")["series"] is None
