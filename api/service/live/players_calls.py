"""When the camera has said nothing: the players have it look again, or enter the jump themselves."""

from __future__ import annotations

import logging
from dataclasses import replace
from typing import TYPE_CHECKING

from api.service.errors import ConflictError, NotFoundError, TapNeeded
from api.service.judging.entered import no_view_jpeg, unmeasured
from api.service.live.live_jumps import Entry, LiveJumps, Watch
from api.store.records import Override, Source, VerdictRecord
from referee.refusal import Refusal

if TYPE_CHECKING:
    from api.service.judging.tap import Tap
    from api.service.live.live_table import LiveTable
    from api.service.verdicts.verdict_view import VerdictView
    from api.store.store import Store
    from referee.dexterity.outcome import Outcome

log = logging.getLogger(__name__)


class PlayersCalls:
    def __init__(self, store: Store, live: LiveTable, jumps: LiveJumps) -> None:
        self._store = store
        self._live = live
        self._jumps = jumps

    def call_now(self, devil_at: Tap | None, last_creature_at: Tap | None) -> VerdictView:
        """A camera that was lost may still have seen the jump. One that is paused is not meant to."""
        watch, table = self._live.watch, self._live.view()
        if watch is None or table.state == "paused":
            raise ConflictError(f"there is no picture to call the jump from. {table.hint}")
        try:
            judged = watch.judge.call_now(devil_at, last_creature_at)
        except TapNeeded:
            if table.has_view:
                raise
            raise ConflictError(f"it takes a tap, and there is no live view. {table.hint}") from None
        tapped = devil_at is not None or last_creature_at is not None
        return self._jumps.record(watch, judged, tapped=tapped)

    def enter(self, outcome: Outcome, creatures: int, player: str | None, after: str | None) -> VerdictView:
        if creatures == 0:
            raise Refusal("a jump needs at least one creature in the row: say how many there were")
        record = VerdictRecord(
            unmeasured(creatures),
            Source.LIVE,
            self._store.history.current_game(),
            override=Override(outcome, creatures),
            entered=True,
            player=player,
        )
        watch = self._live.watch
        entry = (watch and self._as_seen(record, watch)) or Entry(record, no_view_jpeg(), None, None)
        return self._jumps.enter(watch, entry, after)

    def _as_seen(self, record: VerdictRecord, watch: Watch) -> Entry | None:
        entry = None
        try:
            entry = Entry(record, self._live.view_jpeg(), None, None)
            entry = replace(entry, scene=watch.judge.scene())
            entry = replace(entry, jump_key=watch.judge.name_entry())  # so that a later call finds it
        except NotFoundError:
            return None
        except Exception:  # this is the players' last resort, so no defect in the judge may block it
            log.exception("The cards could not be read for a jump that the players entered.")
        return entry
