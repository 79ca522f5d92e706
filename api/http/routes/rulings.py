"""The rules desk: the rulings' text, the questions, and showing an answer to the table."""

from typing import Annotated, Any

from fastapi import Request, Response
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from api.http.problems import Problem, problem
from api.http.routes.shared import Body, TheServices, api_router
from api.service.errors import NotFoundError
from api.service.rules.catalogue import rulings_with_cards
from api.service.rules.forms import Name
from api.service.rules.json_document import parse_json
from api.service.rules.questions import QUESTIONS, Question, answer
from api.service.rules.showing import ShownAnswer, show
from referee.desk.battlefield import MOST_PERMANENTS
from referee.desk.catalogue import FAN_CONTENT_NOTICE
from referee.refusal import Refusal
from referee.wording import listed

SCHEMA_REFERENCE = "#/components/schemas/{model}"
MOST_NOTES = 32
LONGEST_NOTE = 10_000

router = api_router("rulings")


class RulingView(BaseModel):
    id: str
    topic: str
    text: str
    cards: list[str]
    house_rule: bool


class RulingList(BaseModel):
    items: list[RulingView]
    notice: str = Field(description="What Wizards' Fan Content Policy asks to have shown.")


class QuestionProblem(Problem):
    leave_out: str | None = Field(None, description="The id of a permanent without which it can be asked.")


class ShowRequest(Body):
    question: Name
    asked: dict[str, Any] = Field(description="As that question's own route takes it.")
    left_out: list[Name] = Field([], max_length=MOST_PERMANENTS, description="Cards that were left out.")
    notes: list[Annotated[str, Field(max_length=LONGEST_NOTE)]] = Field([], max_length=MOST_NOTES)


@router.get("/rulings")
def rulings(services: TheServices) -> RulingList:
    """Every ruling, with the catalogue's cards that it bears on."""
    found = rulings_with_cards(services.catalogue)
    items = [RulingView.model_validate(ruling, from_attributes=True) for ruling in found]
    return RulingList(items=items, notice=FAN_CONTENT_NOTICE)


@router.post("/answers")
def show_answer(services: TheServices, request: ShowRequest) -> ShownAnswer:
    """Answer a question, and show the answer on every phone, as the event `answer`."""
    given = answer(request.question, request.asked, services.catalogue)
    return show(request.question, given, request.left_out, request.notes, services.events)


def _add_route(name: str, question: Question) -> None:
    """A route for each question, so that each has its own types in the OpenAPI document."""
    body = {"schema": {"$ref": SCHEMA_REFERENCE.format(model=question.asks.__name__)}}

    @router.post(
        f"/rulings/{name}",
        summary=question.about,
        response_model=question.answers,
        responses={422: {"model": QuestionProblem, "description": "Refused, for the reason given"}},
        openapi_extra={"requestBody": {"required": True, "content": {"application/json": body}}},
    )
    async def ask(services: TheServices, request: Request) -> Response:
        raw = await request.body()  # parsed as the command line parses a file, with the same refusals
        try:
            given = await run_in_threadpool(lambda: answer(name, parse_json(raw), services.catalogue))
        except Refusal as refusal:
            if refusal.leave_out is None:
                raise
            return problem(422, str(refusal), leave_out=refusal.leave_out)
        return Response(given.model_dump_json(), media_type="application/json")


for _name, _question in QUESTIONS.items():
    _add_route(_name, _question)


@router.post("/rulings/{question}", include_in_schema=False)
async def unknown_question(question: str) -> None:
    raise NotFoundError(f"there is no such question: ask {listed(QUESTIONS, 'or')}")
