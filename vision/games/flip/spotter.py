"""Changes to the table in, flips out."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from referee.dexterity.facts import Doubt
from vision.games.flip.arrival import CALLED_SUPPORT, Arrival, find_arrival
from vision.games.flip.measuring import MeasuredFlip, measure_flip
from vision.pictures import Millimetres
from vision.table.change import Change
from vision.table.flat import card_at
from vision.table.model import TableCard
from vision.table.tracker import TableTracker
from vision.video.footage import KEEP_S
from vision.video.frame import Frame

WATCH_EVERY_S = 0.06
SAME_FLIP_S = 1.2  # between landings: what else comes to rest so soon was knocked
SECOND_CHANCE_S = 1.5  # for what fell to be made out, once a hand or its shadow has gone
UNCLEAR_ODDS = 1.5  # with no card to show for it, the fall must be all the plainer
MOST_ARRIVALS = 8
AMONG_CARDS_MM = 250.0


class FlipSpotter:
    """`called`: a player has said that a flip is coming, so a card that falls unseen is taken for it."""

    def __init__(self, *, called: bool) -> None:
        self._called = called
        self._landed_s = -math.inf
        self._unclear: tuple[Change, Arrival] | None = None

    def see(self, change: Change, *, last: bool = False) -> MeasuredFlip | None:
        """`last`: the frames end here, so the card may still be moving."""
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

    def overdue(self, time_s: float = math.inf) -> MeasuredFlip | None:
        """Something fell like a card, and has still not been made out."""
        if self._unclear and time_s > self._unclear[0].time_s + SECOND_CHANCE_S:
            return self._given(measure_flip(*self._unclear, None))
        return None

    def _given(self, flip: MeasuredFlip) -> MeasuredFlip:
        self._landed_s, self._unclear = flip.arrival.landed.time_s, None
        return flip


def flips_in(frames: Iterable[Frame], tracker: TableTracker) -> Iterator[MeasuredFlip]:
    """Every flip in a run of frames of one size."""
    spotter, watched_s, latest = FlipSpotter(called=False), -math.inf, None
    for frame in frames:
        latest = tracker.footage.add(frame) or latest
        if latest and latest.time_s - watched_s >= WATCH_EVERY_S:
            watched_s, change = latest.time_s, tracker.watch(latest)
            if flip := (change and spotter.see(change)) or spotter.overdue(watched_s):
                yield flip
    change = tracker.watch(latest, last=True) if latest else None
    if flip := (change and spotter.see(change, last=True)) or spotter.overdue():
        yield flip


def latest_flip(tracker: TableTracker, now: Change) -> MeasuredFlip | None:
    """The players say that there has just been one (H9): the last card that fell, within the last minute."""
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
