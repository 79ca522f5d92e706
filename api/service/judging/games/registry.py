"""The games. Each is loaded when it is first needed."""

from pkgutil import resolve_name

from api.service.judging.games.game import Game
from referee.dexterity.calls import Kind

GAMES = {Kind.JUMP: "jump:JumpGame", Kind.FLIP: "flip:FlipGame"}


def game_of(kind: Kind) -> type[Game]:
    game: type[Game] = resolve_name(f"{__package__}.{GAMES[kind]}")
    return game
