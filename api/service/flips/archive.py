"""Putting a judged flip into the store. Its replay follows, as a jump's does."""

from __future__ import annotations

from typing import TYPE_CHECKING

from api.store.errors import StoreError
from api.store.flips import FlipRecord
from api.store.records import Source
from api.store.store import Store

if TYPE_CHECKING:
    from api.service.judging.judged_flip import JudgedFlip


def store_flip(
    store: Store, judged: JudgedFlip, source: Source, upload_id: str | None = None, player: str | None = None
) -> FlipRecord:
    game = store.history.current_game()
    record = FlipRecord(judged.flip, judged.outlines, source, game, upload_id, player=player)
    store.evidence.expect_videos(record.id)
    try:
        store.flips.add(record, judged.evidence_jpeg())
    except StoreError:
        store.evidence.stop_expecting_videos(record.id)
        raise
    return record
