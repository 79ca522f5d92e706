import os
import struct
from fractions import Fraction
from itertools import pairwise

import av
import cv2
import numpy as np
import pytest

from tests.media import SAMPLE_RATE, add_silence, cut_short, encode, is_upright, quartered, still
from tests.vision.video.doubles import document, serving
from vision.video.errors import SourceError
from vision.video.frame import Frame
from vision.video.recording import Recording

INDEX_FIRST = {"movflags": "+faststart"}


def read(path, **options):
    with Recording(path, **options) as recording:
        return list(recording), recording.warnings


def noise(frames=60):
    generator = np.random.default_rng(0)
    return ((number / 30, generator.integers(0, 255, (96, 160, 3), np.uint8)) for number in range(frames))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("IMG_0001.MOV", {"codec": "libx265", "pixel_format": "yuv420p10le"}),
        ("browser.webm", {"codec": "libvpx", "container_options": {"live": "1"}}),
        ("webcam.avi", {"codec": "mjpeg", "pixel_format": "yuvj422p"}),
        ("sound.mp4", {"sound_s": 2}),
        ("sound.mkv", {"sound_s": 2}),
        ("cover.mp4", {"cover": True}),
        ("b-frames.mp4", {"options": {"preset": "fast"}}),
        ("прыжок 跳 (1) %d.mp4", {}),
    ],
)
def test_ordinary_files_give_every_frame_and_no_warning(tmp_path, name, options):
    frames, warnings = read(encode(tmp_path / name, still(quartered(), 12), **options))
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(12) / 30, abs=0.001)
    assert all(is_upright(frame.colour()) for frame in frames)
    assert warnings == []


@pytest.mark.parametrize("name", ["a.upload", "a.jpg", "a.m3u8"])
def test_the_content_decides_and_not_the_name(tmp_path, name):
    path = encode(tmp_path / "a.mp4", still(quartered(), 3)).rename(tmp_path / name)
    assert len(read(path)[0]) == 3


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("quarter_turns", range(4))
def test_the_rotation_tag_is_applied(tmp_path, quarter_turns, mirrored):
    stored = np.rot90(quartered()[:, ::-1] if mirrored else quartered(), -quarter_turns)
    path = encode(
        tmp_path / "phone.mp4",
        still(stored, 2),
        prepare=lambda video: video.set_display_rotation(90 * quarter_turns, hflip=mirrored),
    )
    for frame in read(path)[0]:
        assert frame.size_px == (160, 96)
        assert is_upright(frame.colour())
        assert frame.colour(80).shape == (48, 80, 3)


def test_oblong_pixels_are_made_square(tmp_path):
    def anamorphic(video):
        video.codec_context.sample_aspect_ratio = Fraction(4, 3)

    (frame,), _ = read(encode(tmp_path / "a.mp4", still(quartered(120, 96), 1), prepare=anamorphic))
    assert frame.colour().shape == (96, 160, 3)


@pytest.mark.parametrize("times_s", [[5.0, 5.02, 5.1, 5.11, 5.5], list(np.arange(10) / 240)])
def test_times_are_the_files_own_from_its_first_frame(tmp_path, times_s):
    frames, warnings = read(encode(tmp_path / "a.mp4", ((time_s, quartered()) for time_s in times_s)))
    assert [frame.time_s for frame in frames] == pytest.approx(np.array(times_s) - times_s[0], abs=1e-4)
    assert warnings == []


def test_joined_recordings_keep_one_size_and_one_clock(tmp_path):
    parts = [encode(tmp_path / f"{n}.ts", still(quartered(160 // n, 96 // n), 30)) for n in (1, 2)]
    (tmp_path / "joined.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    frames, _ = read(tmp_path / "joined.ts")
    assert {frame.colour().shape for frame in frames} == {(96, 160, 3)}
    assert all(later.time_s > earlier.time_s for earlier, later in pairwise(frames))
    assert frames[-1].time_s == pytest.approx(59 / 30, abs=0.07)


@pytest.mark.parametrize("later_px", [(96, 160), (320, 192), (128, 96)])
def test_a_picture_that_turns_or_grows_keeps_its_own_shape_with_a_warning(tmp_path, later_px):
    sizes_px = ((160, 96), later_px)
    parts = [encode(tmp_path / f"{n}.ts", still(quartered(*px), 30)) for n, px in enumerate(sizes_px)]
    (tmp_path / "joined.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    frames, warnings = read(tmp_path / "joined.ts")
    assert [frame.colour().shape[1::-1] for frame in (frames[0], frames[-1])] == list(sizes_px)
    assert "turns or grows at 1.0 s" in warnings[0]


def test_4k_is_shown_at_1080p_and_kept_small(tmp_path):
    (frame,), _ = read(encode(tmp_path / "4k.mp4", still(quartered(3840, 2160), 1)))
    kept = frame.compact()
    assert frame.size_px == kept.size_px == (1920, 1080)
    assert kept.nbytes < frame.nbytes / 3
    assert is_upright(kept.colour())


@pytest.mark.parametrize("long_side_px", [None, 480, 320, 250])
@pytest.mark.parametrize("decoded", [False, True])
def test_shrinking_keeps_pixel_centres_in_place(tmp_path, long_side_px, decoded):
    picture = cv2.circle(np.zeros((720, 1280, 3), np.uint8), (1001, 203), 30, (255, 255, 255), -1)
    frame = (
        read(encode(tmp_path / "a.mp4", [(0, picture)]))[0][0] if decoded else Frame.from_picture(0, picture)
    )
    small = frame.colour(long_side_px)[..., 1]
    moments = cv2.moments(cv2.subtract(small, 8))
    centre_px = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    expected_px = (np.array([1001, 203]) + 0.5) * small.shape[::-1] / (1280, 720) - 0.5
    assert centre_px == pytest.approx(expected_px, abs=0.05)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mp4", {"container_options": INDEX_FIRST}),
        ("a.mkv", {}),
        ("a.avi", {"codec": "mjpeg", "pixel_format": "yuvj420p"}),
    ],
)
def test_a_recording_that_breaks_off_gives_its_frames_and_a_warning(tmp_path, name, options):
    frames, warnings = read(cut_short(encode(tmp_path / name, noise(), **options), 0.5))
    assert 20 < len(frames) < 35
    assert len(warnings) == 1
    assert f"breaks off after {frames[-1].time_s:.1f} s" in warnings[0]


def test_damage_in_the_middle_is_stepped_over(tmp_path):
    path = encode(tmp_path / "a.mp4", noise(), options={"g": "10"})
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) * 11 // 20] = b"\xff" * (len(data) * 11 // 20 - len(data) // 2)
    path.write_bytes(data)
    frames, warnings = read(path)
    assert frames[-1].time_s == pytest.approx(59 / 30)
    assert "damaged" in warnings[0]


def sound_only(path):
    with av.open(str(path), "w") as container:
        add_silence(container, container.add_stream("aac", rate=SAMPLE_RATE, layout="mono"), 0.2)


def no_frame_left(path):
    data = encode(path, noise(), container_options=INDEX_FIRST).read_bytes()
    path.write_bytes(data[: data.index(b"mdat") + 12])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.touch(), "empty"),
        (lambda path: path.mkdir(), "folder"),
        (lambda path: path.write_text("Devil K. Nevil\n" * 99), "not a video"),
        (lambda path: path.write_bytes(cv2.imencode(".jpg", quartered())[1]), "a picture, not a video"),
        (lambda path: cut_short(encode(path, noise()), 0.5), "cut short"),
        (no_frame_left, "no frame"),
        (sound_only, "sound but no video"),
    ],
)
def test_a_bad_file_gets_its_cause(tmp_path, make, cause):
    make(tmp_path / "a.mp4")
    with pytest.raises(SourceError, match=cause):
        read(tmp_path / "a.mp4")


def test_a_forbidden_file_gets_its_cause(tmp_path, monkeypatch):
    path = encode(tmp_path / "a.mp4", still(quartered(), 1))

    def refuse(*_):  # file modes do not stop an administrator, whom CI runs as
        raise PermissionError

    monkeypatch.setattr(type(path), "open", refuse)
    with pytest.raises(SourceError, match="no permission"):
        read(path)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_a_pipe_is_refused_instead_of_waited_on(tmp_path):
    os.mkfifo(tmp_path / "a.mp4")
    with pytest.raises(SourceError, match="not an ordinary file"):
        read(tmp_path / "a.mp4")


@pytest.mark.parametrize("name", ["list.m3u8", "list.ffconcat", "list.mp4"])
def test_a_playlist_opens_no_other_file_or_address(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    other = encode(tmp_path / "other.ts", still(quartered(), 5))
    with serving(document(other.read_bytes())) as (url, asked):
        hls = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
        for text in (
            hls.format(other),
            hls.format(f"{url}/other.ts"),
            "ffconcat version 1.0\nfile other.ts\n",
        ):
            (tmp_path / name).write_text(text)
            with pytest.raises(SourceError, match="not a video"):
                read(tmp_path / name)
    assert asked == []


def test_a_long_recording_is_refused_before_it_is_decoded(tmp_path):
    with pytest.raises(SourceError, match="limit of 720 minutes"):
        Recording(encode(tmp_path / "a.mkv", [(0, quartered()), (13 * 3600, quartered())]))


def test_the_length_limit_holds_where_no_length_is_declared(tmp_path):
    path = encode(
        tmp_path / "a.webm", still(quartered(), 90, fps=1), "libvpx", container_options={"live": "1"}
    )
    with Recording(path, max_duration_s=60) as recording:
        assert recording.duration_s is None
        with pytest.raises(SourceError, match="longer than the limit"):
            list(recording)


def test_more_than_8k_is_refused_before_it_is_decoded(tmp_path):
    with pytest.raises(SourceError, match="9000 × 4400 pixels, and the limit is 8K"):
        Recording(encode(tmp_path / "a.mp4", still(quartered(9000, 4400), 1)))


def test_a_frame_far_larger_than_the_header_says_is_not_decoded(tmp_path):
    path = encode(tmp_path / "a.mov", still(quartered(), 1), "mjpeg", "yuvj420p")
    jpeg_size = b"\x08" + struct.pack(">HH", 96, 160)
    path.write_bytes(path.read_bytes().replace(jpeg_size, b"\x08" + struct.pack(">HH", 16_000, 16_000)))
    with pytest.raises(SourceError, match="larger than 8K"):
        read(path)
