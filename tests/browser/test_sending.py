"""Videos and photos sent from one of two phones."""

import pytest
from playwright.sync_api import expect

from tests import scripted
from tests.browser.gestures import choose_file, go_to, headline, tap, tap_picture
from tests.serving import wait_for

pytestmark = pytest.mark.slow

BARE_TABLE, ON_A_CARD, ON_ANOTHER = (0.04, 0.5), (0.5, 0.5), (0.5, 0.2)


@pytest.fixture
def photo(tmp_path):
    (tmp_path / "rest.jpg").write_bytes(scripted.jpeg(scripted.picture()))
    return tmp_path / "rest.jpg"


def point_at_devil(page, at):
    tap_picture(page, at)
    tap(page, "This is Devil")


def test_a_photo_outlives_a_reload_and_its_taps_can_be_taken_back(phone, other, server, photo):
    choose_file(phone, "Send a photo", photo)
    expect(phone.locator("dialog img")).to_be_visible()
    phone.reload()
    point_at_devil(phone, BARE_TABLE)
    expect(phone.locator("dialog")).to_contain_text("No card lies there")
    expect(phone.locator("dialog")).to_contain_text("Tap Devil")
    tap_picture(phone, ON_ANOTHER)
    tap(phone, "Take the tap back")
    assert not server.verdicts()
    point_at_devil(phone, ON_ANOTHER)
    tap(phone, "Show to the table")
    expect(headline(other)).to_have_text("Failed")
    tap(other, "Measure again")
    tap(other, "Start over on the photo")
    point_at_devil(other, ON_A_CARD)
    expect(phone.locator("#latest-verdict")).to_contain_text("flick was not seen")
    assert len(server.verdicts()) == 1


def test_a_dismissed_upload_is_judged_no_further(phone, other, server, tmp_path):
    choose_file(other, "Send a video", scripted.video(tmp_path / "stuck.mp4", "hang"))
    expect(other.locator("#uploads")).to_contain_text("Looking at it")
    choose_file(phone, "Send a video", scripted.video(tmp_path / "jump.mp4", "cleared"))
    expect(phone.locator("#uploads")).to_contain_text("Waiting its turn")
    for page, left in ((phone, 1), (other, 0)):
        tap(page, "Dismiss upload")
        wait_for(lambda left=left: len(server.store.uploads.queued()) == left, "the cancelling")
    assert not server.verdicts()


def test_the_fold_counter_refuses_a_video_and_keeps_its_photo(phone, server, tmp_path, photo):
    go_to(phone, "Folds")
    tap(phone, "Count folds")
    choose_file(phone, "Use a photo instead", scripted.video(tmp_path / "jump.mp4", "cleared"))
    expect(phone.locator("dialog .problem")).to_contain_text("not a photo")
    assert not server.verdicts()
    choose_file(phone, "Use a photo instead", photo)
    expect(phone.get_by_role("button", name="Use another photo")).to_be_visible()
    phone.reload()
    expect(phone.get_by_role("button", name="Use another photo")).to_be_visible()


def test_no_jump_found_is_told_on_another_screen(phone, server, tmp_path):
    ahead = server.send(scripted.video(tmp_path / "stuck.mp4", "hang"))
    choose_file(phone, "Send a video", scripted.video(tmp_path / "none.mp4"))
    go_to(phone, "History")
    server.api.delete(f"/uploads/{ahead}")
    expect(phone.locator("#toast")).to_contain_text("No jump found")
    expect(phone.locator("#tabs [data-news]")).to_have_text("Table")
    tap(phone, "Show")
    expect(phone.get_by_text(scripted.NO_JUMP)).to_be_in_viewport()
