"""The page in real Chromium, at a phone's size."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import go_to, headline, tap, tap_picture
from tests.serving import wait_for


def test_a_phone_is_shut_out_until_it_pairs(open_phone, server):
    page = open_phone(server.url)
    expect(page.get_by_role("heading", name="Scan the code to join")).to_be_visible()
    page.goto(server.pairing_link)
    expect(page.locator("#live-view")).to_be_visible()
    assert server.token not in page.url + page.evaluate("document.cookie")


def test_a_live_verdict_arrives_and_its_replay_plays(phone, server):
    server.jump()
    expect(headline(phone)).to_have_text("Cleared!")
    expect(phone.locator("#latest-verdict")).to_contain_text("three +1/+1 counters")
    wait_for(lambda: phone.locator("#latest-verdict img").evaluate("picture => picture.naturalWidth"))
    tap(phone, "Slow replay")
    wait_for(
        lambda: phone.locator("video").evaluate("video => video.currentTime > 0.2"), "the replay to play"
    )
    assert phone.evaluate("document.documentElement.scrollWidth") == 390


def test_one_tap_decides_a_close_call_on_every_phone_and_can_be_undone(phone, other, server):
    server.jump("too_close")
    tap(phone, "It cleared")
    expect(headline(other)).to_have_text("Cleared!")
    tap(other, "Undo")
    expect(phone.get_by_role("button", name="It failed")).to_be_visible()


def test_a_note_stays_text(phone, server):
    server.jump()
    tap(phone, "Change the call")
    phone.get_by_label("Note (optional)").fill("<img src=x id=planted>")
    tap(phone, "Failed")
    expect(phone.locator("#latest-verdict")).to_contain_text("<img src=x id=planted>")
    assert phone.locator("#planted").count() == 0


def test_a_tap_on_the_evidence_measures_again(phone, server):
    server.jump("failed")
    tap(phone, "Measure again")
    tap_picture(phone, (0.5, 0.5))
    expect(headline(phone)).to_have_text("Cleared!")
    tap(phone, "Undo measuring")
    expect(headline(phone)).to_have_text("Failed")


def test_a_test_case_is_previewed_and_then_downloaded(phone, server):
    verdict = server.jump()
    tap(phone, "Save as test case")
    expect(phone.locator("dialog video")).to_be_visible()
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Download").tap()
    assert download.value.suggested_filename == f"case-{verdict['id']}.zip"


def test_the_page_finds_a_restarted_server_by_itself(phone, server):
    server.stop()
    expect(phone.locator("#hint")).not_to_contain_text("Ready")
    server.start()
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
