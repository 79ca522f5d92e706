import av
import pytest

from tests.media import is_upright, quartered, still
from vision.video.recording import Recording
from vision.video.writer import write_h264


def test_a_phone_can_play_it(tmp_path):
    path = tmp_path / "повтор 1.mp4"
    write_h264(path, still(quartered(161, 97), 5))
    with av.open(str(path)) as container:
        codec = container.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == ("h264", "yuv420p", 160, 96)
    data = path.read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def test_pictures_and_uneven_times_come_back(tmp_path):
    write_h264(tmp_path / "a.mp4", ((time_s, quartered()) for time_s in (7.0, 7.004, 7.1, 7.6)))
    with Recording(tmp_path / "a.mp4") as recording:
        frames = list(recording)
    assert [frame.time_s for frame in frames] == pytest.approx([0, 0.004, 0.1, 0.6])
    assert is_upright(frames[-1].colour())
    assert recording.warnings == []


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    def failing():
        yield from still(quartered(), 40)
        raise OSError("no space left")

    (tmp_path / "a.mp4").write_text("old")
    with pytest.raises(OSError, match="no space"):
        write_h264(tmp_path / "a.mp4", failing())
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.mp4", "old")]


def test_an_unwritable_place_is_an_os_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        write_h264(tmp_path / "missing" / "a.mp4", still(quartered(), 2))
