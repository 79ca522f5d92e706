"""What a player does with a phone."""

import time

from tests.serving import wait_for

LOOKING_S = 0.5  # a player looks before tapping again; the page takes a quicker tap for a double one
DOUBLE_TAP_S = 0.25


def look(page):
    """Waits for as much of that time as has not passed since this phone's last tap."""
    time.sleep(max(0.0, getattr(page, "tapped_at_s", time.monotonic()) + LOOKING_S - time.monotonic()))


def tap_on(page, control, **options):
    look(page)
    control.tap(**options)
    page.tapped_at_s = time.monotonic()


def tap(page, name, within=None):
    tap_on(page, (within or page).get_by_role("button", name=name, exact=True))


def go_to(page, screen):
    tap_on(page, page.get_by_role("link", name=screen, exact=True))


def double_tap(page, name, between=lambda: None):
    """The taps carry their own times, so the page may take as long as it likes to answer the first."""
    control = page.get_by_role("button", name=name, exact=True)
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
    page.tapped_at_s = time.monotonic() + DOUBLE_TAP_S


def tap_picture(page, at):
    """`at` is in fractions of the open sheet's picture."""
    look(page)
    picture = page.locator("dialog img")
    wait_for(lambda: picture.evaluate("picture => picture.naturalWidth"), "the picture")
    box = picture.bounding_box()
    tap_on(page, picture, position={"x": at[0] * box["width"], "y": at[1] * box["height"]})


def choose_file(page, button, path):
    with page.expect_file_chooser() as chooser:
        tap(page, button)
    chooser.value.set_files(path)


def headline(page):
    return page.locator("#latest-verdict h2")
