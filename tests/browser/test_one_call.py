"""What jumps and flips have in common on the screens. Each test runs for both."""

import av
import pytest
from playwright.sync_api import expect

from tests import scripted
from tests.browser.gestures import (
    card,
    chip,
    choose_file,
    double_tap,
    go_to,
    headline,
    loaded,
    look,
    playing,
    tap,
    tap_on,
)
from tests.browser.kinds import FLIP, JUMP

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("kind", [JUMP, FLIP], ids=["jump", "flip"])]


def test_it_reaches_every_phone_and_one_tap_decides_it_or_takes_that_back(phone, other, server, kind):
    kind.throw(server, kind.close)
    expect(headline(phone)).to_have_text("Your call")
    loaded(card(phone).locator("img"))
    tap(phone, "Slow replay")
    playing(card(phone).locator("video"))
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    tap(phone, kind.settle_as_won)
    expect(headline(other)).to_have_text(kind.won_headline)
    tap(other, "Undo")
    expect(phone.get_by_role("button", name=kind.settle_as_won)).to_be_visible()


def test_a_note_stays_text_and_comes_back_when_a_dismissal_is_undone(phone, other, server, kind):
    note = "<img src=x id=planted>"
    kind.throw(server)
    tap(phone, "Change the call")
    phone.get_by_label("Note (optional)").fill(note)
    tap(phone, kind.lost_headline)
    expect(headline(other)).to_have_text(kind.lost_headline)
    tap(other, kind.dismissal)
    expect(headline(phone)).to_have_text("No attempt")
    tap(phone, "Undo")
    expect(headline(other)).to_have_text(kind.lost_headline)
    expect(card(other)).to_contain_text(note)
    assert other.locator("#planted").count() == 0
    tap(other, "Undo")
    expect(headline(phone)).to_have_text(kind.won_headline)


def test_an_open_sheet_does_not_undo_anothers_decision(phone, other, server, kind):
    path = f"{kind.path}/{kind.throw(server, kind.close)['id']}"
    tap(phone, "Change the call")
    tap(other, kind.settle_as_won)
    expect(headline(other)).to_have_text(kind.won_headline)
    tap(phone, kind.lost_headline)
    expect(phone.locator("dialog .problem")).to_contain_text(server.get(path)["summary"])
    assert server.get(path)["outcome"] == kind.won
    server.api.put(f"{path}/player", json={"player": "Red"})  # this has no bearing on the call
    tap(phone, kind.lost_headline)
    expect(headline(other)).to_have_text(kind.lost_headline)
    assert server.get(path)["player"] == "Red"


def test_a_sheet_names_its_call_and_changes_no_newer_one(phone, server, kind):
    first = kind.enter(server, player="Red")
    tap(phone, "Change the call")
    second = kind.throw(server, kind.close)
    expect(headline(phone)).to_have_text("Your call")
    expect(phone.locator("dialog .subject")).to_contain_text(f"Red · {kind.title}")
    expect(phone.locator("dialog .subject")).to_contain_text(first["summary"])
    tap(phone, "Illegal")
    expect(phone.locator("dialog")).to_have_count(0)
    outcomes = {each["id"]: each["outcome"] for each in server.get("/calls")["items"]}
    assert outcomes == {first["id"]: "illegal", second["id"]: "undecided"}


@pytest.mark.parametrize(("answer", "calls"), [("The same", 1), ("Another", 2)])
def test_the_slower_of_two_entries_is_asked_whether_it_is_the_same(phone, other, server, kind, answer, calls):
    for page in (phone, other):
        kind.begin_entry(page)
    tap(phone, kind.lost_headline)
    expect(headline(phone)).to_have_text(kind.lost_headline)
    tap(other, "Illegal")
    expect(other.locator("dialog .subject")).to_contain_text("The players call it")
    double_tap(other, f"{answer} {kind.name}")
    expect(other.locator("dialog")).to_have_count(0)
    assert len(server.get("/calls")["items"]) == calls


@pytest.mark.parametrize(("answer", "calls"), [("The same", 1), ("Another", 2)])
def test_a_call_after_an_entry_asks_whether_it_is_the_same(phone, server, kind, answer, calls):
    server.show_silently(kind.unnoticed)
    kind.enter(server, player="Red")
    expect(headline(phone)).to_have_text(kind.lost_headline)
    kind.call_now(phone)
    expect(phone.locator("dialog .subject")).to_contain_text(f"Red · {kind.title}")
    loaded(phone.locator("dialog[open] img"))
    double_tap(phone, f"{answer} {kind.name}")
    expect(phone.locator("dialog")).to_have_count(0)
    expect(card(phone)).to_contain_text("The camera said" if calls == 1 else kind.won_headline)
    assert len(server.get("/calls")["items"]) == calls


def test_a_call_that_has_its_verdict_is_not_counted_again(phone, server, kind):
    kind.throw(server)
    tap(phone, "Put the verdict away")
    kind.call_now(phone)
    expect(headline(phone)).to_have_text(kind.won_headline)
    expect(phone.locator("#toast")).to_contain_text(f"That {kind.name} has its verdict already")
    assert len(server.get("/calls")["items"]) == 1


def test_an_entry_is_not_questioned_for_a_call_that_the_table_knew(phone, server, kind):
    shown = JUMP.enter(server)
    kind.enter(server)
    server.api.post(f"/verdicts/{shown['id']}/show")
    expect(phone.get_by_role("button", name="Show to the table again")).to_be_visible()
    kind.begin_entry(phone)
    tap(phone, "Illegal")
    expect(headline(phone)).to_have_text("Illegal")


def test_a_rename_reaches_every_screen_and_makes_no_second_player(phone, open_phone, server, kind):
    screen = open_phone(server.get("/pairing/screen")["url"])
    player_id = kind.enter(server, player="Rde")["player_id"]
    expect(screen.locator("#latest-call .who")).to_contain_text("Rde")
    kind.begin_entry(phone)
    tap(phone, "Rde", phone.locator("dialog"))
    server.api.patch(f"/players/{player_id}", json={"name": "Red"})
    expect(screen.locator("#latest-call .who")).to_contain_text("Red")
    expect(phone.get_by_label("(optional)")).to_have_value("Red")
    expect(card(phone).locator(".chip[aria-pressed=true]")).to_have_text("Red")
    tap(phone, "Illegal")
    expect(phone.locator("#history-list strong bdi")).to_have_text(["Red", "Red"])
    assert [each["name"] for each in server.get("/players")["items"]] == ["Red"]


def test_a_big_screen_with_only_its_own_key_shows_it_also_after_a_reload(open_phone, server, kind):
    screen = open_phone(server.get("/pairing/screen")["url"])
    (FLIP if kind is JUMP else JUMP).enter(server)
    call = kind.throw(server, kind.close)
    expect(screen.locator("#latest-call h2")).to_contain_text("Your call")
    server.api.put(f"{kind.path}/{call['id']}/override", json={"outcome": kind.won})
    for _ in range(2):
        expect(screen.locator("#latest-call h2")).to_contain_text(kind.won_headline)
        loaded(screen.locator(f".evidence[src*='{call['id']}']"))
        screen.reload()


def test_it_is_named_found_in_the_history_and_exported(phone, server, kind):
    kind.enter(server, player="Blue")
    kind.enter(server, player="Red & co")
    kind.throw(server)
    expect(headline(phone)).to_have_text(kind.won_headline)
    tap_on(phone, chip(phone, kind.thrower, "Red & co"))
    go_to(phone, "History")
    rows = phone.locator("#history-list a")
    expect(rows).to_have_count(3)
    tap_on(phone, chip(phone, "Whose calls", "Red & co"))
    expect(rows.locator("strong")).to_have_text(
        [f"Red & co · {it}" for it in (kind.won_headline, kind.lost_headline)]
    )
    with phone.expect_download() as download:
        go_to(phone, "Export as CSV")
    _, *lines = download.value.path().read_text("utf-8-sig").splitlines()
    assert len(lines) == 2 and f",Red & co,{kind.won}," in lines[1]
    tap_on(phone, rows.first)
    phone.reload()
    expect(phone.locator("#earlier-verdict h2")).to_have_text(kind.won_headline)


def test_its_clip_and_its_test_case_are_saved(phone, server, kind):
    call = kind.throw(server)
    with phone.expect_download() as download:
        tap(phone, "Save a clip")
    assert download.value.suggested_filename == f"{kind.name}-{call['id']}.mp4"
    with av.open(download.value.path()) as clip:
        assert clip.streams.video[0].frames > 20
    tap(phone, "Save as test case")
    expect(phone.locator("dialog video")).to_be_visible()
    with phone.expect_download() as download:
        go_to(phone, "Download")
    assert download.value.suggested_filename == f"case-{call['id']}.zip"


def test_a_video_keeps_its_player_and_is_for_its_sender_until_it_is_shown(
    phone, other, server, kind, tmp_path
):
    server.api.post("/players", json={"name": "Red"})
    choose_file(phone, kind.pick_sender(phone, "Red"), scripted.video(tmp_path / "it.mp4", kind.close))
    expect(headline(phone)).to_have_text("Your call")
    expect(other.locator("#history-list")).to_contain_text("Red · Your call")
    assert headline(other).count() == 0
    tap(phone, "Show to the table")
    expect(headline(other)).to_have_text("Your call")
    other.reload()
    expect(headline(other)).to_have_text("Your call")
    kind.throw(server)
    other.reload()
    expect(headline(other)).to_have_text(kind.won_headline)


def test_last_weeks_call_greets_no_screen(open_phone, server, kind):
    kind.enter(server, player="Red")
    a_week_on = "{ const now = Date.now; Date.now = () => now() + 7 * 86_400_000; }"
    for link in (server.pairing_link, server.get("/pairing/screen")["url"]):
        page = open_phone(link, a_week_on)
        expect(page.locator("#standings")).to_contain_text("Red")
        server.api.post("/players", json={"name": link[:35]})  # once this shows, all that came before has
        expect(page.locator("#standings")).to_contain_text(link[:35])
        look(page)
        assert page.locator(".verdict, .call").count() == 0
