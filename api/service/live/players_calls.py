"""What the players tell the referee of a throw: one is coming, one was just made, or this is how it went."""

from __future__ import annotations

import logging
from contextlib import suppress
from typing import TYPE_CHECKING

from api.service.calls.corrections import check_outcome
from api.service.errors import ConflictError, NotFoundError, TapNeeded
from api.service.judging.entered import no_view_jpeg, unmeasured
from api.service.live.flip_watch import Wait
from api.store.evidence import Part
from api.store.records import CallRecord, Override, SeriesKind, Source
from referee.dexterity.aiming import check_aim
from referee.dexterity.thrown_cards import Flipped
from referee.refusal import Refusal

if TYPE_CHECKING:
    from collections.abc import Sequence

    from api.service.calls.views import CallView
    from api.service.game.series import SeriesState
    from api.service.judging.said import Said
    from api.service.judging.table_judge import Moment
    from api.service.live.flip_watch import FlipWatch
    from api.service.live.live_calls import LiveCalls
    from api.service.live.live_table import LiveTable
    from api.service.live.watch import Watch
    from api.store.store import Store

log = logging.getLogger(__name__)


class PlayersCalls:
    """Taps are on the live view, or on the held one that `view_id` names."""

    def __init__(self, store: Store, live: LiveTable, calls: LiveCalls) -> None:
        self._store = store
        self._live = live
        self._calls = calls

    def expect(self, said: Said, view_id: str | None, player: str | None) -> FlipWatch:
        if self._calls.awaited.series.is_open and said.card is not Flipped.ORB:
            raise ConflictError("a flip-off or practice is under way, with the Orb: end that first")
        watch, moment = self._looking_at(said, view_id)
        player_id = player and self._store.players.enrol(player).id
        return self._calls.awaited.begin(Wait(watch, said, moment, player_id))

    def begin_series(
        self, kind: SeriesKind, names: Sequence[str], said: Said, view_id: str | None
    ) -> SeriesState:
        """Without a picture, its flips can still be entered."""
        awaited = self._calls.awaited
        if said.has_taps or self._live.view().has_view:
            self.expect(said, view_id, None)
        try:
            state = awaited.series.begin(kind, names)
        except Refusal:
            awaited.end()
            raise
        awaited.wind_up()
        return state

    def end_series(self) -> SeriesState:
        self._calls.awaited.end()
        return self._calls.awaited.series.end()

    def call_now(self, said: Said, view_id: str | None, player: str | None, same: bool | None) -> CallView:
        watch, moment = self._looking_at(said, view_id)
        try:
            judged = watch.judge.call_now(said, moment)
        except TapNeeded:
            if (table := self._live.view()).has_view:
                raise
            raise ConflictError(f"it takes a tap, and there is no live view. {table.hint}") from None
        view = self._calls.called(watch, judged, said, player, same)
        self._live.tell_phones()
        return view

    def enter(self, card: Flipped | None, call: Override, player: str | None, after: str | None) -> CallView:
        """Without a `card`, it is a jump."""
        if call.creatures == 0:
            raise Refusal("a jump needs at least one creature in the row: say how many there were")
        measurement, game = unmeasured(card, call.creatures or 0), self._store.history.current_game()
        record = CallRecord(measurement, Source.LIVE, game, override=call, entered=True, player=player)
        check_outcome(record)
        files = self._as_seen(with_scene=card is None) or {Part.PICTURE: no_view_jpeg()}
        view = self._calls.enter(record, files, after)
        self._live.tell_phones()
        return view

    def _looking_at(self, said: Said, view_id: str | None) -> tuple[Watch, Moment | None]:
        """A camera that was lost may still have seen the throw. One that is paused is not meant to."""
        if said.card:
            check_aim(said.card, said.aimed_at)
        watch, table = self._live.watch, self._live.view()
        if watch is None or table.state == "paused":
            raise ConflictError(f"there is no picture to judge a {said.kind} from. {table.hint}")
        return watch, None if view_id is None else self._live.held(view_id).moment

    def _as_seen(self, *, with_scene: bool) -> dict[Part, bytes]:
        files = {}
        try:
            with suppress(NotFoundError):
                files[Part.PICTURE] = self._live.view_jpeg()
                if with_scene and (watch := self._live.watch) and (scene := watch.judge.scene()):
                    files[Part.SCENE] = scene
        except Exception:  # this is the players' last resort, so no defect in the judge may block it
            log.exception("The cards could not be read for a call that the players entered.")
        return files
