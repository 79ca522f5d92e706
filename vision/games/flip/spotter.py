"""Changes to the table in, flips out."""

import math
from collections.abc import Sequence

import numpy as np

from referee.dexterity.facts import Doubt
from vision.games.flip.arrival import CALLED_SUPPORT, Arrival, find_arrival
from vision.games.flip.measuring import MeasuredFlip, measure_flip
from vision.pictures import Millimetres
from vision.table.change import Change
from vision.table.flat import card_at
from vision.table.model import TableCard
from vision.table.tracker import TableTracker
from vision.throws.contact import WindowSearch
from vision.throws.thrown import Ledger
from vision.throws.watching import KEEN_WATCH_EVERY_S
from vision.video.footage import KEEP_S

SAME_FLIP_S = 1.2  # between landings: what else comes to rest so soon was knocked
SECOND_CHANCE_S = 1.5  # for what fell to be made out, once a hand or its shadow has gone
UNCLEAR_ODDS = 1.5  # with no card to show for it, the fall must be all the plainer
MOST_ARRIVALS = 8
AMONG_CARDS_MM = 250.0


class FlipSpotter:
    """`called`: a player has said that a flip is coming, so a card that falls unseen is taken for it."""

    def __init__(self, tracker: TableTracker, hands: WindowSearch, *, called: bool) -> None:
        self.tracker = tracker
        self.hands = hands
        self.ledger = Ledger()
        self._called = called
        self._is_awaited = False
        self._landed_s = -math.inf
        self._unclear: tuple[Change, Arrival] | None = None

    @property
    def is_keen(self) -> bool:
        return self._is_awaited

    @property
    def first_mm(self) -> None:
        return None

    def set_awaited(self, awaited: bool) -> None:
        """It looks for a flip only while one is (H9)."""
        self._is_awaited, self._unclear = awaited, None

    def restart(self) -> None:
        self._landed_s, self._unclear = -math.inf, None
        self.ledger.restart()

    def see(self, change: Change | None, time_s: float, *, claimed: bool) -> list[MeasuredFlip]:
        flips = self._flips(change, time_s, last=False)
        if (
            self._called
            and self._is_awaited
            and not (flips or self.tracker.lost)
            and (now := self.tracker.now())
        ):
            # The look back needs every frame registered, and the tracker takes only every other one.
            now.footage.between(now.time_s - KEEN_WATCH_EVERY_S, math.inf)
        return flips

    def finish(self, change: Change | None, time_s: float, *, claimed: bool) -> list[MeasuredFlip]:
        return self._flips(change, math.inf, last=True)

    def latest(self) -> MeasuredFlip | None:
        """The players say that there has just been one (H9): the last card that fell in the last minute."""
        flip = _latest_flip(self.tracker)
        return flip and self.ledger.entered(flip)

    def _flips(self, change: Change | None, time_s: float, *, last: bool) -> list[MeasuredFlip]:
        if change and change.is_first:
            self.ledger.forget()
        flip = self._is_awaited and ((change and self._look(change, last=last)) or self._overdue(time_s))
        return [flip] if flip else []

    def _look(self, change: Change, *, last: bool) -> MeasuredFlip | None:
        # A lone permanent can go unfound until a second card lies beside it.
        late_start = change.is_first and change.footage.footage.between()[0].time_s < change.time_s
        cards = change.model.cards if late_start else change.arrived
        if found := _likeliest(change, cards, self._landed_s, called=self._called):
            arrival, card = found
            at_rest = not last or change.still.holds_still(change.model.plane, arrival.rest_mm)
            return self._given(measure_flip(change, arrival, card, None if at_rest else Doubt.REST_UNSEEN))
        places_mm = () if self._unclear else change.unexplained_mm
        for middle_mm in (each for each in places_mm if _is_among_cards(change, each)):
            unclear = find_arrival(change, card_at(middle_mm, np.array([0.0, 1])), called=False)
            if (
                unclear
                and unclear.odds > UNCLEAR_ODDS
                and unclear.landed.time_s > self._landed_s + SAME_FLIP_S
            ):
                self._unclear = change, unclear
        return None

    def _overdue(self, time_s: float) -> MeasuredFlip | None:
        """Something fell like a card, and has still not been made out."""
        if self._unclear and time_s > self._unclear[0].time_s + SECOND_CHANCE_S:
            return self._given(measure_flip(*self._unclear, None))
        return None

    def _given(self, flip: MeasuredFlip) -> MeasuredFlip:
        self._landed_s, self._unclear = flip.arrival.landed.time_s, None
        return self.ledger.entered(flip)


def _latest_flip(tracker: TableTracker) -> MeasuredFlip | None:
    now = tracker.now()
    assert now
    recent = (card for card in (*now.model.cards, *now.model.gone) if card.since_s > now.time_s - KEEP_S)
    unsure = None
    for since_s in sorted({card.since_s for card in recent}, reverse=True)[:MOST_ARRIVALS]:
        if change := tracker.at(since_s):
            cards = [card for card in change.model.at(since_s) if card.since_s == since_s]
            if found := _likeliest(change, cards, -math.inf, called=True):
                if found[0].odds > CALLED_SUPPORT:  # a plain fall counts for more than a later, doubtful one
                    return measure_flip(change, *found)
                unsure = unsure or (change, *found)
    return measure_flip(*unsure) if unsure else None


def _is_among_cards(change: Change, place_mm: Millimetres) -> bool:
    middles_mm = (card.corners_mm(change.table_map.lane).mean(axis=0) for card in change.model.cards)
    return any(np.linalg.norm(each - place_mm) < AMONG_CARDS_MM for each in middles_mm)


def _likeliest(
    change: Change, cards: Sequence[TableCard], last_landed_s: float, *, called: bool
) -> tuple[Arrival, TableCard] | None:
    found = []
    for card in cards:
        rest_mm, origin = card.corners_mm(change.table_map.lane), change.model.place_before(card)
        if (arrival := find_arrival(change, rest_mm, called=called)) is None:
            continue
        knocked = origin is not None and change.shows(origin, arrival.before)
        if arrival.odds > 0 and not knocked and arrival.landed.time_s > last_landed_s + SAME_FLIP_S:
            found.append((arrival, card))
    # The Orb lies on top of what it has knocked.
    return max(found, key=lambda pair: (not pair[1].outline.is_covered, pair[0].odds), default=None)
