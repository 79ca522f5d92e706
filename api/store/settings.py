"""The table's one setting: whether to trust the hand and the flight."""

from api.store.database import Database
from api.store.records import Source
from referee.dexterity.jump import Reason
from referee.dexterity.outcome import Outcome


class TrustSetting:
    def __init__(self, database: Database) -> None:
        self._database = database

    def is_on(self) -> bool:
        with self._database.reading() as connection:
            return bool(connection.execute("SELECT max(trusting) FROM settings").fetchone()[0])

    def answer(self, trusting: bool) -> None:
        with self._database.writing() as connection:
            connection.execute(
                "UPDATE settings SET trusting = ?,"
                " answered_at_position = (SELECT coalesce(max(position), 0) FROM calls)",
                (trusting,),
            )

    def calls_it_would_have_settled(self) -> int:
        """In this game, since the players last answered. A photo never shows the flick, so none counts."""
        with self._database.reading() as connection:
            (count,) = connection.execute(
                "SELECT count(*) FROM calls WHERE game = (SELECT max(number) FROM games)"
                " AND position > (SELECT answered_at_position FROM settings)"
                " AND reason IN (?, ?) AND outcome != ? AND source != ?",
                (Reason.HAND_UNSEEN, Reason.FLIGHT_UNSEEN, Outcome.NO_ATTEMPT, Source.PHOTO),
            ).fetchone()
        return int(count)
