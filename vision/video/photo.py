"""A still picture from a file, upright and of a workable size."""

import platform
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import ExifTags, Image

from vision.pictures import Picture, Pixels
from vision.video.errors import SourceError
from vision.video.files import open_file
from vision.video.scaling import MAX_LONG_SIDE_PX, Size, fitted

if sys.platform == "win32" and platform.machine() == "ARM64":
    import pillow_heif as heif
else:
    import pi_heif as heif

FORMATS = ("JPEG", "PNG", "HEIF", "AVIF", "WEBP", "BMP", "TIFF")
MAX_MEGAPIXELS = 65  # above a phone's 48 and 64; such a picture takes about 400 MB to decode
MAX_JPEG_MEGAPIXELS = 210  # a plain JPEG is shrunk as it is decoded, so a 200-megapixel phone's is cheap
SIGNATURE_BYTES = 16
DAMAGED = "the picture is damaged or cut short"
BEHIND_TRANSPARENCY = (128, 128, 128)  # neither a black border nor a white one vanishes against grey

TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
"""What each EXIF orientation asks for. From 5 on, width and height change places."""

heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
Image.MAX_IMAGE_PIXELS = None  # the limits above replace Pillow's, which would refuse a phone's largest JPEG


@dataclass(frozen=True, slots=True)
class Photo:
    picture: Picture
    original_size_px: Size
    """Of the file as it is displayed, before any shrinking."""

    def to_original(self, points_px: Pixels) -> Pixels:
        return (np.asarray(points_px, np.float64) + 0.5) * self._scale - 0.5

    @property
    def _scale(self) -> Pixels:
        return np.array(self.original_size_px, np.float64) / (self.picture.shape[1], self.picture.shape[0])


def is_photo(path: Path | str) -> bool:
    """Whether the file starts like a picture, whatever its name says, and however it goes on."""
    try:
        with open_file(Path(path)) as file:
            return _starts_like_a_picture(file)
    except SourceError:
        return False


def load_photo(path: Path | str, long_side_px: int = MAX_LONG_SIDE_PX) -> Photo:
    with open_file(Path(path)) as file, _identify(file) as image:
        _check_size(image)
        stored_px = image.size
        try:
            small = _decode_small(image, long_side_px)
            orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
        except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):  # each decoder has its own
            raise SourceError(DAMAGED) from None
    if orientation in TURNS:
        small = small.transpose(TURNS[orientation])
    original_px = (stored_px[1], stored_px[0]) if orientation in (5, 6, 7, 8) else stored_px
    return Photo(cv2.cvtColor(np.asarray(small), cv2.COLOR_RGB2BGR), original_px)


def _starts_like_a_picture(file: BinaryIO) -> bool:
    Image.init()
    start = file.read(SIGNATURE_BYTES)
    signature_checks = (accepts for name, (_, accepts) in Image.OPEN.items() if name in FORMATS)
    return any(accepts and accepts(start) for accepts in signature_checks)


def _identify(file: BinaryIO) -> Image.Image:
    if not _starts_like_a_picture(file):
        raise SourceError("this is not a picture in an ordinary format (JPEG, PNG, HEIC, AVIF, WebP)")
    try:
        return Image.open(file, formats=FORMATS)
    except (OSError, ValueError, RuntimeError):
        raise SourceError(DAMAGED) from None


def _check_size(image: Image.Image) -> None:
    kind, limit = "its format", MAX_MEGAPIXELS
    if image.format in ("JPEG", "MPO"):
        progressive = image.info.get("progressive")
        kind, limit = ("a progressive JPEG", limit) if progressive else ("a JPEG", MAX_JPEG_MEGAPIXELS)
    megapixels = image.width * image.height / 1e6
    if megapixels > limit:
        raise SourceError(f"the picture has {megapixels:.0f} megapixels, and the limit for {kind} is {limit}")


def _decode_small(image: Image.Image, long_side_px: int) -> Image.Image:
    """As RGB, shrunk before anything else is done to it."""
    box = None
    if image.format in ("JPEG", "MPO"):
        size_px = fitted(image.size, long_side_px)
        _, box = image.draft(None, size_px) or (None, None)
    else:
        image.load()
        size_px = fitted(image.size, long_side_px)
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip instead of scaling
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    elif image.mode not in ("RGB", "RGBA", "L", "CMYK"):
        image = image.convert("RGBA")
    small = image.resize(size_px, Image.Resampling.HAMMING, box)
    if small.mode != "RGBA":
        return small.convert("RGB")
    backdrop = Image.new("RGB", small.size, BEHIND_TRANSPARENCY)
    backdrop.paste(small, mask=small)
    return backdrop
