"""Where cards may be: rough outlines, from a network in which each bit of a card votes for the whole."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.detect import networks
from vision.detect.cards import votes
from vision.detect.cards.card import clockwise
from vision.pictures import Picture, Pixels, sampled

BEST_CARD_PX = 62  # a card's length where the network sees it best
NETWORK_STEP_PX = 16
MIN_VOTE = 0.22
BALLOT_PX = 3  # the bins in which votes for a card's middle are counted
AGREEING = 0.3  # how far a vote may be from a card's middle, in half cards
MIN_SUPPORT = 0.1  # the share of a card's cells that must agree on it


@dataclass(frozen=True)
class CardMap:
    """The network's answer for each cell of a picture."""

    cover: Picture  # the likelihood of any part of a card
    weights: Picture  # that of a card of which enough shows
    votes: Picture
    map_px_per_px: Pixels

    def cover_at(self, points_px: Pixels) -> Pixels:
        cells = (points_px + 0.5) * self.map_px_per_px / votes.CELL_PX - 0.5
        return sampled(self.cover, cells, beyond=cv2.BORDER_CONSTANT).astype(float)

    def outlines_px(self) -> list[Pixels]:
        voting = self.weights > MIN_VOTE
        weights, shapes = self.weights[voting], self.votes[voting][:, 2:]
        middles_px = votes.cell_middles_px(*voting.shape)[voting] + votes.UNIT_PX * self.votes[voting][:, :2]
        sizes_px = votes.UNIT_PX * np.exp(shapes[:, 0])
        shares = weights * (votes.CELL_PX / 2 / sizes_px) ** 2
        outlines = []
        for peak_px in _peaks_px(middles_px, shares):
            near = np.hypot(*(middles_px - peak_px).T) < AGREEING * sizes_px
            if shares[near].sum() > MIN_SUPPORT:
                mean = weights[near] / weights[near].sum()
                outline = votes.decoded(mean @ middles_px[near], mean @ shapes[near])
                outlines.append(clockwise((outline + 0.5) / self.map_px_per_px - 0.5))
        return outlines


def map_cards(picture: Picture, shrink: float) -> CardMap:
    """Cards show best when `shrink` leaves them 40 to 100 pixels long."""
    size_px = np.array(picture.shape[1::-1])
    steps = np.maximum(np.round(size_px * shrink / NETWORK_STEP_PX), 2).astype(int)
    width, height = steps * NETWORK_STEP_PX
    small = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
    answer = networks.run("cores", networks.standardised(small))
    cover, weights = networks.sigmoid(answer[:2])
    return CardMap(cover, weights, answer[2:].transpose(1, 2, 0), np.array([width, height]) / size_px)


def _peaks_px(middles_px: Pixels, shares: Pixels) -> Pixels:
    """The places where votes crowd."""
    if not len(middles_px):
        return middles_px
    first_px = middles_px.min(axis=0)
    x, y = np.round((middles_px - first_px) / BALLOT_PX).astype(int).T
    ballot = np.zeros((y.max() + 1, x.max() + 1), np.float32)
    np.add.at(ballot, (y, x), shares)
    crowd = cv2.GaussianBlur(ballot, (5, 5), 1.0, borderType=cv2.BORDER_CONSTANT)
    peaks = (crowd == cv2.dilate(crowd, np.ones((5, 5), np.uint8))) & (crowd > MIN_SUPPORT / 25)
    return np.asarray(first_px + BALLOT_PX * np.argwhere(peaks)[:, ::-1])
