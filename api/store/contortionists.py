"""The Contortionist tokens that are on the table."""

from pydantic import TypeAdapter

from api.store.database import Database
from api.store.parsing import parsed
from api.store.records import ContortionistRecord

_RECORD = TypeAdapter(ContortionistRecord)


class ContortionistStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[ContortionistRecord]:
        """In the order in which they were made, the removed ones too."""
        with self._database.reading() as connection:
            rows = connection.execute("SELECT id, record FROM contortionists ORDER BY position")
            return [record for row in rows if (record := parsed(_RECORD, *row))]

    def save(self, record: ContortionistRecord) -> None:
        with self._database.writing() as connection:
            connection.execute(
                "INSERT INTO contortionists (id, record) VALUES (?, ?)"
                " ON CONFLICT (id) DO UPDATE SET record = excluded.record",
                (record.id, _RECORD.dump_json(record).decode()),
            )
