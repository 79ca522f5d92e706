"""Older cameras write their tags in Latin-1, and each version of av has its own way with those."""

import pytest

from tests.media import encode, is_upright, quartered, still
from tests.vision.video.doubles import document, serving
from vision.video.recording import Recording
from vision.video.stream import Stream

TITLE = "Cafe table"


@pytest.fixture(params=["a.mkv", "a.avi"])
def tagged_in_latin_1(tmp_path, request):
    def tag(video):
        video.metadata["title"] = video.container.metadata["title"] = TITLE

    path = encode(tmp_path / request.param, still(quartered(), 10), "mjpeg", "yuvj420p", prepare=tag)
    assert path.read_bytes().count(TITLE.encode()) == 2
    path.write_bytes(path.read_bytes().replace(TITLE.encode(), "Café table".encode("latin-1")))
    return path


def test_a_recording_whose_tags_are_not_utf_8_is_read(tagged_in_latin_1):
    with Recording(tagged_in_latin_1) as recording:
        assert [is_upright(frame.colour()) for frame in recording] == [True] * 10


def test_a_stream_whose_tags_are_not_utf_8_is_read(tagged_in_latin_1):
    with serving(document(tagged_in_latin_1.read_bytes())) as (url, _), Stream(url) as stream:
        assert is_upright(next(iter(stream)).colour())
