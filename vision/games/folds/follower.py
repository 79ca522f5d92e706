"""Follows tokens on the live table, and notices when one comes back with a fold more."""

import math
from collections import deque
from dataclasses import replace
from enum import StrEnum

from calibration.plane import inverse, transform
from vision.detect.cards.card import overlap
from vision.detect.cards.patches import Pyramid
from vision.games.folds.face import mask_in, tones_in
from vision.games.folds.search import Search, Snapshot
from vision.games.folds.shape import Shape
from vision.pictures import Pixels
from vision.table.change import Change
from vision.table.tracker import TableTracker

LOOK_EVERY_S = 0.24
MISSED_AFTER_S = 10.0  # a fold, or a reach across the table, is over sooner
QUICKEST_FOLD_S = 2.4  # from picking it up until it has lain a while: less is a tap or a slide
STILL_LIES = 0.6  # of its edges
PARTLY_LIES = 0.25  # something was laid on it, and it was not picked up
SAME_PRINT = 0.8
SAME_TOKEN = 0.3  # of overlap
PLACES_REMEMBERED = 3

# All are log-odds of a fold.
FOLDED_ODDS, UNFOLDED_ODDS = 0.7, -2.5
HURRIED_ODDS = -4.0
TWICE_FOLDED_ODDS = 4.0  # of yet another, as it lies after one
SMALLER_ODDS = 2.0  # than it looked when the players denied a fold, before they are asked again


class Following(StrEnum):
    IN_SIGHT = "in_sight"
    OUT_OF_SIGHT = "out_of_sight"
    UNSURE = "unsure"  # it has changed, and may or may not have been folded
    TOO_SMALL = "too_small"  # for another fold to show
    LOST = "lost"  # the camera has moved


class Follower:
    """One token. Its outline and square are in the pixels of the frame that was last looked at."""

    def __init__(self, now: Change, shape: Shape) -> None:
        self._frame = self._last_seen = now.still.frame
        self._before = shape  # as it last lay when its count was beyond doubt
        self._lost = self._denied = self._unsure = False
        self._past: deque[Snapshot] = deque(
            maxlen=PLACES_REMEMBERED
        )  # what it has been laid on shows in these
        self._settle(shape)

    def _settle(self, shape: Shape) -> None:
        self._lying, self._face = shape, shape.face
        self._outline_px, self._square_px = shape.outline_px, shape.square_px
        self._search: Search | None = None

    @property
    def folds(self) -> int:
        return self._before.folds

    @property
    def state(self) -> Following:
        if self._lost:
            return Following.LOST
        if self._search and abs(self._frame.time_s - self._search.since_s) > MISSED_AFTER_S:
            return Following.OUT_OF_SIGHT
        if not self._lying.next_fold_shows:
            return Following.TOO_SMALL
        return Following.UNSURE if self._unsure else Following.IN_SIGHT

    @property
    def seen_s(self) -> float:
        return self._last_seen.time_s

    @property
    def lies_at_px(self) -> Pixels | None:
        return None if self._search or self._lost else self._outline_px

    def recount(self, folds: int) -> None:
        """The players say that it has this many. A fold that they record before making it is waited for."""
        may_be_folded = self._unsure or self._lying.smallness > UNFOLDED_ODDS
        if folds < self.folds or (folds > self.folds and may_be_folded):
            self._denied, self._unsure = folds < self.folds, False
            self._before = self._lying = replace(self._lying, folds=folds)

    def look(self, now: Change, taken_px: list[Pixels]) -> None:
        """`taken_px` are the outlines of the other tokens."""
        frame = now.still.frame
        if self._lost or (previous := now.footage.register(self._frame.thumbnail)) is None:
            self._lost = True
            return
        to_now, self._frame = inverse(frame.to_reference) @ previous.to_reference, frame
        self._outline_px = transform(self._outline_px, to_now)
        self._square_px = transform(self._square_px, to_now)
        there = tones_in(Pyramid(frame.colour()), self._square_px)
        if self._face.share_in(there) > STILL_LIES:
            self._last_seen, self._search = frame, None
            return
        self._search = search = self._search or Search(now, self._last_seen, self._past)
        place_px = transform(self._outline_px, frame.to_reference)
        for shape in search.arrivals(now, place_px, self.folds):
            if any(overlap(shape.outline_px, other_px) > SAME_TOKEN for other_px in taken_px):
                continue
            if self._face.share_in(there, without=mask_in(self._square_px, shape.outline_px)) > PARTLY_LIES:
                continue
            away_s = frame.time_s - search.since_s
            if self._take(shape, away_s, may_be_hidden=search.is_under_a_card(now, place_px)):
                self._last_seen = frame
                self._past.append(search.last)
                return

    def _take(self, shape: Shape, away_s: float, *, may_be_hidden: bool) -> bool:
        """Whether it is the token."""
        odds, before = shape.odds_of_a_fold(self._before), self._before
        if odds < UNFOLDED_ODDS or (self._denied and shape.smallness < before.smallness + SMALLER_ODDS):
            if not self.folds and before.face.likeness(shape.face) < SAME_PRINT:
                return False  # any card is of a flat token's size
            self._before, self._unsure = shape, shape.is_thin_strip and away_s > QUICKEST_FOLD_S
        elif may_be_hidden:
            return False
        elif (odds := odds + HURRIED_ODDS * (0 < away_s < QUICKEST_FOLD_S)) > FOLDED_ODDS:
            if shape.next_fold_shows:
                self._before = shape = replace(shape, folds=self.folds + 1)
            self._denied, self._unsure = False, shape.smallness > TWICE_FOLDED_ODDS
        else:
            self._unsure |= odds > UNFOLDED_ODDS
        self._settle(shape)
        return True


class AlreadyFollowedError(Exception):
    """That token is followed under another name."""


class Tokens:
    """The tokens that players have pointed at. With none, it does nothing."""

    def __init__(self, tracker: TableTracker) -> None:
        self.followed: dict[str, Follower] = {}
        self._tracker = tracker
        self._looked_s = -math.inf

    def follow(self, name: str, now: Change, at_px: Pixels, folds: int) -> bool:
        """False if no such token lies there. `at_px` is in the latest frame."""
        plane = now.model.plane.seen_from(now.still.frame.to_reference)
        if (shape := Shape.near(now.still.pyramid, plane, at_px, folds)) is None:
            return False
        if any(overlap(shape.outline_px, other_px) > SAME_TOKEN for other_px in self._outlines_px(but=name)):
            raise AlreadyFollowedError
        self.followed[name] = Follower(now, shape)
        return True

    def _outlines_px(self, but: str) -> list[Pixels]:
        outlines_px = (follower.lies_at_px for name, follower in self.followed.items() if name != but)
        return [outline_px for outline_px in outlines_px if outline_px is not None]

    def look(self, time_s: float) -> None:
        if not self.followed or abs(time_s - self._looked_s) < LOOK_EVERY_S or self._tracker.lost:
            return
        self._looked_s, now = time_s, self._tracker.now()
        assert now, "a token is followed only on a table that has been seen"
        # What is laid down is likeliest to be what was last picked up.
        for name, follower in sorted(self.followed.items(), key=lambda each: -each[1].seen_s):
            follower.look(now, self._outlines_px(but=name))
