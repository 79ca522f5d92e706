"""Calling a missed jump, entering one and measuring again, as players do it on their phones."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import double_tap, headline, tap, tap_picture
from tests.browser.kinds import JUMP
from tests.serving import wait_for

pytestmark = pytest.mark.slow

PAST, SHORT, BARE_TABLE, IN_A_CROWD, ROW = (0.5, 0.8), (0.5, 0.2), (0.04, 0.5), (0.9, 0.7), (0.3, 0.5)


def test_call_it_now_is_in_reach_after_a_verdict_and_counts_no_jump_twice(phone, server):
    server.jump("failed")
    expect(headline(phone)).to_have_text("Failed")
    server.show_silently("overlooked")
    expect(phone.locator("#call-now")).to_be_in_viewport(ratio=1)
    double_tap(phone, "Call it now")
    expect(headline(phone)).to_have_text("Cleared!")
    assert len(server.verdicts()) == 2


def test_a_player_points_at_the_cards_and_takes_wrong_taps_back(phone, other, server):
    for page in (other, phone):
        tap(page, "Call it now")
    tap_picture(phone, BARE_TABLE)
    tap(phone, "This is Devil")
    expect(phone.locator("dialog")).to_contain_text("No card lies there")
    tap_picture(phone, SHORT)
    tap(phone, "Take the tap back")
    expect(phone.get_by_role("button", name="This is Devil")).to_be_disabled()
    tap_picture(phone, IN_A_CROWD)
    tap(phone, "This is Devil")
    expect(phone.locator(".pin.earlier")).to_have_text("Devil")
    tap_picture(phone, ROW)
    expect(other.locator("dialog")).to_be_visible()
    assert not server.verdicts()
    double_tap(phone, "This is the last creature")
    for page in (phone, other):
        expect(page.locator("#latest-verdict")).to_contain_text("Cleared 2 creatures")
        expect(page.locator("dialog")).to_have_count(0)
    phone.reload()
    expect(headline(phone)).to_have_text("Cleared!")
    assert [each["revision"] for each in server.verdicts()] == [0]


def test_the_view_stays_frozen_while_it_is_tapped_and_cancelling_counts_nothing(phone, server):
    def frozen_source():
        return phone.locator("dialog img").get_attribute("src")

    tap(phone, "Call it now")
    frozen, live = frozen_source(), phone.locator("#live-view").get_attribute("src")
    tap_picture(phone, PAST)
    wait_for(lambda: phone.locator("#live-view").get_attribute("src") != live, "the live view to move on")
    assert frozen_source() == frozen
    tap(phone, "Close")
    expect(phone.locator("dialog")).to_have_count(0)
    assert not server.verdicts()


def test_the_second_half_of_a_double_tap_does_not_land_in_the_sheet_that_the_first_opened(phone, server):
    phone.locator("#enter-jump").evaluate("""button => {
        const { x, y, width, height } = button.getBoundingClientRect();
        const where = { clientX: x + width / 2, clientY: y + height / 2, detail: 1, bubbles: true };
        const [first, second] = [new MouseEvent("click", where), new MouseEvent("click", where)];
        button.dispatchEvent(first);
        document.querySelector("dialog").dispatchEvent(second);
    }""")
    assert phone.locator("dialog[open]").count() == 1


def test_with_no_camera_a_call_leads_to_entering_the_jump_and_a_name_stays_text(open_phone, desk):
    phone = open_phone(desk.pairing_link)
    tap(phone, "Call it now")
    expect(phone.locator("dialog")).to_contain_text("No camera is in use")
    tap(phone, "Enter it by hand")
    phone.get_by_label("Creatures in the row").fill("4")
    phone.get_by_label("Who jumped?").fill("<img src=x id=planted>")
    double_tap(phone, "Cleared")
    expect(phone.locator("#latest-verdict")).to_contain_text("<img src=x id=planted>")
    assert [each["counters"] for each in desk.verdicts()] == [4] and phone.locator("#planted").count() == 0
    tap(phone, "Measure again")
    expect(phone.locator("dialog")).to_contain_text("no picture of this jump's cards")


def test_another_devil_and_then_another_last_creature_both_stand(phone, other, server):
    server.jump()
    for page in (other, phone):
        tap(page, "Measure again")
    tap(phone, "Devil")
    tap_picture(phone, SHORT)
    expect(headline(phone)).to_have_text("Failed")
    expect(other.locator("dialog")).to_contain_text("just changed")
    tap_picture(other, ROW)
    expect(phone.locator("#latest-verdict")).to_contain_text("Cleared 2 creatures by 33 mm")


def test_an_entered_jump_is_measured_when_a_tap_is_said_to_be_about_it(phone, server):
    JUMP.begin_entry(phone)
    tap(phone, "Cleared")
    expect(headline(phone)).to_have_text("Cleared!")
    tap(phone, "Call it now")
    tap_picture(phone, SHORT)
    tap(phone, "This is Devil")
    tap(phone, "The same jump")
    expect(phone.locator("#latest-verdict")).to_contain_text("The camera said: Fell 30 mm")
    assert len(server.verdicts()) == 1


def test_a_tap_is_read_on_the_frozen_picture_after_the_cards_are_picked_up(phone, server):
    tap(phone, "Call it now")
    tap_picture(phone, PAST)
    server.show_silently("swept_up")
    tap(phone, "This is Devil")
    expect(headline(phone)).to_have_text("Cleared!")


def test_a_frozen_picture_that_the_laptop_has_let_go_is_taken_afresh(phone, server):
    tap(phone, "Call it now")
    tap_picture(phone, PAST)
    server.restart()
    server.wait_for_state("ready")
    tap(phone, "This is Devil")
    expect(phone.locator("dialog .problem")).to_contain_text("as it is now")
    tap_picture(phone, SHORT)
    tap(phone, "This is Devil")
    expect(headline(phone)).to_have_text("Failed")
