"""The verdicts, game by game."""

import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from api.store.database import Database
from api.store.errors import StoreError
from api.store.evidence import EvidenceFiles, Part
from api.store.records import Source, VerdictRecord
from referee.jump import Outcome

_RECORD = TypeAdapter(VerdictRecord)


@dataclass(frozen=True, slots=True)
class HistoryPage:
    records: list[VerdictRecord]
    next_before: int | None


class History:
    def __init__(self, database: Database, evidence: EvidenceFiles) -> None:
        self._database = database
        self._evidence = evidence

    def add(self, record: VerdictRecord, picture_jpeg: bytes, scene: bytes | None) -> None:
        """When this returns, the verdict and its picture are on the disk. Old replays make way if need be."""
        try:
            self._add(record, picture_jpeg, scene)
        except StoreError:
            self._evidence.make_room()
            self._add(record, picture_jpeg, scene)

    def change(self, verdict_id: str, edit: Callable[[VerdictRecord], VerdictRecord]) -> VerdictRecord | None:
        with self._database.writing() as connection:
            before = self.get(verdict_id)
            if before is None or (edited := edit(before)) == before:
                return before
            after = replace(edited, revision=before.revision + 1)
            connection.execute(
                "UPDATE verdicts SET outcome = ?, creatures = ?, margin_mm = ?, reason = ?, record = ?"
                " WHERE id = ?",
                (*_changing_columns(after), verdict_id),
            )
            return after

    def get(self, verdict_id: str) -> VerdictRecord | None:
        return self._first("WHERE id = ?", verdict_id)

    def page(self, limit: int, before: int | None = None, sources: Sequence[Source] = ()) -> HistoryPage:
        """Newest first. Positions only grow, so paging is not upset by verdicts that arrive meanwhile."""
        wanted = list(sources or Source)
        with self._database.reading() as connection:
            rows = connection.execute(
                "SELECT position, record FROM verdicts WHERE position < coalesce(?, 9e18)"
                f" AND source IN ({', '.join('?' * len(wanted))}) ORDER BY position DESC LIMIT ?",
                (before, *wanted, limit + 1),
            ).fetchall()
        records = [_RECORD.validate_json(text) for _, text in rows[:limit]]
        return HistoryPage(records, rows[limit - 1][0] if len(rows) > limit else None)

    def newest_after(self, verdict_id: str, source: Source) -> VerdictRecord | None:
        """Any verdict comes after one that is not in the history."""
        return self._first(
            "WHERE source = ? AND position > coalesce((SELECT position FROM verdicts WHERE id = ?), 0)"
            " ORDER BY position DESC",
            source,
            verdict_id,
        )

    def longest(self, game: int | None = None) -> VerdictRecord | None:
        """The cleared jump over most creatures, then by the widest margin, in one game or in all."""
        return self._first(
            "WHERE outcome = ? AND game = coalesce(?, game) ORDER BY creatures DESC, margin_mm DESC",
            Outcome.CLEARED,
            game,
        )

    def ids_from_upload(self, upload_id: str) -> list[str]:
        with self._database.reading() as connection:
            rows = connection.execute(
                "SELECT id FROM verdicts WHERE upload_id = ? ORDER BY position", (upload_id,)
            )
            return [verdict_id for (verdict_id,) in rows]

    def current_game(self) -> int:
        with self._database.reading() as connection:
            return int(connection.execute("SELECT max(number) FROM games").fetchone()[0])

    def start_game(self) -> None:
        """Verdicts stay under their game's number; the Contortionists leave the table."""
        with self._database.writing() as connection:
            connection.execute("INSERT INTO games DEFAULT VALUES")
            connection.execute("DELETE FROM contortionists")

    def _add(self, record: VerdictRecord, picture_jpeg: bytes, scene: bytes | None) -> None:
        # The files are written inside the transaction, so that no sweep takes them for orphans.
        with self._evidence.ahead_of_verdict(record.id), self._database.writing() as connection:
            self._evidence.write(record.id, Part.PICTURE, picture_jpeg)
            if scene is not None:
                self._evidence.write(record.id, Part.SCENE, scene)
            _insert(connection, record)

    def _first(self, clauses: str, *values: str | int | None) -> VerdictRecord | None:
        with self._database.reading() as connection:
            row = connection.execute(f"SELECT record FROM verdicts {clauses} LIMIT 1", values).fetchone()
        return _RECORD.validate_json(row[0]) if row else None


def _insert(connection: sqlite3.Connection, record: VerdictRecord) -> None:
    connection.execute(
        "INSERT INTO verdicts (id, game, source, upload_id, outcome, creatures, margin_mm, reason, record)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (record.id, record.game, record.source, record.upload_id, *_changing_columns(record)),
    )


def _changing_columns(record: VerdictRecord) -> tuple[str, int, float | None, str, str]:
    """The record itself comes last; the columns before it are copies to search by."""
    measured, text = record.measured, _RECORD.dump_json(record).decode()
    return record.outcome, record.creatures, measured.margin_mm, measured.reason, text
