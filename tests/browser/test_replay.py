"""Settling the argument and showing it off, on a phone."""

import threading

import pytest
from playwright.sync_api import expect

from tests import scripted
from tests.browser.gestures import double_tap, loaded, playing, tap
from tests.serving import wait_for

pytestmark = pytest.mark.slow

SHARING = """
navigator.canShare = () => true;
navigator.share = async ({ files: [file] }) => {
  if (window.refusal) throw new DOMException("", window.refusal);
  window.shared = [file.name, file.type, file.size];
};
"""
PAINTED = "async () => { for (const _ of Array(4)) await new Promise(requestAnimationFrame); }"
NEXT_SHOWN = """video => {
  window.shown = new Promise((done) => video.requestVideoFrameCallback((_, frame) => done(frame.mediaTime)));
}"""


def open_replay(phone, server):
    verdict = server.jump()
    tap(phone, "Slow replay")
    video = phone.locator("#latest-verdict video")
    playing(video)
    return verdict, video


def test_the_replay_scrubs_and_steps_one_frame_for_each_tap(phone, server):
    _, video = open_replay(phone, server)
    scrubber = phone.get_by_role("slider", name="Frame")
    tap(phone, "Hold the replay")
    for frame in ("1", "4"):
        scrubber.fill(frame)
    for name, shown_s in (("Next frame", 0.5), ("Previous frame", 0.4), ("Previous frame", 0.3)):
        wait_for(lambda: not video.evaluate("video => video.seeking"), "the seek")
        phone.evaluate(PAINTED)
        video.evaluate(NEXT_SHOWN)
        tap(phone, name)
        assert phone.evaluate("shown") == pytest.approx(shown_s)
    double_tap(phone, "Next frame")
    expect(scrubber).to_have_value("5")
    tap(phone, "Play the replay")
    assert not video.evaluate("video => video.paused")


def test_the_replay_zooms_by_button_and_by_pinch_and_is_dragged_within_its_edges(phone, server):
    _, video = open_replay(phone, server)
    video.scroll_into_view_if_needed()
    tap(phone, "Zoom")
    window, touch = (
        phone.locator("#latest-verdict .zoomable").bounding_box(),
        phone.context.new_cdp_session(phone),
    )

    def move(*steps):
        for kind, fingers in (
            ("touchStart", steps[0]),
            *(("touchMove", each) for each in steps[1:]),
            ("touchEnd", []),
        ):
            points = [{"x": window["x"] + x, "y": window["y"] + 60} for x in fingers]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    assert video.bounding_box()["width"] == pytest.approx(2 * window["width"], abs=1)
    move([20], [100], [300])
    wait_for(lambda: video.bounding_box()["x"] == pytest.approx(window["x"], abs=1), "the left edge", 10)
    move([100, 200], [80, 220], [50, 250])
    expect(phone.get_by_role("button", name="Zoom", exact=True)).to_have_text("4×")
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    phone.get_by_role("button", name="Zoom", exact=True).click()  # a tap might only stop the pinch's fling
    assert video.bounding_box()["width"] == pytest.approx(window["width"], abs=1)


def test_a_tap_on_the_picture_magnifies_that_place(phone, server):
    server.jump()
    window, picture = phone.locator("#latest-verdict .zoomable"), phone.locator("#latest-verdict img")
    loaded(picture)
    window.tap(position={"x": 20, "y": 20})
    whole, magnified = window.bounding_box(), picture.bounding_box()
    assert magnified == pytest.approx(whole | {side: 2 * whole[side] for side in ("width", "height")}, abs=1)


def test_an_open_replay_follows_another_phone_s_measurement_but_not_its_call(phone, server):
    verdict, video = open_replay(phone, server)
    path, first = f"/verdicts/{verdict['id']}", video.get_attribute("src")
    tap(phone, "Hold the replay")
    server.api.put(f"{path}/override", json={"outcome": "failed"})
    expect(phone.locator("#latest-verdict h2")).to_have_text("Failed")
    assert video.evaluate("video => video.paused")
    server.api.put(f"{path}/remeasure", json={"last_creature_at": [0.5, 0.5]})
    expect(video).not_to_have_attribute("src", first)
    playing(video)
    second = video.get_attribute("src")
    server.api.delete(f"{path}/remeasure")
    expect(video).not_to_have_attribute("src", second)


def test_one_tap_shares_the_clip_and_saves_it_if_the_browser_refuses(phone, server):
    phone.evaluate(f"() => {{ {SHARING} }}")
    verdict = server.jump()
    tap(phone, "Share a clip")
    shared = wait_for(lambda: phone.evaluate("window.shared"), "the share")
    assert shared == [f"jump-{verdict['id']}.mp4", "video/mp4", len(server.video(verdict, "clip").content)]
    phone.evaluate("window.refusal = 'NotAllowedError'")
    with phone.expect_download() as download:
        tap(phone, "Share a clip")
    assert download.value.suggested_filename == shared[0]


def test_a_test_case_can_be_asked_for_before_its_footage_is_made(phone, server, monkeypatch):
    asked = threading.Event()
    monkeypatch.setattr(
        scripted.Judged, "write_footage", lambda self, path, **_: asked.wait(60) and self.write_replay(path)
    )
    verdict = server.jump()
    server.video(verdict)
    with phone.expect_response(lambda response: response.status == 503):
        tap(phone, "Save as test case")
    expect(phone.locator("dialog")).to_contain_text("The video is being made")
    asked.set()
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Download").tap()
    assert download.value.suggested_filename == f"case-{verdict['id']}.zip"
