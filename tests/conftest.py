import gc
import os

import pytest
from hypothesis import settings

import tests.one_thread  # noqa: F401
from tests.phone_camera import PhoneCamera
from tests.scryfall import Scryfall
from tests.serving import ThreadServer

os.environ["TABLE_REFEREE_SCRYFALL"] = "nowhere:"  # no test may reach the real one
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # or each full collection walks every module and test again


@pytest.fixture
def camera():
    with PhoneCamera() as phone_camera:
        yield phone_camera


@pytest.fixture
def server(tmp_path, camera):
    """A live table with the scripted judge."""
    with ThreadServer(tmp_path / "data", camera) as running:
        yield running


@pytest.fixture
def desk(tmp_path):
    """A server without a camera."""
    with ThreadServer(tmp_path / "data") as running:
        yield running


@pytest.fixture
def stand_in(monkeypatch):
    """For Scryfall's cards and scans. The pauses that the real one asks for are left out."""
    monkeypatch.setattr("api.service.scans.scryfall_scans.GAP_S", 0)
    with Scryfall() as scryfall:
        monkeypatch.setenv("TABLE_REFEREE_SCRYFALL", scryfall.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield scryfall
