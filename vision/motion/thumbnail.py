"""A cheap look at one frame."""

from dataclasses import dataclass
from functools import cached_property

import cv2

from vision.motion.difference import tones
from vision.pictures import Picture
from vision.video.frame import PREVIEW_PX, Frame


@dataclass(frozen=True, eq=False)
class Thumbnail:
    frame: Frame

    @property
    def time_s(self) -> float:
        return self.frame.time_s

    @cached_property
    def picture(self) -> Picture:
        return self.frame.colour(PREVIEW_PX)

    @cached_property
    def small(self) -> Picture:
        """Half as large again: enough to see what moves."""
        height, width = self.picture.shape[:2]
        return cv2.resize(
            self.picture, (max(1, width // 2), max(1, height // 2)), interpolation=cv2.INTER_AREA
        )

    @cached_property
    def tones(self) -> Picture:
        return tones(self.small)
