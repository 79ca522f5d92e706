"""Announcing flips, looking them up, and the players' corrections to them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from pydantic import BaseModel

from api.service.errors import NotFoundError, StaleError
from api.service.events import Events
from api.service.flips.flip_view import FlipView, view_of
from api.service.game.players import Players
from api.service.verdicts.corrections import overridden, with_call_undone
from api.store.evidence import Part
from api.store.flips import FlipOverride, FlipRecord
from api.store.records import Source
from api.store.store import Store
from referee.dexterity.flip import Flipped
from referee.refusal import Refusal

ONLY_THE_ORB_AIMS = "only Chaos Orb is aimed at one card: Falling Star hits each creature that it lands on"

Edit = Callable[[FlipRecord], FlipRecord]


class FlipPage(BaseModel):
    items: list[FlipView]
    next: str | None


class Flips:
    """A correction that is given `seen`, the revision that its player saw, is refused if there is a newer."""

    def __init__(self, store: Store, events: Events, players: Players) -> None:
        self._store = store
        self._events = events
        self._players = players

    def announce(self, flip_id: str) -> FlipView:
        """Takes an id and reads the rest back, so nothing can be announced that is not stored."""
        view = self.get(flip_id)
        self._events.announce("flip", view)
        self._players.tell_phones()
        return view

    def get(self, flip_id: str) -> FlipView:
        return view_of(self._record(flip_id), self._store.evidence)

    def page(self, limit: int, cursor: str | None, sources: Sequence[Source], player: str | None) -> FlipPage:
        known = self._store.players.named(player) if player else None
        before, name = None if cursor is None else int(cursor), known.name if known else player or None
        records, next_before = self._store.flips.page(limit, before, sources, name)
        return FlipPage(
            items=[view_of(record, self._store.evidence) for record in records],
            next=None if next_before is None else str(next_before),
        )

    def latest_at_table(self) -> FlipView:
        if record := self._store.flips.latest_at_table():
            return view_of(record, self._store.evidence)
        raise NotFoundError("there has been no flip at the table yet")

    def picture_jpeg(self, flip_id: str) -> bytes:
        try:
            return self._store.evidence.path(self._record(flip_id).id, Part.PICTURE).read_bytes()
        except FileNotFoundError:
            raise NotFoundError("this flip's picture was deleted from the data folder") from None

    def set_player(self, flip_id: str, name: str | None, seen: int | None = None) -> FlipView:
        name = name and self._players.spelt(name)
        return self._change(flip_id, lambda record: replace(record, player=name), seen)

    def show_to_table(self, flip_id: str) -> FlipView:
        return self._change(flip_id, lambda record: replace(record, shown_at=datetime.now(UTC)))

    def set_aim(self, flip_id: str, card: Flipped, number: int | None, seen: int | None = None) -> FlipView:
        def aimed(record: FlipRecord) -> FlipRecord:
            if number not in (None, *(each.number for each in record.flip.permanents)):
                raise Refusal(f"this flip has no card number {number}")
            return replace(record, flip=replace(record.flip, card=card, aimed_at=number))

        if number is not None and card is not Flipped.ORB:
            raise Refusal(ONLY_THE_ORB_AIMS)
        return self._change(flip_id, aimed, seen)

    def set_override(self, flip_id: str, call: FlipOverride | None, seen: int | None = None) -> FlipView:
        """None gives the call back to the camera."""
        return self._change(flip_id, lambda record: overridden(record, call), seen)

    def undo_override(self, flip_id: str, seen: int | None = None) -> FlipView:
        """One step back: to the players' call before this one, or else to the camera's."""
        return self._change(flip_id, with_call_undone, seen)

    def _record(self, flip_id: str) -> FlipRecord:
        if record := self._store.flips.get(flip_id):
            return record
        raise NotFoundError("there is no flip with that id")

    def _change(self, flip_id: str, edit: Edit, seen: int | None = None) -> FlipView:
        def as_seen(record: FlipRecord) -> FlipRecord:
            if seen not in (None, record.revision):
                raise StaleError("this flip has changed meanwhile", view_of(record, self._store.evidence))
            return edit(record)

        before = self._record(flip_id)
        self._store.flips.change(flip_id, as_seen)
        # Repeating a request changes nothing, and must not make an old flip look new.
        return self.get(flip_id) if self._record(flip_id) == before else self.announce(flip_id)
