"""The SQLite file, and the safe ways into it."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from api.store.errors import HistoryLockedError, StoreError
from api.store.migrations import MIGRATIONS, Migration

PATIENCE_S = 3.0  # the upload worker and `judge --store` write too, for milliseconds at a time


class Database:
    """Any thread may use it. Reads have their own connection, so that no waiting write holds them up."""

    def __init__(self, path: Path, migrations: Sequence[Migration] = MIGRATIONS) -> None:
        self._path = path
        self._reading, self._writing = threading.RLock(), threading.RLock()
        with ExitStack() as opened, self._explained():
            self._reader = opened.enter_context(closing(_connect(path)))
            self._writer = opened.enter_context(closing(_connect(path)))
            self._bring_up_to_date(migrations)
            self._opened = opened.pop_all()

    def close(self) -> None:
        with self._writing, self._reading:
            self._opened.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Sees what has been committed."""
        with self._reading, self._explained():
            yield self._reader

    @contextmanager
    def writing(self, patience_s: float = PATIENCE_S) -> Iterator[sqlite3.Connection]:
        """A transaction: on the disk when the block ends, undone if it raises."""
        if not self._writing.acquire(timeout=patience_s):
            raise self._locked()
        try:
            with self._explained(), self._writer as connection:
                connection.execute(f"PRAGMA busy_timeout = {round(patience_s * 1000)}")
                connection.execute("BEGIN IMMEDIATE")
                yield connection
        finally:
            self._writing.release()

    def _bring_up_to_date(self, migrations: Sequence[Migration]) -> None:
        version = _version(self._writer)
        if version > len(migrations):
            raise StoreError(
                f"{self._path} was written by a newer Table Referee (history version {version}; this one "
                f"reads up to {len(migrations)}): upgrade, or give another --data-dir"
            )
        # Without fullfsync, macOS leaves a commit in the drive's cache.
        for setting in ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON", "foreign_keys = ON"):
            self._writer.execute(f"PRAGMA {setting}")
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
            match result_code(error):
                case sqlite3.SQLITE_BUSY:
                    raise self._locked() from error
                case sqlite3.SQLITE_FULL:
                    raise StoreError("the disk is full: free some space on the laptop") from error
                case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                    raise StoreError(
                        f"the history in {self._path} is damaged: put a backup in its place, or move every "
                        f"{self._path.name} file out of that folder to start an empty one"
                    ) from error
            raise StoreError(f"cannot use the history in {self._path}: {error}") from error

    def _locked(self) -> HistoryLockedError:
        return HistoryLockedError(
            f"another program has locked the history, {self._path.name}: close that program, and try again"
        )


def result_code(error: sqlite3.Error) -> int:
    """SQLite's primary code, or 0 for an error of Python's own."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=PATIENCE_S, isolation_level=None, check_same_thread=False)
    connection.text_factory = lambda text: text.decode(errors="replace")  # a bad byte must cost one row only
    return connection


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])
