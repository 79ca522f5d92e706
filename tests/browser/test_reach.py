"""Everything can be reached and read, also on a small phone with large text."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import go_to, headline, tap, tap_on

pytestmark = pytest.mark.slow

SMALL = {"width": 320, "height": 568}
SCREENS = ("table", "players", "history", "folds", "rulings", "settings")
UNREADABLE = """() => {
    const shown = document.querySelector("dialog") ?? document.body;
    const texts = document.createTreeWalker(shown, NodeFilter.SHOW_TEXT);
    const found = [];
    while (texts.nextNode()) {
        const [text, holder] = [texts.currentNode, texts.currentNode.parentElement];
        if (!holder.checkVisibility() || holder.closest(".unseen, svg")) continue;
        const room = (holder.closest("button, a, .card") ?? document.body).getBoundingClientRect();
        for (const word of text.data.matchAll(/[A-Za-z]{2,}/g)) {
            const range = new Range();
            range.setStart(text, word.index);
            range.setEnd(text, word.index + word[0].length);
            const [first, second] = [...range.getClientRects()].filter((box) => box.width);
            if (second || first?.right > Math.min(room.right, innerWidth) + 1) found.push(word[0]);
        }
    }
    return found;
}"""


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


@pytest.mark.parametrize("text_size", ["100%", "175%"])
def test_no_word_breaks_or_sticks_out_on_a_small_phone(phone, server, text_size):
    server.api.post("/contortionists", json={"owner": "Red"})
    for call in ("cleared", "too_close"):
        server.api.put("/players/up", json={"player": "Red"})
        server.jump(call)
    expect(headline(phone)).to_have_text("Your call")
    phone.set_viewport_size(SMALL)
    phone.evaluate("size => document.documentElement.style.fontSize = size", text_size)
    sheets = {"table": ("Change the call", "Measure again", "Enter a jump"), "folds": ("Edit: Red",)}
    unreadable = {}
    for screen in SCREENS:
        phone.evaluate("screen => location.hash = screen", screen)
        expect(phone.locator(f"[data-screen={screen}]")).to_be_visible()
        unreadable[screen] = phone.evaluate(UNREADABLE)
        assert phone.evaluate("document.documentElement.scrollWidth") == SMALL["width"], screen
        for name in sheets.get(screen, ()):
            phone.get_by_role("button", name=name).press("Enter")
            unreadable[name] = phone.locator("dialog").evaluate(UNREADABLE)
            phone.keyboard.press("Escape")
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
