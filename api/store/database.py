"""The SQLite file: its schema, its version, and one safe way in."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from api.store.errors import StoreError

BUSY_TIMEOUT_S = 10.0  # the upload worker and `judge --store` write too, for milliseconds at a time

Migration = Sequence[str]

# Entry N takes a database from version N to N + 1. Append to change the schema; never edit an entry.
MIGRATIONS: tuple[Migration, ...] = (
    (
        "CREATE TABLE games (number INTEGER PRIMARY KEY)",
        "INSERT INTO games VALUES (1)",
        """CREATE TABLE verdicts (
            position INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            game INTEGER NOT NULL REFERENCES games,
            source TEXT NOT NULL,
            upload_id TEXT,
            outcome TEXT NOT NULL,
            creatures INTEGER NOT NULL,
            margin_mm REAL,
            reason TEXT NOT NULL,
            record TEXT NOT NULL
        )""",
        "CREATE INDEX verdicts_by_length ON verdicts (outcome, creatures, margin_mm)",
        "CREATE INDEX verdicts_by_game ON verdicts (game)",
        "CREATE INDEX verdicts_by_upload ON verdicts (upload_id)",
        "CREATE TABLE uploads (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, status TEXT NOT NULL,"
        " record TEXT NOT NULL)",
        "CREATE TABLE contortionists (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,"
        " record TEXT NOT NULL)",
        "CREATE TABLE settings (trusting INTEGER NOT NULL, answered_at_position INTEGER NOT NULL)",
        "INSERT INTO settings VALUES (0, 0)",
    ),
    # A verdict's record gains `entered` and `player`, which read as false and null where they are absent.
    # Version 1 would drop them at the next correction, so it must not open this history.
    (),
)


class Database:
    """One connection that any thread may use, one at a time."""

    def __init__(self, path: Path, migrations: Sequence[Migration] = MIGRATIONS) -> None:
        self._path = path
        self._lock = threading.RLock()
        with self._explained():
            self._connection = sqlite3.connect(
                path, timeout=BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False
            )
        try:
            self._bring_up_to_date(migrations)
        except StoreError:
            self.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained():
            yield self._connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction: on the disk when the block ends, undone if it raises."""
        with self.reading() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def _bring_up_to_date(self, migrations: Sequence[Migration]) -> None:
        with self.reading() as connection:
            version = _version(connection)
            if version > len(migrations):
                raise StoreError(
                    f"{self._path} was written by a newer Table Referee (history version {version}; this one "
                    f"reads up to {len(migrations)}): upgrade, or give another --data-dir"
                )
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = FULL")
        if version == len(migrations):
            return
        with self.writing() as connection:
            for migration in migrations[_version(connection) :]:  # another process may have been first
                for statement in migration:
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {len(migrations)}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StoreError(f"cannot use the history in {self._path}: {error}") from error


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])
