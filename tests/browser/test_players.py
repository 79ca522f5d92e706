"""Names, standings and the history, on two phones."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import go_to, headline, tap, tap_on

pytestmark = pytest.mark.slow


def chip(page, row, name):
    return page.get_by_role("group", name=row).get_by_role("button", name=name, exact=True)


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
    for _ in range(2):
        phone.get_by_role("button", name="One more").tap()  # quick taps count here
    tap(phone, "Cleared")
    go_to(other, "Players")
    expect(figures(other, "Rde")).to_have_text(["1", "1", "2"])
    tap(other, "Edit: Rde")
    other.get_by_label("Name", exact=True).fill("Red")
    tap(other, "Save")
    expect(chip(phone, "Jumper", "Red")).to_have_attribute("aria-pressed", "true")
    expect(chip(phone, "Jumper", "Rde")).to_have_count(0)


def test_the_history_filters_by_player_and_exports_what_it_shows(phone, server):
    enter(server, 1, player="Red & co")
    enter(server, 2, player="Blue")
    go_to(phone, "History")
    rows = phone.locator("#history-list li")
    expect(rows).to_have_count(3)
    tap_on(phone, chip(phone, "Whose jumps", "Red & co"))
    expect(rows).to_have_count(1)
    with phone.expect_download() as download:
        go_to(phone, "Export as CSV")
    _, row = download.value.path().read_text("utf-8-sig").splitlines()
    assert ",Red & co,failed," in row and download.value.suggested_filename == "jumps.csv"


def test_the_history_keeps_its_place_and_new_game_is_at_its_top(phone, server):
    enter(server, 40)
    phone.reload()
    go_to(phone, "History")
    expect(phone.get_by_role("button", name="New game")).to_be_in_viewport(ratio=1)
    tap(phone, "Show older jumps")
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
    enter(server, 2)
    assert_in_place(42)
    phone.reload()
    assert_in_place(42)
