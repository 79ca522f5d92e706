import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests import scripted
from tests.browser.gestures import go_to, loaded, look, tap
from tests.serving import ThreadServer

pytestmark = pytest.mark.slow

NAME = "<b>Red</b>"


def test_it_shows_the_table_the_call_and_the_standings_until_the_code_is_renewed(
    tmp_path, camera, open_phone
):
    with ThreadServer(tmp_path, camera, token=None) as server:
        phone = open_phone(server.pairing_link)
        go_to(phone, "Settings")
        tap(phone, "Show the links")
        screen = open_phone(phone.get_by_label("For a TV or another laptop").input_value())
        expect(screen.locator("#live-view")).to_be_visible()
        server.api.post("/verdicts", json={"outcome": "cleared", "creatures": 4, "player": NAME})
        expect(screen.locator("#latest-call")).to_contain_text(f"{NAME}Cleared!")
        expect(screen.locator("#standings tbody tr > *")).to_have_text(["1", NAME, "1/1", "4", "4"])
        loaded(screen.locator(".evidence"))

        server.api.post("/pairing/renew")
        look(screen)
        expect(screen.get_by_text("This link has ended")).to_be_visible()
        assert screen.locator("main img[src], main table").count() == 0


def test_the_overlay_is_transparent_but_for_the_call(server, open_phone):
    overlay = open_phone(server.get("/pairing/screen")["overlay_url"])
    expect(overlay.locator("#hint")).to_have_text(scripted.READY)

    def opaque_share():
        png = np.frombuffer(overlay.screenshot(omit_background=True, animations="disabled"), np.uint8)
        return (cv2.imdecode(png, cv2.IMREAD_UNCHANGED)[..., 3] > 0).mean()

    assert opaque_share() == 0
    server.jump()
    expect(overlay.locator("#latest-call")).to_contain_text("Cleared!")
    assert 0 < opaque_share() < 0.3
