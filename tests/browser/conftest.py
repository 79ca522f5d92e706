import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.gestures import CLOCK, go_to
from tests.filming import find_chromium

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
ONLY_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"  # so any other request fails
WITHOUT_GPU = ("--disable-gpu", "--disable-software-rasterizer")  # an emulated one only costs time
PATIENCE_MS = int(os.environ.get("BROWSER_PATIENCE_MS", 60_000))


@pytest.fixture(scope="package")
def browser():
    chromium = find_chromium()
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the browser tests need Chromium on the PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[ONLY_LOOPBACK, *WITHOUT_GPU])


@pytest.fixture
def open_phone(browser):
    """Opens an address on a new phone. A script's error, or a request to another site, fails the test."""
    contexts, faults = [], []

    def open_at(url, script="", **device):
        contexts.append(browser.new_context(**PHONE | device, reduced_motion="reduce"))
        contexts[-1].add_init_script(CLOCK + script)
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("requestfailed", lambda sent: "://127.0.0.1:" in sent.url or faults.append(sent.url))
        page.goto(url)
        return page

    yield open_at
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def phone(open_phone, server):
    page = open_phone(server.pairing_link)
    expect(page.locator("#hint")).to_have_text("Ready: 3 creatures")
    return page


@pytest.fixture
def other(open_phone, server):
    """A second phone at the same table."""
    page = open_phone(server.pairing_link)
    expect(page.locator("#hint")).to_contain_text("Ready")
    return page


@pytest.fixture
def open_desk(open_phone, desk):
    def opened(script=""):
        page = open_phone(desk.pairing_link, script)
        go_to(page, "Rulings")
        return page

    return opened


@pytest.fixture
def player(open_desk):
    return open_desk()
