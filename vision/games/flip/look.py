"""A card's look at a few millimetres to the pixel, which is about what a fall's blur leaves of it."""

import cv2
import numpy as np

from vision.detect.cards.patches import card_to_picture
from vision.pictures import Picture, Pixels

LOOK_PX = np.array([12, 16])


def look_at(tones: Picture, corners_px: Pixels, reach_px: int = 0) -> Picture:
    """The card straightened, with that much round it."""
    to_card = np.diag([*1 / LOOK_PX, 1]) @ [[1, 0, 0.5 - reach_px], [0, 1, 0.5 - reach_px], [0, 0, 1]]
    size_px, flags = (LOOK_PX + 2 * reach_px).tolist(), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    view = cv2.warpPerspective(
        tones, card_to_picture(corners_px) @ to_card, size_px, flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
    return cv2.GaussianBlur(view.astype(np.float32), (3, 3), 0)
