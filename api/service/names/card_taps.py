"""The players' taps on cards. The vision code loads only with the first."""

from __future__ import annotations

import threading
from dataclasses import replace
from typing import TYPE_CHECKING

from api.service.calls.calls import Calls
from api.service.calls.questions import Questions
from api.service.judging.pipeline import Pipeline
from api.service.live.live_table import LiveTable
from api.service.names.decks import Decks
from api.service.names.views import Pointed, SeenCard, TableReading
from api.store.records import CallRecord
from referee.dexterity.calls import names_in, with_names
from referee.dexterity.named import Named
from referee.refusal import Refusal

if TYPE_CHECKING:
    from api.service.live.live_view import HeldView
    from api.service.names.looking import Tapped


class CardTaps:
    def __init__(
        self, live: LiveTable, calls: Calls, questions: Questions, decks: Decks, pipeline: Pipeline
    ) -> None:
        self._live = live
        self._calls = calls
        self._questions = questions
        self._decks = decks
        self._pipeline = pipeline
        self._teaching = threading.Lock()

    def look(self, pointed: Pointed) -> SeenCard:
        from api.service.names.looking import seen

        return seen(self._tapped(pointed), self._pipeline.library)

    def teach(self, pointed: Pointed, typed: str | None) -> SeenCard:
        """On a call's evidence it also overrules the call's name, even for a card that cannot be taught."""
        from api.service.names.looking import seen, teach

        tapped, library = self._tapped(pointed), self._pipeline.library
        told, call_id, index = library.told(typed), pointed.call_id, tapped.index
        overrules = call_id is not None and index is not None and not self._questions.is_open(call_id)
        if not tapped.sighting.is_covered:
            with self._teaching:
                teach(tapped, told.name, self._decks.store, library)
            self._decks.refresh()
        elif not overrules:
            raise Refusal("part of that card is covered: lay it clear, and tap it again")
        if overrules and call_id and index is not None:
            self._calls.change(call_id, lambda record: _renamed(record, index, told))
        return seen(replace(tapped, sighting=replace(tapped.sighting, match=None), in_call=told), library)

    def read_table(self, view_id: str | None, *, other_way: bool) -> TableReading:
        from api.service.names.looking import read_table

        self._decks.refresh()
        return read_table(self._view(view_id), self._pipeline.library, other_way=other_way)

    def _tapped(self, pointed: Pointed) -> Tapped:
        from api.service.names.looking import on_evidence, on_view

        self._decks.refresh()
        if (call_id := pointed.call_id) is None:
            return on_view(self._view(pointed.view_id), pointed.at)
        record = (self._questions if self._questions.is_open(call_id) else self._calls).record(call_id)
        scenes, jpeg = self._calls.scenes(record), self._calls.picture_jpeg(record)
        return on_evidence(scenes, jpeg, record.measurement, pointed.at, self._pipeline.library)

    def _view(self, view_id: str | None) -> HeldView:
        return self._live.hold_view() if view_id is None else self._live.held(view_id)


def _renamed(record: CallRecord, index: int, told: Named) -> CallRecord:
    """In the measurement that stands, since a name is no new measurement."""
    names = [told if place == index else name for place, name in enumerate(names_in(record.measurement))]
    renamed = with_names(record.measurement, names)
    return replace(record, remeasured=renamed) if record.remeasured else replace(record, original=renamed)
