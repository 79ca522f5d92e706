"""The players and their records."""

from pydantic import StrictBool

from api.http.routes.shared import Body, Name, PlayerChoice, TheServices, api_router
from api.service.game.players import PlayerList, PlayerView

router = api_router("players", "/players")


class NewPlayer(Body):
    name: Name


class PlayerEdit(Body):
    name: Name | None = None
    away: StrictBool | None = None


@router.get("")
def players(services: TheServices) -> PlayerList:
    """Everyone's record, for this game and for all time, and who jumps next."""
    return services.game.players.all()


@router.post("", status_code=201)
def add_player(services: TheServices, player: NewPlayer) -> PlayerView:
    """A name that is known already, in any capitals, is that player back at the table."""
    return services.game.players.add(player.name)


@router.put("/up")
def set_up(services: TheServices, choice: PlayerChoice) -> PlayerList:
    """Say who makes the next jump."""
    return services.game.players.set_up(choice.name(services))


@router.patch("/{id}")
def edit_player(services: TheServices, id: str, edit: PlayerEdit) -> PlayerView:
    """Their calls and tokens follow a new name."""
    return services.game.players.edit(id, edit.name, edit.away)


@router.delete("/{id}", status_code=204)
def forget_player(services: TheServices, id: str) -> None:
    """Their calls stay in the history, without a name."""
    services.game.players.forget(id)
