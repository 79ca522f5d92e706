"""The data folder, opened."""

import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Self

from api.store.calibrations import CalibrationStore
from api.store.contortionists import ContortionistStore
from api.store.database import Database, result_code
from api.store.errors import StoreError
from api.store.evidence import VIDEO_BUDGET_BYTES, EvidenceFiles
from api.store.files import Scratch
from api.store.history import History
from api.store.players import PlayerStore
from api.store.questions import QuestionStore
from api.store.record_files import RecordFiles
from api.store.settings import Settings
from api.store.uploads import UploadStore


class Store:
    """Any number of processes may open one folder, but only one may serve from it."""

    def __init__(self, folder: Path, video_budget_bytes: int = VIDEO_BUDGET_BYTES) -> None:
        self.folder = folder
        self.video_budget_bytes = video_budget_bytes
        self.token_path = folder / "token"
        self.scratch = Scratch(folder / "scratch")
        self._held = ExitStack()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # First, so that nothing is added to a folder that a newer version wrote.
            database = self._held.enter_context(closing(Database(folder / "history.sqlite3")))
            self.scratch.folder.mkdir(exist_ok=True)
            self.evidence = EvidenceFiles(folder, database, self.scratch, video_budget_bytes)
            self.uploads = UploadStore(folder, database, self.scratch)
            self.calibrations = CalibrationStore(folder, self.scratch)
            self.questions = QuestionStore(folder, self.scratch, self.evidence)
        except OSError as error:
            self.close()
            cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
            raise StoreError(f"cannot use {folder} as the data folder: {cause}") from error
        self.history = History(database, self.evidence, RecordFiles(folder, ".waiting-verdict", self.scratch))
        self.players = PlayerStore(database)
        self.settings = Settings(database)
        self.contortionists = ContortionistStore(database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._held.close()

    def claim(self) -> None:
        """Become the folder's one server, and clear away what the last one left unfinished."""
        path = self.folder / "server.lock"
        try:
            # SQLite's own lock works on every system, and dies with the process.
            lock = sqlite3.connect(path, timeout=0, check_same_thread=False)
            self._held.callback(lock.close)
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if result_code(error) in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                raise StoreError(
                    f"the lock file {path} is damaged: delete it, as it holds no data"
                ) from error
            if result_code(error) != sqlite3.SQLITE_BUSY:
                raise StoreError(
                    f"cannot open the lock file {path}: delete it, or give another --data-dir"
                ) from error
            raise StoreError(
                f"another Table Referee is already serving from {self.folder}: "
                "stop it, or give another --data-dir"
            ) from error
        self.history.store_waiting()
        self.evidence.sweep()  # before the clearing, because it reads the marks in the scratch folder
        self.scratch.clear()
        self.uploads.sweep()
