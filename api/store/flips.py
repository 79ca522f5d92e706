"""The flips, game by game. They are kept apart from the jumps, which older programs ask for."""

import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import NamedTuple

from pydantic import TypeAdapter

from api.store.database import Database
from api.store.errors import DamagedRecordError
from api.store.evidence import EvidenceFiles, Part
from api.store.parsing import parsed
from api.store.players import enrolled
from api.store.records import Source, new_id
from referee.dexterity.flip import Flip, rule
from referee.dexterity.outcome import Outcome

Outline = tuple[tuple[float, float], ...]
"""Corners, as fractions of the evidence picture."""


@dataclass(frozen=True, slots=True)
class FlipOverride:
    """The players' call."""

    outcome: Outcome
    note: str | None = None


@dataclass(frozen=True, slots=True)
class FlipRecord:
    """It keeps the facts, so that the ruling can follow the players' word on what was aimed at."""

    flip: Flip
    outlines: tuple[Outline, ...]  # of its permanents
    source: Source
    game: int
    upload_id: str | None = None
    override: FlipOverride | None = None
    earlier_overrides: tuple[FlipOverride, ...] = ()  # oldest first, for the undo
    revision: int = 0
    entered: bool = False
    player: str | None = None
    shown_at: datetime | None = None  # when its sender last showed it to the whole table
    id: str = field(default_factory=new_id)
    created_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def outcome(self) -> Outcome:
        return (self.override or rule(self.flip)).outcome


class NamedFlip(NamedTuple):
    """What a player's record needs of one flip."""

    player: str
    game: int
    outcome: str


_RECORD = TypeAdapter(FlipRecord)
_COLUMNS = "id, game, source, upload_id, outcome, player, at_table_s, record"
_PLACES = ", ".join("?" for _ in _COLUMNS.split(","))


class FlipHistory:
    def __init__(self, database: Database, evidence: EvidenceFiles) -> None:
        self._database = database
        self._evidence = evidence

    def add(self, record: FlipRecord, picture_jpeg: bytes) -> None:
        """When this returns, the flip and its picture are on the disk."""
        self._evidence.make_room()
        with self._evidence.ahead_of_verdict(record.id), self._database.writing() as connection:
            self._evidence.write(record.id, Part.PICTURE, picture_jpeg)
            connection.execute(f"INSERT INTO flips ({_COLUMNS}) VALUES ({_PLACES})", _row(connection, record))

    def change(self, flip_id: str, edit: Callable[[FlipRecord], FlipRecord]) -> None:
        with self._database.writing() as connection:
            if (before := self.get(flip_id)) and (after := edit(before)) != before:
                row = _row(connection, replace(after, revision=before.revision + 1))
                connection.execute(
                    f"UPDATE flips SET ({_COLUMNS}) = ({_PLACES}) WHERE id = ?", (*row, flip_id)
                )

    def get(self, flip_id: str) -> FlipRecord | None:
        rows = self._select("WHERE id = ?", flip_id)
        if rows and rows[0][1] is None:
            raise DamagedRecordError("that flip's record is damaged: a backup may still have it")
        return rows[0][1] if rows else None

    def page(
        self, limit: int, before: int | None = None, sources: Sequence[Source] = (), player: str | None = None
    ) -> tuple[list[FlipRecord], int | None]:
        """Newest first, and the `before` of the next page."""
        wanted = list(sources or Source)
        rows = self._select(
            f"WHERE position < coalesce(?, 9e18) AND source IN ({', '.join('?' * len(wanted))})"
            " AND player IS coalesce(?, player) ORDER BY position DESC LIMIT ?",
            before,
            *wanted,
            player,
            limit + 1,
        )
        records = [record for _, record in rows[:limit] if record]
        return records, rows[limit - 1][0] if len(rows) > limit else None

    def latest_at_table(self) -> FlipRecord | None:
        """The table's own newest, unless a sent one has been shown to it since."""
        rows = self._select("WHERE at_table_s IS NOT NULL ORDER BY at_table_s DESC LIMIT 1")
        return rows[0][1] if rows else None

    def ids_from_upload(self, upload_id: str) -> list[str]:
        with self._database.reading() as connection:
            rows = connection.execute(
                "SELECT id FROM flips WHERE upload_id = ? ORDER BY position", (upload_id,)
            )
            return [flip_id for (flip_id,) in rows]

    def named(self) -> list[NamedFlip]:
        with self._database.reading() as connection:
            rows = connection.execute("SELECT player, game, outcome FROM flips WHERE player IS NOT NULL")
            return [NamedFlip(*row) for row in rows]

    def _select(self, clauses: str, *values: str | int | None) -> list[tuple[int, FlipRecord | None]]:
        """With their positions. A damaged one is None."""
        with self._database.reading() as connection:
            rows = connection.execute(f"SELECT position, id, player, record FROM flips {clauses}", values)
            found = [
                (position, player, parsed(_RECORD, flip_id, text)) for position, flip_id, player, text in rows
            ]
        return [(position, record and replace(record, player=player)) for position, player, record in found]


def _row(connection: sqlite3.Connection, record: FlipRecord) -> tuple[str | float | None, ...]:
    """The name lies only in its column, which follows a renaming. The others are copies to search by."""
    at_table = record.shown_at or (None if record.source is Source.UPLOAD else record.created_at)
    return (
        record.id,
        record.game,
        record.source,
        record.upload_id,
        record.outcome,
        record.player and enrolled(connection, record.player).name,
        at_table.timestamp() if at_table else None,
        _RECORD.dump_json(record, exclude={"player"}).decode(),
    )
