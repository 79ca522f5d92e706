"""A clip to pass round: pictures at an even rate, over a band of words."""

import itertools
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vision.drawing import pen
from vision.drawing.replay import TimedPictures
from vision.drawing.screen import letterboxed
from vision.pictures import Picture

CLIP_PX = 720
CLIP_FPS = 30  # apps that share video stumble over a low or uneven rate
PADDING_PX = 24
TITLE_PX, NAME_PX, SENTENCE_PX, CREDIT_PX = 54, 36, 28, 18
LINE_SPACING = 1.25
QUIET: pen.Colour = (171, 179, 167)
# Fonts for Chinese, Japanese and Korean are too large to bundle. Windows, macOS and Linux have these.
SYSTEM_FONTS = (
    *("msyhbd.ttc", "YuGothB.ttc", "malgunbd.ttf", "Hiragino Sans GB.ttc", "AppleSDGothicNeo.ttc"),
    *("Arial Unicode.ttf", "NotoSansCJK-Bold.ttc", "NotoSansCJK-Regular.ttc", "wqy-microhei.ttc"),
)


@dataclass(frozen=True, slots=True)
class Caption:
    title: str
    colour: pen.Colour
    name: str
    sentence: str
    credit: str


def captioned(pictures: Iterable[tuple[float, Picture]], caption: Caption) -> TimedPictures:
    """Each picture lasts until the next one's time, so the last marks only the end."""
    band, number = _band(caption), 0
    for (_, picture), (until_s, _) in itertools.pairwise(pictures):
        height_px = min(CLIP_PX, round(CLIP_PX * picture.shape[0] / picture.shape[1]))
        whole = np.vstack([letterboxed(picture, (CLIP_PX, height_px)), band])
        while number / CLIP_FPS < until_s:
            yield number / CLIP_FPS, whole
            number += 1


def _band(caption: Caption) -> Picture:
    paragraphs = (
        (caption.title, TITLE_PX, caption.colour),
        (caption.name, NAME_PX, pen.PLAIN),
        (caption.sentence, SENTENCE_PX, pen.PLAIN),
        (caption.credit, CREDIT_PX, QUIET),
    )
    lines = [
        (line, font, colour)
        for text, size_px, colour in paragraphs
        for font in [_font_for(text, size_px)]
        for line in _wrapped("".join(_drawable(text, font)), font, CLIP_PX - 2 * PADDING_PX)
    ]
    tops_px = np.cumsum([PADDING_PX / 2, *(LINE_SPACING * font.size for _, font, _ in lines)])
    band = Image.new("RGB", (CLIP_PX, round(tops_px[-1] + PADDING_PX * 0.75)), pen.INK)
    for (line, font, colour), top_px in zip(lines, tops_px, strict=False):
        ImageDraw.Draw(band).text((PADDING_PX, top_px), line, colour, font)
    return np.asarray(band)


def _font_for(text: str, size_px: int) -> ImageFont.FreeTypeFont:
    """Ours, unless one of the system's has more of the text's letters."""
    fonts = [pen.font(size_px)]
    for name in SYSTEM_FONTS if len(_drawable(text, fonts[0])) < len(text) else ():
        with suppress(OSError):
            fonts.append(ImageFont.truetype(name, size_px))
    return max(fonts, key=lambda font: len(_drawable(text, font)))


def _drawable(text: str, font: ImageFont.FreeTypeFont) -> list[str]:
    """Its letters, but for those that would come out as a box. A control character is a space."""
    box = bytes(font.getmask("\U0010fffd"))
    letters = (" " if unicodedata.category(letter) == "Cc" else letter for letter in text)
    return [letter for letter in letters if letter.isspace() or bytes(font.getmask(letter)) != box]


def _wrapped(text: str, font: ImageFont.FreeTypeFont, width_px: int) -> list[str]:
    """Broken at spaces, and within a word only if it is wider than a line."""
    rest, lines = " ".join(text.split()), []
    while rest:
        end = next((end for end in range(len(rest), 1, -1) if font.getlength(rest[:end]) <= width_px), 1)
        if end < len(rest) and " " in rest[: end + 1]:
            end = rest.rindex(" ", 0, end + 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return lines
