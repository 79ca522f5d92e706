"""Names, standings and the history, on two phones."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import chip, double_tap, go_to, headline, look, tap, tap_on

pytestmark = pytest.mark.slow


def figures(page, name):
    return page.get_by_role("article", name=f"Player: {name}").locator("dd")


def enter(server, count, **fields):
    for _ in range(count):
        server.api.post("/verdicts", json={"outcome": "failed", "creatures": 2, **fields}).raise_for_status()


def test_a_name_is_typed_once_and_one_tap_says_who_jumps_before_or_after(phone, other, server):
    go_to(other, "Players")
    other.get_by_label("Add a player").fill("<b>Blue</b>")
    tap(other, "Add")
    tap(phone, "Add a name")
    phone.get_by_label("Name", exact=True).fill("Red")
    tap(phone, "Add")
    expect(chip(phone, "Next up", "Red")).to_have_attribute("aria-pressed", "true")
    assert server.jump("long")["player"] == "Red"
    expect(chip(phone, "Next up", "Red")).to_have_attribute("aria-pressed", "false")
    server.jump("failed")
    expect(headline(phone)).to_have_text("Failed")
    tap_on(phone, chip(phone, "Jumper", "<b>Blue</b>"))
    expect(figures(other, "<b>Blue</b>")).to_have_text(["1", "0", "0"])
    expect(figures(other, "Red")).to_have_text(["1", "1", "5"])
    expect(other.locator(".player").first).to_contain_text("Longest jump5 creatures")
    expect(other.locator(".player").last).to_contain_text("Closest call−20 mm")
    tap(other, "New game")
    tap(other, "Start new game")
    expect(figures(other, "Red")).to_have_count(0)
    tap(other, "All time")
    expect(figures(other, "Red")).to_have_text(["1", "1", "5"])


def test_an_entered_jump_takes_a_name_with_one_tap_and_follows_a_renaming(phone, other, server):
    server.api.post("/players", json={"name": "Rde"})
    tap(phone, "Enter a jump")
    tap(phone, "Rde", phone.locator("dialog"))
    double_tap(phone, "One more")  # quick taps count here
    tap(phone, "Cleared")
    go_to(other, "Players")
    expect(figures(other, "Rde")).to_have_text(["1", "1", "2"])
    tap(other, "Edit: Rde")
    other.get_by_label("Name", exact=True).fill("Red")
    tap(other, "Save")
    expect(chip(phone, "Jumper", "Red")).to_have_attribute("aria-pressed", "true")
    expect(chip(phone, "Jumper", "Rde")).to_have_count(0)


def test_the_phones_and_the_big_screen_agree_on_ties_and_resting_players(phone, open_phone, server):
    screen = open_phone(server.get("/pairing/screen")["url"])
    for name, creatures in (("Tried twice", 2), ("Level", 2), ("Resting", 4), ("Also level", 2)):
        enter(server, 1, player=name, outcome="cleared", creatures=creatures)
    enter(server, 1, player="Tried twice")
    for name in ("Never came", "Resting"):
        player = server.api.post("/players", json={"name": name}).json()
        server.api.patch(f"/players/{player['id']}", json={"away": True})
    places, names = (
        ["1", "2", "2", "4"],
        [re.compile(r"^Resting ?away$"), "Level", "Also level", "Tried twice"],
    )
    expect(phone.locator(".player h2")).to_have_text(names)
    expect(phone.locator(".player .place")).to_have_text(places)
    expect(screen.locator("#standings tbody th")).to_have_text(names)
    expect(screen.locator("#standings td:first-child")).to_have_text(places)


def test_the_history_keeps_its_place_and_new_game_is_at_its_top(phone, server):
    enter(server, 40)
    phone.reload()
    go_to(phone, "History")
    expect(phone.get_by_role("button", name="New game")).to_be_in_viewport(ratio=1)
    tap(phone, "Show older calls")
    row = phone.locator(f"[data-id='{server.verdicts()[33]['id']}']")
    row.evaluate("row => row.scrollIntoView({block: 'center'})")
    top = row.bounding_box()["y"]

    def assert_in_place(rows):
        expect(phone.locator("#history-list li")).to_have_count(rows)
        expect(row).to_be_in_viewport()
        assert abs(row.bounding_box()["y"] - top) < 2

    tap_on(phone, row)
    tap(phone, "Back")
    assert_in_place(40)
    server.stop()
    expect(phone.locator("#hint")).not_to_contain_text("Ready")
    server.start()
    look(phone)
    enter(server, 2)
    assert_in_place(42)
    phone.reload()
    assert_in_place(42)
