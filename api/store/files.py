"""Files that are whole or absent, whenever the process dies."""

import hashlib
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from api.store.errors import StoreError

CHECKSUM_DIGITS = 16


class Scratch:
    """The one folder that may hold unfinished files. A starting server clears them away.

    Each name starts with a checksum of its rest, which tells them from whatever else the folder holds.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, name: str) -> Path:
        checksum = hashlib.sha256(b"table-referee scratch " + os.fsencode(name)).hexdigest()
        return self.folder / f"{checksum[:CHECKSUM_DIGITS]}-{name}"

    def new_path(self, suffix: str = "") -> Path:
        return self.path(f"{secrets.token_hex(8)}{suffix}")

    @contextmanager
    def becoming(self, target: Path) -> Iterator[Path]:
        """Yield a path to write, which takes the target's place only if the block succeeds."""
        draft = self.new_path(target.suffix)
        try:
            yield draft
            put_in_place(draft, target)
        except OSError as error:
            raise StoreError(f"cannot write {target.name}: {error.strerror or error}") from error
        finally:
            draft.unlink(missing_ok=True)

    def write(self, target: Path, content: bytes) -> None:
        with self.becoming(target) as draft:
            draft.touch(mode=0o600)
            draft.write_bytes(content)

    def leftovers(self) -> dict[Path, str]:
        """The store's own files, each with the name that it was asked for by."""
        own = {}
        for path in plain_files(self.folder):
            whole = path.name.removeprefix(".").removesuffix(".partial")  # the video writer's draft of it
            if self.path(name := whole.partition("-")[2]).name == whole:
                own[path] = name
        return own

    def clear(self) -> None:
        for leftover in self.leftovers():
            discard(leftover)


def plain_files(folder: Path) -> list[Path]:
    """Without subfolders and links, which the store never makes."""
    with os.scandir(folder) as entries:
        return [Path(entry) for entry in entries if entry.is_file(follow_symlinks=False)]


def put_in_place(draft: Path, target: Path) -> None:
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
        if sys.platform == "darwin":  # where fsync stops at the drive's cache
            import fcntl

            with suppress(OSError):  # a network drive cannot do it
                fcntl.fcntl(file, fcntl.F_FULLFSYNC)
    draft.replace(target)


def discard(path: Path) -> None:
    """Delete if possible. Windows keeps a file that is being read; a later sweep gets it."""
    try:
        path.unlink(missing_ok=True)
    except PermissionError:
        return
