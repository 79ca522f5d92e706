"""What a player does with a phone."""

from tests.serving import wait_for

LOOKING_MS = 450  # a player looks before tapping again; the page takes a quicker tap for a double one


def tap(page, name):
    page.wait_for_timeout(LOOKING_MS)
    page.get_by_role("button", name=name, exact=True).tap()


def double_tap(page, name):
    page.wait_for_timeout(LOOKING_MS)
    box = page.get_by_role("button", name=name, exact=True).bounding_box()
    for _ in range(2):
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def tap_picture(page, at):
    """`at` is in fractions of the open sheet's picture."""
    page.wait_for_timeout(LOOKING_MS)
    picture = page.locator("dialog img")
    wait_for(lambda: picture.evaluate("picture => picture.naturalWidth"), "the picture")
    box = picture.bounding_box()
    picture.tap(position={"x": at[0] * box["width"], "y": at[1] * box["height"]})


def headline(page):
    return page.locator("#latest-verdict h2")
