"""Who is playing, who jumps next, and how each has done."""

import threading
from collections import defaultdict
from dataclasses import replace

from pydantic import BaseModel, Field

from api.service.errors import ConflictError, NotFoundError
from api.service.events import Events
from api.service.game.flip_tally import FlipTallies, flip_tallies
from api.service.game.jump_tally import JumpRecord, jump_record
from api.store.records import PlayerRecord
from api.store.store import Store

MAX_PLAYERS = 200  # a club's worth, and few enough to send whole with every jump


class PlayerView(BaseModel):
    id: str
    name: str
    away: bool = Field(description="Not at the table now, so the page does not offer the name.")
    jumps: JumpRecord
    flips: FlipTallies


class PlayerList(BaseModel):
    up: str | None = Field(description="The name that the next jump will get.")
    items: list[PlayerView] = Field(description="In the order in which they joined.")


class Players:
    def __init__(self, store: Store, events: Events) -> None:
        self._store = store
        self._events = events
        self._lock = threading.RLock()
        self._telling = threading.Lock()  # apart, so that a write that waits never holds up a verdict

    def all(self) -> PlayerList:
        history, jumps = self._store.history, defaultdict(list)
        for jump in history.named_jumps():
            jumps[jump.player].append(jump)
        flips = defaultdict(list)
        for flip in self._store.flips.named():
            flips[flip.player].append(flip)
        game = history.current_game()
        items = [
            PlayerView(
                id=it.id,
                name=it.name,
                away=it.away,
                jumps=jump_record(jumps[it.name], game),
                flips=flip_tallies(flips[it.name], game),
            )
            for it in self._store.players.all()
        ]
        return PlayerList(up=history.up(), items=items)

    def add(self, name: str) -> PlayerView:
        """A name that is known already is that player, back at the table."""
        with self._lock:
            return self._told(self._store.players.seat(self.spelt(name)))

    def edit(self, player_id: str, name: str | None, away: bool | None) -> PlayerView:
        with self._lock:
            player = self._record(player_id)
            if name and (namesake := self._store.players.named(name)) and namesake.id != player.id:
                raise ConflictError(f"there is a player called {namesake.name} already")
            player = replace(player, name=name or player.name, away=player.away if away is None else away)
            self._store.players.save(player)
            return self._told(player)

    def forget(self, player_id: str) -> None:
        with self._lock:
            self._store.players.forget(self._record(player_id).id)
            self.tell_phones()

    def set_up(self, name: str | None) -> PlayerList:
        with self._lock:
            self._store.players.set_up(name and self.spelt(name))
            return self.tell_phones()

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
        for player in self._store.players.all():
            if player.id == player_id:
                return player
        raise NotFoundError("there is no player with that id")

    def _told(self, player: PlayerRecord) -> PlayerView:
        return next(each for each in self.tell_phones().items if each.id == player.id)
