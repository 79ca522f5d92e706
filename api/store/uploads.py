"""The queue of uploads, which outlives the server, and the files that wait in it."""

from collections.abc import Callable
from pathlib import Path

from pydantic import TypeAdapter

from api.store.database import Database
from api.store.errors import StoreError
from api.store.files import Scratch, discard, plain_files, put_in_place
from api.store.parsing import parsed
from api.store.records import UploadRecord, UploadStatus

PHOTOS_KEPT = 20  # a photo is needed only while a player taps it

_RECORD = TypeAdapter(UploadRecord)


class UploadStore:
    def __init__(self, folder: Path, database: Database, scratch: Scratch) -> None:
        self._folder = folder / "uploads"
        self._database = database
        self._scratch = scratch
        self._folder.mkdir(exist_ok=True)

    def file(self, upload_id: str) -> Path:
        """Named by its id alone: the name that the phone gave never reaches the disk."""
        return self._folder / f"{upload_id}.upload"

    def photo(self, upload_id: str) -> Path:
        return self._folder / f"{upload_id}.jpg"

    def enqueue(self, received: Path, record: UploadRecord) -> None:
        try:
            # Named in the history first, so that the file is known for the store's own after a crash.
            self.save(record.failed("the upload was not kept"))
            put_in_place(received, self.file(record.id))
            self.save(record)
        except OSError as error:
            raise StoreError(f"cannot keep the upload: {error.strerror}") from error
        except StoreError:
            discard(self.file(record.id))
            raise

    def save(self, record: UploadRecord) -> None:
        with self._database.writing() as connection:
            connection.execute(
                "INSERT INTO uploads (id, status, record) VALUES (?, ?, ?)"
                " ON CONFLICT (id) DO UPDATE SET status = excluded.status, record = excluded.record",
                (record.id, record.status, _RECORD.dump_json(record).decode()),
            )

    def get(self, upload_id: str) -> UploadRecord | None:
        return next(iter(self._where("id = ?", upload_id)), None)

    def queued(self) -> list[UploadRecord]:
        """Oldest first. One that is being judged is still among them, so a restart takes it up again."""
        return self._where("status = ?", UploadStatus.QUEUED)

    def keep_photo(self, upload_id: str, jpeg: bytes) -> None:
        self._scratch.write(self.photo(upload_id), jpeg)
        photos = sorted(self._own(self.photo), key=lambda path: path.stat().st_mtime_ns)
        for path in photos[:-PHOTOS_KEPT]:
            discard(path)

    def sweep(self) -> None:
        """Delete the files that no queued upload is waiting on."""
        waiting = {self.file(record.id) for record in self.queued()}
        for path in self._own(self.file) - waiting:
            discard(path)

    def _own(self, path_of: Callable[[str], Path]) -> set[Path]:
        """The files that the history names. Anything else in the folder is somebody else's."""
        with self._database.reading() as connection:
            named = {path_of(upload_id) for (upload_id,) in connection.execute("SELECT id FROM uploads")}
        return named.intersection(plain_files(self._folder))

    def _where(self, condition: str, value: str) -> list[UploadRecord]:
        with self._database.reading() as connection:
            rows = connection.execute(
                f"SELECT id, record FROM uploads WHERE {condition} ORDER BY position", (value,)
            )
            return [record for row in rows if (record := parsed(_RECORD, *row))]
