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

    def get(self, player_id: str | None) -> PlayerRecord | None:
        return next((each for each in self.all() if each.id == player_id), None)

    def name_of(self, player_id: str | None) -> str | None:
        """None for nobody, and for a player who has been forgotten."""
        player = self.get(player_id)
        return player.name if player else None

    def id_of(self, name: str | None) -> str | None:
        player = self.named(name) if name else None
        return player.id if player else None

    def named(self, name: str) -> PlayerRecord | None:
        with self._database.reading() as connection:
            return _named(connection, name)

    def enrol(self, name: str) -> PlayerRecord:
        """The player of that name. Only a new one needs the history to be unlocked."""
        return self.named(name) or self.seat(name)

    def seat(self, name: str) -> PlayerRecord:
        """The player of that name, new or back at the table."""
        with self._database.writing() as connection:
            player = enrolled(connection, name)
            connection.execute("UPDATE players SET away = 0 WHERE id = ?", (player.id,))
        return PlayerRecord(player.id, player.name)

    def save(self, player: PlayerRecord) -> None:
        """Their calls follow a new name."""
        with self._database.writing() as connection:
            connection.execute(
                "UPDATE players SET name = ?, away = ? WHERE id = ?", (player.name, player.away, player.id)
            )
            connection.execute("UPDATE settings SET up = NULL WHERE up = ? AND ?", (player.name, player.away))

    def forget(self, player_id: str) -> None:
        """Their calls stay, without a name."""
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


def is_same_name(first: str, second: str) -> bool:
    return _loosely(first) == _loosely(second)


def _all(connection: sqlite3.Connection) -> list[PlayerRecord]:
    rows = connection.execute("SELECT id, name, away FROM players ORDER BY position")
    return [PlayerRecord(player_id, name, bool(away)) for player_id, name, away in rows]


def _named(connection: sqlite3.Connection, name: str) -> PlayerRecord | None:
    return next((each for each in _all(connection) if is_same_name(each.name, name)), None)


def _loosely(name: str) -> str:
    """Keyboards differ in capitals, spaces, apostrophes and how they compose an accent."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())
