"""Where cards may be: rough outlines from the network that marks each card's core."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.plane import transform
from vision.detect import networks
from vision.detect.cards.card import clockwise
from vision.detect.cards.patches import SQUARE, card_to_picture, side_lengths
from vision.pictures import Picture, Pixels

BEST_CARD_PX = 62  # a card's length where the network sees it best
CORE_SHARE = 0.7  # of a card's width and height: small enough that touching cards' cores stay apart
CORE_LEVELS = (0.4, 0.8)  # the low level finds faint cards, and the high one parts merged ones
MIN_CORE_PX = 60
CARD_ASPECT, RIBBON = 88 / 63, 2.0
NETWORK_STEP_PX = 16


@dataclass(frozen=True)
class CardMap:
    """Likelihoods over a picture, at the network's scale."""

    core: Picture
    cover: Picture  # any part of a card, whole or not
    map_px_per_px: Pixels

    def cover_at(self, points_px: Pixels) -> Pixels:
        places = ((points_px + 0.5) * self.map_px_per_px - 0.5).astype(np.float32)
        x, y = places.reshape(1, -1, 2).transpose(2, 0, 1)
        return np.asarray(cv2.remap(self.cover, x, y, cv2.INTER_LINEAR), float).reshape(points_px.shape[:-1])

    def outlines_px(self) -> list[Pixels]:
        outlines = []
        for level in CORE_LEVELS:
            mask = (self.core > level).astype(np.uint8)
            for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
                if cv2.contourArea(contour) >= MIN_CORE_PX:
                    outlines += [(quad + 0.5) / self.map_px_per_px - 0.5 for quad in _round_core(contour)]
        return outlines


def map_cards(picture: Picture, shrink: float) -> CardMap:
    """Cards show best when `shrink` leaves them 40 to 100 pixels long."""
    size_px = np.array(picture.shape[1::-1])
    width, height = (np.maximum(np.round(size_px * shrink / NETWORK_STEP_PX), 2) * NETWORK_STEP_PX).astype(
        int
    )
    small = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
    likelihoods = networks.sigmoid(networks.run("cores", networks.standardised(small[None]))[0])
    core, cover = (cv2.resize(layer, (width, height)) for layer in likelihoods)
    return CardMap(core, cover, np.array([width, height]) / size_px)


def _round_core(contour: Picture) -> list[Pixels]:
    """A box suits a ragged core, and a free quadrilateral one seen at a slant."""
    cores: list[Picture] = [cv2.boxPoints(cv2.minAreaRect(contour))]
    hull = cv2.convexHull(contour).astype(np.float32)
    if len(hull) >= 4:
        free = cv2.approxPolyN(hull, 4).reshape(-1, 2)
        if len(free) == 4 and cv2.contourArea(free) < 0.9 * cv2.contourArea(cores[0]):
            cores.append(free)
    short_px, long_px = np.sort(side_lengths(cores[0])[:2])
    if long_px > RIBBON * short_px:  # a fanned stack, of which only an end card is whole
        box = (
            cores[0]
            if side_lengths(cores[0])[0] > side_lengths(cores[0])[1]
            else np.roll(cores[0], 1, axis=0)
        )
        share = CARD_ASPECT * short_px / long_px
        for start in (0, 1 - share):
            cores.append(transform(SQUARE * (share, 1) + (start, 0), card_to_picture(box)))
    whole = 0.5 + (SQUARE - 0.5) / CORE_SHARE
    return [transform(whole, card_to_picture(clockwise(core.astype(float)))) for core in cores]
