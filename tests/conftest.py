import pytest
from hypothesis import settings

from tests.phone_camera import PhoneCamera
from tests.serving import ThreadServer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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
