import subprocess
import sys

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image, ImageOps

from tests.media import CLIPS, cut_short, is_upright, png_claiming, quartered
from vision.video.errors import SourceError
from vision.video.photo import is_photo, load_photo


def image(bgr):
    return Image.fromarray(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB))


def exif(orientation):
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation] = orientation
    return tags


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("a.jpg", "RGB"),
        ("a.jpg", "CMYK"),
        ("a.png", "RGBA"),
        ("a.png", "P"),
        ("a.webp", "RGB"),
        ("a.avif", "RGB"),
        ("фото 1.bmp", "RGB"),
    ],
)
def test_ordinary_formats_give_the_same_picture(tmp_path, name, mode):
    image(quartered()).convert(mode, palette=Image.Palette.ADAPTIVE).save(tmp_path / name)
    assert is_photo(tmp_path / name)
    assert is_upright(load_photo(tmp_path / name).picture)


@pytest.mark.parametrize("levels", [np.uint8(100), np.uint16(100 * 257)])
def test_grey_becomes_three_channels_of_the_same_brightness(tmp_path, levels):
    Image.fromarray(np.full((8, 12), levels)).save(tmp_path / "a.png")
    assert np.array_equal(load_photo(tmp_path / "a.png").picture, np.full((8, 12, 3), 100))


def test_what_is_transparent_stays_unseen(tmp_path):
    Image.new("RGBA", (8, 8), (255, 0, 0, 0)).save(tmp_path / "a.png")
    assert (load_photo(tmp_path / "a.png").picture == 128).all()


@pytest.mark.parametrize("orientation", range(1, 9))
def test_each_exif_rotation_is_shown_as_pillow_shows_it(tmp_path, orientation):
    image(quartered()).save(tmp_path / "a.jpg", exif=exif(orientation))
    with Image.open(tmp_path / "a.jpg") as stored:
        shown = ImageOps.exif_transpose(stored)
    photo = load_photo(tmp_path / "a.jpg")
    assert photo.original_size_px == shown.size
    assert np.array_equal(photo.picture[..., ::-1], np.asarray(shown))


@pytest.mark.parametrize(("orientation", "quarter_turns"), [(1, 0), (6, 1)])
def test_heic_is_turned_once(tmp_path, orientation, quarter_turns):
    stored = image(np.ascontiguousarray(np.rot90(quartered(), quarter_turns)))
    pillow_heif.from_pillow(stored).save(tmp_path / "IMG.HEIC", exif=exif(orientation).tobytes())
    photo = load_photo(tmp_path / "IMG.HEIC")
    assert photo.original_size_px == (160, 96)
    assert is_upright(photo.picture)


@pytest.mark.parametrize(
    ("name", "size_px"), [("a.jpg", (8064, 6048)), ("a.jpg", (4001, 3003)), ("a.png", (2501, 900))]
)
def test_a_large_photo_is_shrunk_and_points_map_back(tmp_path, name, size_px):
    spot_px = np.array(size_px) - (301, 203)
    cv2.imwrite(str(tmp_path / name), cv2.circle(np.zeros(size_px[::-1], np.uint8), spot_px, 60, 255, -1))
    photo = load_photo(tmp_path / name)
    moments = cv2.moments(photo.picture[..., 0])
    found_px = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    assert photo.picture.shape[1] == 1920
    assert photo.to_original(found_px) == pytest.approx(spot_px, abs=0.3)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this cap on memory")
def test_past_the_limit_comes_a_refusal_under_a_cap_on_memory(tmp_path):
    script = (
        "import resource, sys; from vision.video.photo import load_photo; "
        "resource.setrlimit(resource.RLIMIT_DATA, (600_000_000,) * 2); load_photo(sys.argv[1])"
    )
    huge = png_claiming(tmp_path / "a.png", 30_000, 30_000)
    done = subprocess.run([sys.executable, "-c", script, huge], capture_output=True, text=True, check=False)
    assert "SourceError: the picture has 900 megapixels, and the limit for its format is 65" in done.stderr


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.heic"])
def test_a_picture_cut_short_says_so(tmp_path, name):
    noise = image(np.random.default_rng(0).integers(0, 255, (96, 160, 3), np.uint8))
    (pillow_heif.from_pillow(noise) if name == "a.heic" else noise).save(tmp_path / name)
    with pytest.raises(SourceError, match="damaged or cut short"):
        load_photo(cut_short(tmp_path / name, 0.6))


def test_a_progressive_jpeg_is_told_its_own_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("vision.video.photo.MAX_MEGAPIXELS", 1)
    for name in ("plain.jpg", "progressive.jpg"):
        Image.new("L", (2000, 1000)).save(tmp_path / name, progressive=name != "plain.jpg")
    load_photo(tmp_path / "plain.jpg")
    with pytest.raises(SourceError, match="2 megapixels, and the limit for a progressive JPEG is 1"):
        load_photo(tmp_path / "progressive.jpg")


def test_other_files_are_not_photos(tmp_path):
    (tmp_path / "a.jpg").write_text("%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n")
    for path in (tmp_path / "a.jpg", CLIPS / "slide.mp4"):
        assert not is_photo(path)
        with pytest.raises(SourceError, match="not a picture"):
            load_photo(path)
    assert not is_photo(tmp_path / "missing.jpg")
