"""The players' names, and who jumps next."""

import sqlite3
import unicodedata

from api.store.database import Database
from api.store.records import PlayerRecord, new_id


class PlayerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[PlayerRecord]:
        """In the order in which they joined."""
        with self._database.reading() as connection:
            return _all(connection)

    def named(self, name: str) -> PlayerRecord | None:
        with self._database.reading() as connection:
            return _named(connection, name)

    def seat(self, name: str) -> PlayerRecord:
        """The player of that name, new or back at the table."""
        with self._database.writing() as connection:
            player = enrolled(connection, name)
            connection.execute("UPDATE players SET away = 0 WHERE id = ?", (player.id,))
        return PlayerRecord(player.id, player.name)

    def save(self, player: PlayerRecord) -> None:
        """Their jumps follow a new name."""
        with self._database.writing() as connection:
            connection.execute(
                "UPDATE players SET name = ?, away = ? WHERE id = ?", (player.name, player.away, player.id)
            )
            connection.execute("UPDATE settings SET up = NULL WHERE up = ? AND ?", (player.name, player.away))

    def forget(self, player_id: str) -> None:
        """Their jumps stay, without a name."""
        with self._database.writing() as connection:
            connection.execute("DELETE FROM players WHERE id = ?", (player_id,))

    def set_up(self, name: str | None) -> None:
        with self._database.writing() as connection:
            connection.execute("UPDATE settings SET up = ?", (name and enrolled(connection, name).name,))


def enrolled(connection: sqlite3.Connection, name: str) -> PlayerRecord:
    """Inside a transaction: the player of that name, who is added if new."""
    if player := _named(connection, name):
        return player
    player = PlayerRecord(new_id(), name)
    connection.execute("INSERT INTO players (id, name) VALUES (?, ?)", (player.id, player.name))
    return player


def _all(connection: sqlite3.Connection) -> list[PlayerRecord]:
    rows = connection.execute("SELECT id, name, away FROM players ORDER BY position")
    return [PlayerRecord(player_id, name, bool(away)) for player_id, name, away in rows]


def _named(connection: sqlite3.Connection, name: str) -> PlayerRecord | None:
    return next((each for each in _all(connection) if _loosely(each.name) == _loosely(name)), None)


def _loosely(name: str) -> str:
    """Keyboards differ in capitals, spaces, apostrophes and how they compose an accent."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())
