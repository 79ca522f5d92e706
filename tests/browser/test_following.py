"""Pointing at a token once, and the question that every phone gets when it is folded."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import double_tap, go_to, tap, tap_on, tap_picture
from tests.following import UNCOUNTED, Token

pytestmark = pytest.mark.slow


def question(page):
    return page.locator(".question h2")


@pytest.fixture
def token(server, phone):
    token = Token(server, "<b>Red</b>")
    token.follow()
    return token


YES, NO = "Yes: <b>Red</b>", "No: <b>Red</b>"


def test_one_phone_points_and_another_records_the_fold(server, phone, other):
    token = Token(server)
    go_to(phone, "Folds")
    tap(phone, "Watch for folds: Red")
    tap_picture(phone, (0.02, 0.5))
    expect(phone.locator("dialog .problem")).to_contain_text("lies there")
    tap_picture(phone, UNCOUNTED)
    tap(phone, "Done")
    expect(phone.locator(".following")).to_contain_text("watching")

    token.fold_on_the_table()
    for page in (phone, other):
        expect(question(page)).to_have_text("Folded: now 2/2?")
    other.reload()
    expect(question(other)).to_be_visible()
    assert token.now["folds"] == 0
    double_tap(other, "Yes: Red")
    expect(phone.locator(".token .size")).to_have_text("2/2")
    for page in (phone, other):
        expect(question(page)).to_have_count(0)
    assert token.now["folds"] == 1

    token.show("too_small")
    expect(phone.locator(".following")).to_contain_text("too small")
    tap(phone, "Stop: Red")
    expect(phone.get_by_role("button", name="Watch for folds: Red")).to_be_visible()


def test_a_stray_tap_on_the_live_view_asks_nothing_and_leaves_a_question_open(token, phone, other):
    def tap_another_card():
        tap_on(phone, phone.locator("#live-view"))
        expect(phone.locator("dialog .problem")).not_to_be_empty()
        tap(phone, "Count its folds")
        expect(phone.locator("dialog .size")).to_have_text("½/½")
        assert phone.get_by_role("button", name="Accept").count() == 0

    tap_another_card()
    assert token.now["camera_folds"] is None
    tap(phone, "Close")
    token.fold_on_the_table()
    tap_another_card()
    tap(phone, "Compare with <b>Red</b>")
    expect(phone.locator("dialog")).to_contain_text("is still open")
    expect(question(other)).to_have_text("Folded: now 2/2?")


def answer_together(token, phone, other, first, second):
    """The second phone's answer is held up until the first has been recorded."""
    token.fold_on_the_table()
    held = []
    other.route("**/reading*", lambda route: held.append(route))
    tap(other, second)
    tap(phone, first)
    expect(question(other)).to_have_count(0)
    with other.expect_response("**/reading*") as answer:
        held[0].continue_()
    assert answer.value.status == 409


def test_two_phones_that_both_say_yes_make_one_fold_and_no_fuss(token, phone, other):
    answer_together(token, phone, other, YES, YES)
    go_to(other, "Folds")
    expect(other.locator(".token .size")).to_have_text("2/2")
    assert token.now["folds"] == 1 and other.locator("#toast").inner_text() == ""


def test_a_yes_that_comes_after_a_no_is_not_saved_and_says_so(token, phone, other):
    answer_together(token, phone, other, NO, YES)
    expect(other.locator("#toast")).to_contain_text("Someone changed this token first")
    assert (token.now["folds"], token.now["camera_folds"]) == (0, None)
