"""Was that a jump, or a flip? The phones are asked when the referee is unsure."""

import pytest
from playwright.sync_api import expect

from tests import scripted
from tests.browser.gestures import SPEAKING, choose_file, double_tap, go_to, headline, loaded, playing, tap
from tests.browser.kinds import FLIP, JUMP

pytestmark = pytest.mark.slow
each_kind = pytest.mark.parametrize("kind", [JUMP, FLIP], ids=["jump", "flip"])


def question(page, kind=JUMP):
    return page.get_by_role("region", name=f"Was that a {kind.name}?")


@each_kind
def test_every_phone_is_asked_in_silence_and_a_yes_gives_the_call(open_phone, other, server, kind):
    phone = open_phone(server.pairing_link, SPEAKING)
    expect(phone.locator("#hint")).to_contain_text("Ready")
    asked = kind.doubt(server)
    loaded(question(phone, kind).locator(".evidence img"))
    tap(phone, "Slow replay")
    playing(question(phone, kind).locator("video"))
    other.reload()
    expect(question(other, kind)).to_be_visible()
    assert phone.evaluate("spoken") == [] and not server.get("/calls")["items"]
    double_tap(other, "Yes")
    for page in (phone, other):
        expect(headline(page)).to_have_text(kind.won_headline)
        expect(question(page, kind)).to_have_count(0)
    assert [(it["id"], it["revision"]) for it in server.get("/calls")["items"]] == [(asked["id"], 0)]


def test_it_leaves_a_verdict_in_sight_and_a_no_leaves_no_trace(phone, other, open_phone, server):
    screen = open_phone(server.get("/pairing/screen")["url"])
    phone.set_viewport_size({"width": 320, "height": 568})
    phone.evaluate("document.documentElement.style.fontSize = '150%'")
    go_to(other, "Players")
    server.jump("failed")
    for _ in range(2):
        server.question()
    expect(other.locator("#toast")).to_contain_text("Was that a jump?")
    expect(screen.locator("#hint")).to_contain_text("Was that a jump?")
    expect(question(phone)).to_be_in_viewport(ratio=1)
    expect(headline(phone)).to_be_in_viewport(ratio=1)
    headline(phone).tap(trial=True)  # nothing lies over it
    for left in (1, 0):
        shown = question(phone).element_handle()
        tap(phone, "No")
        shown.wait_for_element_state("hidden")
        assert len(server.get("/questions")["items"]) == left
    expect(screen.locator("#hint")).to_contain_text("Ready")
    expect(headline(phone)).to_have_text("Failed")
    assert len(server.verdicts()) == 1


@pytest.mark.parametrize(
    ("first", "second", "told"), [("no", "Yes", "not counted"), ("yes", "No", "it counts")]
)
def test_an_answer_that_comes_second_says_so(phone, server, first, second, told):
    asked, held = server.question(), []
    phone.route(f"**/{second.lower()}", lambda route: held.append(route))
    tap(phone, second)
    server.api.post(f"/questions/{asked['id']}/{first}").raise_for_status()
    expect(question(phone)).to_have_count(0)
    held[0].continue_()
    expect(phone.locator("#toast")).to_contain_text(told)


@each_kind
def test_a_sent_video_asks_only_its_sender_and_waits_through_a_reload(phone, other, server, kind, tmp_path):
    server.api.post("/players", json={"name": "Red"})
    choose_file(phone, kind.pick_sender(phone, "Red"), scripted.video(tmp_path / "it.mp4", kind.doubtful))
    expect(question(phone, kind)).to_be_visible()
    phone.reload()
    tap(phone, "Yes")
    expect(headline(phone)).to_have_text(kind.won_headline)
    expect(phone.locator("#uploads")).to_contain_text(f"Found 1 {kind.name}.")
    expect(other.locator("#history-list")).to_contain_text(f"Red · {kind.won_headline}")
    assert other.locator(".verdict").count() == 0


def test_putting_a_sent_video_away_answers_its_question(phone, other, server, tmp_path):
    choose_file(phone, "Send a video", scripted.video(tmp_path / "it.mp4", "doubtful"))
    expect(question(phone)).to_be_visible()
    other.reload()
    expect(other.locator("#hint")).to_contain_text("Ready")
    server.jump()
    expect(headline(other)).to_have_text("Cleared!")
    assert question(other).count() == 0
    with phone.expect_response("**/no"):
        tap(phone, "Dismiss upload")
    assert not server.get("/questions")["items"]
