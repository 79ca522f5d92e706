"""The calls, game by game."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile
from typing import NamedTuple

from pydantic import TypeAdapter

from api.store.database import Database
from api.store.errors import DamagedRecordError, HistoryLockedError, StoreError
from api.store.evidence import EvidenceFiles, Part
from api.store.parsing import parsed
from api.store.players import enrolled
from api.store.record_files import RecordFiles
from api.store.records import SAME_LENGTH_S, CallRecord, SeriesRecord, Source
from referee.dexterity.calls import Kind
from referee.dexterity.outcome import Outcome

CALL_PATIENCE_S = 0.3  # the table is waiting for it
READ_AT_ONCE = 50

_RECORD = TypeAdapter(CallRecord)
_COLUMNS = (
    "id, kind, game, source, upload_id, outcome, creatures, margin_mm, reason, player, shown_at_s, "
    "series_id, in_records, record"
)
_PLACES = ", ".join("?" for _ in _COLUMNS.split(","))

Value = str | float | None


@dataclass(frozen=True, slots=True)
class HistoryPage:
    records: list[CallRecord]
    next_before: int | None


@dataclass(frozen=True, slots=True)
class Among:
    """Which calls are meant. What is left out may be anything."""

    kind: Kind | None = None
    sources: Sequence[Source] = ()
    player: str | None = None

    def of(self, kind: Kind | None) -> "Among":
        return replace(self, kind=kind)


EVERY_CALL = Among()


class NamedCall(NamedTuple):
    """What a player's record needs of one call."""

    player: str
    kind: str
    game: int
    call_id: str
    outcome: str
    creatures: int
    margin_mm: float | None
    reason: str | None


class History:
    """A call that finds the history locked waits in a file, and is read and corrected like any other."""

    def __init__(self, database: Database, evidence: EvidenceFiles, waiting: RecordFiles) -> None:
        self._database = database
        self._evidence = evidence
        self._waiting = waiting
        self._moving = threading.Lock()  # a waiting call is not corrected just as it is stored

    def add(self, record: CallRecord, files: Mapping[Part, bytes]) -> None:
        """When this returns, the call and its files are on the disk. Old replays make way if need be."""
        try:
            self._add(record, files)
        except StoreError:
            self._evidence.make_room()
            self._add(record, files)

    def change(self, call_id: str, edit: Callable[[CallRecord], CallRecord]) -> CallRecord | None:
        with self._moving:
            if before := self._waiting.get(call_id):
                self._waiting.keep(after := _revised(before, edit))
                return after
        with self._database.writing() as connection:
            if (before := self.get(call_id)) is None:
                return None
            if (after := _revised(before, edit)) != before:
                connection.execute(
                    f"UPDATE calls SET ({_COLUMNS}) = ({_PLACES}) WHERE id = ?",
                    (*_row(_with_known_name(connection, after)), call_id),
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
                    self._waiting.drop(record.id)

    def get(self, call_id: str) -> CallRecord | None:
        if record := self._first("WHERE id = ?", call_id):
            return record
        with self._select("id", "WHERE id = ?", call_id) as rows:
            if rows.fetchone():
                raise DamagedRecordError("that call's record is damaged: a backup may still have it")
        return None

    def page(self, limit: int, before: int | None = None, among: Among = EVERY_CALL) -> HistoryPage:
        """Newest first. Positions only grow, so paging is not upset by calls that arrive meanwhile."""
        sources = list(among.sources or Source)
        found = self._readable(
            limit + 1,
            f"WHERE position < coalesce(?, 9e18) AND source IN ({', '.join('?' * len(sources))})"
            " AND kind = coalesce(?, kind) AND player IS coalesce(?, player) ORDER BY position DESC",
            before,
            *sources,
            among.kind,
            among.player,
        )
        records = [record for _, record in found[:limit]]
        return HistoryPage(records, found[limit - 1][0] if len(found) > limit else None)

    def newest_first(self, among: Among) -> Iterator[CallRecord]:
        """A page at a time, so that the phones' own reads get their turn."""
        page = self.page(READ_AT_ONCE, None, among)
        yield from page.records
        while page.next_before:
            page = self.page(READ_AT_ONCE, page.next_before, among)
            yield from page.records

    def live_since(self, kind: Kind, since: datetime) -> list[CallRecord]:
        """Newest first."""
        live = self.newest_first(Among(kind, (Source.LIVE,)))
        return list(takewhile(lambda record: record.created_at > since, live))

    def live_after(self, kind: Kind, call_id: str) -> CallRecord | None:
        """The newest. Any call comes after one that is not in the history."""
        return self._first(
            "WHERE kind = ? AND source = ?"
            " AND position > coalesce((SELECT position FROM calls WHERE id = ?), 0) ORDER BY position DESC",
            kind,
            Source.LIVE,
            call_id,
        )

    def latest_at_table(self, kind: Kind | None = None) -> CallRecord | None:
        """The table's own newest, unless a sent one has been shown to it since."""
        own = self.page(1, among=Among(kind, (Source.LIVE, Source.REPLAY))).records
        shown = self._first(
            "WHERE shown_at_s IS NOT NULL AND kind = coalesce(?, kind) ORDER BY shown_at_s DESC", kind
        )
        return max(filter(None, [*own, shown]), key=lambda it: it.shown_at or it.created_at, default=None)

    def longest(self, game: int | None = None) -> CallRecord | None:
        """The cleared jump over most creatures, then by the widest margin, in one game or in all."""
        return self._first(
            "WHERE outcome = ? AND game = coalesce(?, game) ORDER BY creatures DESC, margin_mm DESC",
            Outcome.CLEARED,
            game,
        )

    def named(self) -> list[NamedCall]:
        columns = "player, kind, game, id, outcome, creatures, margin_mm, reason"
        with self._select(columns, "WHERE player IS NOT NULL AND in_records ORDER BY position") as rows:
            return [NamedCall(*row) for row in rows]

    def in_series(self, series: SeriesRecord) -> list[CallRecord]:
        """Oldest first."""
        return [
            record for _, record in self._readable(None, "WHERE series_id = ? ORDER BY position", series.id)
        ]

    def ids_from_upload(self, upload_id: str) -> list[str]:
        with self._select("id", "WHERE upload_id = ? ORDER BY position", upload_id) as rows:
            return [call_id for (call_id,) in rows]

    def from_videos_of(self, length_s: float) -> list[CallRecord]:
        """Oldest first."""
        found = self._readable(
            None,
            "WHERE source IN (?, ?) AND json_valid(record)"
            " AND abs(json_extract(record, '$.recording_s') - ?) < ? ORDER BY position",
            Source.UPLOAD,
            Source.REPLAY,
            length_s,
            SAME_LENGTH_S,
        )
        return [record for _, record in found]

    def up(self) -> str | None:
        """Who jumps next. It holds for one jump: a guess at the next would be a wrong record."""
        jumped = {record.player for record in self._waiting.all() if record.kind is Kind.JUMP}
        with self._database.reading() as connection:
            name: str | None = connection.execute("SELECT max(up) FROM settings").fetchone()[0]
        return None if name in jumped else name

    def current_game(self) -> int:
        with self._database.reading() as connection:
            return int(connection.execute("SELECT max(number) FROM games").fetchone()[0])

    def start_game(self) -> None:
        """Calls stay under their game's number; the Contortionists go, any series ends, and nobody is up."""
        with self._database.writing() as connection:
            connection.execute("INSERT INTO games DEFAULT VALUES")
            connection.execute("DELETE FROM contortionists")
            connection.execute("UPDATE settings SET up = NULL, series = NULL")

    def _add(self, record: CallRecord, files: Mapping[Part, bytes]) -> None:
        def write_files() -> None:
            for part, content in files.items():
                self._evidence.write(record.id, part, content)

        with self._evidence.ahead_of_call(record.id):
            if not self.has_waiting():  # or else it takes its turn behind them
                with suppress(HistoryLockedError), self._database.writing(CALL_PATIENCE_S) as connection:
                    write_files()  # inside the transaction, so that no sweep takes them for orphans
                    _insert(connection, record)
                    return
            write_files()
            self._waiting.keep(record)

    def _first(self, clauses: str, *values: Value) -> CallRecord | None:
        return next((record for _, record in self._readable(1, clauses, *values)), None)

    def _readable(self, most: int | None, clauses: str, *values: Value) -> list[tuple[int, CallRecord]]:
        """With their positions."""
        found = []
        with self._select("position, id, player, record", clauses, *values) as rows:
            for position, call_id, player, text in rows:
                if record := parsed(_RECORD, call_id, text):
                    found.append((position, replace(record, player=player)))
                if len(found) == most:
                    break
        return found

    @contextmanager
    def _select(self, columns: str, clauses: str, *values: Value) -> Iterator[sqlite3.Cursor]:
        """From the calls that are stored, and those that wait, at the positions that these will get."""
        query, waiting = f"SELECT {columns} FROM calls {clauses}", self._waiting.all()
        if waiting:
            rows = ", ".join(f"({turn}, {_PLACES})" for turn in range(1, len(waiting) + 1))
            query = f"""WITH waiting (turn, {_COLUMNS}) AS (VALUES {rows}), calls AS (
                SELECT position, {_COLUMNS} FROM main.calls UNION ALL
                SELECT turn + (SELECT coalesce(max(position), 0) FROM main.calls), {_COLUMNS} FROM waiting
                WHERE id NOT IN (SELECT id FROM main.calls)) {query}"""
            values = (*(value for record in waiting for value in _row(record)), *values)
        with self._database.reading() as connection, closing(connection.execute(query, values)) as cursor:
            yield cursor


def _revised(before: CallRecord, edit: Callable[[CallRecord], CallRecord]) -> CallRecord:
    edited = edit(before)
    return before if edited == before else replace(edited, revision=before.revision + 1)


def _insert(connection: sqlite3.Connection, record: CallRecord) -> None:
    """It is there already if a crash came between storing a waiting call and dropping its file."""
    record = _with_known_name(connection, record)
    connection.execute(
        f"INSERT INTO calls ({_COLUMNS}) VALUES ({_PLACES}) ON CONFLICT (id) DO NOTHING", _row(record)
    )
    if record.kind is Kind.JUMP:
        connection.execute("UPDATE settings SET up = NULL WHERE up = ?", (record.player,))


def _with_known_name(connection: sqlite3.Connection, record: CallRecord) -> CallRecord:
    return replace(record, player=record.player and enrolled(connection, record.player).name)


def _row(record: CallRecord) -> tuple[Value, ...]:
    """The record comes last. The name lies only in its column; the others are copies to search by."""
    return (
        record.id,
        record.kind,
        record.game,
        record.source,
        record.upload_id,
        record.outcome,
        record.creatures,
        record.margin_mm,
        record.measured.reason,
        record.player,
        record.shown_at.timestamp() if record.shown_at else None,
        record.series.id if record.series else None,
        record.in_records,
        _RECORD.dump_json(record, exclude={"player"}).decode(),
    )
