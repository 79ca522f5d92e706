"""The table's Contortionists, and counting folds by camera."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field, StringConstraints

from api.http.routes.shared import Body, Id, Jpeg, TapAt, TheTable, file_route
from api.service.contortionists import ContortionistList, ContortionistView, Sacrifice
from api.service.taps import FoldsView
from referee.contortionist import Material

Owner = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)]
Counters = Annotated[int, Field(ge=0, le=9999, strict=True)]

router = APIRouter(tags=["contortionists"])


class NewContortionist(Body):
    owner: Owner
    made_of: Material = Material.PRINTED


class ContortionistEdit(Body):
    owner: Owner | None = None
    made_of: Material | None = None
    counters: Counters | None = None


class SacrificeRequest(Body):
    contortionist_id: Id | None = Field(description="The chosen token; null for a player who has none.")


class FoldsRequest(Body):
    at: TapAt | None = None
    upload_id: Id | None = Field(None, description="An uploaded photo. Without it, the live view is read.")
    contortionist_id: Id | None = Field(None, description="A recorded token to compare the reading with.")


@router.get("/contortionists")
def contortionists(table: TheTable) -> ContortionistList:
    return table.contortionists.all()


@router.post("/contortionists", status_code=201)
def add_contortionist(table: TheTable, token: NewContortionist) -> ContortionistView:
    return table.contortionists.add(token.owner, token.made_of)


@router.patch("/contortionists/{id}")
def edit_contortionist(table: TheTable, id: str, edit: ContortionistEdit) -> ContortionistView:
    return table.contortionists.edit(id, edit.owner, edit.made_of, edit.counters)


@router.delete("/contortionists/{id}", status_code=204)
def remove_contortionist(table: TheTable, id: str) -> None:
    table.contortionists.remove(id)


@router.post("/contortionists/{id}/fold")
def fold(table: TheTable, id: str) -> ContortionistView:
    return table.contortionists.fold(id)


@router.post("/contortionists/{id}/undo")
def undo_fold(table: TheTable, id: str) -> ContortionistView:
    """Take back the last fold, or the last accepted reading."""
    return table.contortionists.undo(id)


@router.post("/contortionists/{id}/reading")
def accept_reading(table: TheTable, id: str) -> ContortionistView:
    """Accept the camera's count, `camera_folds`."""
    return table.contortionists.accept_reading(id)


@router.delete("/contortionists/{id}/reading")
def reject_reading(table: TheTable, id: str) -> ContortionistView:
    """Keep the recorded count, and forget the camera's."""
    return table.contortionists.compare(id, None)


@router.post("/sacrifice")
def sacrifice_octo_opus(table: TheTable, choice: SacrificeRequest) -> Sacrifice:
    """The cards drawn for sacrificing Octo Opus. The token stays on the table."""
    return table.contortionists.sacrifice_octo_opus(choice.contortionist_id)


@router.post("/folds")
def read_folds(table: TheTable, asked: FoldsRequest) -> FoldsView:
    """Count the folds of the tapped token. Without a tap, look for a folded card."""
    return table.taps.read_folds(asked.at, asked.upload_id, asked.contortionist_id)


@router.get("/folds/{id}/evidence", **file_route("image/jpeg"))
def folds_evidence(table: TheTable, id: str) -> Response:
    return Jpeg(table.taps.reading_picture(id))
