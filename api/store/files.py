"""Files that are whole or absent, whenever the process dies."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from api.store.errors import StoreError


class Scratch:
    """The one folder that may hold unfinished files. A starting server empties it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def new_path(self, suffix: str = "") -> Path:
        return self.folder / f"{secrets.token_hex(8)}{suffix}"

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

    def empty(self) -> None:
        for leftover in self.folder.iterdir():
            discard(leftover)


def put_in_place(draft: Path, target: Path) -> None:
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.replace(target)


def discard(path: Path) -> None:
    """Delete if possible. Windows keeps a file that is being read; a later sweep gets it."""
    try:
        path.unlink(missing_ok=True)
    except PermissionError:
        return
