"""Orb flips that need no announcing: a flip-off (O8), or practice. The score is read from their calls."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from statistics import fmean

from pydantic import BaseModel, Field

from api.service.events import Events
from api.store.records import CallRecord, SeriesKind, SeriesRecord
from api.store.store import Store
from referee.dexterity import flip_off
from referee.dexterity.facts import PointMm
from referee.dexterity.flip import Flip
from referee.dexterity.outcome import Outcome
from referee.dexterity.thrown_cards import Flipped
from referee.refusal import Refusal


class SeriesFlip(BaseModel):
    id: str
    outcome: Outcome
    at_mm: PointMm | None = Field(description="The Orb's middle from its target's, as the camera sees them.")


class Side(BaseModel):
    player: str | None
    player_id: str | None
    flips: list[SeriesFlip] = Field(description="Oldest first, without dismissed ones.")
    settled: int = Field(description="Those that are not undecided.")
    hits: int
    streak: int
    best_streak: int


class SeriesView(BaseModel):
    kind: SeriesKind
    sides: list[Side]
    up: int = Field(description="The side whose flip is next.")
    winner: int | None
    last_flip_id: str | None = Field(description="Dismiss it to take it back.")
    target_mm: list[PointMm] = Field(description="The target's corners, from its middle.")


class SeriesState(BaseModel):
    series: SeriesView | None


class Series:
    def __init__(self, store: Store, events: Events) -> None:
        self.view: SeriesView | None = None
        self._store = store
        self._events = events
        self._lock = threading.Lock()
        self.tell_phones()

    @property
    def is_open(self) -> bool:
        return (view := self.view) is not None and view.winner is None

    def begin(self, kind: SeriesKind, names: Sequence[str]) -> SeriesState:
        player_ids = tuple(dict.fromkeys(self._store.players.enrol(name).id for name in names))
        if kind is SeriesKind.FLIP_OFF and len(player_ids) != 2:
            raise Refusal("a flip-off takes two different players")
        if kind is SeriesKind.PRACTICE and len(player_ids) > 1:
            raise Refusal("practice is for one player at a time")
        self._store.settings.set_series(SeriesRecord(kind, player_ids))
        return self.tell_phones()

    def end(self) -> SeriesState:
        self._store.settings.set_series(None)
        return self.tell_phones()

    def taking(self, record: CallRecord) -> CallRecord:
        """A live flip of the Orb is the next of an open series, and its player is the one who is up."""
        view, flip = self.view, record.original
        if not (view and self.is_open and isinstance(flip, Flip) and flip.card is Flipped.ORB):
            return record
        named = record.player if record.player in (side.player for side in view.sides) else None
        return replace(
            record,
            original=replace(flip, needs_aim=True),
            series=self._store.settings.series(),
            player=named or view.sides[view.up].player,
        )

    def tell_phones(self) -> SeriesState:
        with self._lock:
            series = self._store.settings.series()
            self.view = self._view(series) if series else None
            self._events.set_state("series", state := SeriesState(series=self.view))
            return state

    def _view(self, series: SeriesRecord) -> SeriesView | None:
        """None once a player of a flip-off has been forgotten."""
        flips = [it for it in self._store.history.in_series(series) if it.outcome is not Outcome.NO_ATTEMPT]
        players = [(self._store.players.name_of(each), each) for each in series.player_ids]
        if series.kind is SeriesKind.PRACTICE:
            sides, up, winner = [_side(name, id, flips) for name, id in players or [(None, "")]], 0, None
        elif all(name for name, _ in players):
            sides = [_side(name, id, [it for it in flips if it.player == name]) for name, id in players]
            first, second = ([flip.outcome for flip in side.flips] for side in sides)
            up, winner = flip_off.up_next(first, second), flip_off.winner(first, second)
        else:
            return None
        target_mm = next(filter(None, map(_target_mm, reversed(flips))), ())
        x_mm, y_mm = _middle_mm(target_mm) or (0, 0)
        return SeriesView(
            kind=series.kind,
            sides=sides,
            up=up,
            winner=winner,
            last_flip_id=flips[-1].id if flips else None,
            target_mm=[(round(x - x_mm, 1), round(y - y_mm, 1)) for x, y in target_mm],
        )


def _side(player: str | None, player_id: str | None, flips: Sequence[CallRecord]) -> Side:
    hits = [flip.outcome is Outcome.HIT for flip in flips if flip.outcome is not Outcome.UNDECIDED]
    streaks = [len(list(run)) if hit else 0 for hit, run in groupby(hits)] or [0]
    places_mm = ((flip, _middle_mm(_target_mm(flip))) for flip in flips)
    return Side(
        player=player,
        player_id=player and player_id,
        flips=[
            SeriesFlip(id=it.id, outcome=it.outcome, at_mm=at and (-at[0], -at[1])) for it, at in places_mm
        ],
        settled=len(hits),
        hits=hits.count(True),
        streak=streaks[-1],
        best_streak=max(streaks),
    )


def _target_mm(record: CallRecord) -> Sequence[PointMm]:
    """Its corners, from the Orb's middle. Empty if either was not seen, or if it is not known which it is."""
    flip = record.measurement
    assert isinstance(flip, Flip)
    return flip.cards_mm[flip.counted[0].number - 1] if len(flip.counted) == 1 and flip.cards_mm else ()


def _middle_mm(corners_mm: Sequence[PointMm]) -> PointMm | None:
    if not corners_mm:
        return None
    x_mm, y_mm = (round(fmean(each), 1) for each in zip(*corners_mm, strict=True))
    return x_mm, y_mm
