"""A card in a picture that has been through the privacy mask."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.detect.cards.card import WHOLE_SHARE, Card, area, shared_area
from vision.detect.cards.patches import Pyramid, is_plain_at, side_lengths
from vision.names.face import straightened
from vision.names.pool import Match, Pool
from vision.pictures import Picture, Pixels

CUTOUT_PX = np.array([252, 352])
CHECKED_PX, CHECKED_CELLS = np.array([48, 64]), (3, 4)
SHARP_LEVELS = 1.0  # of fine detail: the blur leaves a fraction of this, and a print has many times more
DARK_LEVELS = 15
BURIED_SHARE = 0.7  # under so much of another card, what shows in its outline is that one's art


@dataclass(frozen=True, eq=False)
class Sighting:
    card: Card
    match: Match | None
    shows_print: bool  # or else it is blurred, or shows a plain back, and has no name
    is_covered: bool

    @classmethod
    def among(cls, pyramid: Pyramid, card: Card, others_px: list[Pixels], pool: Pool) -> "Sighting":
        """By this picture alone. Any of the others may lie on it."""
        corners_px, is_printed = card.corners_px, shows_print(pyramid, card.corners_px)
        hidden = max((shared_area(corners_px, other) for other in others_px), default=0) / area(corners_px)
        match = pool.match(pyramid, corners_px) if is_printed and hidden < BURIED_SHARE else None
        return cls(card, match, is_printed, card.is_covered or hidden > 1 - WHOLE_SHARE)

    def cutout(self, pyramid: Pyramid) -> Picture:
        """Upright if it has a name. Otherwise its livelier end, which is likely the art, is at the top."""
        corners_px = self.card.corners_px
        if self.match and self.match.top_left is not None:
            return straightened(pyramid, np.roll(corners_px, -self.match.top_left, axis=0), CUTOUT_PX)
        sides_px = side_lengths(corners_px)
        first = 0 if sides_px[::2].sum() < sides_px[1::2].sum() else 1
        picture = straightened(pyramid, np.roll(corners_px, -first, axis=0), CUTOUT_PX)
        blocks = cv2.resize(picture, (8, 12), interpolation=cv2.INTER_AREA)[:, 1:-1]
        top, bottom = (
            end.std(axis=1).mean() / (end.mean() + DARK_LEVELS) for end in (blocks[2:5], blocks[7:10])
        )
        return picture if top >= bottom else cv2.rotate(picture, cv2.ROTATE_180)


def shows_print(pyramid: Pyramid, corners_px: Pixels) -> bool:
    grey = cv2.cvtColor(straightened(pyramid, corners_px, CHECKED_PX), cv2.COLOR_BGR2GRAY).astype(np.float32)
    detail = cv2.resize(np.abs(grey - cv2.blur(grey, (5, 5))), CHECKED_CELLS, interpolation=cv2.INTER_AREA)
    return bool(np.median(detail) > SHARP_LEVELS) and not is_plain_at(pyramid, corners_px)
