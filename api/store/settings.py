"""What holds for the whole table: its trust in the flick, its rules, and the series of flips under way."""

from typing import Any

from pydantic import TypeAdapter

from api.store.database import Database
from api.store.parsing import parsed
from api.store.records import SeriesRecord, Source
from referee.dexterity.jump import Reason
from referee.dexterity.outcome import Outcome

_SERIES = TypeAdapter(SeriesRecord)


class Settings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def is_trusting(self) -> bool:
        return bool(self._read("trusting"))

    def is_old_school(self) -> bool:
        return bool(self._read("old_school"))

    def set_old_school(self, old_school: bool) -> None:
        self._write("old_school", old_school)

    def series(self) -> SeriesRecord | None:
        return parsed(_SERIES, "series", stored) if (stored := self._read("series")) else None

    def set_series(self, series: SeriesRecord | None) -> None:
        self._write("series", series and _SERIES.dump_json(series).decode())

    def set_trusting(self, trusting: bool) -> None:
        with self._database.writing() as connection:
            connection.execute(
                "UPDATE settings SET trusting = ?,"
                " answered_at_position = (SELECT coalesce(max(position), 0) FROM calls)",
                (trusting,),
            )

    def calls_trust_would_have_settled(self) -> int:
        """In this game, since the players last answered. A photo never shows the flick, so none counts."""
        with self._database.reading() as connection:
            (count,) = connection.execute(
                "SELECT count(*) FROM calls WHERE game = (SELECT max(number) FROM games)"
                " AND position > (SELECT answered_at_position FROM settings)"
                " AND reason IN (?, ?) AND outcome != ? AND source != ?",
                (Reason.HAND_UNSEEN, Reason.FLIGHT_UNSEEN, Outcome.NO_ATTEMPT, Source.PHOTO),
            ).fetchone()
        return int(count)

    def _read(self, column: str) -> Any:
        with self._database.reading() as connection:
            return connection.execute(f"SELECT max({column}) FROM settings").fetchone()[0]

    def _write(self, column: str, value: object) -> None:
        with self._database.writing() as connection:
            connection.execute(f"UPDATE settings SET {column} = ?", (value,))
