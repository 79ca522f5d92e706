"""Looking a data folder over, without changing it."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from api.store.camera_memory import CameraMemory, Remembered
from api.store.errors import StoreError
from api.store.evidence import KEEP_FREE_BYTES
from api.store.files import Scratch
from api.store.migrations import MIGRATIONS

CALL_TABLES = {"calls", "verdicts", "flips"}  # looking a history over does not migrate it


def free_bytes(folder: Path) -> int:
    """Raises StoreError if nothing could be stored there. It need not exist yet."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise StoreError(f"{nearest} is not a folder that you may write to: give another --data-dir")
    if (free := shutil.disk_usage(nearest).free) < KEEP_FREE_BYTES:
        raise StoreError(f"only {free / 1e6:.0f} MB of the disk is free, too little for replays: free some")
    return free


def stored_calls(folder: Path) -> int:
    """Raises StoreError if a server could not open the history."""
    path = folder.absolute() / "history.sqlite3"
    if not path.exists():
        return 0
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True)) as history:
            version = history.execute("PRAGMA user_version").fetchone()[0]
            if version > len(MIGRATIONS):
                raise StoreError(f"{path} was written by a newer Table Referee: upgrade")
            if history.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise sqlite3.DatabaseError("it is damaged")
            tables = {name for (name,) in history.execute("SELECT name FROM sqlite_master")} & CALL_TABLES
            return sum(history.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in tables)
    except sqlite3.Error as error:
        raise StoreError(
            f"{path} cannot be read ({error}): close any program that has it open, put a backup in its "
            "place, or move it away to start an empty history"
        ) from error


def remembered_camera(folder: Path) -> Remembered:
    return CameraMemory(folder, Scratch(folder / "scratch")).remembered
