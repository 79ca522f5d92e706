"""Everything can be reached and read, also on a small phone with large text."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests import scripted
from tests.browser.gestures import go_to, headline, tap, tap_on
from tests.browser.kinds import FLIP_BUTTON
from tests.following import Token

pytestmark = pytest.mark.slow

SMALL = {"width": 320, "height": 568}
NAME = "Purple Team Captain"
SHEETS = {
    "table": ("Change the call", "Measure again", "Enter a jump", "Add a name"),
    "players": (f"Edit: {NAME}", "New game"),
    "history": (),
    "folds": (f"Edit: {NAME}", "Sacrifice Octo Opus", "Count folds"),
    "rulings": (),
    "settings": ("Show the links", "Choose the camera"),
}
UNREADABLE = Path(__file__).with_name("unreadable.js").read_text(encoding="utf-8")


def test_the_live_view_and_pause_stay_in_sight_above_a_verdict(phone, other, server):
    phone.set_viewport_size(SMALL)
    server.jump("too_close")
    for part in (headline(phone), phone.locator("#live-view"), phone.locator("#pause")):
        expect(part).to_be_in_viewport(ratio=0.95)
    tap_on(other, other.locator("#live-view"))
    expect(headline(other)).to_have_count(0)
    assert other.locator("#live-view").bounding_box()["width"] > 300 and not other.locator("dialog").count()
    tap_on(phone, phone.locator("#pause"))
    expect(other.locator("#hint")).to_contain_text("paused")


@pytest.mark.parametrize("text_size", ["100%", "200%"])
def test_no_word_breaks_sticks_out_or_is_cut_off_on_a_small_phone(phone, server, text_size, tmp_path):
    unreadable = {}

    def read(where):
        unreadable[where] = phone.evaluate(UNREADABLE)
        assert phone.evaluate("document.documentElement.scrollWidth") == SMALL["width"], where

    def read_sheets(*buttons):
        for name in buttons:
            phone.get_by_role("button", name=name).first.press("Enter")
            expect(phone.locator("dialog[open] .stack .stack :is(button, img):visible").first).to_be_visible()
            read(name)
            phone.keyboard.press("Escape")

    phone.set_viewport_size(SMALL)
    phone.evaluate("size => document.documentElement.style.fontSize = size", text_size)
    token = Token(server, NAME)
    token.follow()
    token.fold_on_the_table()
    server.api.put("/flips/watch", json={"player": NAME, "card": "star"})
    server.question()
    with phone.expect_file_chooser() as chooser:
        phone.get_by_role("button", name="Send a video").press("Enter")
    chooser.value.set_files(scripted.video(tmp_path / "jump.mp4", "doubtful"))
    expect(phone.locator(".question")).to_have_count(3)
    read("questions")
    server.flip("close_flip", player=NAME)
    expect(phone.get_by_role("button", name="It hit")).to_be_visible()
    read("a flip")
    read_sheets("Aim at one card", FLIP_BUTTON)
    for call in ("cleared", "too_close"):
        server.api.put("/players/up", json={"player": NAME})
        server.jump(call)
    expect(phone.get_by_role("button", name="It cleared")).to_be_visible()
    for screen, sheets in SHEETS.items():
        phone.evaluate("screen => location.hash = screen", screen)
        expect(phone.locator(f"[data-screen={screen}]")).to_be_visible()
        read(screen)
        read_sheets(*sheets)
    assert {where: words for where, words in unreadable.items() if words} == {}


def test_mistakes_are_told_in_our_own_words_and_nothing_is_sent(phone, server):
    server.jump()
    tap(phone, "Change the call")
    for typed in ("100", "2.5", ""):
        phone.get_by_label("Creatures in the row").fill(typed)
        tap(phone, "Failed")
        expect(phone.locator("dialog")).to_contain_text("Give a whole number from 0 to 99.")
    tap(phone, "Close")
    go_to(phone, "Folds")
    tap(phone, "Add a token")
    phone.get_by_label("Whose is it?").fill("   ")
    tap(phone, "Add")
    expect(phone.locator("dialog")).to_contain_text("Type a name.")
    assert server.verdicts()[0]["revision"] == 0 and not server.get("/contortionists")["items"]
