import pytest
from playwright.sync_api import expect

from tests.browser.gestures import choose_file, go_to, headline, tap, tap_on, tap_picture
from tests.flip_tables import ORB_CLIP, UNTOUCHED_AT, flipping_table, stored_flip

pytestmark = pytest.mark.slow

FLIP = "Flip: Chaos Orb or Falling Star"


def test_every_phone_sees_that_a_flip_is_coming_and_then_its_verdict(open_phone, tmp_path):
    with flipping_table(tmp_path) as server:
        phone, other = open_phone(server.pairing_link), open_phone(server.pairing_link)
        server.wait_for_state("ended")
        expect(phone.locator("#live-view")).to_be_visible()
        tap(phone, FLIP)
        tap_picture(phone, UNTOUCHED_AT)
        tap(phone, "A flip is coming")
        expect(headline(other)).to_have_text("Missed")
        expect(other.locator("#flip-watch")).to_be_hidden()
        tap(other, "Change the aim")
        tap(other, "Count every card")
        expect(phone.get_by_role("list", name="Cards touched").get_by_role("listitem")).to_have_count(2)
        tap(phone, "Slow replay")
        expect(phone.get_by_role("slider", name="Frame")).to_be_visible()


def test_a_close_flip_is_decided_undone_aimed_and_kept(phone, other, server):
    server.jump()
    server.api.post("/players", json={"name": "Red"})
    stored_flip(server, 0.4, 30)
    tap(phone, "It hit")
    expect(headline(other)).to_have_text("Hit!")
    tap(other, "Undo")
    tap(phone, "Aim at one card")
    tap_picture(phone, (0.75, 0.5))
    expect(headline(other)).to_have_text("Missed")
    tap(phone, "Red", phone.locator("#latest-verdict"))
    other.reload()
    expect(headline(other)).to_have_text("Missed")
    go_to(other, "Players")
    expect(other.get_by_role("article", name="Player: Red")).to_contain_text("0 hits in 1 flip")
    go_to(other, "History")
    rows = other.locator("#history-list a")
    expect(rows.locator("strong")).to_have_text(["Red · Missed", "Cleared!"])
    tap_on(other, rows.first)
    expect(other.locator("#earlier-verdict .tags")).to_contain_text("aimed at card 2")


def test_without_a_camera_a_flip_is_sent_or_entered(open_phone, desk):
    phone = open_phone(desk.pairing_link)
    tap(phone, FLIP)
    tap(phone, "Falling Star")
    choose_file(phone, "Send its video", ORB_CLIP)
    expect(phone.locator("#latest-verdict .sentence")).to_contain_text("the Star lies on 2 cards")
    tap(phone, FLIP)
    tap(phone, "Enter it by hand")
    tap(phone, "Missed")
    expect(phone.locator("#latest-verdict .tags")).to_contain_text("Falling Star")
    expect(headline(phone)).to_have_text("Missed")
