"""The page in real Chromium, at a phone's size."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import SPEAKING, chip, go_to, headline, look, tap, tap_picture


def test_a_phone_is_shut_out_until_it_pairs(open_phone, server):
    page = open_phone(server.url)
    expect(page.get_by_role("heading", name="Scan the code to join")).to_be_visible()
    page.goto(server.pairing_link)
    expect(page.locator("#live-view")).to_be_visible()
    assert server.token not in page.url + page.evaluate("document.cookie")


@pytest.mark.parametrize("path", ["/", "/screen", "/camera"])
def test_a_browser_that_is_too_old_is_told_so(open_phone, desk, path):
    def unreadable(route):  # as a module is to a browser that lacks its syntax
        route.fulfill(content_type="text/javascript", body="")

    page = open_phone("data:,", "delete Array.prototype.at")
    page.route(re.compile(r"/(main|big-screen)\.js"), unreadable)
    page.goto(desk.url + path)
    expect(page.get_by_text("This browser is too old")).to_be_visible()
    expect(page.locator("body")).to_be_hidden()


def test_a_live_verdict_arrives_and_is_spoken_once(open_phone, server):
    phone = open_phone(server.pairing_link, SPEAKING)
    expect(phone.locator("#hint")).to_contain_text("Ready")
    verdict = server.jump()
    expect(headline(phone)).to_have_text("Cleared!")
    expect(phone.locator("#latest-verdict")).to_contain_text("three +1/+1 counters")
    server.api.put(f"/verdicts/{verdict['id']}/player", json={"player": "Red"})
    expect(chip(phone, "Jumper", "Red")).to_have_attribute("aria-pressed", "true")
    assert [words[:7] for words in phone.evaluate("spoken")] == ["Cleared"]
    phone.reload()
    expect(headline(phone)).to_have_text("Cleared!")
    assert phone.evaluate("spoken") == []


def test_back_closes_a_sheet_and_is_not_spent_on_one_that_is_closed(phone):
    sheet, screen = phone.locator("dialog"), phone.locator("[data-screen]:visible h1")
    go_to(phone, "Players")
    go_to(phone, "Folds")
    tap(phone, "Add a token")
    expect(sheet).to_be_visible()
    phone.go_back()
    expect(sheet).to_have_count(0)
    expect(screen).to_have_text("Contortionists")
    for _ in range(2):
        tap(phone, "Add a token")
        tap(phone, "Close")
    phone.go_back()
    expect(screen).to_have_text("Players")


def test_a_tap_on_the_evidence_measures_again(phone, server):
    server.jump("failed")
    tap(phone, "Measure again")
    tap_picture(phone, (0.5, 0.5))
    expect(headline(phone)).to_have_text("Cleared!")
    tap(phone, "Undo measuring")
    expect(headline(phone)).to_have_text("Failed")


def test_the_page_finds_a_restarted_server_by_itself(phone, server):
    server.stop()
    expect(phone.locator("#hint")).not_to_contain_text("Ready")
    server.start()
    look(phone)
    expect(phone.locator("#hint")).to_contain_text("Ready")
    server.jump("illegal")
    expect(headline(phone)).to_have_text("Illegal")


@pytest.mark.slow
def test_folds_are_recorded_counted_and_drawn_for(phone):
    go_to(phone, "Folds")
    tap(phone, "Add a token")
    phone.get_by_label("Whose is it?").fill("North")
    tap(phone, "Add")
    tap(phone, "Fold: North")
    expect(phone.locator("#tokens")).to_contain_text("2/2")
    tap(phone, "Count: North")
    tap_picture(phone, (0.5, 0.5))
    tap(phone, "Accept 3 folds")
    expect(phone.locator("#tokens")).to_contain_text("½/½")
    tap(phone, "Sacrifice Octo Opus")
    tap(phone, "North: 3 folds")
    expect(phone.locator("dialog")).to_contain_text("Draw 4")


def test_rulings_are_found_by_word_and_by_card(phone):
    phone.get_by_role("link", name="Rulings").tap()
    found = phone.locator("#rulings-list")
    for words, wanted, unwanted in (("glove", "J7", "D1"), ("gaeas cradle", "M2", "J7")):
        phone.get_by_role("searchbox").fill(words)
        expect(found).to_contain_text(wanted)
        expect(found).not_to_contain_text(unwanted)
    phone.get_by_role("searchbox").fill("zebra")
    expect(phone.locator("#found")).to_have_text("No ruling has those words.")
