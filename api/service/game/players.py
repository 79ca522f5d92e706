"""Who is playing, who jumps next, and how each has done."""

import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from pydantic import BaseModel, Field

from api.service.errors import ConflictError, NotFoundError
from api.service.events import Events
from api.service.game.tallies import FlipTally, JumpTally, Tallies, flip_tally, jump_tally, tallies
from api.store.records import PlayerRecord
from api.store.store import Store
from referee.dexterity.calls import Kind

MAX_PLAYERS = 200  # a club's worth, and few enough to send whole with every jump


class PlayerView(BaseModel):
    id: str
    name: str
    away: bool = Field(description="Not at the table now, so the page does not offer the name.")
    jumps: Tallies[JumpTally]
    flips: Tallies[FlipTally]


class PlayerList(BaseModel):
    up: str | None = Field(description="The name that the next jump will get.")
    up_id: str | None
    items: list[PlayerView] = Field(description="In the order in which they joined.")


class Players:
    def __init__(self, store: Store, events: Events) -> None:
        self._store = store
        self._events = events
        self.on_renamed: Callable[[str, str | None], None] = lambda *_: None  # None: forgotten
        self._lock = threading.RLock()
        self._telling = threading.Lock()  # apart, so that a write that waits never holds up a verdict

    def all(self) -> PlayerList:
        history, calls = self._store.history, defaultdict(list)
        for call in history.named():
            calls[call.player, call.kind].append(call)
        game, up = history.current_game(), history.up()
        items = [
            PlayerView(
                id=it.id,
                name=it.name,
                away=it.away,
                jumps=tallies(jump_tally, calls[it.name, Kind.JUMP], game),
                flips=tallies(flip_tally, calls[it.name, Kind.FLIP], game),
            )
            for it in self._store.players.all()
        ]
        return PlayerList(up=up, up_id=self._store.players.id_of(up), items=items)

    def add(self, name: str) -> PlayerView:
        """A name that is known already is that player, back at the table."""
        with self._lock:
            return self._told(self._store.players.seat(self.spelt(name)))

    def edit(self, player_id: str, name: str | None, away: bool | None) -> PlayerView:
        with self._lock:
            player = self._record(player_id)
            if name and (namesake := self._store.players.named(name)) and namesake.id != player.id:
                raise ConflictError(f"there is a player called {namesake.name} already")
            edited = replace(player, name=name or player.name, away=player.away if away is None else away)
            self._store.players.save(edited)
            self.on_renamed(player.name, edited.name)
            return self._told(edited)

    def forget(self, player_id: str) -> None:
        with self._lock:
            player = self._record(player_id)
            self._store.players.forget(player.id)
            self.on_renamed(player.name, None)
            self.tell_phones()

    def set_up(self, name: str | None) -> PlayerList:
        with self._lock:
            self._store.players.set_up(name)
            return self.tell_phones()

    def meant(self, name: str | None, player_id: str | None) -> str | None:
        """The name of the player whom a request gives in either way."""
        if player_id is not None:
            return self._record(player_id).name
        return self.spelt(name) if name else None

    def sought(self, name: str | None, player_id: str | None) -> str | None:
        """As `meant`, for a search: an unknown name finds nothing, and needs no room."""
        player = self._record(player_id) if player_id else self._store.players.named(name or "")
        return player.name if player else name or None

    def spelt(self, name: str) -> str:
        """As the table knows it, or else as given, if there is room for one more player."""
        if player := self._store.players.named(name):
            return player.name
        if len(self._store.players.all()) >= MAX_PLAYERS:
            raise ConflictError(f"the table knows {MAX_PLAYERS} players already: forget one first")
        return name

    def tell_phones(self) -> PlayerList:
        with self._telling:
            self._events.set_state("players", players := self.all())
        return players

    def _record(self, player_id: str) -> PlayerRecord:
        if player := self._store.players.get(player_id):
            return player
        raise NotFoundError("there is no player with that id")

    def _told(self, player: PlayerRecord) -> PlayerView:
        return next(each for each in self.tell_phones().items if each.id == player.id)
