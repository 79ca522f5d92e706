import pytest
from playwright.sync_api import expect

from tests import scripted
from vision.games.jump.setup import Flaw

pytestmark = pytest.mark.slow


def test_the_placement_help_opens_on_a_code_and_only_once(phone, monkeypatch):
    placement, hint = phone.locator("#placement"), phone.locator("#hint")

    def advise(flaw):
        monkeypatch.setattr(scripted.Judge, "advice", [flaw])
        monkeypatch.setattr(scripted.Judge, "hint", property(lambda _: flaw.name), raising=False)
        expect(hint).to_have_text(flaw.name)

    advise(Flaw.TOUCHING)
    expect(placement).to_have_js_property("open", False)
    advise(Flaw.CAMERA_FAR)
    expect(placement).to_have_js_property("open", True)
    placement.locator("summary").tap()
    advise(Flaw.TOUCHING)
    advise(Flaw.CAMERA_FAR)
    expect(placement).to_have_js_property("open", False)
