"""From which starts a card may have left, and when: by the model's cards, and by the ends of its rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from vision.detect.cards.card import overlap
from vision.detect.cards.patches import Pyramid
from vision.games.jump.row import CROOKED_DEG, LIKELY, turn_deg
from vision.games.jump.starts import LaidCards, Start, implied_starts, laid_starts, with_edge
from vision.motion.difference import changed
from vision.motion.reference import RegisteredFrame
from vision.pictures import Picture, Pixels
from vision.table.change import Change
from vision.table.lane import box, grid
from vision.table.model import TableCard
from vision.table.scene import Scene
from vision.table.search import Region, cards_at
from vision.throws.course import GAP_S
from vision.throws.features import Features
from vision.throws.landing import Landing
from vision.throws.launch import STANDING_S, Launch, find_launch
from vision.throws.throw import TAKEN_SHARE, USUAL_FLIGHT_S

SLOWED_FLIGHT_S = 10.0  # a jump slowed eightfold
NOTICED_WITHIN_S = 2.0  # of a card's leaving, by the model
MOST_STARTS = 3
POSSIBLE_START, LIKELY_START = -1.3, 2.2  # a place's `promise`
FRONT_MM = box(-24, 4, 24, 40)  # of Devil's place
TAKEN_FOR_S, STEADIED_FOR_S = 0.1, 0.5
# Before its place was last seen taken. A hand that steadies it lets go only just before the flick.
SEARCHED_BEFORE_S = (0.12, 0.06, 0.3, 0.0, -0.04)
FOLLOW_THROUGH_S = 0.4
AT_START_MM, HELD_LIKELIHOOD, ITS_PLACE = 45.0, 0.05, 0.2


@dataclass(frozen=True, eq=False)
class Leaving:
    """The start is square to the table's edge, and the launch is in its lane."""

    start: Start
    launch: Launch
    card: TableCard | None  # as it lay at the start
    landing: Landing | None = None  # if it came down earlier than it was seen, under a hand


class Launches:
    def __init__(self, change: Change, landing: Landing | None, least_promise: float) -> None:
        self._least_promise = least_promise
        self._change, self._landing, self._footage = change, landing, change.footage
        self._end_s = landing.seen.time_s if landing else change.still.frame.time_s
        lying = change.model.at(change.time_s)
        self._left = [
            c for c in change.model.gone if self._end_s - SLOWED_FLIGHT_S < c.until_s <= change.time_s
        ]
        # A creature that has just been knocked is taken where it lay.
        knocked = [
            c for c in self._left if c.until_s >= self._end_s and any(c.id == each.id for each in lying)
        ]
        earlier = [card for card in lying if card.since_s < self._end_s]
        self._unnoticed = [card for card in earlier if not change.shows(card)]
        self._cards = [
            c for c in (*earlier, *knocked) if c.outline.likelihood >= LIKELY or c not in self._unnoticed
        ]

    def of_known_cards(self, within_s: float) -> Iterator[Leaving]:
        """Of the model's cards that are no longer there."""
        left = [card for card in reversed(self._left) if card.until_s > self._end_s - within_s]
        # An arm that follows through hides the row, and the model takes those creatures to have gone too.
        lying = {card.id for card in self._change.model.at(self._change.time_s)}
        hidden = {
            c.id: c for c in self._left if c.id not in lying and c.until_s > self._end_s - USUAL_FLIGHT_S
        }
        among = [*self._cards, *hidden.values()]
        laid = {start: card for card in (*left, *self._unnoticed) for start in self._laid(card, among)}
        for start in self._likeliest(list(laid)):
            if leaving := self._of_card(start, laid[start]):
                yield leaving

    def from_rows(self) -> Iterator[Leaving]:
        """Where the model has no card: a hand held it, or the picture or the footage lacks it."""
        gone = [
            card
            for card in self._unnoticed
            if any(each.promise > LIKELY_START for each in self._laid(card, self._cards))
        ]
        staying = [card for card in self._cards if card not in gone]
        for start in self._likeliest(
            list(implied_starts(LaidCards.in_model(self._change.model.plane, staying)))
        ):
            yield from self._from_place(start, staying)

    def _likeliest(self, starts: list[Start]) -> list[Start]:
        rest_mm = None if self._landing is None else self._landing.corners_mm.mean(axis=0)
        hopeful = [
            each
            for each in starts
            if each.promise > self._least_promise and (rest_mm is None or each.leads_to(rest_mm))
        ]
        if hopeful and self._landing and self._landing.lay_there_before:
            return []
        return sorted(hopeful, key=lambda start: -start.promise)[:MOST_STARTS]

    def _laid(self, card: TableCard, among: Sequence[TableCard]) -> Iterator[Start]:
        # The bare place that it leaves can pass for a card.
        here_px = card.outline.corners_px
        others = (
            each
            for each in among
            if each.id != card.id and overlap(each.outline.corners_px, here_px) < ITS_PLACE
        )
        return laid_starts(LaidCards.in_model(self._change.model.plane, [card, *others]), [0])

    def _of_card(self, start: Start, card: TableCard) -> Leaving | None:
        from_s = min(self._end_s, card.until_s)
        span_s = from_s, max(card.since_s - 1, from_s - NOTICED_WITHIN_S)
        # A steadying hand shows it only for a moment, and before that it is the hand that would be followed.
        lying, standing_s = card.as_last_seen(start.lane), STANDING_S / (2 if card.outline.is_covered else 1)
        launch = find_launch(start.lane, start.devil_mm, lying, self._footage, span_s, standing_s)
        if launch is None:
            return None
        start = replace(start, on_plane_mm=start.lane.to_plane(launch.corners_mm))
        start = self._squared(start.given(Features(card_at_start=card.outline.likelihood)), launch.time_s)
        return Leaving(start, replace(launch, corners_mm=start.devil_mm), card)

    def _from_place(self, start: Start, cards: list[TableCard]) -> Iterator[Leaving]:
        table_map, spells = self._change.table_map, self._spells_taken(start)
        in_picture = bool(table_map.shows(table_map.to_px(start.lane.to_plane(FRONT_MM))).all())
        unseen_until_s = self._unfilmed_until_s() if in_picture else self._end_s
        if not spells and unseen_until_s is None:
            return
        if (squared := self._squared(start, self._end_s)).promise < self._least_promise:
            return
        card_like = 0.0
        searched_s = (spell[0].time_s - before_s for spell in spells for before_s in SEARCHED_BEFORE_S)
        for frame in self._footage.nearest(*searched_s):
            card, cover = self._card_at(start, frame)
            card_like = max(card_like, cover)
            laid = self._laid(card, cards) if card else ()
            seen = next((each for each in laid if each.lane.forward @ start.lane.forward > 0), None)
            if card and seen and (leaving := self._of_card(seen, card)):
                yield _steadied(leaving, spells)
                break
        if self._landing:
            yield from self._supposed(squared, spells, card_like, unseen_until_s)

    def _supposed(
        self,
        start: Start,
        spells: list[list[RegisteredFrame]],
        card_like: float,
        unseen_until_s: float | None,
    ) -> Iterator[Leaving]:
        """No card was found at the start, so only its flight can say when it left."""
        earliest = self._recent_changes[-1][0]
        if unseen_until_s is None:
            start = start.given(Features(card_at_start=card_like))
        for spell in spells:
            # A hand that tosses a card only passes over the place, and one that steadies Devil stays.
            last, first = spell[0], spell[-1]
            steadied_s = USUAL_FLIGHT_S if first is earliest else last.time_s - first.time_s
            before = next(iter(self._footage.nearest(last.time_s - FOLLOW_THROUGH_S)), earliest)
            launch = Launch(start.devil_mm, before, last, last.time_s + 0.05, seen=False)
            yield Leaving(start.given(Features(steadied_s=steadied_s)), launch, None)
        if unseen_until_s is not None:
            yield Leaving(start, Launch(start.devil_mm, earliest, earliest, unseen_until_s, seen=False), None)
        if self._landing and unseen_until_s == self._end_s and start.promise > LIKELY_START:
            for landing in self._landing.while_hidden():
                [before] = self._footage.nearest(landing.down_s - USUAL_FLIGHT_S) or [earliest]
                launch = Launch(start.devil_mm, before, before, landing.down_s, seen=False)
                yield Leaving(start, launch, None, landing)

    def _unfilmed_until_s(self) -> float | None:
        """The end of the last gap in which a launch could lie: a recording starts late, or a stream drops."""
        start_s = self._end_s - USUAL_FLIGHT_S
        frames = self._footage.footage.between(start_s, self._end_s)
        return max(
            (each.time_s + 0.05 for each in frames if each.awaited_s(start_s, self._end_s) > GAP_S),
            default=None,
        )

    def _squared(self, start: Start, launch_s: float) -> Start:
        """An arm may lie along the table's edge now, and may not have before."""
        change = self._change

        def scenes() -> Iterator[tuple[Scene, Pixels]]:
            now = change.still.frame
            yield change.scene_in(now, change.model.at(max(now.time_s, change.time_s))), now.to_reference
            for frame in self._footage.nearest(launch_s - USUAL_FLIGHT_S):
                yield change.previewed_in(frame), frame.thumbnail_to_reference

        return with_edge(start, scenes())

    def _spells_taken(self, start: Start) -> list[list[RegisteredFrame]]:
        """The frames, latest first, of the first two spells for which something lay at the start."""
        table_map, earliest = self._change.table_map, self._recent_changes[-1][0]
        front = table_map.mask_of(start.lane.to_plane(FRONT_MM))
        if self._landing:
            front &= ~table_map.mask_of(self._landing.corners_mm)
        needed_px = TAKEN_SHARE * max(front.sum(), 10)
        taken = groupby(self._recent_changes, lambda pair: (pair[1] & front).sum() > needed_px)
        spells = ([frame for frame, _ in spell] for is_taken, spell in taken if is_taken)
        return [
            each for each in spells if each[0].time_s - each[-1].time_s >= TAKEN_FOR_S or each[-1] is earliest
        ][-2:]

    @cached_property
    def _recent_changes(self) -> list[tuple[RegisteredFrame, Picture]]:
        """Against the table both as the card landed and now, as a hand may be over the start in either."""
        now = self._change.still.frame
        landed = self._landing.seen if self._landing else now
        from_s = self._end_s - USUAL_FLIGHT_S - STEADIED_FOR_S / 2
        frames = self._footage.backwards(self._end_s, from_s, step_s=0.06)
        return [(f, changed(f.minus(now)) & changed(f.minus(landed))) for f in list(frames) or [now]]

    def _card_at(self, start: Start, frame: RegisteredFrame) -> tuple[TableCard | None, float]:
        """With how much of the front of its place looks like a card, found or not."""
        pyramid, lane = Pyramid(frame.colour()), start.lane.seen_from(frame.to_reference)
        region = Region.around(pyramid, lane.plane, lane.origin_mm, 2 * AT_START_MM)

        def is_at_start(corners_px: Pixels) -> bool:
            return bool(np.linalg.norm(lane.to_mm(corners_px).mean(axis=0)) < AT_START_MM)

        cover = float(
            region.cover_at(
                lane.to_plane(grid(FRONT_MM[:2, 0] / 2, np.linspace(FRONT_MM[0, 1], FRONT_MM[2, 1], 5)))
            ).mean()
        )
        guesses_px = [lane.to_px(start.devil_mm), *filter(is_at_start, region.guesses_px)]
        for card in cards_at(pyramid, lane.plane, guesses_px, HELD_LIKELIHOOD):
            if is_at_start(card.corners_px) and turn_deg(lane.to_mm(card.corners_px)) > 90 - CROOKED_DEG:
                found = TableCard.seen(0, card, pyramid, frame.to_reference, frame.time_s)
                if not self._change.shows(found):
                    return found, cover
        return None, cover


def _steadied(leaving: Leaving, spells: list[list[RegisteredFrame]]) -> Leaving:
    """A card that comes out from under a hand that has rested there may have lain there all along."""
    launch = leaving.launch
    spell = min(spells, key=lambda each: abs(each[0].time_s - launch.time_s))
    was_hidden = launch.lain_s == 0 and launch.time_s - spell[-1].time_s >= STEADIED_FOR_S
    return replace(leaving, launch=replace(launch, lain_s=None)) if was_hidden else leaving
