"""Changes to the table in, flips out."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from referee.dexterity.facts import Doubt
from vision.detect.hands.hand import WindowSearch
from vision.games.flip.arrival import Arrival, find_arrival
from vision.games.flip.measuring import MeasuredFlip, ThrownCard, may_be_proved
from vision.pictures import Millimetres
from vision.table.change import Change
from vision.table.flat import card_at
from vision.table.matching import was_tapped
from vision.table.model import TableCard
from vision.table.tracker import TableTracker
from vision.throws.causes import Prior
from vision.throws.thrown import Ledger
from vision.throws.watching import KEEN_GLANCE_S
from vision.video.footage import KEEP_S

SAME_FLIP_S = 1.2  # between landings: what else comes to rest so soon was knocked
SECOND_CHANCE_S = 1.5  # a doubtful flip waits so long for a likelier card, or for its own to be made out
ROCKING_S = 0.4
MOST_ARRIVALS = 8
AMONG_CARDS_MM, PLAIN_FALL = 250.0, 0.85


class FlipSpotter:
    """To ask for the flips in a recording is as good as to say that one is coming (H9)."""

    def __init__(self, tracker: TableTracker, hands: WindowSearch, *, is_live: bool) -> None:
        self.tracker = tracker
        self.hands = hands
        self.ledger = Ledger()
        self._is_live = is_live
        self._awaited: ThrownCard | None = None
        self._landed_s = -math.inf
        self._held: MeasuredFlip | None = None

    @property
    def is_keen(self) -> bool:
        return self._awaited is not None

    @property
    def first_mm(self) -> None:
        return None

    def set_awaited(self, awaited: ThrownCard | None) -> None:
        """It looks for a flip only while one is (H9)."""
        self._awaited, self._held = awaited, None

    def restart(self) -> None:
        self._landed_s, self._held = -math.inf, None
        self.ledger.restart()

    def see(self, change: Change | None, time_s: float, *, claimed: bool) -> list[MeasuredFlip]:
        flips = self._flips(change, time_s, last=False)
        if self._awaited and not (flips or self._held):
            self.tracker.forget_lone_card()
        if (
            self._is_live
            and self._awaited
            and not (flips or self.tracker.lost)
            and (now := self.tracker.now())
        ):
            # The look back needs every frame registered, and the tracker takes only every other one.
            now.footage.between(now.time_s - KEEN_GLANCE_S, math.inf)
        return flips

    def finish(self, change: Change | None, time_s: float, *, claimed: bool) -> list[MeasuredFlip]:
        return self._flips(change, math.inf, last=True)

    def latest(self, kind: ThrownCard) -> MeasuredFlip | None:
        """The players say that there has just been one (H9): the last card that fell in the last minute."""
        flip = self._latest(kind)
        return flip and self.ledger.entered(flip)

    def _flips(self, change: Change | None, time_s: float, *, last: bool) -> list[MeasuredFlip]:
        if change and change.is_first:
            self.ledger.forget()
        if self._awaited is None:
            return []
        flips = []
        if change and (flip := self._look(change, self._awaited, last=last)):
            flips += self._release() if self._held and not _are_one(self._held.arrival, flip.arrival) else []
            self._held = max(filter(None, [self._held, flip]), key=_rank)
        held = self._held
        is_due = held and time_s >= held.change.time_s + _wait_s(held)
        return flips + self._release() if is_due else flips

    def _release(self) -> list[MeasuredFlip]:
        flip, self._held = self._held, None
        assert flip
        self._landed_s = flip.arrival.landed.time_s
        return [self.ledger.entered(flip)]

    def _look(self, change: Change, kind: ThrownCard, *, last: bool) -> MeasuredFlip | None:
        # A lone permanent can go unfound until a second card lies beside it.
        late_start = change.is_first and change.footage.footage.between()[0].time_s < change.time_s
        cards = change.model.cards if late_start else change.arrived
        if found := self._likeliest(change, cards, kind, Prior.ANNOUNCED, self._landed_s):
            arrival, card = found
            at_rest = not last or change.still.holds_still(change.model.plane, arrival.rest_mm)
            flip = kind.measure(change, arrival, card, None if at_rest else Doubt.REST_UNSEEN)
            if flip.arrival.belief.is_possible:
                return flip if card else replace(flip, in_doubt=True)
        places_mm = () if self._held else change.unexplained_mm
        for middle_mm in (each for each in places_mm if _is_among_cards(change, each)):
            rest_mm = card_at(middle_mm, np.array([0.0, 1]))
            unclear = find_arrival(
                change, rest_mm, None, self.hands, kind.arrives_by, Prior.NONE, may_be_slowed=False
            )
            # With no card to show for it, even a plain fall is only worth a question.
            is_plain = (
                unclear and unclear.belief.chance > PLAIN_FALL and not unclear.belief.features.is_escorted
            )
            if unclear and is_plain and unclear.landed.time_s > self._landed_s + SAME_FLIP_S:
                return replace(kind.measure(change, unclear, None), in_doubt=True)
        return None

    def _latest(self, kind: ThrownCard) -> MeasuredFlip | None:
        now = self.tracker.now()
        assert now
        recent = (card for card in (*now.model.cards, *now.model.gone) if card.since_s > now.time_s - KEEP_S)
        unsure = None
        for since_s in sorted({card.since_s for card in recent}, reverse=True)[:MOST_ARRIVALS]:
            if change := self.tracker.at(since_s):
                cards = [card for card in change.model.at(since_s) if card.since_s == since_s]
                if found := self._likeliest(change, cards, kind, Prior.CALLED, -math.inf):
                    if found[0].belief.is_sure:  # a plain fall counts for more than a later, doubtful one
                        return kind.measure(change, *found)
                    unsure = unsure or (change, *found)
        return kind.measure(*unsure) if unsure else None

    def _likeliest(
        self, change: Change, cards: Sequence[TableCard], kind: ThrownCard, prior: Prior, last_landed_s: float
    ) -> tuple[Arrival, TableCard | None] | None:
        """Without its card, if something surely fell, but all that was found is one that lay there before."""
        found, knocks = [], []
        # A live camera and a video call run at true speed.
        may_be_slowed = not self._is_live and change.still.frame.thumbnail.frame.origin_px is None
        for card in (each for each in cards if not was_tapped(change, each)):
            rest_mm = card.corners_mm(change.table_map.lane)
            arrival = find_arrival(
                change, rest_mm, card, self.hands, kind.arrives_by, prior, may_be_slowed=may_be_slowed
            )
            if arrival and may_be_proved(arrival) and arrival.landed.time_s > last_landed_s + SAME_FLIP_S:
                origin = change.model.place_before(card)
                if origin is None or not change.shows(origin, arrival.before):
                    found.append((arrival, card))
                elif arrival.belief.is_sure:
                    knocks.append((arrival, None))
        # The Orb lies on top of what it has knocked.
        found.sort(
            key=lambda pair: (
                not pair[0].belief.is_possible,
                pair[1].outline.is_covered,
                -pair[0].belief.chance,
            )
        )
        return next(iter([*found, *knocks]), None)


def _wait_s(flip: MeasuredFlip) -> float:
    """A card that the Orb has knocked comes to rest first, and the Orb's own fall leads to it too."""
    if flip.in_doubt:
        return SECOND_CHANCE_S
    return 0.0 if flip.arrival.belief.chance > PLAIN_FALL else ROCKING_S


def _are_one(earlier: Arrival, later: Arrival) -> bool:
    return later.landed.time_s < earlier.landed.time_s + SAME_FLIP_S


def _rank(flip: MeasuredFlip) -> tuple[bool, float]:
    return flip.card is not None, flip.arrival.belief.chance


def _is_among_cards(change: Change, place_mm: Millimetres) -> bool:
    middles_mm = (card.corners_mm(change.table_map.lane).mean(axis=0) for card in change.model.cards)
    return any(np.linalg.norm(each - place_mm) < AMONG_CARDS_MM for each in middles_mm)
