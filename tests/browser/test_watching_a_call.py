"""A real shared tab, which plays a grid of clips as a video call would. The judge is the real one."""

import shutil

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PATIENCE_MS
from tests.calls import grid_of
from tests.filming import held
from tests.flip_tables import ORB_CLIP, HandlessPipeline
from tests.media import encode, picture_at
from tests.serving import ThreadServer, wait_for

pytestmark = pytest.mark.slow

TITLE = "A call at four tables"
CALL_PAGE = f"""<title>{TITLE}</title><body style="margin: 0">
<video src="grid.mp4" muted style="display: block; width: 100vw; height: 100vh; object-fit: fill"></video>"""
SLOWED = 0.5  # so that a busy machine drops none of its frames
STIR = "void document.body.animate({ opacity: [1, 0.9] }, { duration: 500, iterations: Infinity })"
STOP_STIRRING = "document.body.getAnimations()[0].cancel()"
SWAP_TILES = "document.querySelector('video').style.scale = '-1 1'"
ON_CLIPBOARD = """async () => {
    const [item] = await navigator.clipboard.read();
    return [item.types.toSorted(), await (await item.getType("text/plain")).text()];
}"""


@pytest.fixture
def sharing_browser(browser):
    """The headless shell has no tabs to share."""
    chromium = (
        shutil.which("chromium") or shutil.which("google-chrome") or pytest.skip("it takes a whole Chromium")
    )
    arguments = [
        f"--auto-select-tab-capture-source-by-title={TITLE}",
        "--disable-gpu",
        "--window-size=1280,860",
    ]
    launched = browser.browser_type.launch(executable_path=chromium, args=arguments)
    yield launched.new_context(no_viewport=True, permissions=["clipboard-read", "clipboard-write"])
    launched.close()


def drag(page, start, end):
    frame = page.locator("#frame").bounding_box()
    (x0, y0), (x1, y1) = np.array([start, end]) * (frame["width"], frame["height"]) + (frame["x"], frame["y"])
    page.mouse.move(x0, y0)
    page.mouse.down()
    page.mouse.move(x1, y1, steps=2)
    page.mouse.up()


def test_a_flip_in_one_tile_is_judged_and_copied_and_a_new_layout_stops_the_judging(
    sharing_browser, tmp_path
):
    others = [picture_at(name, 0) for name in ("mid-game.mp4", "slide.mp4", "pen.mp4")]
    flip = held(ORB_CLIP.name, 0, 0.5)
    encode(tmp_path / "grid.mp4", ((time_s, grid_of(others[0], it, *others[1:])) for time_s, it in flip))
    (tmp_path / "call.html").write_text(CALL_PAGE)
    call = sharing_browser.new_page()
    call.goto((tmp_path / "call.html").as_uri())
    with ThreadServer(tmp_path / "data", pipeline=HandlessPipeline()) as server:
        page = sharing_browser.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.goto(f"{server.pairing_link}&then=call")
        page.get_by_role("button", name="Share the call").click()
        call.evaluate(STIR)  # a tab that never repaints may give no first frame, and a true call does repaint
        expect(page.locator("#hint")).to_have_text("Drag a box round one table")
        call.evaluate(STOP_STIRRING)
        drag(page, (0.01, 0.01), (0.49, 0.49))
        expect(page.locator("#hint")).to_contain_text("Ready")
        first = server.table.live.watch
        drag(page, (0.25, 0.25), (0.75, 0.25))
        wait_for(lambda: (it := server.table.live.watch) and it is not first and it.judge.calibration)
        shared_px = page.evaluate("[shared.videoWidth, shared.videoHeight]")
        assert server.table.live.watch.size_px == pytest.approx(np.multiply(shared_px, 0.48), abs=6)

        server.api.put("/flips/watch", json={}).raise_for_status()
        call.evaluate(f"Object.assign(document.querySelector('video'), {{ playbackRate: {SLOWED} }}).play()")
        found = wait_for(lambda: server.get("/flips")["items"] or server.get("/questions")["items"])
        if "if_so" in found[0]:  # a starved browser may have missed the fall
            server.api.post(f"/questions/{found[0]['id']}/yes")
        page.bring_to_front()
        expect(page.locator("#latest-call h2")).to_have_text("Hit!")
        page.get_by_role("button", name="Copy the verdict").click()
        expect(page.locator("#toast")).to_contain_text("Copied")
        assert page.evaluate(ON_CLIPBOARD) == [
            ["image/png", "text/plain"],
            server.get("/flips/latest")["summary"],
        ]

        call.evaluate(SWAP_TILES)
        expect(page.locator("#hint")).to_contain_text("layout changed")
        assert server.wait_for_state("camera_lost")["hint_code"] == "layout_changed"
        page.get_by_role("button", name="Watch this box").click()
        server.wait_for_state("looking", "ready")
        page.get_by_role("button", name="Stop sharing").click()
        wait_for(lambda: server.get("/table")["hint_code"] == "call_unshared")
