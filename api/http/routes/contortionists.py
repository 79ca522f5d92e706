"""The table's Contortionists, and counting folds by camera."""

from typing import Annotated

from fastapi import Response
from pydantic import Field

from api.http.routes.shared import (
    Body,
    Id,
    Jpeg,
    Name,
    OnView,
    Seen,
    TapAt,
    TheServices,
    api_router,
    file_route,
)
from api.service.game.contortionists import ContortionistList, ContortionistView, Sacrifice
from api.service.services import Services
from api.service.taps import FoldsView
from referee.dexterity.contortionist import Material
from referee.refusal import Refusal

Counters = Annotated[int, Field(ge=0, le=9999, strict=True)]

router = api_router("contortionists")


class Owned(Body):
    owner: Name | None = None
    owner_id: Id | None = Field(None, description="A known player, in place of a name.")

    def name(self, services: Services) -> str | None:
        return services.game.players.meant(None, self.owner_id) or self.owner


class NewContortionist(Owned):
    made_of: Material = Material.PRINTED


class ContortionistEdit(Owned):
    made_of: Material | None = None
    counters: Counters | None = None


class SacrificeRequest(Body):
    contortionist_id: Id | None = Field(description="The chosen token; null for a player who has none.")


class FollowRequest(Body):
    at: TapAt


class FoldsRequest(OnView):
    at: TapAt | None = None
    upload_id: Id | None = Field(None, description="An uploaded photo. Without it, the live view is read.")
    contortionist_id: Id | None = Field(None, description="A recorded token to compare the reading with.")


@router.get("/contortionists")
def contortionists(services: TheServices) -> ContortionistList:
    return services.contortionists.all()


@router.post("/contortionists", status_code=201)
def add_contortionist(services: TheServices, token: NewContortionist) -> ContortionistView:
    if (owner := token.name(services)) is None:
        raise Refusal("owner: is missing")
    return services.contortionists.add(owner, token.made_of)


@router.patch("/contortionists/{id}")
def edit_contortionist(
    services: TheServices, id: str, edit: ContortionistEdit, revision: Seen = None
) -> ContortionistView:
    return services.contortionists.edit(id, edit.name(services), edit.made_of, edit.counters, revision)


@router.delete("/contortionists/{id}", status_code=204)
def remove_contortionist(services: TheServices, id: str, revision: Seen = None) -> None:
    services.contortionists.remove(id, revision)


@router.post("/contortionists/{id}/restore")
def restore_contortionist(services: TheServices, id: str) -> ContortionistView:
    """Put a removed token back, as it was."""
    return services.contortionists.put_back(id)


@router.post("/contortionists/{id}/fold")
def fold(services: TheServices, id: str, revision: Seen = None) -> ContortionistView:
    return services.contortionists.fold(id, revision)


@router.post("/contortionists/{id}/undo")
def undo_fold(services: TheServices, id: str, revision: Seen = None) -> ContortionistView:
    """Take back the last fold, or the last accepted reading."""
    return services.contortionists.undo(id, revision)


@router.post("/contortionists/{id}/reading")
def accept_reading(services: TheServices, id: str, revision: Seen = None) -> ContortionistView:
    """Accept the camera's count, `camera_folds`."""
    return services.contortionists.accept_reading(id, revision)


@router.delete("/contortionists/{id}/reading")
def reject_reading(services: TheServices, id: str, revision: Seen = None) -> ContortionistView:
    """Keep the recorded count, and forget the camera's."""
    return services.contortionists.reject_reading(id, revision)


@router.put("/contortionists/{id}/following")
def follow(services: TheServices, id: str, asked: FollowRequest) -> ContortionistView:
    """Follow the token at this place in the live view. A fold that is seen becomes its `camera_folds`."""
    return services.followed.follow(id, asked.at)


@router.delete("/contortionists/{id}/following")
def stop_following(services: TheServices, id: str) -> ContortionistView:
    return services.followed.let_go(id)


@router.post("/sacrifice")
def sacrifice_octo_opus(services: TheServices, choice: SacrificeRequest) -> Sacrifice:
    """The cards drawn for sacrificing Octo Opus. The token stays on the table."""
    return services.contortionists.sacrifice_octo_opus(choice.contortionist_id)


@router.post("/folds")
def read_folds(services: TheServices, asked: FoldsRequest) -> FoldsView:
    """Count the folds of the tapped token. Without a tap, look for a folded card."""
    return services.taps.read_folds(asked.at, asked.upload_id, asked.view, asked.contortionist_id)


@router.get("/folds/{id}/evidence", **file_route("image/jpeg"))
def folds_evidence(services: TheServices, id: str) -> Response:
    return Jpeg(services.taps.reading_picture(id))
