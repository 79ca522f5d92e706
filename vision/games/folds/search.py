"""The search for a token that has left its place, wherever something has come to rest since."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.plane import inverse, transform
from vision.detect.cards.card import area, scaled
from vision.detect.cards.patches import Pyramid
from vision.games.folds.face import tones_in
from vision.games.folds.impressions import impression_of
from vision.games.folds.shape import OUTLINED_AS_FOLDS, Shape, gaze_for, middle, outlines_px
from vision.motion.difference import changed, substantial
from vision.motion.masks import closed, grown, opened, pieces
from vision.motion.reference import RegisteredFrame
from vision.motion.thumbnail import Thumbnail
from vision.pictures import Picture, Pixels
from vision.table.change import Change
from vision.table.lane import shown
from vision.table.model import VOUCHED, TableCard

RESTS_FOR_S = 0.85  # longer than a hand holds still while it folds
BEFORE_S = (1.5, 5.0, 12.0)  # in most of these moments, the hand that took it was elsewhere
HAND_STIRS_S = 8.0  # what is still for longer is a part of the table, such as the place where a hand rested
FAINT_TONES = 8  # a dark token on a dark mat changes little
STEP_MM = 70.0  # between views of a token with few folds
MIN_CELL_PX = 3
MOST_VIEWS = 32  # at one look, so that a jump's verdict does not wait
HAND_CARDS, FINGERS_CARDS = 1.5, 0.25  # the least that a hand covers, and one at the picture's edge
BESIDE_HAND_PX = 11
WAS_THERE = 0.45  # of its edges
AROUND, HIDDEN_SHARE = 1.5, 0.7  # its bare place has changed too, but not what is round it
PART_OF_A_CARD = 0.7


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A frame at full size, which outlasts the footage."""

    thumbnail: Thumbnail
    pyramid: Pyramid

    @classmethod
    def of(cls, frame: RegisteredFrame) -> "Snapshot":
        return cls(frame.thumbnail, Pyramid(frame.colour()))


class Search:
    """`last` is the last frame in which the token lay in its place. Masks are the table map's."""

    def __init__(self, now: Change, last: RegisteredFrame, past: Iterable[Snapshot]) -> None:
        self.since_s = last.time_s
        earlier = [each for back_s in BEFORE_S for each in now.footage.nearest(last.time_s - back_s)]
        self._without_hands = [frame.thumbnail for frame in earlier]
        self.last = Snapshot.of(last)
        self._before = [self.last, *map(Snapshot.of, earlier[:1]), *past]
        self._looked_at: list[Thumbnail] = [last.thumbnail]
        self._unread: Picture = np.zeros(last.tones.shape[:2], np.uint8)
        self._moved_s = np.full(self._unread.shape, last.time_s)
        self._tried: set[tuple[int, float]] = set()

    def arrivals(self, now: Change, place_px: Pixels, folds: int) -> list[Shape]:
        """What has newly been laid down and let go that could be the token, nearest to its place first.

        `place_px` is its last outline, in the reference frame.
        """
        frame, fresh = now.still.frame, self._newly_at_rest(now)
        if not fresh.any() and folds:
            return []
        hands = self._hands(now, place_px)
        if now.table_map.share_under(scaled(place_px, AROUND), hands) > HIDDEN_SHARE:  # it may only be hidden
            return []
        hands = grown(hands, BESIDE_HAND_PX)
        plane, shapes = now.model.plane.seen_from(frame.to_reference), list[Shape]()
        points_px = self._folded_things(now, fresh & ~hands, place_px, folds)
        for at_px in points_px if folds else [*points_px, *self._new_cards(now)]:
            if any(_holds(shape.outline_px, at_px) for shape in shapes):
                continue
            if shape := Shape.at(now.still.pyramid, plane, at_px, folds):
                shapes.append(shape)
        cards_px = [px for px in _cards_moved_px(now, self.since_s) if not _holds(px, middle(place_px))]
        return [
            each for each in shapes if each.could_be_the_token and self._was_laid(now, each, hands, cards_px)
        ]

    def is_under_a_card(self, now: Change, place_px: Pixels) -> bool:
        new = (card for card in now.model.cards if card.since_s > self.since_s and _is_whole(card))
        return any(_holds(card.outline.corners_px, middle(place_px)) for card in new)

    def _newly_at_rest(self, now: Change) -> Picture:
        frame = now.still.frame
        earlier = [each for thumbnail in self._looked_at if (each := now.footage.register(thumbnail))]
        resting_from = [each for each in earlier if abs(frame.time_s - each.time_s) >= RESTS_FOR_S][-1:]
        recent = resting_from + [each for each in earlier if abs(frame.time_s - each.time_s) < RESTS_FOR_S]
        self._looked_at = [each.thumbnail for each in (*recent, frame)]
        if not recent:
            return np.zeros_like(self._unread)
        differences = [frame.minus(each) for each in recent]
        self._unread |= opened(changed(differences[-1], FAINT_TONES), 2) & now.table_map.near
        moving = np.bitwise_or.reduce([opened(changed(each), 2) for each in differences])
        self._moved_s[moving > 0] = frame.time_s
        return np.asarray(self._unread & ~grown(moving, 7))

    def _hands(self, now: Change, place_px: Pixels) -> Picture:
        """What is large and new, and is no card."""
        table_map, frame = now.table_map, now.still.frame
        earlier = [each for thumbnail in self._without_hands if (each := now.footage.register(thumbnail))]
        votes = sum(substantial(frame.minus(each)) for each in earlier)
        new = table_map.near & (2 * votes > len(earlier))
        for card in now.model.cards:
            if card.since_s > self.since_s - BEFORE_S[1] and _is_whole(card):
                new &= ~table_map.mask_of(scaled(now.model.plane.to_mm(card.outline.corners_px), 1.15))
        count, labels = pieces(closed(opened(new, 2), 3))
        own = table_map.mask_of(scaled(now.model.plane.to_mm(place_px), 1.3))
        cards_each = table_map.cards_by_label(count, labels * (own == 0))
        stirred = np.bincount(labels[abs(frame.time_s - self._moved_s) < HAND_STIRS_S], minlength=count)
        reaching_in = np.isin(np.arange(count), np.r_[labels[[0, -1]].ravel(), labels[:, [0, -1]].ravel()])
        least_cards = np.where(reaching_in, FINGERS_CARDS, HAND_CARDS + table_map.cards_in(own) / 2)
        return np.asarray(((cards_each > least_cards) & (stirred > MIN_CELL_PX))[labels], np.uint8)

    def _folded_things(self, now: Change, fresh: Picture, place_px: Pixels, folds: int) -> list[Pixels]:
        """The middle of each, in the latest frame."""
        table_map, to_reference = now.table_map, now.still.frame.to_reference
        plane, places_mm = now.model.plane.seen_from(to_reference), table_map.places_mm[fresh > 0]
        step_mm = STEP_MM * 2 ** (-max(folds - OUTLINED_AS_FOLDS, 0) / 2)
        _, cell_of, sizes = np.unique(
            (places_mm // step_mm) @ (1, 1j), return_inverse=True, return_counts=True
        )
        middles_mm = {
            cell: places_mm[cell_of == cell].mean(axis=0) for cell in np.flatnonzero(sizes >= MIN_CELL_PX)
        }
        last_mm = now.model.plane.to_mm(middle(place_px))
        cells = sorted(middles_mm, key=lambda cell: float(np.linalg.norm(middles_mm[cell] - last_mm)))
        self._unread[fresh > 0] = np.isin(cell_of, cells[MOST_VIEWS:])
        gazes = [gaze_for(plane, plane.to_px(middles_mm[cell]), folds) for cell in cells[:MOST_VIEWS]]
        seen = [impression_of(gaze.view(now.still.pyramid), gaze.tilt_rad) for gaze in gazes]
        beside = grown(fresh, 5)
        return [
            middle(outline_px)
            for gaze, impression in zip(gazes, seen, strict=True)
            for outline_px in outlines_px(gaze, impression.folded)
            if table_map.share_under(transform(outline_px, to_reference), beside) > 0
        ]

    def _new_cards(self, now: Change) -> list[Pixels]:
        """A flat token is a card of the model's."""
        cards = {(card.id, card.since_s): card for card in now.model.cards if card.since_s > self.since_s}
        untried, from_reference = cards.keys() - self._tried, inverse(now.still.frame.to_reference)
        self._tried |= untried
        return [transform(middle(cards[key].outline.corners_px), from_reference) for key in untried]

    def _was_laid(self, now: Change, shape: Shape, hands: Picture, cards_px: list[Pixels]) -> bool:
        """It is whole, let go, new, and no part of a card's print."""
        to_reference = now.still.frame.to_reference
        outline_px = transform(shape.outline_px, to_reference)
        if any(
            _holds(px, middle(outline_px)) and area(outline_px) < PART_OF_A_CARD * area(px) for px in cards_px
        ):
            return False
        if not shown(shape.pyramid.picture, shape.outline_px).all():
            return False
        if now.table_map.share_under(outline_px, hands) > 0:
            return False
        square_px = transform(shape.square_px, to_reference)
        then = (
            tones_in(before.pyramid, transform(square_px, inverse(frame.to_reference)))
            for before in self._before
            if (frame := now.footage.register(before.thumbnail))
        )
        return all(shape.face.share_in(tones) < WAS_THERE for tones in then)


def _cards_moved_px(now: Change, since_s: float) -> list[Pixels]:
    """Where cards have come or gone."""
    return [
        card.outline.corners_px
        for card in (*now.model.cards, *now.model.gone)
        if _is_whole(card) and (card.since_s > since_s or since_s < card.until_s <= now.time_s)
    ]


def _is_whole(card: TableCard) -> bool:
    """The model may take a token that is folded once for a card of which a half is hidden."""
    return card.outline.likelihood >= VOUCHED and not card.outline.is_covered


def _holds(outline_px: Pixels, point_px: Pixels) -> bool:
    return cv2.pointPolygonTest(outline_px.astype(np.float32), tuple(point_px.tolist()), False) >= 0
