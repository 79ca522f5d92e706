"""Old School rules, a flip-off, practice and other cards, on two phones and the big screen."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import card, double_tap, go_to, headline, tap, tap_on, tap_picture
from tests.browser.kinds import FLIP_BUTTON, pick_card

pytestmark = pytest.mark.slow


def test_the_star_is_aimed_at_several_once_the_table_has_picked_its_rules(phone, other, server):
    go_to(phone, "Settings")
    tap_on(phone, phone.get_by_role("switch", name="Old School rules"))
    expect(other.locator("#old-school")).to_be_checked()
    tap(other, FLIP_BUTTON)
    pick_card(other, "Falling Star")
    for at in ((0.25, 0.5), (0.75, 0.5), (0.25, 0.5)):  # the third takes the first back
        tap_picture(other, at)
    tap(other, "A flip is coming")
    expect(other.locator("#flip-watch")).to_contain_text("Falling Star")
    server.camera.show("flip")
    expect(headline(other)).to_have_text("Missed")
    tap(other, "Change the aim")
    tap_picture(other, (0.3, 0.4))
    tap(other, "Only these count")
    expect(card(other).locator(".tags")).to_contain_text("aimed at cards 1, 2")
    server.flip()
    tap(other, "Say what was chosen")
    tap_picture(other, (0.25, 0.5))
    expect(headline(other)).to_have_text("Hit!")


def test_a_flip_off_shows_on_every_screen_and_a_double_tap_undoes_one_flip(phone, other, open_phone, server):
    links = server.get("/pairing/screen")
    screen, overlay = (open_phone(server.url + links[it][links[it].index("/screen") :]) for it in links)
    tap(phone, FLIP_BUTTON)
    tap(phone, "Flip-off")
    phone.get_by_label("Who flips first?").fill("Red")
    phone.get_by_label("Against whom?").fill("Blue")
    tap_picture(phone, (0.25, 0.5))
    tap(phone, "Start")
    expect(other.locator("#series h2")).to_have_text("Flip-off: Red to flip")
    server.flip_again("wide_flip")
    expect(overlay.locator("#latest-call")).to_contain_text("Red · Chaos Orb")
    server.flip_again("flip")
    for page in (phone, other, screen, overlay):
        expect(page.locator(".score h2")).to_have_text("Blue wins the flip-off")
    other.reload()
    double_tap(other, "Undo the last flip", lambda: expect(other.locator(".score li")).to_have_count(1))
    expect(screen.locator(".score h2")).to_have_text("Flip-off: Blue to flip")
    server.flip_again("flip")
    tap(phone, "Done")
    expect(screen.locator(".score")).to_have_count(0)


def test_practice_plots_each_flip(phone, server):
    tap(phone, FLIP_BUTTON)
    tap(phone, "Practice")
    tap_picture(phone, (0.25, 0.5))
    tap(phone, "Start")
    expect(phone.locator("#series h2")).to_have_text("Practice")
    for cue in ("flip", "wide_flip", "flip"):
        server.flip_again(cue)
    expect(phone.locator("#series .tally")).to_contain_text("2 of 3 hit67%")
    expect(phone.locator("#series circle")).to_have_count(3)
    tap(phone, "End it")
    tap(phone, "End it", phone.locator("dialog"))
    expect(phone.locator("#series")).to_be_hidden()


def test_the_sheet_opens_on_the_tables_last_card_which_has_its_own_calls(phone, other, server):
    server.flip(card="trapeze")
    expect(headline(phone)).to_have_text("Face up!")
    tap(phone, "Change the call")
    tap(phone, "Face down")
    expect(headline(other)).to_have_text("Face down")
    tap(other, FLIP_BUTTON)
    expect(other.get_by_label("The card that is flipped")).to_have_value("trapeze")
    expect(other.locator("dialog .tappable")).to_have_count(0)
