from api.http.routes.rulings import ShowRequest
from api.service.rules.catalogue import load_catalogue
from api.service.rules.facts_file import NEWER_FACTS, write_facts
from tests.invented_cards import CARDS
from tests.serving import client, wait_for

FOREST = {"battlefield": [{"id": "a", "card": "Forest"}], "source": "a"}


def names(desk, typed):
    return [card["name"] for card in desk.get("/cards", q=typed)["items"]]


def test_a_few_letters_find_a_card(desk):
    assert desk.get("/cards", q="sol rign")["items"][0] == {"name": "Sol Ring", "type_line": "Artifact"}
    meant = {
        "for": "Forest",
        "walkng bal": "Walking Ballista",
        "devil k": "Devil K. Nevil",
        "sapro": "Saproling",
        "treasure token": "Treasure",
        "token treas": "Treasure",
        "shapeshifter": "Shapeshifter",
        "shapeshifter tok": "Shapeshifter (Token)",
    }
    assert {typed: names(desk, typed)[0] for typed in meant} == meant
    assert names(desk, "") == names(desk, "%_\0") == []
    assert desk.api.get("/cards", params={"q": "a" * 201}).status_code == 422
    with client(desk.url) as stranger:
        assert stranger.get("/api/v1/cards?q=for").status_code == 401


def test_a_profile_says_what_a_card_can_be_asked(desk):
    assert "x" in desk.get("/cards/profile", name="walking ballista")["questions"]
    assert "Sol Ring" in desk.api.get("/cards/profile", params={"name": "Sol Rign"}).json()["detail"]


def test_a_refusal_says_which_card_to_leave_out(desk, tmp_path):
    write_facts(CARDS, tmp_path / NEWER_FACTS)
    desk.table.catalogue = load_catalogue(None, tmp_path)
    board = [*FOREST["battlefield"], {"id": "b", "card": "Riddling Idol"}]
    refused = desk.api.post("/rulings/activate", json=FOREST | {"battlefield": board})
    assert refused.status_code == 422 and refused.json()["leave_out"] == "b"
    assert "leave_out" not in desk.api.post("/rulings/activate", json={}).json()


def test_a_shown_answer_is_the_laptops_own_and_reaches_a_phone_that_joins_later(desk):
    refused = desk.api.post("/answers", json={"question": "activate", "asked": {}})
    assert refused.status_code == 422
    shown = desk.api.post("/answers", json={"question": "activate", "asked": FOREST}).json()
    assert shown["answer"] == desk.api.post("/rulings/activate", json=FOREST).json()
    with desk.listen() as events:
        assert wait_for(lambda: events.all("answer")) == [shown]


def test_a_shown_answer_ends_with_the_game(desk):
    desk.api.post("/answers", json={"question": "activate", "asked": FOREST})
    with desk.listen() as present:
        wait_for(lambda: present.all("answer"))
        desk.table.new_game()
        assert wait_for(lambda: present.all("answer_ended")) == [{}]
    with desk.listen() as latecomer:
        desk.table.events.announce("marker", ShowRequest(question="x", asked={}))
        assert wait_for(lambda: latecomer.all("marker")) and not latecomer.all("answer")
