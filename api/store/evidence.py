"""The pictures and videos that lie beside the history, and the videos' share of the disk."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path

from api.store.database import Database
from api.store.errors import StoreError
from api.store.files import Scratch, discard, plain_files
from api.store.records import CallRecord

VIDEO_BUDGET_BYTES = 500 * 1000**2  # over a hundred jumps
KEEP_FREE_BYTES = 100 * 1000**2  # videos and uploads leave this much of the disk to calls
UNSTORED = ".unstored"
MADE_VIDEOS_KEPT = 12  # a megabyte or two each


class Part(StrEnum):
    PICTURE = "jpg"
    REMEASURED_PICTURE = "remeasured.jpg"
    SCENE = "scene"
    REMEASURED_SCENE = "remeasured.scene"
    REPLAY = "replay.mp4"
    FOOTAGE = "footage.mp4"


VIDEOS = (Part.REPLAY, Part.FOOTAGE)
REMEASURED = {Part.PICTURE: Part.REMEASURED_PICTURE, Part.SCENE: Part.REMEASURED_SCENE}


class EvidenceFiles:
    """Pictures stay for good. Videos go, oldest first, when over budget or when the disk runs short.

    A file is the store's to delete only if the history, or a mark in the scratch folder, names its call.
    """

    def __init__(self, folder: Path, database: Database, scratch: Scratch, video_budget_bytes: int) -> None:
        self._pictures = folder / "evidence"
        self._videos = folder / "replays"
        self._database = database
        self._scratch = scratch
        self._budget_bytes = video_budget_bytes
        self._made: list[Path] = []
        self._pictures.mkdir(exist_ok=True)
        self._videos.mkdir(exist_ok=True)

    def path(self, call_id: str, part: Part) -> Path:
        return (self._videos if part in VIDEOS else self._pictures) / f"{call_id}.{part}"

    def kept(self, record: CallRecord, part: Part) -> list[Path]:
        """A call's pictures, or its scenes: the one that stands, and then the first."""
        parts = (REMEASURED[part], part) if record.remeasured else (part,)
        return [path for each in parts if (path := self.path(record.id, each)).exists()]

    def read(self, record: CallRecord, part: Part) -> list[bytes]:
        """As `kept`."""
        contents = []
        for path in self.kept(record, part):
            with suppress(FileNotFoundError):  # another phone has just undone the measurement
                contents.append(path.read_bytes())
        return contents

    def write(self, call_id: str, part: Part, content: bytes) -> None:
        self._scratch.write(self.path(call_id, part), content)

    def write_video(self, call_id: str, part: Part, encode: Callable[[Path], None]) -> None:
        self.make_room()
        if self.spare_bytes() <= 0:
            raise StoreError("the disk is nearly full")
        with self._scratch.becoming(self.path(call_id, part)) as draft:
            encode(draft)
        self.make_room()

    def made_video(self, recipe: str, encode: Callable[[Path], None]) -> Path:
        """One that can be made again, and so is only a scratch file. The same recipe gives the same file."""
        path = self._scratch.path(f"{hashlib.sha256(recipe.encode()).hexdigest()[:32]}.mp4")
        if not path.exists():
            with self._scratch.becoming(path) as draft:
                encode(draft)
        self._made = [*(each for each in self._made if each != path), path]
        if len(self._made) > MADE_VIDEOS_KEPT:
            discard(self._made.pop(0))
        return path

    def missing_videos(self, call_id: str) -> list[Part]:
        return [part for part in VIDEOS if not self.path(call_id, part).exists()]

    def expect_videos(self, call_id: str) -> None:
        """The mark is an empty scratch file: a full disk can still drop it, and a restart always does."""
        try:
            self._mark(call_id).touch()
        except OSError:
            return  # no room for the mark, so none for the videos

    def stop_expecting_videos(self, call_id: str) -> None:
        discard(self._mark(call_id))

    def videos_expected(self, call_id: str) -> bool:
        return self._mark(call_id).exists()

    def spare_bytes(self) -> int:
        return shutil.disk_usage(self._videos).free - KEEP_FREE_BYTES

    def make_room(self) -> None:
        """It looks up only the videos that are kept, however long the history has grown."""
        named = {path: path.name.partition(".") for path in plain_files(self._videos)}
        ids = {path: call_id for path, (call_id, _, part) in named.items() if part in VIDEOS}
        stored = self._stored_among(ids.values())
        videos = sorted(_age_and_size(path) for path, call_id in ids.items() if call_id in stored)
        over_budget_bytes = sum(size_bytes for _, size_bytes, _ in videos) - self._budget_bytes
        excess_bytes = max(over_budget_bytes, -self.spare_bytes())
        for _, size_bytes, path in videos:
            if excess_bytes <= 0:
                break
            discard(path)
            excess_bytes -= size_bytes

    @contextmanager
    def ahead_of_call(self, call_id: str) -> Iterator[None]:
        """For files written before their call. If it is not stored they go: now, or at the next sweep."""
        mark = self._scratch.path(call_id + UNSTORED)
        try:
            self._scratch.write(mark, b"")
            yield
        except StoreError:
            self.forget(call_id)
            raise
        finally:
            discard(mark)

    def sweep(self) -> None:
        """Delete the pictures of calls that a crash kept from being stored."""
        with self._database.writing():  # so that no other process is in the middle of storing one
            names = self._scratch.leftovers().values()
            marked = {name.removesuffix(UNSTORED) for name in names if name.endswith(UNSTORED)}
            for call_id in marked - self._stored_among(marked):
                self.forget(call_id)

    def forget(self, call_id: str) -> None:
        for part in Part:
            discard(self.path(call_id, part))

    def _stored_among(self, call_ids: Iterable[str]) -> set[str]:
        with self._database.reading() as connection:
            rows = connection.execute(
                "SELECT value FROM json_each(?) WHERE value IN (SELECT id FROM calls)",
                (json.dumps(list(call_ids)),),
            )
            return {call_id for (call_id,) in rows}

    def _mark(self, call_id: str) -> Path:
        return self._scratch.path(f"{call_id}.expected")


def _age_and_size(path: Path) -> tuple[int, int, Path]:
    try:
        status = path.stat()
    except FileNotFoundError:  # another process made room first
        return 0, 0, path
    return status.st_mtime_ns, status.st_size, path
