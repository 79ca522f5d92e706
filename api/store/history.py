"""The verdicts, game by game."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from pydantic import TypeAdapter

from api.store.database import Database
from api.store.errors import DamagedRecordError, HistoryLockedError, StoreError
from api.store.evidence import EvidenceFiles, Part
from api.store.parsing import parsed
from api.store.players import enrolled
from api.store.records import Source, VerdictRecord
from api.store.waiting import WaitingVerdicts
from referee.dexterity.outcome import Outcome

VERDICT_PATIENCE_S = 0.3  # the table is waiting for it

_RECORD = TypeAdapter(VerdictRecord)
_COLUMNS = "id, game, source, upload_id, outcome, creatures, margin_mm, reason, player, shown_at_s, record"
_PLACES = ", ".join("?" for _ in _COLUMNS.split(","))

Value = str | float | None


@dataclass(frozen=True, slots=True)
class HistoryPage:
    records: list[VerdictRecord]
    next_before: int | None


class NamedJump(NamedTuple):
    """What a player's record needs of one verdict."""

    player: str
    game: int
    verdict_id: str
    outcome: str
    creatures: int
    margin_mm: float | None
    reason: str


class History:
    """A verdict that finds the history locked waits in a file, and is read and corrected like any other."""

    def __init__(self, database: Database, evidence: EvidenceFiles, waiting: WaitingVerdicts) -> None:
        self._database = database
        self._evidence = evidence
        self._waiting = waiting
        self._moving = threading.Lock()  # a waiting verdict is not corrected just as it is stored

    def add(self, record: VerdictRecord, picture_jpeg: bytes, scene: bytes | None) -> None:
        """When this returns, the verdict and its picture are on the disk. Old replays make way if need be.

        A jump without a name goes to the player who is up, unless it comes from the command line.
        """
        if record.player is None and record.source is not Source.REPLAY:
            record = replace(record, player=self.up())
        try:
            self._add(record, picture_jpeg, scene)
        except StoreError:
            self._evidence.make_room()
            self._add(record, picture_jpeg, scene)

    def change(self, verdict_id: str, edit: Callable[[VerdictRecord], VerdictRecord]) -> VerdictRecord | None:
        with self._moving:
            if before := self._waiting.get(verdict_id):
                self._waiting.keep(after := _revised(before, edit))
                return after
        with self._database.writing() as connection:
            if (before := self.get(verdict_id)) is None:
                return None
            if (after := _revised(before, edit)) != before:
                connection.execute(
                    f"UPDATE verdicts SET ({_COLUMNS}) = ({_PLACES}) WHERE id = ?",
                    (*_row(_with_known_name(connection, after)), verdict_id),
                )
            return after

    def has_waiting(self) -> bool:
        return bool(self._waiting.all())

    def store_waiting(self) -> None:
        """For the folder's one server to call. Raises HistoryLockedError while it is too soon."""
        with self._moving:
            if records := self._waiting.all():
                with self._database.writing(patience_s=0) as connection:
                    for record in records:
                        _insert(connection, record)
                for record in records:
                    self._waiting.drop(record)

    def get(self, verdict_id: str) -> VerdictRecord | None:
        if record := self._first("WHERE id = ?", verdict_id):
            return record
        with self._select("id", "WHERE id = ?", verdict_id) as rows:
            if rows.fetchone():
                raise DamagedRecordError("that verdict's record is damaged: a backup may still have it")
        return None

    def page(
        self, limit: int, before: int | None = None, sources: Sequence[Source] = (), player: str | None = None
    ) -> HistoryPage:
        """Newest first. Positions only grow, so paging is not upset by verdicts that arrive meanwhile."""
        wanted = list(sources or Source)
        found = self._readable(
            limit + 1,
            f"WHERE position < coalesce(?, 9e18) AND source IN ({', '.join('?' * len(wanted))})"
            " AND player IS coalesce(?, player) ORDER BY position DESC",
            before,
            *wanted,
            player,
        )
        records = [record for _, record in found[:limit]]
        return HistoryPage(records, found[limit - 1][0] if len(found) > limit else None)

    def newest_after(self, verdict_id: str, source: Source) -> VerdictRecord | None:
        """Any verdict comes after one that is not in the history."""
        return self._first(
            "WHERE source = ? AND position > coalesce((SELECT position FROM verdicts WHERE id = ?), 0)"
            " ORDER BY position DESC",
            source,
            verdict_id,
        )

    def latest_at_table(self) -> VerdictRecord | None:
        """The table's own newest, unless a sent one has been shown to it since."""
        own = self.page(1, sources=(Source.LIVE, Source.REPLAY)).records
        shown = self._first("WHERE shown_at_s IS NOT NULL ORDER BY shown_at_s DESC")
        return max(filter(None, [*own, shown]), key=lambda it: it.shown_at or it.created_at, default=None)

    def longest(self, game: int | None = None) -> VerdictRecord | None:
        """The cleared jump over most creatures, then by the widest margin, in one game or in all."""
        return self._first(
            "WHERE outcome = ? AND game = coalesce(?, game) ORDER BY creatures DESC, margin_mm DESC",
            Outcome.CLEARED,
            game,
        )

    def named_jumps(self) -> list[NamedJump]:
        columns = "player, game, id, outcome, creatures, margin_mm, reason"
        with self._select(columns, "WHERE player IS NOT NULL ORDER BY position") as rows:
            return [NamedJump(*row) for row in rows]

    def ids_from_upload(self, upload_id: str) -> list[str]:
        with self._select("id", "WHERE upload_id = ? ORDER BY position", upload_id) as rows:
            return [verdict_id for (verdict_id,) in rows]

    def up(self) -> str | None:
        """Who jumps next. It holds for one jump: a guess at the next would be a wrong record."""
        jumped = {record.player for record in self._waiting.all()}
        with self._database.reading() as connection:
            name: str | None = connection.execute("SELECT max(up) FROM settings").fetchone()[0]
        return None if name in jumped else name

    def current_game(self) -> int:
        with self._database.reading() as connection:
            return int(connection.execute("SELECT max(number) FROM games").fetchone()[0])

    def start_game(self) -> None:
        """Verdicts stay under their game's number; the Contortionists leave the table, and nobody is up."""
        with self._database.writing() as connection:
            connection.execute("INSERT INTO games DEFAULT VALUES")
            connection.execute("DELETE FROM contortionists")
            connection.execute("UPDATE settings SET up = NULL")

    def _add(self, record: VerdictRecord, picture_jpeg: bytes, scene: bytes | None) -> None:
        def write_files() -> None:
            self._evidence.write(record.id, Part.PICTURE, picture_jpeg)
            if scene is not None:
                self._evidence.write(record.id, Part.SCENE, scene)

        with self._evidence.ahead_of_verdict(record.id):
            if not self.has_waiting():  # or else it takes its turn behind them
                with suppress(HistoryLockedError), self._database.writing(VERDICT_PATIENCE_S) as connection:
                    write_files()  # inside the transaction, so that no sweep takes them for orphans
                    _insert(connection, record)
                    return
            write_files()
            self._waiting.keep(record)

    def _first(self, clauses: str, *values: Value) -> VerdictRecord | None:
        return next((record for _, record in self._readable(1, clauses, *values)), None)

    def _readable(self, most: int, clauses: str, *values: Value) -> list[tuple[int, VerdictRecord]]:
        """With their positions."""
        found = []
        with self._select("position, id, player, record", clauses, *values) as rows:
            for position, verdict_id, player, text in rows:
                if record := parsed(_RECORD, verdict_id, text):
                    found.append((position, replace(record, player=player)))
                if len(found) == most:
                    break
        return found

    @contextmanager
    def _select(self, columns: str, clauses: str, *values: Value) -> Iterator[sqlite3.Cursor]:
        """From the verdicts that are stored, and those that wait, at the positions that these will get."""
        query, waiting = f"SELECT {columns} FROM verdicts {clauses}", self._waiting.all()
        if waiting:
            rows = ", ".join(f"({turn}, {_PLACES})" for turn in range(1, len(waiting) + 1))
            query = f"""WITH waiting (turn, {_COLUMNS}) AS (VALUES {rows}), verdicts AS (
                SELECT position, {_COLUMNS} FROM main.verdicts UNION ALL
                SELECT turn + (SELECT coalesce(max(position), 0) FROM main.verdicts), {_COLUMNS} FROM waiting
                WHERE id NOT IN (SELECT id FROM main.verdicts)) {query}"""
            values = (*(value for record in waiting for value in _row(record)), *values)
        with self._database.reading() as connection, closing(connection.execute(query, values)) as cursor:
            yield cursor


def _revised(before: VerdictRecord, edit: Callable[[VerdictRecord], VerdictRecord]) -> VerdictRecord:
    edited = edit(before)
    return before if edited == before else replace(edited, revision=before.revision + 1)


def _insert(connection: sqlite3.Connection, record: VerdictRecord) -> None:
    """It is there already if a crash came between storing a waiting verdict and dropping its file."""
    record = _with_known_name(connection, record)
    connection.execute(
        f"INSERT INTO verdicts ({_COLUMNS}) VALUES ({_PLACES}) ON CONFLICT (id) DO NOTHING", _row(record)
    )
    connection.execute("UPDATE settings SET up = NULL WHERE up = ?", (record.player,))


def _with_known_name(connection: sqlite3.Connection, record: VerdictRecord) -> VerdictRecord:
    return replace(record, player=record.player and enrolled(connection, record.player).name)


def _row(record: VerdictRecord) -> tuple[Value, ...]:
    """The record comes last. The name lies only in its column; the others are copies to search by."""
    return (
        record.id,
        record.game,
        record.source,
        record.upload_id,
        record.outcome,
        record.creatures,
        record.measured.margin_mm,
        record.measured.reason,
        record.player,
        record.shown_at.timestamp() if record.shown_at else None,
        _RECORD.dump_json(record, exclude={"player"}).decode(),
    )
