"""Calling a missed jump, entering one and measuring again, as players do it on their phones."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import double_tap, headline, tap, tap_picture
from tests.serving import wait_for

pytestmark = pytest.mark.slow

PAST, SHORT, BARE_TABLE, IN_A_CROWD, ROW = (0.5, 0.8), (0.5, 0.2), (0.04, 0.5), (0.9, 0.7), (0.3, 0.5)


def begin_entry(page, creatures):
    tap(page, "Enter a jump")
    page.get_by_label("Creatures in the row").fill(str(creatures))


def test_call_it_now_is_in_reach_after_a_verdict_and_counts_no_jump_twice(phone, server):
    server.jump("failed")
    tap(phone, "Put the verdict away")
    tap(phone, "Call it now")
    expect(headline(phone)).to_have_text("Failed")
    expect(phone.locator("#toast")).to_contain_text("already")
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


@pytest.mark.parametrize(("answer", "jumps"), [("That is the same jump", 1), ("Mine is another jump", 2)])
def test_the_slower_of_two_phones_is_asked_whether_its_jump_is_the_same(phone, other, server, answer, jumps):
    for page in (phone, other):
        begin_entry(page, 3)
    tap(phone, "Failed")
    expect(headline(phone)).to_have_text("Failed")
    tap(other, "Cleared")
    tap(other, answer)
    expect(other.locator("dialog")).to_have_count(0)
    assert len(server.verdicts()) == jumps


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


def test_a_call_after_an_entry_offers_to_measure_the_entered_jump(phone, server):
    begin_entry(phone, 3)
    tap(phone, "Cleared")
    expect(headline(phone)).to_have_text("Cleared!")
    tap(phone, "Call it now")
    tap(phone, "Measure that jump")
    tap_picture(phone, SHORT)
    expect(phone.locator("#latest-verdict")).to_contain_text("The camera said: Fell 30 mm")
    assert len(server.verdicts()) == 1
