"""What a player does at the rules desk."""

from playwright.sync_api import expect

from tests.browser.gestures import tap, tap_on

TAPPING = "What does tapping it make?"


def type_name(page, typed):
    page.get_by_role("searchbox", name="A card's name").fill(typed)


def add(page, *names, side="your side"):
    tap(page, f"Add a card to {side}")
    for name in names:
        type_name(page, name[:-1])
        tap_on(page, page.locator(".matches > button").and_(page.get_by_label(name, exact=True)))
        expect(page.locator(".news")).to_contain_text(f"Added {name}")
    tap(page, "Done")


def ask(page, card, question):
    tap(page, card)
    tap(page, question)
    return page.get_by_role("region", name="Answer")


def tiles(page, side="Your side"):
    return page.get_by_role("group", name=side).locator(".tile")


def expect_mana(answer, letters):
    expect(answer.locator(".amount")).to_have_text(letters)
