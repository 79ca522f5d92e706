"""The rules desk: the rulings' text, and the questions."""

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool

from api.http.routes.shared import TheServices
from api.service.errors import NotFoundError
from api.service.rules.catalogue import rulings_with_cards
from api.service.rules.json_document import parse_json
from api.service.rules.questions import QUESTIONS, Question, answer
from referee.wording import listed

SCHEMA_REFERENCE = "#/components/schemas/{model}"

router = APIRouter(prefix="/rulings", tags=["rulings"])


class RulingView(BaseModel):
    id: str
    topic: str
    text: str
    cards: list[str]
    house_rule: bool


class RulingList(BaseModel):
    items: list[RulingView]


@router.get("")
def rulings(services: TheServices) -> RulingList:
    """Every ruling, with the catalogue's cards that it bears on."""
    found = rulings_with_cards(services.catalogue)
    return RulingList(items=[RulingView.model_validate(ruling, from_attributes=True) for ruling in found])


def _add_route(name: str, question: Question) -> None:
    """A route for each question, so that each has its own types in the OpenAPI document."""
    body = {"schema": {"$ref": SCHEMA_REFERENCE.format(model=question.asks.__name__)}}

    @router.post(
        f"/{name}",
        summary=question.about,
        response_model=question.answers,
        openapi_extra={"requestBody": {"required": True, "content": {"application/json": body}}},
    )
    async def ask(services: TheServices, request: Request) -> Response:
        raw = await request.body()  # parsed as the command line parses a file, with the same refusals
        given = await run_in_threadpool(lambda: answer(name, parse_json(raw), services.catalogue))
        return Response(given.model_dump_json(), media_type="application/json")


for _name, _question in QUESTIONS.items():
    _add_route(_name, _question)


@router.post("/{question}", include_in_schema=False)
async def unknown_question(question: str) -> None:
    raise NotFoundError(f"there is no such question: ask {listed(QUESTIONS, 'or')}")
