"""Stale sheets, double taps, undoing and corrections, with two phones at one table."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import card, double_tap, go_to, headline, tap, tap_picture
from tests.serving import ThreadServer

pytestmark = pytest.mark.slow

ROW = (0.5, 0.5)


def the_token(server):
    [token] = server.get("/contortionists")["items"]
    return token


@pytest.fixture
def token(phone, other, server):
    made = server.api.post("/contortionists", json={"owner": "Red"}).json()
    for page in (phone, other):
        go_to(page, "Folds")
    return f"/contortionists/{made['id']}"


def edit(page, label, text):
    page.get_by_label(label).fill(text)
    tap(page, "Save")


def test_editing_the_owner_keeps_the_counters_that_another_phone_added(phone, other, server, token):
    for page in (phone, other):
        tap(page, "Edit: Red")
    edit(other, "+1/+1 counters", "3")
    expect(other.locator("#tokens")).to_contain_text("3 counters")
    edit(phone, "Whose is it?", "Blue")
    expect(other.locator("#tokens")).to_contain_text("Blue")
    assert the_token(server)["counters"] == 3


def test_two_edits_of_one_field_show_the_conflict(phone, other, server, token):
    for page in (phone, other):
        tap(page, "Edit: Red")
    edit(other, "+1/+1 counters", "3")
    expect(other.locator("dialog")).to_have_count(0)
    edit(phone, "+1/+1 counters", "1")
    expect(phone.locator("dialog .problem")).to_contain_text("3 counters")
    assert the_token(server)["counters"] == 3
    tap(phone, "Save")
    expect(other.locator("#tokens")).to_contain_text("1 counter")


def test_accept_stores_the_number_on_the_button_or_nothing(phone, other, server, token):
    tap(phone, "Count: Red")
    tap_picture(phone, ROW)
    expect(phone.get_by_role("button", name="Accept 3 folds")).to_be_visible()
    server.api.delete(f"{token}/reading").raise_for_status()
    server.table.contortionists.compare(the_token(server)["id"], 2)  # another phone's reading
    tap(phone, "Accept 3 folds")
    expect(phone.locator("dialog .problem")).to_contain_text("counted 2")
    assert the_token(server)["folds"] == 0
    tap(other, "Accept 2: Red")
    expect(phone.locator("#tokens")).to_contain_text("1/1")


def test_a_new_game_closes_another_phones_offer_to_start_one(phone, other, server):
    for page in (phone, other):
        go_to(page, "History")
        tap(page, "New game")
    double_tap(other, "Start new game")
    expect(phone.locator("dialog")).to_have_count(0)
    assert server.get("/game")["number"] == 2


def test_a_double_tap_folds_once(phone, other, server, token):
    double_tap(phone, "Fold: Red", lambda: expect(phone.locator("#tokens")).to_contain_text("2/2"))
    tap(phone, "Undo: Red")
    expect(other.locator("#tokens")).to_contain_text("4/4")
    assert the_token(server)["revision"] == 2


def test_a_double_tap_does_not_skip_the_confirmation_for_a_new_code(open_phone, tmp_path):
    with ThreadServer(tmp_path, token=None) as server:
        first = server.token
        phone, other = (open_phone(server.pairing_link) for _ in range(2))
        go_to(phone, "Settings")
        tap(phone, "Show the QR code")
        confirm = phone.get_by_role("button", name="Shut the others out")
        double_tap(phone, "Make a new code", confirm.wait_for)
        assert server.token == first
        tap(phone, "Shut the others out")
        expect(other.get_by_role("heading", name="Scan the code to join")).to_be_visible()


def test_a_double_tap_does_not_hit_the_undo_that_appears_under_the_finger(phone, other, server):
    verdict = server.jump("too_close")
    undo = phone.get_by_role("button", name="Undo")

    def put_undo_under_the_finger():  # wherever the layout happens to have it
        expect(undo).to_be_enabled()
        undo.evaluate("undo => Object.assign(undo.style, {position: 'fixed', inset: 0, zIndex: 9})")

    double_tap(phone, "It cleared", put_undo_under_the_finger)
    expect(headline(other)).to_have_text("Cleared!")
    assert server.get(f"/verdicts/{verdict['id']}")["revision"] == 1


def test_a_token_follows_its_owners_new_name_also_in_an_open_sheet(phone, server):
    player = server.api.post("/players", json={"name": "Rde"}).json()
    go_to(phone, "Folds")
    for name, renamed in (("Rde", "Red"), ("Red", "Scarlet")):
        tap(phone, "Add a token")
        phone.get_by_label("Whose is it?").fill(name)
        server.api.patch(f"/players/{player['id']}", json={"name": renamed})
        expect(phone.get_by_label("Whose is it?")).to_have_value(renamed)
        tap(phone, "Add")
    expect(phone.locator(".token h2")).to_have_text(["Scarlet 1", "Scarlet 2"])


def test_any_phone_can_put_a_removed_token_back(phone, other, server, token):
    server.api.post(f"{token}/fold")
    expect(phone.locator("#tokens")).to_contain_text("2/2")
    tap(phone, "Edit: Red")
    tap(phone, "Remove")
    expect(other.locator("#tokens")).to_contain_text("None is on the table")
    tap(other, "Put it back")
    expect(phone.locator("#tokens")).to_contain_text("2/2")


def test_counters_follow_a_new_measurement_after_the_call_was_changed(phone, other, server):
    server.jump("failed")
    tap(phone, "Change the call")
    tap(phone, "Cleared")
    expect(card(other).locator("dd").last).to_have_text("3")
    tap(other, "Measure again")
    tap_picture(other, ROW)
    expect(card(phone).locator("dd").last).to_have_text("2")
    tap(phone, "Change the call")
    phone.get_by_label("Creatures in the row").fill("7")  # their own count stands, until they drop it
    tap(phone, "Cleared")
    tap(other, "Count the measured 2")
    expect(card(phone).locator("dd").last).to_have_text("2")


def test_measuring_again_heeds_the_trust_that_another_phone_turned_on(phone, other, server):
    server.jump("hand_unseen")
    go_to(other, "Settings")
    other.get_by_text("For the whole table: the hand").tap()
    expect(phone.locator("#trust")).to_be_checked()
    tap(phone, "Measure again")
    tap_picture(phone, ROW)
    expect(card(phone)).to_contain_text("taking the flick on trust")


def test_a_call_shows_one_uncertainty(phone, other, server):
    server.jump()
    for page in (phone, other):
        expect(headline(page)).to_have_text("Cleared!")
        assert card(page).inner_text().count("±") == 1
