"""The page that films, with Chromium's fake camera."""

import pytest
from playwright.sync_api import expect

from tests import scripted
from tests.browser.gestures import CLOCK, choose_file, go_to, headline, tap, tap_on
from tests.filming import FPS, fake_camera, filming_link, held, new_phone, start_filming, write_y4m
from tests.serving import ThreadServer, wait_for
from vision.video.phone_feed import PhoneFeed

pytestmark = pytest.mark.slow

CAMERA_IS_ON = "() => Boolean(document.querySelector('#preview').srcObject?.active)"
WITHOUT_TIMEOUT = ";delete AbortSignal.timeout;"  # as in Chrome 94, the oldest that films
SET_HIDDEN = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""
TURN = """() => Object.defineProperties(document.querySelector("#preview"), {
    videoWidth: { value: 180 }, videoHeight: { value: 320 },
})"""
# As WebKit does once the camera has been off for a minute: no answer until a player taps Allow.
ASK_AGAIN = """() => {
    const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    const allowed = new Promise((resolve) => (window.allow = resolve));
    navigator.mediaDevices.getUserMedia = (wanted) => allowed.then(() => ask(wanted));
}"""
# As WebKit's: granted within 5 s of a tap, and from then on without one.
SAFARIS_WAKE_LOCK = """
let [tappedMs, granted] = [-Infinity, false];
addEventListener("click", (tap) => (tappedMs = tap.timeStamp), true);
navigator.wakeLock.request = async () => {
    granted ||= new Event("now").timeStamp - tappedMs < 5000;
    if (!granted) throw new DOMException("", "NotAllowedError");
    return (window.lock = { released: false, release: () => (lock.released = true) });
};
"""
# As iOS 16's, with the phone's clock set so that its 32 bits run out a second after the first frame.
WRAPPING_ENCODER = """
const watchFrames = HTMLVideoElement.prototype.requestVideoFrameCallback;
let firstMs;
Object.defineProperty(performance, "timeOrigin", { value: (400_000 * 2 ** 32) / 1000 - 1000 });
HTMLVideoElement.prototype.requestVideoFrameCallback = function (pass) {
    watchFrames.call(this, (nowMs) => pass(nowMs - (firstMs ??= nowMs), {}));
};
const timeOf = Object.getOwnPropertyDescriptor(EncodedVideoChunk.prototype, "timestamp").get;
const wrapped = new Set();
Object.defineProperty(EncodedVideoChunk.prototype, "timestamp", { get() {
    const timeUs = timeOf.call(this) % 2 ** 32;
    if (timeUs < 2 ** 31) window.framesSinceWrap = wrapped.add(timeUs).size;
    return timeUs;
} });
"""


@pytest.fixture(scope="module")
def camera_browser(browser, tmp_path_factory):
    """Its camera shows a cleared jump every two seconds."""
    pictures = (scripted.picture(cue) for cue in [None] * FPS + ["cleared"] * FPS)
    y4m = write_y4m(tmp_path_factory.mktemp("camera") / "table.y4m", pictures)
    with fake_camera(browser.browser_type, y4m) as launched:
        yield launched


@pytest.fixture
def open_camera(camera_browser):
    faults = []

    def open_at(url, script=""):
        page = new_phone(camera_browser)
        page.on("pageerror", faults.append)
        page.add_init_script(CLOCK + script + WITHOUT_TIMEOUT)
        page.goto(url)
        return page

    yield open_at
    for context in camera_browser.contexts:
        context.close()
    assert not faults


@pytest.fixture
def filming(open_camera, desk):
    page = open_camera(filming_link(desk))
    start_filming(page)
    expect(page.locator("#hint")).to_have_text(scripted.READY)
    return page


def wait_for_code(page, server, code):
    """The page is kept running meanwhile, so that its routes are served."""
    wait_for(lambda: page.wait_for_timeout(20) or server.get("/table")["hint_code"] == code, code)


def test_a_fixture_filmed_by_a_phone_is_judged_for_everyone(browser, open_phone, tmp_path):
    y4m = write_y4m(tmp_path / "jump.y4m", (picture for _, picture in held("glove-clears.mp4", 2, 2)))
    with (
        ThreadServer(tmp_path / "data", real=True) as server,
        fake_camera(browser.browser_type, y4m) as other,
    ):
        watcher, page = open_phone(server.pairing_link), new_phone(other)
        page.goto(server.pairing_link)
        tap(page, "Film with this phone")
        expect(page.locator("dialog")).to_contain_text("not private")
        tap_on(page, page.get_by_role("link", name="Go on with this phone"))
        page.wait_for_url("https://127.0.0.1:*/camera")
        start_filming(page)
        expect(page.locator("#latest-call")).to_contain_text("Cleared 3 creatures")
        expect(watcher.locator("#latest-verdict")).to_contain_text("Cleared 3 creatures")
        verdict = next(each for each in server.verdicts() if each["outcome"] == "cleared")
    y4m.unlink()
    assert (verdict["source"], verdict["counters"]) == ("live", 3)
    assert verdict["margin_mm"] == pytest.approx(23.54, abs=verdict["uncertainty_mm"])


def test_a_phone_that_sleeps_loses_its_wifi_or_turns_says_so_and_carries_on(desk, filming):
    filming.evaluate(SET_HIDDEN, True)
    wait_for_code(filming, desk, "phone_asleep")
    assert not filming.evaluate(CAMERA_IS_ON)
    filming.evaluate(SET_HIDDEN, False)
    desk.wait_for_state("ready")

    filming.route("**/cameras/phones/**", lambda request: request.abort())
    expect(filming.locator("#hint")).to_contain_text("No word from the laptop")
    wait_for_code(filming, desk, "phone_lost")
    filming.unroute("**/cameras/phones/**")
    expect(filming.locator("#hint")).to_have_text(scripted.READY)

    filming.evaluate(TURN)
    expect(filming.locator("#hint")).to_contain_text("The picture turned")
    assert desk.table.live.watch.size_px == (180, 320)


def test_on_slow_wifi_it_films_more_coarsely_and_says_so(desk, filming):
    filming.evaluate("""() => {
        const quick = fetch;
        window.fetch = async (...request) => {
            window.fetch = quick;
            await new Promise((resolve) => setTimeout(resolve, 2500));
            return quick(...request);
        };
    }""")
    expect(filming.locator("#trouble")).to_contain_text("cannot keep up")
    before = len(desk.verdicts())
    wait_for(lambda: len(desk.verdicts()) > before, "another verdict")


def test_a_second_phone_takes_over_and_the_table_switches_back_and_pauses(desk, filming, open_camera):
    second = open_camera(filming_link(desk))
    start_filming(second)
    expect(filming.get_by_role("heading", name="Another camera has taken over")).to_be_visible()
    assert (filming.evaluate(CAMERA_IS_ON), second.evaluate(CAMERA_IS_ON)) == (False, True)

    table = open_camera(desk.pairing_link)
    go_to(table, "Settings")
    tap(table, "Choose the camera")
    tap(table, "Phone Its filming page is open")
    expect(filming.locator("#preview")).to_be_visible()
    expect(second.get_by_role("heading", name="Another camera has taken over")).to_be_visible()

    go_to(table, "Table")
    tap(table, "Pause the camera")
    expect(filming.get_by_role("heading", name="The camera is paused")).to_be_visible()
    assert not filming.evaluate(CAMERA_IS_ON)
    tap(table, "Resume the camera")
    desk.wait_for_state("ready")
    tap(filming, "Stop")
    expect(table.locator("#hint")).to_contain_text("stopped filming")


def test_a_refused_camera_is_explained_and_leaves_the_tables_own_alone(server, open_camera):
    refuse = (
        "navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', 'NotAllowedError'))"
    )
    page = open_camera(filming_link(server), refuse)
    start_filming(page)
    expect(page.locator("#problem")).to_contain_text("may not use the camera")
    assert server.jump()["outcome"] == "cleared"


def test_renewing_the_code_warns_switches_the_filming_phone_off_and_says_why(tmp_path, open_camera):
    with ThreadServer(tmp_path, token=None) as server:
        page, table = open_camera(filming_link(server)), open_camera(server.pairing_link)
        start_filming(page)
        server.wait_for_state("ready")
        go_to(table, "Settings")
        tap(table, "Show the QR code")
        tap(table, "Make a new code")
        expect(table.locator("dialog")).to_contain_text("Phone is filming. It will stop")
        tap(table, "Shut the others out")
        expect(page.get_by_role("heading", name="Scan the code to join")).to_be_visible()
        assert not page.evaluate(CAMERA_IS_ON)
        expect(table.locator("#hint")).to_contain_text("The new code shut the filming phone out")
        table.goto(server.url)
        expect(table.get_by_role("button", name="Film with this phone")).to_be_visible()


def test_a_browser_that_asks_for_the_camera_again_keeps_calling_in_and_says_so(desk, filming):
    desk.api.put("/camera", json={"paused": True})
    expect(filming.get_by_role("heading", name="The camera is paused")).to_be_visible()
    filming.evaluate(ASK_AGAIN)
    desk.api.put("/camera", json={"paused": False})
    wait_for_code(filming, desk, "phone_asking")
    expect(filming.locator("#hint")).to_contain_text("Tap Allow")
    assert desk.get("/cameras")["items"][0]["present"]
    filming.evaluate("allow()")
    expect(filming.locator("#hint")).to_have_text(scripted.READY)


def test_the_screen_is_kept_on_though_the_camera_is_allowed_long_after_the_tap(desk, open_camera):
    page = open_camera(filming_link(desk), SAFARIS_WAKE_LOCK)
    page.evaluate(ASK_AGAIN)
    start_filming(page)
    page.evaluate("skip(6000), allow()")
    expect(page.locator("#hint")).to_have_text(scripted.READY)
    assert page.evaluate("lock.released") is False and page.locator("#trouble").is_hidden()
    tap(page, "Stop")
    wait_for(lambda: page.evaluate("lock.released"), "the screen to be let go")


def test_no_frame_is_lost_when_the_encoders_clock_wraps(desk, open_camera, monkeypatch):
    times_us, put = [], PhoneFeed.put

    def noting(feed, chunks):
        times_us.extend(chunk.time_us for chunk in chunks)
        return put(feed, chunks)

    monkeypatch.setattr(PhoneFeed, "put", noting)
    page = open_camera(filming_link(desk), WRAPPING_ENCODER)
    start_filming(page)
    wait_for(lambda: page.evaluate("window.framesSinceWrap > 10"), "the wrap")
    sent = len(times_us)
    wait_for(lambda: len(times_us) > sent + 10, "more frames")
    assert times_us == sorted(set(times_us)) and times_us[-1] - times_us[0] < 600e6


def test_a_browser_that_cannot_film_live_sends_a_video(desk, open_camera, tmp_path):
    page = open_camera(filming_link(desk), "delete window.VideoEncoder")
    expect(page.get_by_role("heading", name="This browser cannot film live")).to_be_visible()
    choose_file(page, "Record one jump", scripted.video(tmp_path / "jump.mp4", "failed"))
    expect(headline(page)).to_have_text("Failed")
