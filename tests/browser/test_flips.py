"""What only a flip has on the page: being awaited, and being aimed."""

import pytest
from playwright.sync_api import expect

from api.service.live import flip_watch
from tests import scripted
from tests.browser.gestures import card, choose_file, go_to, headline, loaded, tap, tap_on, tap_picture
from tests.browser.kinds import FLIP_BUTTON, pick_card
from tests.flip_tables import UNTOUCHED_AT, flipping_table

pytestmark = pytest.mark.slow


def test_every_phone_sees_that_a_flip_is_coming_and_then_its_verdict(open_phone, tmp_path):
    with flipping_table(tmp_path) as server:
        phone, other = open_phone(server.pairing_link), open_phone(server.pairing_link)
        server.wait_for_state("ended")
        expect(phone.locator("#live-view")).to_be_visible()
        tap(phone, FLIP_BUTTON)
        tap_picture(phone, UNTOUCHED_AT)
        tap(phone, "A flip is coming")
        expect(headline(other)).to_have_text("Missed")
        expect(other.locator("#flip-watch")).to_be_hidden()
        tap(other, "Change the aim")
        tap(other, "Count every card")
        expect(phone.get_by_role("list", name="Cards touched").get_by_role("listitem")).to_have_count(2)
        tap(phone, "Slow replay")
        expect(phone.get_by_role("slider", name="Frame")).to_be_visible()


def test_any_card_is_aimed_at_afterwards_and_the_aim_outlasts_a_change_of_card(phone, other, server):
    server.flip("close_flip", player="Red")
    expect(card(phone).locator(".figures")).to_contain_text("Gap to card 1")
    picture = card(other).locator("img")
    before = picture.get_attribute("src")
    tap(phone, "Aim at one card")
    tap_picture(phone, (0.75, 0.5))
    expect(headline(other)).to_have_text("Missed")
    expect(headline(phone)).to_be_in_viewport()
    expect(picture).not_to_have_attribute("src", before)
    loaded(picture)
    tap(other, "It was Falling Star")
    expect(headline(phone)).to_have_text("Your call")
    tap(phone, "It was Chaos Orb")
    expect(card(other).locator(".tags")).to_contain_text("aimed at card 2")
    go_to(other, "Players")
    expect(other.get_by_role("article", name="Player: Red")).to_contain_text("0 hits in 1 flip")
    go_to(other, "History")
    expect(other.locator("#history-list a")).to_contain_text("Card 2: 30 mm")
    tap_on(other, other.locator("#history-list a"))
    expect(other.locator("#earlier-verdict .tags")).to_contain_text("aimed at card 2")


def test_an_awaited_flip_follows_a_rename_and_a_wrong_aim_can_be_moved(phone, other, server):
    player = server.api.post("/players", json={"name": "Rde"}).json()
    tap(phone, FLIP_BUTTON)
    tap(phone, "Rde", phone.locator("dialog"))
    tap_picture(phone, (0.04, 0.5))
    tap(phone, "A flip is coming")
    expect(phone.locator("dialog .problem")).to_contain_text("no card there")
    tap_picture(phone, (0.75, 0.5))
    tap(phone, "A flip is coming")
    expect(other.locator("#flip-watch")).to_contain_text("Rde's Chaos Orb")
    server.api.patch(f"/players/{player['id']}", json={"name": "Red"})
    expect(other.locator("#flip-watch")).to_contain_text("Red's Chaos Orb")
    server.camera.show("flip")
    expect(other.locator("#history-list strong")).to_have_text("Red · Missed")
    assert len(server.get("/players")["items"]) == 1


def test_a_wait_that_runs_out_says_so_until_it_is_dismissed(phone, other, server, monkeypatch):
    monkeypatch.setattr(flip_watch, "WAIT_S", 0.2)
    go_to(other, "Players")
    tap(phone, FLIP_BUTTON)
    tap(phone, "A flip is coming")
    expect(other.locator("#toast")).to_contain_text("No flip was seen")
    phone.reload()
    expect(phone.locator("#flip-watch")).to_contain_text("The wait ran out")
    tap(other, "Show")
    tap(other, "Dismiss")
    expect(phone.locator("#flip-watch")).to_be_hidden()


def test_without_a_camera_a_flip_is_sent_or_entered(open_phone, desk, tmp_path):
    phone = open_phone(desk.pairing_link)
    tap(phone, FLIP_BUTTON)
    pick_card(phone, "Falling Star")
    choose_file(phone, "Send its video", scripted.video(tmp_path / "flip.mp4", "flip"))
    expect(phone.locator("#latest-verdict .sentence")).to_contain_text("the Star lies on")
    tap(phone, FLIP_BUTTON)
    tap(phone, "Enter it by hand")
    tap(phone, "Missed")
    expect(phone.locator("#latest-verdict .tags")).to_contain_text("Falling Star")
    expect(headline(phone)).to_have_text("Missed")
