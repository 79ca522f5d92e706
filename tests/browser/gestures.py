"""What a player does with a phone."""

import time
from pathlib import Path

from playwright.sync_api import expect

CLOCK = Path(__file__).with_name("clock.js").read_text(encoding="utf-8")
LOOKING_MS = 650  # a player looks before tapping again; the page takes a quicker tap for a double one
DOUBLE_TAP_S = 0.25
SPEAKING = """
window.spoken = [];
localStorage.setItem("table-referee.v1.speak", "true");
speechSynthesis.speak = ({ text }) => text && spoken.push(text);
"""


def look(page):
    page.evaluate("ms => window.skip?.(ms)", LOOKING_MS)


def tap_on(page, control, **options):
    control.wait_for()
    look(page)
    control.tap(**options)


def tap(page, name, within=None):
    tap_on(page, (within or page).get_by_role("button", name=name, exact=True))


def go_to(page, screen):
    tap_on(page, page.get_by_role("link", name=screen, exact=True))


def double_tap(page, name, between=lambda: None):
    """The taps carry their own times, so the page may take as long as it likes to answer the first."""
    control = page.get_by_role("button", name=name, exact=True)
    control.wait_for()
    look(page)
    control.tap(trial=True)
    box, pointer, first_s = control.bounding_box(), page.context.new_cdp_session(page), time.time()
    where = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "button": "left"}

    def click(at_s):
        for kind in ("mousePressed", "mouseReleased"):
            pointer.send(
                "Input.dispatchMouseEvent", {"type": kind, "clickCount": 1, "timestamp": at_s, **where}
            )

    click(first_s)
    between()
    click(first_s + DOUBLE_TAP_S)
    page.evaluate("ms => skip(ms)", 1000 * DOUBLE_TAP_S)


def loaded(picture):
    expect(picture).not_to_have_js_property("naturalWidth", 0)


def tap_picture(page, at):
    """`at` is in fractions of the open sheet's picture."""
    picture = page.locator("dialog .tappable img")
    loaded(picture)
    box = picture.bounding_box()
    tap_on(page, picture, position={"x": at[0] * box["width"], "y": at[1] * box["height"]})


def choose_file(page, button, path):
    with page.expect_file_chooser() as chooser:
        tap(page, button)
    chooser.value.set_files(path)


def headline(page):
    return page.locator("#latest-verdict h2")


def card(page):
    return page.locator("#latest-verdict")


def chip(page, row, name):
    return page.get_by_role("group", name=row).get_by_role("button", name=name, exact=True)


def playing(video):
    expect(video).not_to_have_js_property("currentTime", 0)
